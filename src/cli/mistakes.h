/* Command lines that name no command, or have an option in the wrong place. Each function gives -1 with a usage error.
 */
#pragma once

#include "context/command.h"

int refuse_unknown_command(const struct command *const *known, const char *word, struct error *error);

/* These replace the parser's error, if the words before a command's name or after a tool's explain it. */
int explain_program_options(const struct command *command, char **before, size_t count, struct error *error);
int explain_tool_options(const struct command *tool, char **after, size_t count, struct error *error);
