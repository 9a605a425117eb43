#include "fabric/forwarding.h"

#include "fabric/ask.h"
#include "fabric/blocks.h"
#include "fabric/explore.h"

static unsigned top_lid(const struct node *node)
{
	return MIN(node_value(node, &switch_info.linear_top).number, LID_UNICAST_TOP);
}

/* NULL if its size is not known. */
static struct forwarding *table_of(struct fabric *fabric, struct node *node)
{
	if (!node->forwarding && node_is_switch(node) && value_known(node_value(node, &switch_info.linear_top)))
		node->forwarding = forwarding_new(&fabric->arena, top_lid(node));
	return node->forwarding;
}

static struct block_run run_at(const struct fabric *fabric, const struct node *node, unsigned first, unsigned count)
{
	struct route route = port_route(fabric, node->ports);

	return (struct block_run){ &linear_forwarding_table.record, target_of_route(&route), first, count };
}

static void finish_table(struct fabric *fabric, struct node *node, const struct block_run *run)
{
	unsigned forwarded = top_lid(node) + 1;

	/* Entries above the top are stale: the switch drops what is sent to them. */
	memset(node->forwarding->ports + forwarded, NO_ROUTE, node->forwarding->blocks * LIDS_IN_BLOCK - forwarded);
	if (state_is_gap(run->failure.state))
		port_store(fabric, node->ports, &run->failure); /* among the gaps, it stands for the rest */
}

int fabric_read_forwarding(struct fabric *fabric, struct engine *engine, struct error *error)
{
	AUTO(memory) struct block_run *runs = allocate(fabric->nodes.count, sizeof(*runs));

	FOR_EACH_NODE(node, fabric) {
		struct block_run *run = &runs[node->index];

		if (!table_of(fabric, node))
			continue;
		*run = run_at(fabric, node, 0, node->forwarding->blocks);
		run->states = node->forwarding->states;
		run->bytes = node->forwarding->ports;
		block_run_submit(run, engine);
	}
	if (engine_run(engine, error))
		return -1;
	FOR_EACH_NODE(node, fabric)
		if (node->forwarding)
			finish_table(fabric, node, &runs[node->index]);
	return 0;
}

int switch_read_forwarding(struct fabric *fabric, struct engine *engine, struct node *node, unsigned lid,
			   struct error *error)
{
	size_t block = lid / LIDS_IN_BLOCK;
	uint8_t state = VALUE_NOT_ASKED, ports[LIDS_IN_BLOCK] = { 0 };
	struct block_run run = run_at(fabric, node, block, 1);

	if (forwarding_port(table_of(fabric, node), lid).state != VALUE_NOT_ASKED)
		return 0;
	if (!port_reading(node->ports, &switch_info.record))
		port_ask(fabric, engine, node->ports, &switch_info.record, 0, false);
	run.states = &state;
	run.bytes = ports;
	block_run_submit(&run, engine);
	if (engine_run(engine, error))
		return -1;
	if (table_of(fabric, node) && block < node->forwarding->blocks) {
		node->forwarding->states[block] = state;
		memcpy(node->forwarding->ports + block * LIDS_IN_BLOCK, ports, sizeof(ports));
		finish_table(fabric, node, &run);
	}
	return 0;
}

static void block_answered(void *fabric, void *port0, const struct mad_reply *reply)
{
	struct node *node = ((struct port *)port0)->node;
	size_t block = reply->reading.modifier;

	node->forwarding->states[block] = reply->reading.state;
	if (reading_ok(&reply->reading))
		memcpy(node->forwarding->ports + block * LIDS_IN_BLOCK, reply->reading.bytes, LIDS_IN_BLOCK);
	finish_table(fabric, node, &(struct block_run){ .failure = reply->reading });
}

bool switch_ask_forwarding(struct fabric *fabric, struct engine *engine, struct node *node, unsigned lid)
{
	size_t block = lid / LIDS_IN_BLOCK;

	if (!port_reading(node->ports, &switch_info.record)) {
		explore_attribute(&(struct explorer){ fabric, engine }, node->ports, &switch_info.record, 0);
		return true;
	}
	if (!table_of(fabric, node) || forwarding_port(node->forwarding, lid).state != VALUE_NOT_ASKED)
		return false;
	node->forwarding->states[block] = VALUE_TIMED_OUT; /* until the reply is in */
	engine_submit(engine, &(struct mad_request){ &linear_forwarding_table.record,
						     run_at(fabric, node, block, 1).target, .modifier = block,
						     .done = block_answered, .owner = fabric, .subject = node->ports });
	return true;
}

bool port_has_lid(const struct port *port, unsigned lid)
{
	unsigned base = port_lid(port).number;

	return base && lid >= base && lid - base < lids_with_lmc(port_value(end_port(port), &port_info.lmc).number);
}

static bool is_known_inactive(const struct port *port)
{
	struct value state = port_value(port, &port_info.state);

	return value_known(state) && state.number != PORT_ACTIVE;
}

bool link_is_dead(const struct port *port)
{
	return is_known_inactive(port) || (port->peer && is_known_inactive(port->peer));
}
