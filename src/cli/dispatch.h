#pragma once

#include "context/command.h"

/* Runs the command that the command line names, among those of a NULL-terminated list. Returns the exit status. */
int dispatch(const struct command *const *known, int argc, char **argv);

/* Ends the program and frees nothing, as another thread is still at work. What was printed must have been flushed. */
_Noreturn void end_at_once(int status);

/* All the options that a command takes, bound to the structures that they fill. A NULL command is the program. */
struct option_set command_options(const struct command *command, struct context *context, void *options);

static inline bool command_is_native(const struct command *command)
{
	return command->family == NATIVE_HOST || command->family == NATIVE_FABRIC;
}
