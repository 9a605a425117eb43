#include "routes/walk.h"

#include "fabric/forwarding.h"

static enum fate passage_of(const struct port *exit)
{
	if (!exit->number)
		return FATE_DELIVERED;
	if (link_is_dead(exit))
		return FATE_DEAD_PORT;
	if (!exit->peer)
		return FATE_UNKNOWN;
	if (node_is_switch(exit->peer->node))
		return FATE_ONWARD;
	return value_known(port_lid(exit->peer)) ? FATE_DELIVERED : FATE_UNKNOWN;
}

static void add_switch(struct walker *walker, struct node *node)
{
	struct leaf leaf = { 0 };

	walker->passages[node->ports->index] = passage_of(node->ports);
	FOR_EACH_PORT(port, node) {
		walker->passages[port->index] = passage_of(port);
		if (walker->passages[port->index] != FATE_DELIVERED || port->peer->node->kind == NODE_AGGREGATION ||
		    !lid_is_unicast(port_lid(port->peer).number))
			continue;
		walker->is_host[port->peer->index] = true;
		walker->top_lid =
			MAX(walker->top_lid, port_lid(port->peer).number +
						     lids_with_lmc(port_value(port->peer, &port_info.lmc).number) - 1);
		leaf.entrance = leaf.entrance ?: port;
		leaf.hosts++;
	}
	if (leaf.hosts)
		PUSH(&walker->leaves, leaf);
	walker->top_lid = MIN(MAX(walker->top_lid, node_value(node, &switch_info.linear_top).number), LID_UNICAST_TOP);
}

struct walker walker_new(const struct fabric *fabric)
{
	struct walker walker = { .fabric = fabric,
				 .passages = allocate(fabric->port_count, sizeof(*walker.passages)),
				 .is_host = allocate(fabric->port_count, sizeof(*walker.is_host)),
				 .visits = allocate(fabric->nodes.count, sizeof(*walker.visits)) };

	FOR_EACH_NODE(node, fabric)
		if (node_is_switch(node))
			add_switch(&walker, node);
	return walker;
}

void walker_cleanup(struct walker *walker)
{
	free(walker->leaves.items);
	free(walker->passages);
	free(walker->is_host);
	free(walker->visits);
	free(walker->passed.items);
}

const struct port *walker_host(const struct walker *walker, unsigned lid)
{
	const struct port *port = fabric_port_of_lid(walker->fabric, lid);

	return port && walker->is_host[port->index] ? port : NULL;
}

static struct visit look_up(const struct walker *walker, struct node *node, unsigned lid)
{
	struct value entry = forwarding_port(node->forwarding, lid);
	struct visit visit = { walker->walk, FATE_UNKNOWN, node->ports };

	if (value_known(entry) && entry.number > node->port_count) {
		visit.fate = FATE_UNREACHABLE;
	} else if (value_known(entry)) {
		visit.exit = &node->ports[entry.number];
		visit.fate = walker->passages[visit.exit->index];
		if (visit.fate == FATE_DELIVERED && !port_has_lid(visit.exit->peer ?: visit.exit, lid))
			visit.fate = FATE_UNREACHABLE;
	}
	visit.culprit = visit.exit;
	return visit;
}

static struct port *first_exit_of_loop(const struct walker *walker, const struct node *start)
{
	struct port *exit = walker_visit(walker, start)->exit, *first = exit;

	while (exit->peer->node != start) {
		exit = walker_visit(walker, exit->peer->node)->exit;
		if (exit->node->index < first->node->index)
			first = exit;
	}
	return first;
}

/* Goes on until the fate is clear, then gives it to each switch on the way. */
static void walk_from(struct walker *walker, struct node *node, unsigned lid)
{
	size_t first = walker->passed.count;

	while (walker_visit(walker, node)->walk != walker->walk) {
		struct visit *visit = walker_visit(walker, node);

		*visit = look_up(walker, node, lid);
		PUSH(&walker->passed, node);
		if (visit->fate == FATE_ONWARD)
			node = visit->exit->peer->node;
	}

	struct visit end = *walker_visit(walker, node);

	if (end.fate == FATE_ONWARD)
		end = (struct visit){ .fate = FATE_LOOP, .culprit = first_exit_of_loop(walker, node) };
	for (size_t at = first; at < walker->passed.count; at++) {
		walker_visit(walker, walker->passed.items[at])->fate = end.fate;
		walker_visit(walker, walker->passed.items[at])->culprit = end.culprit;
	}
}

void walker_walk(struct walker *walker, unsigned lid)
{
	const struct port *host = walker_host(walker, lid);

	walker->walk++;
	walker->passed.count = 0;
	FOR_EACH(leaf, &walker->leaves)
		if (leaf_sources(leaf, host))
			walk_from(walker, leaf->entrance->node, lid);
}
