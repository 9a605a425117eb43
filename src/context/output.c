#include "context/output.h"

#include <sys/stat.h>

static bool is_same_file(const char *one_path, const char *other_path)
{
	struct stat one, other;

	return !stat(one_path, &one) && !stat(other_path, &other) && S_ISREG(one.st_mode) &&
	       one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

int context_may_write(const struct context *context, const char *path, const struct file_kind *kind,
		      struct error *error)
{
	if (!path)
		return 0;
	if (context->global.from && is_same_file(context->global.from, path))
		return fail(error, "%s is what --from reads, so it stays as it is: name another file", path);
	return file_may_replace(path, kind, error);
}

int context_may_save(const struct context *context, const char *path, const struct file_kind *kind, struct error *error)
{
	if (path_is_standard_output(path) && (context->global.json || context->out->is_terminal))
		return fail_usage(error, "%s on standard output needs a pipe or a file, and no --json", kind->name);
	return context_may_write(context, path, kind, error);
}
