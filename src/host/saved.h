/* A host as 'host --json' saved it. It has the rows of host/fields.h, and no GIDs, counters or processes. */
#pragma once

#include "base/error.h"
#include "host/host.h"

enum { SAVED_HOST_SIZE_LIMIT = 2 << 20 };

/* The error says only what is wrong with the text, as in "is cut short". *is_json tells whether it was whole. */
struct host *host_from_json(const char *text, bool *is_json, struct error *error);

/* From a file that holds one document. */
struct host *host_read_saved(const char *path, struct error *error);
