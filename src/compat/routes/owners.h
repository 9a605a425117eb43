/* Which port has each LID. */
#pragma once

#include "compat/routes/table.h"
#include "fabric/fabric.h"
#include "fabric/name_map.h"

struct lid_owner {
	uint64_t node_guid, port_guid;
	uint8_t node_type;
	unsigned base_lid, lid_count;
	const char *name;
	const char *label; /* the end of its line in a table, escaped: it is printed for every switch */
	size_t label_length;
};

/* AUTO(lid_owners) frees a local one. */
struct lid_owners {
	struct arena arena;
	const struct name_map *names;
	unsigned top;
	struct lid_owner **by_lid; /* up to the top; NULL where none is known */
};

struct lid_owners lid_owners_new(const struct name_map *names, unsigned top);
void lid_owners_cleanup(struct lid_owners *owners);

static inline struct lid_owner *lid_owner(const struct lid_owners *owners, unsigned lid)
{
	return lid <= owners->top ? owners->by_lid[lid] : NULL;
}

void lid_owners_from_fabric(struct lid_owners *owners, const struct fabric *fabric);

/*
 * Runs the engine, which brings in a table that was submitted, and finds the owners of its LIDs: a few by asking them,
 * many from the SA, and by a sweep if that leaves some unknown.
 */
int lid_owners_for_table(struct lid_owners *owners, struct context *context, const struct switch_table *table,
			 struct error *error);
