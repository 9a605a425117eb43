/* Follows one LID from all hosts at once. Routes to a LID only ever merge, so each switch is looked at once. */
#pragma once

#include "fabric/fabric.h"

enum fate {
	FATE_UNREACHABLE, /* a switch has no entry, or hands the LID to a port that does not have it */
	FATE_DEAD_PORT,
	FATE_LOOP,
	FATE_DELIVERED,
	FATE_UNKNOWN,
	FATE_ONWARD, /* only while the walk goes on */
};

enum { WAYS_TO_LOSE = FATE_DELIVERED };

/* A switch that has hosts. Their routes are the same from there on. */
struct leaf {
	struct port *entrance; /* of its first host */
	unsigned hosts;
};

/* What a switch does with the LID, and what comes of it. */
struct visit {
	unsigned walk;
	enum fate fate;
	struct port *exit;    /* port 0 if it has no entry */
	struct port *culprit; /* the exit at which it is lost; of a loop, the same one from wherever it is entered */
};

struct walker {
	const struct fabric *fabric;
	VECTOR(struct leaf) leaves;
	unsigned top_lid;
	uint8_t *passages; /* for each port, the enum fate of what leaves by it */
	bool *is_host;	   /* for each port */

	unsigned walk;
	struct visit *visits;	      /* for each node */
	VECTOR(struct node *) passed; /* the switches of the last walk */
};

/* A host is an active port with a LID, of an adapter or a router on a switch. AUTO(walker) frees a local one. */
struct walker walker_new(const struct fabric *fabric);
void walker_cleanup(struct walker *walker);

/* NULL if the LID is not a host's. */
const struct port *walker_host(const struct walker *walker, unsigned lid);

void walker_walk(struct walker *walker, unsigned lid);

/* The hosts of a leaf that have a route to this one: all but itself. */
static inline unsigned leaf_sources(const struct leaf *leaf, const struct port *host)
{
	return leaf->hosts - (host && host->peer->node == leaf->entrance->node);
}

static inline struct visit *walker_visit(const struct walker *walker, const struct node *node)
{
	return &walker->visits[node->index];
}
