#include "cli/help.h"

#include <ctype.h>

#include "cli/dispatch.h"

enum { HELP_COLUMN = 30 };

static void list_options(struct out *out, const struct option_set *options)
{
	out_str(out, "\nOptions:\n");
	FOR_EACH(binding, options) {
		const struct option_row *row = binding->row;
		char letter[] = { '-', binding->letter, ',', '\0' };
		AUTO(memory)
		char *form = format_text("  %3s --%s %s", binding->letter ? letter : "", row->name, row->value ?: "");

		out_printf(out, "%-*s %s\n", HELP_COLUMN, form, row->help);
	}
}

static void list_commands(struct out *out, const struct command *const *known, bool native)
{
	for (; *known; known++)
		if (command_is_native(*known) == native)
			out_printf(out, "  %-15s %s\n", (*known)->name, (*known)->summary);
}

void help_program(struct out *out, const struct command *const *known, const struct option_set *options)
{
	out_str(out,
		"Usage: rdmascope [--demo | --from FILE | --at TIME] [--history FILE] [--sysroot DIR] COMMAND [ARGS]\n"
		"\nCommands:\n");
	list_commands(out, known, true);
	out_str(out, "\nReplaced tools, with their own arguments:\n");
	list_commands(out, known, false);
	list_options(out, options);
	out_str(out, "\nExample:\n  rdmascope --demo check\n");
}

void help_command(struct out *out, const struct command *command, const struct option_set *options)
{
	out_printf(out, "Usage: rdmascope %s [OPTIONS]%s%s\n\n%c%s.\n", command->name, command->operands ? " " : "",
		   command->operands ?: "", toupper(command->summary[0]), command->summary + 1);
	if (command->describe) {
		out_char(out, '\n');
		command->describe(out);
	}
	list_options(out, options);
	out_printf(out, "\nExample:\n  rdmascope --demo %s%s%s\n", command->name, command->example ? " " : "",
		   command->example ?: "");
}
