/* What ibnetdiscover, iblinkinfo and ibqueryerrors share: the fabric that they list, and which of its nodes. */
#pragma once

#include "context/command.h"
#include "context/sweep.h"

/* The first member of each tool's options, so that the rows below fit them all. */
struct census_options {
	const char *load_cache, *guid, *route;
	struct option_number smp_window, hops;
	bool with_neighbours;
};

#define CENSUS(member) INTO(struct census_options, member)
#define LOAD_CACHE_OPTION \
	{ \
		"load-cache", 0, "FILE", CENSUS(load_cache), \
			.help = "Take the cabling from a file of ibnetdiscover --cache" \
	}
#define SMP_WINDOW_OPTION \
	{ \
		"outstanding_smps", 'o', "COUNT", CENSUS(smp_window), \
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

/* AUTO(census) frees a local one. */
struct census {
	struct context *context;
	struct fabric *fabric;
	unsigned types;
	const struct node *target; /* the node of -G or -D */
	unsigned reach;		   /* with a target, nodes of fewer hops than this are listed too */
};

/* Sweeps as much as the options need. The reads and service levels of the sweep's options are passed on. */
int census_open(struct census *census, const struct census_options *options, struct sweep_options sweep,
		struct error *error);
void census_cleanup(struct census *census);

/* The first step of census_open(), for a caller that needs the engine earlier: checks the options, and applies them.
 */
int census_prepare(struct context *context, const struct census_options *options, struct error *error);

/* Names on stderr what was not read, and each GUID that several nodes have. */
void census_warn(const struct census *census);

static inline enum node_type type_of(const struct node *node)
{
	return node_is_switch(node)	   ? NODE_TYPE_SWITCH
	       : node->kind == NODE_ROUTER ? NODE_TYPE_ROUTER
					   : NODE_TYPE_ADAPTER;
}

static inline bool census_has(const struct census *census, const struct node *node)
{
	return census->types & BIT(type_of(node)) &&
	       (!census->target || node == census->target || node->hops < census->reach);
}

/* The old tools list the node first that they found last. */
#define FOR_EACH_BACKWARDS(node_, fabric) \
	for (struct node **node_##_at = (fabric)->nodes.items + (fabric)->nodes.count, *node_; \
	     node_##_at > (fabric)->nodes.items && (node_ = node_##_at[-1]); node_##_at--)

#define FOR_EACH_LISTED(node_, census) \
	FOR_EACH_BACKWARDS(node_, (census)->fabric) \
		if (census_has(census, node_))

/* An adapter's other ports may be down, or on another subnet: nothing is known of them. */
static inline bool port_is_listed(const struct port *port)
{
	return node_is_switch(port->node) || port->peer || port_reading(port, &port_info.record);
}

/* Whether discovery would ask who is behind this port, had it not come in by it. */
bool port_leads_on(const struct fabric *fabric, const struct port *port);

/* The length of the longest route by which a port was reached. */
unsigned fabric_most_hops(const struct fabric *fabric);
