/* A switch's linear forwarding table, with the state of each block. */
#pragma once

#include "fields/smp.h"

/* The index of a reading that stands for each block of a multicast table that has no reading of its own. */
#define MULTICAST_OTHER_BLOCKS UINT32_MAX

struct forwarding {
	unsigned blocks;
	uint8_t *states; /* enum value_state, for each block */
	uint8_t *ports;	 /* for each LID */
};

/* With room for LIDs up to top, and no block read. */
static inline struct forwarding *forwarding_new(struct arena *arena, unsigned top)
{
	struct forwarding *table = arena_allocate(arena, sizeof(*table));

	table->blocks = top / LIDS_IN_BLOCK + 1;
	table->states = arena_allocate(arena, table->blocks);
	table->ports = arena_allocate(arena, table->blocks * LIDS_IN_BLOCK);
	return table;
}

/* The port by which a LID leaves, or NO_ROUTE. A NULL table is one that was not read. */
static inline struct value forwarding_port(const struct forwarding *table, unsigned lid)
{
	if (!table)
		return (struct value){ VALUE_NOT_ASKED };
	if (lid / LIDS_IN_BLOCK >= table->blocks)
		return value_of(NO_ROUTE);
	if (table->states[lid / LIDS_IN_BLOCK] != VALUE_READ)
		return (struct value){ table->states[lid / LIDS_IN_BLOCK] };
	return value_of(table->ports[lid]);
}
