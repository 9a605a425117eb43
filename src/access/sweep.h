/* A sweep as the shared options ask for it. */
#pragma once

#include "context/context.h"
#include "fabric/sweep.h"

/* Fills in the name map and the configuration. */
int context_configure_sweep(struct context *context, struct sweep_options *options, struct error *error);

/* Does that first, and shows progress if stderr is a terminal. */
struct fabric *context_sweep(struct context *context, struct sweep_options options, struct error *error);

/* Names each gap on stderr, and returns how many there are. */
size_t context_warn_gaps(struct context *context, const struct fabric *fabric);

/* Replaces the line of progress, on a terminal only. NULL clears it. */
void context_progress(struct context *context, const char *text);
