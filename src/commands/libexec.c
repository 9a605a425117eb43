#include "commands/libexec.h"

#include <errno.h>
#include <libgen.h>
#include <unistd.h>

/* The program is in libexec if this one was installed, at whatever prefix, and else beside it. */
int run_in_libexec(struct context *context, const struct command *command, struct error *error)
{
	AUTO(memory) char *self = realpath("/proc/self/exe", NULL);

	if (!self)
		return fail(error, "cannot find this program's folder: /proc/self/exe: %s", strerror(errno));

	const char *folder = dirname(self);
	AUTO(memory) char *beside = format_text("%s/rdmascope-%s", folder, command->name);
	AUTO(memory)
	char *installed = format_text("%s/" RDMASCOPE_LIBEXEC_FROM_BIN "/rdmascope-%s", folder, command->name);
	const char *path = access(beside, F_OK) == 0 ? beside : installed;

	execv(path, context->argv);
	return fail(error, "cannot run %s: %s", path, strerror(errno));
}
