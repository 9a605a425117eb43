/* The shape of a fabric, inferred from its cabling alone. */
#pragma once

#include "fabric/fabric.h"

enum { MOST_TIERS = 8 };

/* AUTO(shape) frees a local one. */
struct shape {
	uint8_t *tiers; /* for each node: 1 for a leaf, 2 for a spine, ...; 0 if it is no switch or serves no host */
	unsigned tier_count; /* 0 if the fabric is no tree, such as a ring or a torus */
	size_t switches_in_tier[MOST_TIERS + 1];
	double oversubscription; /* the leaves' bandwidth to hosts over that upwards; NAN if it is not known */
};

struct shape shape_of(const struct fabric *fabric);
void shape_cleanup(struct shape *shape);

static inline unsigned tier_of(const struct shape *shape, const struct node *node)
{
	return shape->tiers[node->index];
}

/* Aggregation nodes are not hosts. */
static inline bool leads_to_host(const struct port *port)
{
	return port->peer && port->peer->node->kind == NODE_ADAPTER;
}

static inline bool leads_up(const struct shape *shape, const struct port *port)
{
	return port->peer && tier_of(shape, port->peer->node) > tier_of(shape, port->node);
}

static inline bool leads_down(const struct shape *shape, const struct port *port)
{
	return leads_to_host(port) || (leads_to_switch(port) && leads_up(shape, port->peer));
}

unsigned links_between(const struct node *node, const struct node *other);

/* Of a port that has a link: whether no lower port leads to the same node. */
bool is_first_link_to_peer(const struct port *port);

/* The switch's end of an adapter's first cable to one, or NULL. */
const struct port *leaf_port(const struct node *adapter);
