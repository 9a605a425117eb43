/*
 * An end port is described in two stages: PortInfo, then what its capabilities allow. Its counters come last, since a
 * node that is busy with them would keep the few places in the SMP window waiting.
 */
#include "fabric/describe.h"

#include <inttypes.h>
#include <stdio.h>

#include "fabric/ask.h"

typedef void handler(void *describer, void *port, const struct mad_reply *reply);

static void ask(struct describer *describer, struct mad_request request, bool optional, handler *done)
{
	request.optional = optional;
	request.done = done;
	request.owner = describer;
	engine_submit(describer->counters.engine, &request);
}

static struct mad_request request_for(const struct describer *describer, struct port *port, const struct record *record)
{
	return port_request(describer->counters.fabric, port, record, 0);
}

static void store(void *describer, void *port, const struct mad_reply *reply)
{
	port_store(((struct describer *)describer)->counters.fabric, port, &reply->reading);
}

void node_take_name(struct fabric *fabric, struct node *node, const struct name_map *names)
{
	const struct reading *reading = port_reading(node->ports, &node_description.record);

	if (reading_ok(reading)) {
		const char *text = (const char *)reading->bytes;

		node->description = arena_text(&fabric->arena, text, strnlen(text, DESCRIPTION_SIZE));
	}
	node->name = name_map_find(names, node->guid, node->description);
	node->is_nameless = !node->name || !*node->name;
	if (node->is_nameless) {
		char guid[sizeof("0x") + 16];

		node->name =
			arena_text(&fabric->arena, guid, snprintf(guid, sizeof(guid), "0x%016" PRIx64, node->guid));
	}
}

static void name_node(void *owner, void *port0, const struct mad_reply *reply)
{
	struct describer *describer = owner;

	store(describer, port0, reply);
	node_take_name(describer->counters.fabric, ((struct port *)port0)->node, describer->options->names);
}

bool port_may_be_fdr10(const struct fabric *fabric, const struct sweep_options *options, const struct port *port)
{
	uint64_t active =
		link_speeds(port_reading(port, &port_info.record), NULL, port_capabilities(port), LINK_ACTIVE);

	return port->number && !options->no_mlnx_port_info && !port_is_down(port) && active == BIT(SPEED_QDR) &&
	       (fabric->is_file || has_mlnx_port_info(node_value(port->node, &node_info.vendor_id).number,
						      node_value(port->node, &node_info.device_id).number));
}

static void read_by_lid(struct describer *describer, struct port *end)
{
	counter_reader_add(&describer->counters, end);
	physical_reader_add(&describer->physical, end);
}

static void further_answered(void *owner, void *port, const struct mad_reply *reply)
{
	struct describer *describer = owner;

	store(describer, port, reply);
	if (!--end_port(port)->unanswered)
		read_by_lid(describer, end_port(port));
}

static void ask_optional(struct describer *describer, struct port *port, const struct record *record)
{
	end_port(port)->unanswered++;
	ask(describer, request_for(describer, port, record), true, further_answered);
}

static void ask_partitions(struct describer *describer, struct port *port, uint32_t block);

/* Subnet managers fill the table from its start, so a block with room left is the last. */
static void partitions_answered(void *describer, void *subject, const struct mad_reply *reply)
{
	const struct reading *block = &reply->reading;
	struct port *port = subject;
	uint32_t next = block->modifier + 1;

	if (reading_ok(block) && field_get(&pkey_table.pkey, block->bytes + block->record->size - sizeof(uint16_t)) &&
	    next * PKEYS_IN_BLOCK < node_value(port->node, &node_info.partition_capacity).number)
		ask_partitions(describer, port, next);
	store(describer, port, reply);
}

static void ask_partitions(struct describer *describer, struct port *port, uint32_t block)
{
	ask(describer, port_request(describer->counters.fabric, port, &pkey_table.record, block), true,
	    partitions_answered);
}

static void ask_what_is_due(struct describer *describer, struct port *port)
{
	if (port->is_left_out)
		return;
	if (port_may_be_fdr10(describer->counters.fabric, describer->options, port))
		ask_optional(describer, port, &mlnx_port_info.record);
	for (const struct record *const *record = smp_records; *record; record++)
		if (port_is_due(port, *record, describer->options->reads))
			ask_optional(describer, port, *record);
}

static void ask_further(struct describer *describer, struct port *end)
{
	if (describer->options->reads & READ_PARTITIONS && end->node->kind == NODE_ADAPTER)
		ask_partitions(describer, end, 0);
	if (end->number && end == end->node->entrance)
		ask_what_is_due(describer, end->node->ports);
	for (struct port *port = end; port <= last_port_of(end); port++)
		ask_what_is_due(describer, port);
	if (!end->unanswered)
		read_by_lid(describer, end);
}

static void basics_answered(void *owner, void *subject, const struct mad_reply *reply)
{
	struct describer *describer = owner;
	struct port *port = subject;

	store(describer, port, reply);
	if (port->number)
		describer->port_described(describer, port);
	if (!--end_port(port)->unanswered)
		ask_further(describer, end_port(port));
}

void describe_port(struct describer *describer, struct port *port)
{
	end_port(port)->unanswered++;
	port->is_awaited = describer->will_come && describer->will_come(describer, port);
	if (!port->is_awaited)
		ask(describer, request_for(describer, port, &port_info.record), false, basics_answered);
}

void describe_awaited_port(struct describer *describer, struct port *port, const struct mad_reply *reply)
{
	port->is_awaited = false;
	if (reply)
		basics_answered(describer, port, reply);
	else
		ask(describer, request_for(describer, port, &port_info.record), false, basics_answered);
}

static void describe_switch(struct describer *describer, struct node *node)
{
	if (!port_reading(node->ports, &switch_info.record)) {
		node->ports[0].unanswered++;
		ask(describer, request_for(describer, node->ports, &switch_info.record), true, basics_answered);
	}
	for (unsigned number = 0; number <= node->port_count; number++)
		if (!node->ports[number].is_left_out)
			describe_port(describer, &node->ports[number]);
}

void describe_known_node(struct describer *describer, struct node *node)
{
	if (node_is_switch(node))
		describe_switch(describer, node);
	else
		FOR_EACH_PORT(port, node)
			if (!port->is_left_out)
				describe_port(describer, port);
}

void describe_node(struct describer *describer, struct node *node)
{
	/* Every node has a description, but one that loses it should not cost us its ports. */
	ask(describer, request_for(describer, node->ports, &node_description.record), true, name_node);
	if (node_is_switch(node))
		describe_switch(describer, node);
}
