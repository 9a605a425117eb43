/* The layout of a multicast forwarding table: a block has the masks of 32 LIDs for one group of 16 ports. */
#pragma once

#include "fabric/fabric.h"
#include "fields/sa.h"
#include "mad/engine.h"

enum { MLIDS_IN_BLOCK = 32, PORTS_IN_MASK = 16, LID_MULTICAST_TOP = 0xfffe };

/* Port 0 has a bit too. */
static inline unsigned multicast_port_groups(unsigned port_count)
{
	return port_count / PORTS_IN_MASK + 1;
}

static inline uint32_t multicast_modifier(unsigned mlid, unsigned port_group)
{
	return port_group << 28 | (mlid - LID_MULTICAST_BASE) / MLIDS_IN_BLOCK;
}

static inline unsigned multicast_mask(const uint8_t *block, unsigned mlid)
{
	return table_get(&multicast_forwarding_table.record, &multicast_forwarding_table.port_mask, block,
			 mlid % MLIDS_IN_BLOCK);
}

/* How far the table goes, by a switch's SwitchInfo: to the top that is in use, or to the end of its room. */
unsigned multicast_last_lid(const uint8_t *info, bool has_all_room);

/*
 * Adds the blocks that are not empty to the readings of each switch, and MULTICAST_OTHER_BLOCKS if those are all.
 * Fails only if the source breaks.
 */
int fabric_read_multicast(struct fabric *fabric, struct engine *engine, struct error *error);
