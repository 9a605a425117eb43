#include "cli/mistakes.h"

#include "base/spelling.h"
#include "base/times.h"

/* Tools whose work we do, but not by their names and arguments. */
static const struct {
	const char *tool, *ours;
} counterparts[] = {
	{ "ibdiagnet", "check --physical --routes" },
	{ "mlxlink", "inspect NODE PORT" },
};

int refuse_unknown_command(const struct command *const *known, const char *word, struct error *error)
{
	struct guess guess = { word };

	for (size_t at = 0; at < COUNT_OF(counterparts); at++)
		if (strcmp(word, counterparts[at].tool) == 0)
			return fail_usage(error, "unknown command '%s': for that work, run 'rdmascope %s'", word,
					  counterparts[at].ours);
	if (is_time(word))
		return fail_usage(error, "unknown command '%s': a time goes after --at, in quotes if it has a space",
				  word);
	for (; *known; known++)
		guess_offer(&guess, (*known)->name);
	if (guess.nearest)
		return fail_usage(error, "unknown command '%s': did you mean '%s'?", word, guess.nearest);
	return fail_usage(error, "unknown command '%s'", word);
}

/* "--from" or "--from=FILE", but no abbreviation. */
static const struct option_row *row_spelt(const struct option_row *rows, const char *word)
{
	size_t length = strcspn(word, "=");

	for (const struct option_row *row = rows; row && row->name && strncmp(word, "--", 2) == 0; row++)
		if (strlen(row->name) == length - 2 && strncmp(word + 2, row->name, length - 2) == 0)
			return row;
	return NULL;
}

int explain_program_options(const struct command *const *known, char **argv, struct error *error)
{
	AUTO(memory) char *cause = copy_text(error->message);
	const char *stop = strchr(cause, '?') ? "" : ".";

	for (char **word = argv + 1; *word; word++)
		for (const struct command *const *command = known; *command; command++)
			if (strcmp(*word, (*command)->name) == 0)
				return fail_usage(error, "%s%s The options of %s go after its name", cause, stop,
						  *word);
	return -1;
}

int explain_tool_options(const struct command *tool, char **argv, struct error *error)
{
	for (char **word = argv + 1; *word; word++) {
		const struct option_row *row = row_spelt(source_options, *word);

		if (row)
			return fail_usage(error, "--%s goes before the tool's name: rdmascope --%s%s%s %s", row->name,
					  row->name, row->value ? " " : "", row->value ?: "", tool->name);
	}
	return -1;
}
