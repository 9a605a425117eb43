/* What a sweep should have read and did not. */
#pragma once

#include "base/out.h"
#include "fabric/fabric.h"

/* One attribute of one node, or without a reading the far ends of its ports. */
struct gap {
	const struct node *node;
	const struct reading *reading;	    /* of the first port */
	const char *cause;		    /* with a reading */
	uint8_t ports[(ALL_PORTS + 1) / 8]; /* a bit for each */
	bool is_too_far;
};

typedef VECTOR(struct gap) gap_list;

/* In the order of the nodes. The caller frees the items. */
gap_list fabric_gaps(const struct fabric *fabric);

/* A link that is up, with a far end that did not say who it is. */
bool port_has_silent_peer(const struct port *port);

/* "leaf07 (0x...) ports 3,5-9: PortCounters: no answer". The name is not yet escaped. */
void gap_describe(struct out *text, const struct gap *gap);
