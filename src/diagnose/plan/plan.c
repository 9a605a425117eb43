#include "diagnose/plan/plan.h"

static struct plan_end end_at(struct plan *plan, const struct port *port)
{
	return (struct plan_end){ arena_copy(&plan->arena, port->node->name),
				  port->node->guid,
				  { { port->number }, 1 } };
}

void plan_add_fabric(struct plan *plan, const struct fabric *fabric, const char *path)
{
	plan->is_damaged |= fabric->damage_count > 0;
	FOR_EACH_LINK(port, fabric)
		if (port->peer->node->kind != NODE_AGGREGATION)
			PUSH(&plan->rows,
			     (struct plan_link){ { end_at(plan, port), end_at(plan, port->peer) }, .row.path = path });
}

static bool is_at(const struct plan_end *end, const struct port *port)
{
	size_t low = 0, high = end->node_count;

	if (!port || (end->number && end->number != port->number))
		return false;
	while (low < high) { /* they are in the fabric's order */
		size_t middle = (low + high) / 2;

		if (end->nodes[middle]->index < port->node->index)
			low = middle + 1;
		else
			high = middle;
	}
	return low < end->node_count && end->nodes[low] == port->node;
}

const struct port *planned_cable(const struct plan_link *link)
{
	bool side = link->ends[1].node_count < link->ends[0].node_count;
	const struct plan_end *near = &link->ends[side], *far = &link->ends[!side];

	for (size_t at = 0; at < near->node_count; at++)
		FOR_EACH_PORT(port, near->nodes[at])
			if ((!near->number || near->number == port->number) && is_at(far, port->peer))
				return port;
	return NULL;
}

const struct port *planned_port(const struct plan_end *end)
{
	const struct node *node = end->node_count == 1 && !end->is_used_up ? end->nodes[0] : NULL;
	const struct port *only = NULL;

	if (!node || end->number)
		return node_port(node, end->number);
	FOR_EACH_PORT(port, node) {
		if (!port->peer || (only && are_planes_of_one_port(only, port)))
			continue;
		if (only)
			return NULL;
		only = port;
	}
	return only;
}

void plan_name_switches(const struct plan *plan, struct fabric *fabric)
{
	FOR_EACH(known, &plan->recognised) {
		if (!known->was_unnamed || !node_is_switch(known->node))
			continue;
		known->node->name = arena_copy(&fabric->arena, known->planned_name);
		known->node->is_nameless = false;
	}
}

void plan_cleanup(struct plan *plan)
{
	node_index_cleanup(&plan->index);
	free(plan->rows.items);
	free(plan->links.items);
	free(plan->recognised.items);
	arena_cleanup(&plan->arena);
	arena_cleanup(&plan->bound);
}
