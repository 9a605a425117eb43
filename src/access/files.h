/* Fabrics in files: snapshots, and the output and caches of ibnetdiscover. Damage in a file is named on stderr. */
#pragma once

#include "context/context.h"
#include "diagnose/plan/plan.h"
#include "source/source.h"

/* For --from. */
struct source *context_file_source(struct context *context, const char *path, struct error *error);

/* Another fabric than the one that the options chose, in a file or at a TIME of the history. See enum sweep_reads. */
struct fabric *context_open_fabric(struct context *context, const char *path, unsigned reads, struct error *error);

/* The same without counters and managers, for an option that may not have been given: the path may be NULL. */
int context_open_cabling(struct context *context, const char *path, struct fabric **fabric, struct error *error);

/* Adds the links of a CSV, a snapshot or a dump to a plan. */
int context_read_plan(struct context *context, struct plan *plan, const char *path, struct error *error);
