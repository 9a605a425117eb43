#include "fabric/describe.h"

#include <inttypes.h>
#include <stdio.h>

#include "fabric/ask.h"

typedef void handler(void *describer, void *port, const struct mad_reply *reply);

static void ask(struct describer *describer, struct port *port, const struct record *record, bool optional,
		handler *done)
{
	struct mad_request request = port_request(describer->counters.fabric, port, record, 0);

	request.optional = optional;
	request.done = done;
	request.owner = describer;
	engine_submit(describer->counters.engine, &request);
}

static void store(void *describer, void *port, const struct mad_reply *reply)
{
	port_store(((struct describer *)describer)->counters.fabric, port, &reply->reading);
}

static void name_node(void *owner, void *subject, const struct mad_reply *reply)
{
	struct describer *describer = owner;
	struct arena *arena = &describer->counters.fabric->arena;
	struct node *node = ((struct port *)subject)->node;
	const char *text = (const char *)reply->reading.bytes;

	store(describer, subject, reply);
	if (reading_ok(&reply->reading))
		node->description = arena_text(arena, text, strnlen(text, DESCRIPTION_SIZE));
	node->name = name_map_find(describer->options->names, node->guid, node->description);
	if (!node->name || !*node->name) {
		char guid[sizeof("0x") + 16];

		node->name = arena_text(arena, guid, snprintf(guid, sizeof(guid), "0x%016" PRIx64, node->guid));
	}
}

static void store_and_count(void *describer, void *port, const struct mad_reply *reply)
{
	store(describer, port, reply);
	counter_reader_add(&((struct describer *)describer)->counters, port);
}

static bool may_be_fdr10(const struct describer *describer, const struct port *port)
{
	return port->number && !describer->options->no_mlnx_port_info && port_speed(port) == SPEED_QDR &&
	       (describer->counters.fabric->is_file ||
		has_mlnx_port_info(node_value(port->node, &node_info.vendor_id).number,
				   node_value(port->node, &node_info.device_id).number));
}

/* For a port whose PortInfo and capabilities are both in. */
static void ask_further(struct describer *describer, struct port *port)
{
	uint64_t capabilities = port_capabilities(port);
	unsigned reads = describer->options->reads;

	if (may_be_fdr10(describer, port))
		ask(describer, port, &mlnx_port_info.record, true, store);
	if (reads & READ_MANAGERS && capabilities & PORT_IS_SM && port == end_port(port))
		ask(describer, port, &sm_info.record, true, store);

	if (reads & READ_FEC && capabilities & PORT_HAS_INFO_EXTENDED && port->number && !port_is_down(port))
		ask(describer, port, &port_info_extended.record, true, store_and_count);
	else if (port->number)
		counter_reader_add(&describer->counters, port);
}

/* Whether port 0 has counters is in SwitchInfo, and its LID in PortInfo: the later of the two adds it. */
static void count_port0(struct describer *describer, struct port *port0)
{
	if (port_reading(port0, &switch_info.record) && port_reading(port0, &port_info.record))
		counter_reader_add(&describer->counters, port0);
}

static void switch_info_answered(void *describer, void *port0, const struct mad_reply *reply)
{
	store(describer, port0, reply);
	count_port0(describer, port0);
}

static void port_info_answered(void *owner, void *subject, const struct mad_reply *reply)
{
	struct describer *describer = owner;
	struct port *port = subject;

	store(describer, port, reply);
	if (port_reading(end_port(port), &port_info.record))
		ask_further(describer, port);
	if (port->number) {
		describer->port_described(describer, port);
		return;
	}
	count_port0(describer, port);
	FOR_EACH_PORT(early, port->node)
		if (port_reading(early, &port_info.record))
			ask_further(describer, early);
}

void describe_port(struct describer *describer, struct port *port)
{
	ask(describer, port, &port_info.record, false, port_info_answered);
}

void describe_node(struct describer *describer, struct node *node)
{
	/* Every node has a description, but one that loses it should not cost us its ports. */
	ask(describer, node->ports, &node_description.record, true, name_node);
	if (!node_is_switch(node))
		return;
	ask(describer, node->ports, &switch_info.record, true, switch_info_answered);
	for (unsigned number = 0; number <= node->port_count; number++)
		describe_port(describer, &node->ports[number]);
}
