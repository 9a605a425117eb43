/* What ibnetdiscover, iblinkinfo and ibqueryerrors share: the fabric that they list, and which of its nodes. */
#pragma once

#include "access/sweep.h"
#include "context/command.h"

/* The first member of each tool's options, so that the rows below fit them all. */
struct listed_nodes_options {
	const char *load_cache, *guid, *route;
	struct option_number smp_window, hops;
	bool with_neighbours;
};

#define LIST_OPTION(member) INTO(struct listed_nodes_options, member)
#define LOAD_CACHE_OPTION \
	{ \
		"load-cache", 0, "FILE", LIST_OPTION(load_cache), \
			.help = "Take the cabling from a file of ibnetdiscover --cache" \
	}
#define SMP_WINDOW_OPTION \
	{ \
		"outstanding_smps", 'o', "COUNT", LIST_OPTION(smp_window), \
			.maximum = UINT16_MAX, \
			.help = "Keep so many SMPs in flight (default 8); switches may drop more" \
	}

/* Sets of node types. */
enum {
	ADAPTERS = 1 << NODE_TYPE_ADAPTER,
	SWITCHES = 1 << NODE_TYPE_SWITCH,
	ROUTERS = 1 << NODE_TYPE_ROUTER,
	ALL_TYPES = ADAPTERS | SWITCHES | ROUTERS,
};

/* AUTO(listed_nodes) frees a local one. */
struct listed_nodes {
	struct context *context;
	struct fabric *fabric;
	unsigned types;
	const struct node *target; /* the node of -G or -D */
	unsigned reach;		   /* with a target, nodes of fewer hops than this are listed too */
};

/* Sweeps as much as the options need. The reads and service levels of the sweep's options are passed on. */
int listed_nodes_open(struct listed_nodes *list, const struct listed_nodes_options *options, struct sweep_options sweep,
		      struct error *error);
void listed_nodes_cleanup(struct listed_nodes *list);

/* The first step of listed_nodes_open(), for a caller that needs the engine earlier: checks the options, and applies
 * them.
 */
int listed_nodes_prepare(struct context *context, const struct listed_nodes_options *options, struct error *error);

/* Names on stderr what was not read, and each GUID that several nodes have. */
void listed_nodes_warn(const struct listed_nodes *list);

static inline enum node_type type_of(const struct node *node)
{
	return node_is_switch(node)	   ? NODE_TYPE_SWITCH
	       : node->kind == NODE_ROUTER ? NODE_TYPE_ROUTER
					   : NODE_TYPE_ADAPTER;
}

static inline bool listed_nodes_has(const struct listed_nodes *list, const struct node *node)
{
	return list->types & BIT(type_of(node)) && (!list->target || node == list->target || node->hops < list->reach);
}

/* The old tools list the node first that they found last. */
#define FOR_EACH_BACKWARDS(node_, fabric) \
	for (struct node **node_##_at = (fabric)->nodes.items + (fabric)->nodes.count, *node_; \
	     node_##_at > (fabric)->nodes.items && (node_ = node_##_at[-1]); node_##_at--)

#define FOR_EACH_LISTED(node_, list) \
	FOR_EACH_BACKWARDS(node_, (list)->fabric) \
		if (listed_nodes_has(list, node_))

/* An adapter's other ports may be down, or on another subnet: nothing is known of them. */
static inline bool port_is_listed(const struct port *port)
{
	return node_is_switch(port->node) || port->peer || port_reading(port, &port_info.record);
}

/* Whether discovery would ask who is behind this port, had it not come in by it. */
bool port_leads_on(const struct fabric *fabric, const struct port *port);

/* The length of the longest route by which a port was reached. */
unsigned fabric_most_hops(const struct fabric *fabric);
