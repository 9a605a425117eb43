/* The cabling, for other programs. */
#pragma once

#include <regex.h>

#include "base/out.h"
#include "fabric/fabric.h"

/* Each of these leaves out aggregation nodes, and with a pattern the adapters whose names do not match it. */
void topology_print_dot(struct out *out, const struct fabric *fabric, const regex_t *adapters);
void topology_print_plan(struct out *out, const struct fabric *fabric, const regex_t *adapters);

/* Counts the adapters that it left out for lack of a host name. Fails if no host is left. */
int topology_print_slurm(struct out *out, const struct fabric *fabric, const regex_t *adapters, size_t *unnamed,
			 struct error *error);

static inline bool node_is_exported(const struct node *node, const regex_t *adapters)
{
	return node->kind != NODE_AGGREGATION &&
	       (node->kind != NODE_ADAPTER || !adapters || regexec(adapters, node->name, 0, NULL, 0) == 0);
}

static inline bool link_is_exported(const struct port *port, const regex_t *adapters)
{
	return node_is_exported(port->node, adapters) && node_is_exported(port->peer->node, adapters);
}
