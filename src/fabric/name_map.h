/* A node name map: lines of GUID "name", which give nodes better names than their descriptions. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

struct name_map;

struct name_map *name_map_new(void);
void name_map_free(struct name_map *map);
DEFINE_AUTO(name_map)

/* Adds a file's names. Of two for one GUID, the first counts. */
int name_map_read(struct name_map *map, const char *path, struct error *error);

bool name_map_is_empty(const struct name_map *map);

/* The name of a node GUID, or else the fallback. The map may be NULL. */
const char *name_map_find(const struct name_map *map, uint64_t guid, const char *fallback);
