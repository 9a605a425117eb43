/* The layout of a multicast forwarding table: a block has the masks of 32 LIDs for one group of 16 ports. */
#pragma once

#include "fields/sa.h"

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
