/*
 * Lanes can only take dependencies apart. So most fabrics are cleared by their links alone, and most loops are proved
 * by the lanes of one route for each link. Only routing that spreads over lanes, such as LASH, needs them all read.
 */
#include "routes/credit.h"

enum pass { PASS_LINKS, PASS_ASK_LANES, PASS_LANES };

/* The lanes on which a LID has left a switch, for each service level: from there on its route is known. */
struct seen {
	unsigned walk;
	uint16_t lanes[LEVEL_COUNT];
};

struct search {
	struct walker *walker;
	struct virtual_lanes *lanes;
	enum pass pass;
	struct channel_graph *graph;
	struct seen *seen; /* for each node */
};

/* Where a switch's map is not known, levels are taken to stay apart. */
static unsigned lane_for(const struct port *entrance, const struct port *exit, unsigned level)
{
	struct value lane = virtual_lanes_lane(entrance, exit, level);

	return value_known(lane) ? lane.number : level;
}

static bool is_news(const struct search *search, struct channel channel, unsigned level)
{
	struct seen *seen = &search->seen[channel.port->node->index];

	if (seen->walk != search->walker->walk)
		*seen = (struct seen){ search->walker->walk };
	if (seen->lanes[level] & BIT(channel.lane))
		return false;
	seen->lanes[level] |= BIT(channel.lane);
	return true;
}

/* The last link, to the host, waits for no other. */
static void add_route(const struct search *search, const struct leaf *leaf, unsigned lid)
{
	const struct walker *walker = search->walker;
	const struct port *entrance = leaf->entrance;
	unsigned level =
		search->pass == PASS_LINKS ? 0 : virtual_lanes_level(search->lanes, entrance->peer, lid).number;
	struct witness witness = { leaf - walker->leaves.items, lid };
	struct channel before = { 0 };

	for (;;) {
		struct channel channel = { walker_visit(walker, entrance->node)->exit };

		if (walker->passages[channel.port->index] != FATE_ONWARD)
			return;
		if (search->pass == PASS_ASK_LANES)
			virtual_lanes_ask_lane(search->lanes, entrance, channel.port);
		if (search->pass == PASS_LANES)
			channel.lane = lane_for(entrance, channel.port, level);
		if (channel.lane == LANE_DROPPED)
			return;
		if (before.port)
			channel_graph_add(search->graph, before, channel, witness);
		if (!is_news(search, channel, level))
			return;
		witness.entrance = entrance->number;
		before = channel;
		entrance = channel.port->peer;
	}
}

/* A route that is lost has a finding of its own. */
static void add_routes(const struct search *search, unsigned lid)
{
	struct walker *walker = search->walker;
	const struct port *host = walker_host(walker, lid);

	if (!host)
		return;
	walker_walk(walker, lid);
	FOR_EACH(leaf, &walker->leaves)
		if (leaf_sources(leaf, host) && walker_visit(walker, leaf->entrance->node)->fate == FATE_DELIVERED)
			add_route(search, leaf, lid);
}

static void run_pass(struct walker *walker, struct virtual_lanes *lanes, enum pass pass, channel_cycle *cycle)
{
	const struct fabric *fabric = walker->fabric;
	AUTO(channel_graph)
	struct channel_graph *graph = channel_graph_new(fabric, pass == PASS_LANES ? LANE_COUNT : 1);
	AUTO(memory) struct seen *seen = allocate(fabric->nodes.count, sizeof(*seen));

	for (unsigned lid = 1; lid <= walker->top_lid; lid++)
		add_routes(&(struct search){ walker, lanes, pass, graph, seen }, lid);
	free(cycle->items);
	*cycle = channel_graph_cycle(graph);
}

static struct port *source_of(const struct walker *walker, const struct cycle_link *link)
{
	return walker->leaves.items[link->witness.leaf].entrance->peer;
}

static struct port *entrance_of(const struct cycle_link *link)
{
	return &link->channel.port->node->ports[link->witness.entrance];
}

static struct cycle_link *link_after(const channel_cycle *cycle, const struct cycle_link *link)
{
	return &cycle->items[(link - cycle->items + 1) % cycle->count];
}

static void ask_witnesses(const struct walker *walker, struct virtual_lanes *lanes, const channel_cycle *cycle)
{
	FOR_EACH(link, cycle) {
		virtual_lanes_ask_level(lanes, source_of(walker, link), link->witness.lid);
		virtual_lanes_ask_lane(lanes, entrance_of(link), link->channel.port);
		virtual_lanes_ask_lane(lanes, link->channel.port->peer, link_after(cycle, link)->channel.port);
	}
}

/* Gives each link the lane of its witness, and says whether each witness goes on in the lane of the next. */
static bool witnesses_agree(const struct walker *walker, const struct virtual_lanes *lanes, struct credit_loop *loop)
{
	bool agree = true;

	loop->is_assumed = false;
	FOR_EACH(link, &loop->cycle) {
		struct value level = virtual_lanes_level(lanes, source_of(walker, link), link->witness.lid);

		link->channel.lane = lane_for(entrance_of(link), link->channel.port, level.number);
		loop->is_assumed |=
			!value_known(level) ||
			!value_known(virtual_lanes_lane(entrance_of(link), link->channel.port, level.number));
	}
	FOR_EACH(link, &loop->cycle) {
		struct channel next = link_after(&loop->cycle, link)->channel;
		unsigned level = virtual_lanes_level(lanes, source_of(walker, link), link->witness.lid).number;

		agree &= next.lane != LANE_DROPPED && lane_for(link->channel.port->peer, next.port, level) == next.lane;
	}
	return agree;
}

int credit_loop_find(struct credit_loop *loop, struct walker *walker, struct virtual_lanes *lanes, struct error *error)
{
	run_pass(walker, lanes, PASS_LINKS, &loop->cycle);
	ask_witnesses(walker, lanes, &loop->cycle);
	if (engine_run(lanes->engine, error))
		return -1;
	if (witnesses_agree(walker, lanes, loop))
		return 0;

	FOR_EACH(leaf, &walker->leaves)
		virtual_lanes_ask_level(lanes, leaf->entrance->peer, EVERY_LID);
	run_pass(walker, lanes, PASS_ASK_LANES, &loop->cycle);
	if (engine_run(lanes->engine, error))
		return -1;
	run_pass(walker, lanes, PASS_LANES, &loop->cycle);
	witnesses_agree(walker, lanes, loop);
	return 0;
}
