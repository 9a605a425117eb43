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

/* "--from", "--from=FILE" or "-C", but no abbreviation. */
static bool spells(const char *word, const struct option_row *row)
{
	size_t length = strlen(row->name);

	if (strncmp(word, "--", 2) != 0)
		return word[0] == '-' && row->letter && word[1] == row->letter;
	return strncmp(word + 2, row->name, length) == 0 && strcspn(word + 2, "=") == length;
}

/* The first of the rows that one of these words spells. */
static const struct option_row *row_among(const struct option_row *rows, char **words, size_t count)
{
	for (const struct option_row *row = rows; row && row->name; row++)
		for (size_t at = 0; at < count; at++)
			if (spells(words[at], row))
				return row;
	return NULL;
}

int explain_program_options(const struct command *command, char **before, size_t count, struct error *error)
{
	bool has_port = command->family == NATIVE_FABRIC || command->family == REPLACED_DIAG;
	const struct option_row *tables[] = { command->options, command->more_options, has_port ? port_options : NULL };

	for (size_t at = 0; at < COUNT_OF(tables); at++) {
		const struct option_row *row = row_among(tables[at], before, count);

		if (row)
			return fail_usage(error, "--%s goes after the command: rdmascope %s --%s%s%s", row->name,
					  command->name, row->name, row->value ? " " : "", row->value ?: "");
	}
	return -1;
}

int explain_tool_options(const struct command *tool, char **after, size_t count, struct error *error)
{
	const struct option_row *row = row_among(source_options, after, count);

	if (!row)
		return -1;
	return fail_usage(error, "--%s goes before the tool's name: rdmascope --%s%s%s %s", row->name, row->name,
			  row->value ? " " : "", row->value ?: "", tool->name);
}
