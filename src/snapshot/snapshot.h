/* Snapshots: what is read for one, and how it is written and read back. docs/files.md describes the format. */
#pragma once

#include "base/file.h"
#include "base/out.h"
#include "routes/survey.h"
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

/*
 * These take the unpacked text, and the second uses it up. Without READ_TRAFFIC, it keeps only the counters of errors,
 * and the image must not be changed.
 */
bool file_is_snapshot(const struct file *file);
struct image *image_of_snapshot(struct file *file, unsigned reads, struct error *error);
