#pragma once

#include "context/command.h"

/* Runs the command that the command line names, among those of a NULL-terminated list. Returns the exit status. */
int dispatch(const struct command *const *known, int argc, char **argv);

/* All the options that a command takes, bound to the structures that they fill. A NULL command is the program. */
struct option_set command_options(const struct command *command, struct context *context, void *options);

static inline bool command_is_native(const struct command *command)
{
	return command->family == NATIVE_HOST || command->family == NATIVE_FABRIC;
}
