/* Snapshots: what is read for one, and how it is written and read back. docs/files.md describes the format. */
#pragma once

#include "base/out.h"
#include "routes/survey.h"
#include "source/file/stream.h"
#include "source/image/image.h"

/* Reads what a sweep can do without, and the replaced tools ask for. */
int snapshot_collect(struct fabric *fabric, struct engine *engine, struct error *error);

/* Reads the forwarding tables, and the lanes that a check will need. The caller frees the survey, even on failure. */
int snapshot_collect_routes(struct route_survey **survey, struct fabric *fabric, struct engine *engine,
			    struct error *error);

/*
 * Adds the compressed bytes to an out that collects in memory, and gives their size once unpacked. The levels are
 * those of a survey's lanes, or NULL.
 */
size_t snapshot_write(struct out *packed, const struct fabric *fabric, uint8_t *const *levels);

#define ANY_READS UINT32_MAX

/* It needs only the start, which must not be UTF-16. */
bool file_is_snapshot(const struct file *file);

/* The image must not be changed. Without READ_TRAFFIC, it has only the counters of errors. */
struct image *image_of_snapshot(struct stream *stream, unsigned reads, struct error *error);
