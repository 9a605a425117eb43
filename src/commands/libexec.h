/* Commands that are programs of their own, so that no other command loads their libraries. */
#pragma once

#include "context/command.h"

/* It becomes rdmascope-COMMAND, and returns only with an error. */
int run_in_libexec(struct context *context, const struct command *command, struct error *error);
