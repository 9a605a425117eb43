#include "history/hardware.h"

#include "fabric/physical/physical.h"
#include "fabric/physical/read.h"
#include "fabric/physical/registers.h"
#include "fields/vendor.h"

static bool has_changed(const struct state *state, const struct fabric *fabric, const struct port *port,
			const struct known_port *known)
{
	const struct known_node *far = port->peer ? state_node(state, known_key_of(fabric, port->peer->node)) : NULL;
	struct port before = *port;

	before.readings = known->facts;
	if (!known->node->is_present || known->peer != (far ? &far->ports[port->peer->number] : NULL))
		return true;
	return counter_rise_between(&before, port, COUNTER_LINK_DOWNED).gain.number ||
	       port_value(&before, &port_info.state).number != port_value(port, &port_info.state).number;
}

static const struct reading *last_firmware(const struct known_node *known)
{
	return known ? readings_find(known->ports->facts, &general_info.record, 0) : NULL;
}

static bool has_node_never_asked(const struct state *state, const struct fabric *fabric)
{
	FOR_EACH_NODE(node, fabric) {
		const struct reading *firmware = last_firmware(state_node(state, known_key_of(fabric, node)));

		if (node_takes_vendor_mads(node) && (!firmware || firmware->status == STATUS_NO_LID) &&
		    !port_reading(node->ports, &general_info.record))
			return true;
	}
	return false;
}

/* A node that has never answered is not waited for again: asking for firmware alone gives up quickly. */
int hardware_read_where_changed(const struct state *state, struct fabric *fabric, struct engine *engine,
				struct error *error)
{
	AUTO(vector) VECTOR(const struct port *) ports = { 0 };

	if (has_node_never_asked(state, fabric) && fabric_read_physical(fabric, engine, READ_FIRMWARE, error))
		return -1;
	FOR_EACH_NODE(node, fabric) {
		const struct known_node *known = state_node(state, known_key_of(fabric, node));
		bool has_answered = reading_ok(last_firmware(known));

		if (!has_answered && !reading_ok(port_reading(node->ports, &general_info.record)))
			continue;
		FOR_EACH_PORT(port, node) {
			if (has_answered && !has_changed(state, fabric, port, &known->ports[port->number]))
				continue;
			PUSH(&ports, port);
			if (port->peer && reading_ok(port_reading(port->peer->node->ports, &general_info.record)))
				PUSH(&ports, port->peer);
		}
	}
	return ports.count ? fabric_read_physical_at(fabric, engine, HARDWARE_READS, ports.items, ports.count, error)
			   : 0;
}

static const struct known_node *known_by_guid(const struct state *state, uint64_t guid)
{
	const struct known_node *node;

	HASH_FIND(by_guid, state->by_guid, &guid, sizeof(guid), node);
	return node;
}

static void describe_port(const struct state *state, struct events *events, struct event_port *described)
{
	const struct known_node *known = described->number ? known_by_guid(state, described->guid) : NULL;

	if (!known || described->number > known->key.port_count)
		return;

	/* The facts of a port are readings, so the decoders need only a node to find them in. */
	struct port ports[ALL_PORTS];
	struct node node = { .guid = known->key.guid,
			     .kind = known->key.type == NODE_TYPE_SWITCH ? NODE_SWITCH : NODE_ADAPTER,
			     .port_count = known->key.port_count,
			     .ports = ports };

	for (unsigned number = 0; number <= node.port_count; number++)
		ports[number] = (struct port){ &node, .readings = known->ports[number].facts, .number = number };

	struct panel_label label = port_label(&ports[described->number]);
	struct module module = port_module(&ports[described->number]);

	if (label.state == VALUE_READ && !label.is_port_number)
		described->label = arena_copy(&events->arena, label.text);
	if (module_is_plugged(&module) && *module.serial)
		described->module_serial = arena_copy(&events->arena, module.serial);
}

void hardware_describe(const struct state *state, struct events *events, struct event *event)
{
	event_ports *lists[] = { &event->ports, &event->old_ports, &event->links };

	for (size_t at = 0; at < COUNT_OF(lists); at++)
		FOR_EACH(port, lists[at])
			describe_port(state, events, port);
}

const char *hardware_down_reason(const struct port *port)
{
	struct last_down down = port_last_down(port);

	return down.state == VALUE_READ && down.code ? down.reason : NULL;
}
