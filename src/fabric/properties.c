#include "fabric/properties.h"

#define PROPERTY(name, kind, getter, text, ...) \
	{ \
		{ .key = (name), .type = FIELD_##kind, .width = 64, .help = (text) }, (getter), __VA_ARGS__ \
	}

const struct port *addressed_port(const struct port *port)
{
	for (unsigned number = 0; !port->number && number <= port->node->port_count; number++)
		if (port_reading(&port->node->ports[number], &port_info.record))
			return end_port(&port->node->ports[number]);
	return end_port(port);
}

static struct cell number_unless_zero(uint64_t number)
{
	return number ? number_cell(number) : (struct cell){ 0 };
}

static struct cell link_cell(const struct port *port, uint64_t number)
{
	enum value_state state = reading_state(port_reading(port, &port_info.record));

	return number || !state_is_gap(state) ? number_unless_zero(number) : (struct cell){ { state } };
}

static unsigned count_links(const struct node *node)
{
	unsigned count = 0;

	FOR_EACH_PORT(port, node)
		count += port_is_up(port);
	return count;
}

GETTER(get_name, text_cell(port->node->name))
GETTER(get_description, (struct cell){ { reading_state(port_reading(port->node->ports, &node_description.record)) },
				       port->node->description })
GETTER(get_guid, number_cell(port->node->guid))
GETTER(get_kind, number_cell(port->node->kind))
GETTER(get_links, number_cell(count_links(port->node)))
GETTER(get_hops, number_cell(port->node->hops))
GETTER(get_port_guid, number_unless_zero((port->number ? port : addressed_port(port))->guid))

static const struct property of_nodes[] = {
	PROPERTY("name", TEXT, get_name, "From the name map, or else the description"),
	PROPERTY("description", TEXT, get_description, "What the node calls itself"),
	PROPERTY("guid", GUID, get_guid, "GUID of the node"),
	PROPERTY("kind", ENUM, get_kind, "switch, adapter, router or aggregation", .field.names = node_kind_names),
	PROPERTY("links", UINT, get_links, "Ports of the node that have a link"),
	PROPERTY("hops", UINT, get_hops, "Cables between the node and where the sweep started"),
	PROPERTY("port_guid", GUID, get_port_guid, "GUID of the port"),
};

GETTER(get_number, number_cell(port->number))
GETTER(get_width, link_cell(port, port_lanes(port)))
GETTER(get_speed, link_cell(port, port_speed(port)))
GETTER(get_rate, link_cell(port, (uint64_t)(port_lanes(port) * speeds[port_speed(port)].nominal_gbps)))

static const struct property of_ports[] = {
	PROPERTY("port", UINT, get_number, "Number of the port"),
	PROPERTY("width", UINT, get_width, "Lanes in use", .metric = "port_lanes"),
	PROPERTY("speed", ENUM, get_speed, "Speed of a lane, from SDR to XDR", .field.names = speed_names),
	PROPERTY("rate_gbps", UINT, get_rate, "Rate of the link as it is sold, in whole Gb/s"),
};

const struct properties node_properties = { of_nodes, COUNT_OF(of_nodes) };
const struct properties port_properties = { of_ports, COUNT_OF(of_ports) };
