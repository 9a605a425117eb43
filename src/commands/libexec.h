/* Commands that are programs of their own, so that no other command loads their libraries. */
#pragma once

#include "context/context.h"

/* A command's run(): it becomes rdmascope-COMMAND, and returns only with an error. */
int run_in_libexec(struct context *context, const void *options, struct error *error);
