/* A sweep as the shared options ask for it. */
#pragma once

#include "access/job.h"
#include "context/context.h"
#include "fabric/sweep.h"
#include "routes/scope.h"

/* Fills in the name map and the configuration. */
int context_configure_sweep(struct context *context, struct sweep_options *options, struct error *error);

/* Does that first, and shows progress if stderr is a terminal. */
struct fabric *context_sweep(struct context *context, struct sweep_options options, struct error *error);

/* Of a job that is given, a sketch (fabric/sketch.h) with its scope read, where that can tell. Else a sweep. */
struct fabric *context_sweep_job(struct context *context, struct sweep_options options, const struct job *job,
				 struct error *error);

/* The job's scope in such a fabric, with its routes. The rest of the fabric is left out from then on. */
struct scope *context_scope(struct context *context, struct fabric *fabric, const struct job *job, struct error *error);

/* For commands that have no findings. */
void context_warn_of_absent_hosts(struct context *context, const struct scope *scope);

/* Names each gap on stderr, and returns how many there are. */
size_t context_warn_gaps_as(struct context *context, const char *prefix, const struct fabric *fabric);

static inline size_t context_warn_gaps(struct context *context, const struct fabric *fabric)
{
	return context_warn_gaps_as(context, "", fabric);
}

/* Replaces the line of progress, on a terminal only. NULL clears it. */
void context_progress(struct context *context, const char *text);
