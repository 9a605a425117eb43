#include "fabric/forwarding.h"

#include "fabric/ask.h"

struct table_reader {
	struct fabric *fabric;
	struct engine *engine;
	unsigned last_block;
};

struct value switch_top_lid(const struct node *node)
{
	struct value top = node_value(node, &switch_info.linear_top);

	top.number = MIN(top.number, LID_UNICAST_TOP);
	return top;
}

static void keep_block(struct fabric *fabric, struct node *node, const struct reading *reading)
{
	struct forwarding *table = node->forwarding;
	unsigned first = reading->modifier * LIDS_IN_BLOCK;
	unsigned forwarded = MIN(switch_top_lid(node).number + 1 - first, LIDS_IN_BLOCK);

	if (reading_ok(reading)) {
		/* Entries above the top are stale: the switch drops what is sent to them. */
		memcpy(table->ports + first, reading->bytes, forwarded);
		memset(table->ports + first + forwarded, NO_ROUTE, LIDS_IN_BLOCK - forwarded);
	} else if (state_is_gap(reading->state) && !memchr(table->states, reading->state, table->blocks)) {
		port_store(fabric, node->ports, reading); /* one such reading stands for the rest among the gaps */
	}
	table->states[reading->modifier] = reading->state;
}

static void ask_block(struct table_reader *reader, struct node *node, unsigned block);

/* Each reply brings on the next request, so that the queue stays short however large the tables are. */
static void block_answered(void *owner, void *port0, const struct mad_reply *reply)
{
	struct table_reader *reader = owner;
	struct node *node = ((struct port *)port0)->node;

	keep_block(reader->fabric, node, &reply->reading);
	ask_block(reader, node, reply->reading.modifier + SMPS_AT_NODE);
}

static void ask_block(struct table_reader *reader, struct node *node, unsigned block)
{
	if (block > reader->last_block || block >= node->forwarding->blocks)
		return;

	struct mad_request request = port_request(reader->fabric, node->ports, &linear_forwarding_table.record, block);

	request.done = block_answered;
	request.owner = reader;
	engine_submit(reader->engine, &request);
}

int fabric_read_forwarding_between(struct fabric *fabric, struct engine *engine, unsigned first_lid, unsigned last_lid,
				   struct error *error)
{
	struct table_reader reader = { fabric, engine, last_lid / LIDS_IN_BLOCK };

	FOR_EACH_NODE(node, fabric) {
		if (!node_is_switch(node) || !value_known(switch_top_lid(node)))
			continue;
		node->forwarding = node->forwarding ?: forwarding_new(&fabric->arena, switch_top_lid(node).number);
		for (unsigned ahead = 0; ahead < SMPS_AT_NODE; ahead++)
			ask_block(&reader, node, first_lid / LIDS_IN_BLOCK + ahead);
	}
	return engine_run(engine, error);
}

int fabric_read_forwarding(struct fabric *fabric, struct engine *engine, struct error *error)
{
	return fabric_read_forwarding_between(fabric, engine, 0, LID_UNICAST_TOP, error);
}
