/* Command lines that name no command, or have an option in the wrong place. Each function gives -1 with a usage error.
 */
#pragma once

#include "context/command.h"

int refuse_unknown_command(const struct command *const *known, const char *word, struct error *error);

/* These add to the parser's error, if the order of the words explains it. */
int explain_program_options(const struct command *const *known, char **argv, struct error *error);
int explain_tool_options(const struct command *tool, char **argv, struct error *error);
