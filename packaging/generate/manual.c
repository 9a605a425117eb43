#include "cli/commands.h"
#include "generate.h"

static void put_text(struct out *out, const char *text)
{
	for (const char *at = text; *at; at++) {
		if (strchr("\\*_+`", *at) || (at == text && strchr("#-|[];", *at)))
			out_char(out, '\\');
		out_char(out, *at);
	}
}

static void put_between(struct out *out, const char *before, const char *text, const char *after)
{
	out_str(out, before);
	put_text(out, text);
	out_str(out, after);
}

/* Ends the line of a term, and indents what it means. */
static void put_meaning(struct out *out, const char *text)
{
	put_between(out, *text ? "\n\t" : "", text, "\n\n");
}

static void put_options(struct out *out, const struct option_set *options)
{
	out_str(out, "# OPTIONS\n\n");
	FOR_EACH(binding, options) {
		if (binding->letter)
			out_printf(out, "*-%c*, ", binding->letter);
		put_between(out, "*--", binding->row->name, "*");
		if (binding->row->value)
			put_between(out, " _", binding->row->value, "_");
		put_meaning(out, binding->row->help);
	}
}

static void put_commands(struct out *out, bool native)
{
	for (const struct command *const *command = commands; *command; command++) {
		if (command_is_native(*command) != native)
			continue;
		put_between(out, "*rdmascope-", (*command)->name, "*(1)");
		put_meaning(out, (*command)->summary);
	}
}

#define TITLE_END "(1) \"rdmascope " RDMASCOPE_VERSION "\" \"rdmascope manual\"\n\n"

/* The page is written in man/, but for its lists, which stand there as these comments. */
void put_program_page(struct out *out, const char *outline)
{
	AUTO(subject) struct subject program = subject_of(NULL);
	AUTO(memory) char *copy = copy_text(outline);

	out_str(out, "rdmascope" TITLE_END);
	for (char *rest = copy; rest;) {
		const char *line = strsep(&rest, "\n");

		if (strcmp(line, "; native commands") == 0)
			put_commands(out, true);
		else if (strcmp(line, "; replaced tools") == 0)
			put_commands(out, false);
		else if (strcmp(line, "; options") == 0)
			put_options(out, &program.options);
		else
			out_printf(out, "%s\n", line);
	}
}

static void put_description(struct out *out, const struct subject *subject)
{
	out_str(out, "# DESCRIPTION\n\n");
	put_between(out, "Run *rdmascope ", subject->name, "* to ");
	put_between(out, "", subject->command->summary, ".\n\n");
	if (!command_is_native(subject->command))
		put_between(out, "It takes the arguments of *", subject->name,
			    "*, and replaces that tool when called through a link of its name. "
			    "_compatibility.md_ lists the differences.\n\n");
	FOR_EACH(line, &subject->help) {
		if (line->heading) {
			put_between(out, "*", line->term, "*");
			put_meaning(out, line->text);
		} else if (*line->text) {
			put_between(out, "", line->text, line->text[strlen(line->text) - 1] == ':' ? "\n\n" : "\n");
		} else {
			out_char(out, '\n');
		}
	}
	out_char(out, '\n');
}

void put_command_page(struct out *out, const struct command *command)
{
	AUTO(subject) struct subject subject = subject_of(command);

	out_printf(out, "rdmascope-%s" TITLE_END, command->name);
	put_between(out, "# NAME\n\nrdmascope-", command->name, " - ");
	put_between(out, "", command->summary, "\n\n");
	put_between(out, "# SYNOPSIS\n\n*rdmascope ", command->name, "* [_OPTIONS_] ");
	put_between(out, "", command->operands ?: "", "\n\n");
	put_description(out, &subject);
	put_options(out, &subject.options);
	put_between(out, "# EXAMPLE\n\n```\nrdmascope --demo ", command->name, " ");
	put_between(out, "", command->example ?: "", "\n```\n\n");
	out_str(out, "# SEE ALSO\n\n*rdmascope*(1)\n");
}
