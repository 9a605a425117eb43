#include "diagnose/shape.h"

#include <math.h>

#include "fabric/utilisation.h"

typedef VECTOR(const struct node *) node_list;

unsigned links_between(const struct node *node, const struct node *other)
{
	unsigned links = 0;

	FOR_EACH_PORT(port, node)
		links += port->peer && port->peer->node == other;
	return links;
}

bool is_first_link_to_peer(const struct port *port)
{
	for (const struct port *earlier = port->node->ports; earlier < port; earlier++)
		if (earlier->peer && earlier->peer->node == port->peer->node)
			return false;
	return true;
}

const struct port *leaf_port(const struct node *adapter)
{
	FOR_EACH_PORT(port, adapter)
		if (leads_to_switch(port))
			return port->peer;
	return NULL;
}

static unsigned count_hosts(const struct node *node)
{
	unsigned hosts = 0;

	FOR_EACH_PORT(port, node)
		hosts += leads_to_host(port);
	return hosts;
}

static bool are_neighbours(const struct node *a, const struct node *b)
{
	return ANY_PORT(port, a, port->peer && port->peer->node == b);
}

static bool is_cabled_like(const struct node *node, const struct node *other)
{
	unsigned links = 0, shared = 0;

	FOR_EACH_PORT(port, node) {
		links += leads_to_switch(port);
		shared += leads_to_switch(port) && are_neighbours(other, port->peer->node);
	}
	return 4 * shared >= 3 * links;
}

static const struct node *first_neighbour(const struct node *node)
{
	FOR_EACH_PORT(port, node)
		if (leads_to_switch(port) && port->peer->node != node)
			return port->peer->node;
	return NULL;
}

/* A core switch with a service host is two hops from much fuller switches, and cabled like none of them. */
static bool joins_pods(const struct node *node, const uint8_t *hosts)
{
	const struct node *neighbour = first_neighbour(node);
	bool is_near_fuller = false;

	if (!neighbour || hosts[neighbour->index] > hosts[node->index])
		return false;
	FOR_EACH_PORT(port, neighbour) {
		if (!leads_to_switch(port) || hosts[port->peer->node->index] < 4 * hosts[node->index])
			continue;
		if (is_cabled_like(node, port->peer->node))
			return false;
		is_near_fuller = true;
	}
	return is_near_fuller;
}

/* Sites hang a few service hosts on a spine. It is still a spine if it mostly serves several fuller switches. */
static bool is_leaf(const struct node *node, const uint8_t *hosts)
{
	const struct node *first = NULL;
	unsigned links_to_fuller = 0;
	bool serves_several = false;

	FOR_EACH_PORT(port, node) {
		if (!leads_to_switch(port) || hosts[port->peer->node->index] <= hosts[node->index])
			continue;
		links_to_fuller++;
		first = first ?: port->peer->node;
		serves_several |= port->peer->node != first;
	}
	return hosts[node->index] && !(serves_several && links_to_fuller >= hosts[node->index]) &&
	       !joins_pods(node, hosts);
}

/* Breadth first from the leaves. */
static void climb(const struct fabric *fabric, struct shape *shape, node_list *order)
{
	AUTO(memory) uint8_t *hosts = allocate(fabric->nodes.count, sizeof(*hosts));

	FOR_EACH_NODE(node, fabric)
		hosts[node->index] = node_is_switch(node) ? count_hosts(node) : 0;
	FOR_EACH_NODE(node, fabric) {
		shape->tiers[node->index] = is_leaf(node, hosts);
		if (tier_of(shape, node))
			PUSH(order, node);
	}
	for (size_t at = 0; at < order->count; at++) {
		const struct node *node = order->items[at];

		FOR_EACH_PORT(port, node) {
			if (!leads_to_switch(port) || tier_of(shape, port->peer->node))
				continue;
			shape->tiers[port->peer->node->index] = MIN(tier_of(shape, node) + 1, UINT8_MAX);
			PUSH(order, port->peer->node);
		}
	}
}

/* Whether the other switch hangs below every switch that this one seems to stand on. */
static bool shares_all_parents(const uint8_t *heights, const struct node *node, const struct node *other)
{
	FOR_EACH_PORT(port, node)
		if (leads_to_switch(port) && heights[port->peer->node->index] < heights[node->index] &&
		    !are_neighbours(other, port->peer->node))
			return false;
	return true;
}

/* A leaf whose hosts are all off looks like a core switch, but for being cabled like the leaves beside it. */
static unsigned true_tier(const struct shape *shape, const uint8_t *heights, const struct node *node)
{
	const struct node *below = NULL;
	unsigned height = heights[node->index], highest_below = 0;
	bool leads_further = ANY_PORT(port, node, leads_to_switch(port) && heights[port->peer->node->index] > height);

	FOR_EACH_PORT(port, node) {
		if (leads_to_switch(port) && heights[port->peer->node->index] < height &&
		    tier_of(shape, port->peer->node) > highest_below) {
			below = port->peer->node;
			highest_below = tier_of(shape, below);
		}
	}
	if (!below || height < 3 || (height == 3 && leads_further)) /* as a core does to a pod that is off */
		return height;
	if (highest_below < height - 1)
		return MAX(highest_below - 1, 1);
	FOR_EACH_PORT(port, below)
		if (leads_to_switch(port) && heights[port->peer->node->index] == height - 2 &&
		    shares_all_parents(heights, node, port->peer->node))
			return height - 2;
	return height;
}

static bool has_twin(const struct shape *shape, const struct node *leaf)
{
	const struct node *parent = first_neighbour(leaf);

	if (parent)
		FOR_EACH_PORT(port, parent)
			if (leads_to_switch(port) && port->peer->node != leaf &&
			    tier_of(shape, port->peer->node) == 1 && is_cabled_like(leaf, port->peer->node))
				return true;
	return false;
}

static bool are_leaves_alike(const struct fabric *fabric, const struct shape *shape)
{
	size_t leaves = 0, twins = 0;

	FOR_EACH_NODE(node, fabric) {
		leaves += tier_of(shape, node) == 1;
		twins += tier_of(shape, node) == 1 && has_twin(shape, node);
	}
	return 2 * twins >= leaves;
}

/* A torus or a dragonfly with unequal numbers of hosts seems to have tiers, but no two switches are cabled alike. */
static bool is_tree(const struct fabric *fabric, const struct shape *shape)
{
	size_t between = 0, within = 0;

	FOR_EACH_NODE(node, fabric)
		if (tier_of(shape, node) > MOST_TIERS)
			return false;
	FOR_EACH_LINK(port, fabric) {
		if (!leads_to_switch(port) || port->peer->node == port->node)
			continue;
		if (tier_of(shape, port->node) == tier_of(shape, port->peer->node))
			within++;
		else
			between++;
	}
	return 16 * within <= between || (within <= between && are_leaves_alike(fabric, shape));
}

static void measure(const struct fabric *fabric, struct shape *shape)
{
	double down = 0, up = 0;

	FOR_EACH_NODE(node, fabric) {
		double to_hosts = 0, upwards = 0;

		shape->switches_in_tier[tier_of(shape, node)]++;
		shape->tier_count = MAX(shape->tier_count, tier_of(shape, node));
		if (tier_of(shape, node) != 1)
			continue;
		FOR_EACH_PORT(port, node) {
			to_hosts += leads_to_host(port) ? port_data_gbps(port) : 0;
			upwards += leads_up(shape, port) ? port_data_gbps(port) : 0;
		}
		if (to_hosts > 0 && upwards > 0) {
			down += to_hosts;
			up += upwards;
		}
	}
	if (up > 0)
		shape->oversubscription = down / up;
}

struct shape shape_of(const struct fabric *fabric)
{
	struct shape shape = { .tiers = allocate(fabric->nodes.count, 1), .oversubscription = NAN };
	AUTO(vector) node_list order = { 0 };

	climb(fabric, &shape, &order);

	AUTO(memory) uint8_t *heights = copy_bytes(shape.tiers, fabric->nodes.count);

	FOR_EACH(node, &order)
		shape.tiers[(*node)->index] = true_tier(&shape, heights, *node);
	if (is_tree(fabric, &shape))
		measure(fabric, &shape);
	return shape;
}

void shape_cleanup(struct shape *shape)
{
	free(shape->tiers);
}
