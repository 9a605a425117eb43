/* The routes between a scope's hosts. Tables go by the destination alone, so a leaf stands for all its senders. */
#include "fabric/forwarding.h"
#include "routes/scope.h"
#include "routes/way.h"

static bool has_other_host(const struct scope_leaf *leaf, size_t place)
{
	return leaf->hosts.items[0] != place || leaf->hosts.items[leaf->hosts.count - 1] != place;
}

/* A port that is not active has a finding for that, and nothing is routed to it. */
static bool is_destination(const struct port *port)
{
	return node_is_switch(port->peer->node) && !link_is_dead(port);
}

static bool ask_for_routes_to(struct scope *scope, struct engine *engine, const struct scope_host *host)
{
	bool has_asked = false;
	struct way way;

	FOR_EACH_CABLED_PORT(to, host->found) {
		unsigned lid = port_lid(to).number;

		if (!is_destination(to) || !lid_is_unicast(lid))
			continue;
		FOR_EACH(leaf, &scope->leaves)
			if (has_other_host(leaf, host - scope->hosts.items) &&
			    way_follow(&way, leaf->node, to, lid) == WAY_IS_NOT_KNOWN)
				has_asked |= switch_ask_forwarding(scope->fabric, engine, way.last, lid);
	}
	return has_asked;
}

/* All routes go a hop further with each round. */
int scope_read_routes(struct scope *scope, struct engine *engine, struct error *error)
{
	for (bool has_asked = true; has_asked;) {
		has_asked = false;
		FOR_EACH(host, &scope->hosts)
			has_asked |= host->found && ask_for_routes_to(scope, engine, host);
		if (engine_run(engine, error))
			return -1;
	}
	scope_add_routes(scope);
	return 0;
}

/* Gives whether they are all known. */
static bool add_routes_to(struct scope *scope, const struct port *to, size_t place)
{
	unsigned lid = port_lid(to).number;
	bool are_known = true;
	struct way way;

	FOR_EACH(leaf, &scope->leaves) {
		if (!has_other_host(leaf, place))
			continue;

		enum way_end end = way_follow(&way, leaf->node, to, lid);

		are_known &= end != WAY_IS_NOT_KNOWN;
		scope->has_broken_route |= end == WAY_IS_BROKEN;
		for (struct port **exit = way.exits; exit < way.exits + way.hops; exit++) {
			scope->is_on_route[(*exit)->index] = true;
			if (*exit == to->peer)
				continue; /* a host's own link is said to touch that host alone */

			uint8_t *users = scope_take_link(scope, *exit);

			setbit(users, place);
			setbit(users, scope_leaf_bit(scope, leaf));
		}
	}
	return are_known;
}

/* The switches, nearest first. Distances count from 1. */
static node_list measure_from(struct node *start, uint32_t *distances)
{
	node_list order = { 0 };

	PUSH(&order, start);
	distances[start->index] = 1;
	for (size_t at = 0; at < order.count; at++) {
		FOR_EACH_PORT(port, order.items[at]) {
			if (!port->peer || !node_is_switch(port->peer->node) || distances[port->peer->node->index])
				continue;
			distances[port->peer->node->index] = distances[port->node->index] + 1;
			PUSH(&order, port->peer->node);
		}
	}
	return order;
}

static void unite(uint8_t *set, const uint8_t *other, size_t size)
{
	for (size_t at = 0; at < size; at++)
		set[at] |= other[at];
}

/* From the furthest switch inwards, each hands the leaves that send through it to those that are a hop nearer. */
static void add_shortest_ways_to(struct scope *scope, const struct scope_leaf *to)
{
	size_t size = scope_set_size(scope);
	AUTO(memory) uint32_t *distances = allocate(scope->fabric->nodes.count, sizeof(*distances));
	AUTO(memory) uint8_t **senders = allocate(scope->fabric->nodes.count, sizeof(*senders));
	AUTO(vector) node_list order = measure_from(to->node, distances);
	AUTO(arena) struct arena arena = { 0 };

	FOR_EACH(leaf, &scope->leaves) {
		if (!has_other_host(leaf, to->hosts.items[0]) && !has_other_host(to, leaf->hosts.items[0]))
			continue;
		senders[leaf->node->index] = arena_allocate(&arena, size);
		setbit(senders[leaf->node->index], scope_leaf_bit(scope, leaf));
		setbit(senders[leaf->node->index], scope_leaf_bit(scope, to));
	}
	while (order.count > 1) {
		const struct node *node = order.items[--order.count];

		if (!senders[node->index])
			continue;
		FOR_EACH_PORT(port, node) {
			if (!port->peer || distances[port->peer->node->index] != distances[node->index] - 1)
				continue;

			uint8_t **next = &senders[port->peer->node->index];

			*next = *next ?: arena_allocate(&arena, size);
			unite(*next, senders[node->index], size);
			unite(scope_take_link(scope, port), senders[node->index], size);
			scope->is_on_route[port->index] = true;
		}
	}
}

void scope_add_routes(struct scope *scope)
{
	AUTO(memory) bool *is_guessed = allocate(scope->fabric->nodes.count, sizeof(*is_guessed));

	FOR_EACH(host, &scope->hosts)
		if (host->found)
			FOR_EACH_CABLED_PORT(to, host->found)
				if (is_destination(to) && !add_routes_to(scope, to, host - scope->hosts.items))
					is_guessed[to->peer->node->index] = scope->has_guessed_routes = true;
	FOR_EACH(leaf, &scope->leaves)
		if (is_guessed[leaf->node->index])
			add_shortest_ways_to(scope, leaf);
}
