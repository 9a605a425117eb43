/*
 * generate SOURCE_FOLDER LINK_TARGET
 * Fills the folders man, links and completion of the current one.
 */
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/replace.h"
#include "cli/commands.h"
#include "generate.h"

static int read_source(struct file *file, const char *folder, const char *name, struct error *error)
{
	AUTO(memory) char *path = format_text("%s/%s", folder, name);

	return file_read_text(file, path, error);
}

static int write_program_page(const char *sources, struct error *error)
{
	AUTO(file) struct file outline = { 0 };
	AUTO(out) struct out page = { 0 };

	if (read_source(&outline, sources, "man/rdmascope.1.scd", error))
		return -1;
	put_program_page(&page, outline.data);
	return file_replace("man/rdmascope.1.scd", NULL, page.data, page.used, error);
}

static int write_command_page(const struct command *command, struct error *error)
{
	AUTO(memory) char *path = format_text("man/rdmascope-%s.1.scd", command->name);
	AUTO(out) struct out page = { 0 };

	put_command_page(&page, command);
	return file_replace(path, NULL, page.data, page.used, error);
}

static int write_link(const struct command *command, const char *target, struct error *error)
{
	AUTO(memory) char *path = format_text("links/%s", command->name);

	return symlink(target, path) ? fail(error, "cannot make %s: %s", path, strerror(errno)) : 0;
}

static int write_completion(const char *sources, const char *name, void (*put_table)(struct out *out), const char *path,
			    struct error *error)
{
	static const char mark[] = "# The build puts _rdmascope_look_up here.\n";
	AUTO(file) struct file script = { 0 };
	AUTO(out) struct out whole = { 0 };

	if (read_source(&script, sources, name, error))
		return -1;

	const char *place = strstr(script.data, mark);

	if (!place)
		return fail(error, "%s has no place for the table", name);
	out_bytes(&whole, script.data, place - script.data);
	put_table(&whole);
	out_str(&whole, place + strlen(mark));
	return file_replace(path, NULL, whole.data, whole.used, error);
}

static int write_all(const char *sources, const char *link_target, struct error *error)
{
	for (const struct command *const *command = commands; *command; command++)
		if (write_command_page(*command, error) ||
		    (!command_is_native(*command) && write_link(*command, link_target, error)))
			return -1;
	if (write_program_page(sources, error) ||
	    write_completion(sources, "packaging/completion/rdmascope.zsh", put_zsh_table, "completion/zsh", error))
		return -1;
	return write_completion(sources, "packaging/completion/rdmascope.bash", put_bash_table, "completion/bash",
				error);
}

int main(int argc, char **argv)
{
	struct error error;

	if (argc == 3 ? write_all(argv[1], argv[2], &error) : fail(&error, "it takes SOURCE_FOLDER LINK_TARGET")) {
		fprintf(stderr, "generate: %s\n", error.message);
		return EXIT_FAILURE;
	}
	return EXIT_SUCCESS;
}
