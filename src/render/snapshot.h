/* A fabric as a snapshot. source/file/load.h reads one. */
#pragma once

#include "base/out.h"
#include "fabric/fabric.h"

/* Adds the compressed bytes to an out that collects in memory. The levels are those of struct lanes, or NULL. */
void snapshot_write(struct out *packed, const struct fabric *fabric, uint8_t *const *levels);
