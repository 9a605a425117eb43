/* Fabrics in files: snapshots and the output of ibnetdiscover. Damage in a file is named on stderr. */
#pragma once

#include "base/file.h"
#include "context/context.h"
#include "fabric/fabric.h"
#include "source/source.h"

/* For --from. */
struct source *context_file_source(struct context *context, const char *path, struct error *error);

/* Another fabric than the one that the options chose, with its counters and managers, named by the name map. */
struct fabric *context_open_fabric(struct context *context, const char *path, struct error *error);

/* The same, for a file that has been through file_unpack_text(). */
struct fabric *context_fabric_of_text(struct context *context, struct file *file, struct error *error);
