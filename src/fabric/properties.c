#include "fabric/properties.h"

#include "fabric/physical/physical.h"
#include "fields/reads.h"

#define PROPERTY(name, kind, getter, text, ...) \
	{ \
		{ .key = (name), .type = FIELD_##kind, .width = 64, .help = (text) }, (getter), __VA_ARGS__ \
	}
#define REAL(name, how, getter, text, ...) PROPERTY(name, UINT, getter, text, .notation = REAL_##how, __VA_ARGS__)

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

/* A device leaves empty what it does not have. */
static struct cell copied(enum value_state state, const char *text)
{
	struct cell cell = { { state == VALUE_READ && !*text ? VALUE_UNSUPPORTED : state } };

	memcpy(cell.copy, text, strnlen(text, sizeof(cell.copy) - 1));
	return cell;
}

#define TEXT_OF(answer, member) \
	({ \
		typeof(answer) decoded = (answer); \
		copied(decoded.state, decoded.member); \
	})

struct cell measured_cell(struct measurement measurement)
{
	return (struct cell){ { measurement.state }, .real = measurement.number };
}

GETTER(get_name, text_cell(port->node->name))
GETTER(get_description, (struct cell){ { reading_state(port_reading(port->node->ports, &node_description.record)) },
				       port->node->description })
GETTER(get_guid, number_cell(port->node->guid))
GETTER(get_kind, number_cell(port->node->kind))
GETTER(get_links, number_cell(count_links(port->node)))
GETTER(get_hops, number_cell(port->node->hops))
GETTER(get_port_guid, number_unless_zero((port->number ? port : addressed_port(port))->guid))
GETTER(get_firmware, TEXT_OF(node_firmware(port->node), version))
GETTER(get_psid, TEXT_OF(node_firmware(port->node), psid))
GETTER(get_part, TEXT_OF(node_nameplate(port->node), part))
GETTER(get_serial, TEXT_OF(node_nameplate(port->node), serial))
GETTER(get_uptime, (struct cell){ node_firmware(port->node).uptime_seconds })
GETTER(get_heat, measured_cell(node_temperature(port->node).now))
GETTER(get_heat_limit, measured_cell(node_temperature(port->node).high))

static const struct property of_nodes[] = {
	PROPERTY("name", TEXT, get_name, "From the name map, or else the description"),
	PROPERTY("description", TEXT, get_description, "What the node calls itself"),
	PROPERTY("guid", GUID, get_guid, "GUID of the node"),
	PROPERTY("kind", ENUM, get_kind, "switch, adapter, router or aggregation", .field.names = node_kind_names),
	PROPERTY("links", UINT, get_links, "Ports of the node that have a link"),
	PROPERTY("hops", UINT, get_hops, "Cables between the node and where the sweep started"),
	PROPERTY("port_guid", GUID, get_port_guid, "GUID of the port"),

	PROPERTY("firmware", TEXT, get_firmware, "Version of the firmware", .reads = READ_FIRMWARE,
		 .heading = "Firmware", .change = "firmware-changed", .metric = "hardware_info",
		 .label = "firmware_version"),
	PROPERTY("psid", TEXT, get_psid, "Kind of board that the firmware is for", .reads = READ_FIRMWARE,
		 .heading = "PSID", .metric = "hardware_info", .label = "psid"),
	PROPERTY("part", TEXT, get_part, "Part number of a switch", .reads = READ_CHASSIS, .heading = "Part",
		 .metric = "hardware_info", .label = "part_number"),
	PROPERTY("serial", TEXT, get_serial, "Serial number of a switch", .reads = READ_CHASSIS, .heading = "Serial",
		 .metric = "hardware_info", .label = "serial_number"),
	PROPERTY("uptime_seconds", UINT, get_uptime, "Time since the firmware started", .reads = READ_FIRMWARE,
		 .metric = "uptime_seconds"),
	REAL("temperature_celsius", TENTHS, get_heat, "Temperature of a switch's chip", .reads = READ_CHASSIS,
	     .heading = "Chip, Celsius", .metric = "temperature_celsius"),
	REAL("temperature_limit_celsius", TENTHS, get_heat_limit, "Temperature at which the chip warns",
	     .reads = READ_CHASSIS, .metric = "temperature_limit_celsius"),
};

static struct cell serial_of(struct module module)
{
	struct cell cell = copied(module.state, module.serial);

	cell.is_none = module.state == VALUE_READ && !module_is_plugged(&module);
	return cell;
}

static struct cell lane_cell(struct module module, struct measurement (*choose)(const struct module *))
{
	return measured_cell(choose(&module));
}

/* A module has one limit for all its lanes. */
static struct measurement least_rx_allowed(const struct module *module)
{
	return module->lane_count ? module->lanes[0].rx.low : module_weakest_rx(module);
}

static struct cell reason_of(struct last_down down)
{
	return (struct cell){ { down.state }, down.reason };
}

GETTER(get_number, number_cell(port->number))
GETTER(get_width, link_cell(port, port_lanes(port)))
GETTER(get_speed, link_cell(port, port_speed(port)))
GETTER(get_rate, link_cell(port, (uint64_t)(port_lanes(port) * speeds[port_speed(port)].nominal_gbps)))
GETTER(get_module_firmware, TEXT_OF(port_module(port), firmware))
GETTER(get_label, TEXT_OF(port_label(port), text))
GETTER(get_module_serial, serial_of(port_module(port)))
GETTER(get_module_vendor, TEXT_OF(port_module(port), vendor))
GETTER(get_module_part, TEXT_OF(port_module(port), part))
GETTER(get_module_heat, measured_cell(port_module(port).temperature.now))
GETTER(get_module_heat_limit, measured_cell(port_module(port).temperature.high))
GETTER(get_rx_power, lane_cell(port_module(port), module_weakest_rx))
GETTER(get_rx_limit, lane_cell(port_module(port), least_rx_allowed))
GETTER(get_tx_power, lane_cell(port_module(port), module_weakest_tx))
GETTER(get_raw_ber, measured_cell(port_bit_errors(port).raw_ber))
GETTER(get_effective_ber, measured_cell(port_bit_errors(port).effective_ber))
GETTER(get_symbol_ber, measured_cell(port_bit_errors(port).symbol_ber))
GETTER(get_down_reason, reason_of(port_last_down(port)))

static const struct property of_ports[] = {
	PROPERTY("port", UINT, get_number, "Number of the port"),
	PROPERTY("width", UINT, get_width, "Lanes in use", .metric = "port_lanes"),
	PROPERTY("speed", ENUM, get_speed, "Speed of a lane, from SDR to XDR", .field.names = speed_names),
	PROPERTY("rate_gbps", UINT, get_rate, "Rate of the link as it is sold, in whole Gb/s"),

	PROPERTY("module_serial", TEXT, get_module_serial, "Serial number of the module or cable",
		 .reads = READ_MODULES, .heading = "Module serial", .change = "module-changed",
		 .metric = "port_module_info", .label = "serial_number"),
	PROPERTY("module_vendor", TEXT, get_module_vendor, "Maker of the module", .reads = READ_MODULES,
		 .heading = "Module vendor", .metric = "port_module_info", .label = "vendor"),
	PROPERTY("module_part", TEXT, get_module_part, "Part number of the module", .reads = READ_MODULES,
		 .heading = "Module part", .metric = "port_module_info", .label = "part_number"),
	PROPERTY("module_firmware", TEXT, get_module_firmware, "Version of the module's firmware",
		 .reads = READ_MODULES, .heading = "Module firmware", .change = "module-firmware-changed",
		 .metric = "port_module_info", .label = "firmware_version"),
	PROPERTY("label", TEXT, get_label, "What a switch's panel calls the port", .reads = READ_LABELS,
		 .heading = "On the panel", .metric = "port_module_info", .label = "label"),
	REAL("module_temperature_celsius", TENTHS, get_module_heat, "Temperature of the module", .reads = READ_MODULES,
	     .heading = "Module, Celsius", .metric = "port_module_temperature_celsius"),
	REAL("module_temperature_limit_celsius", TENTHS, get_module_heat_limit,
	     "The module's alarm limit for its temperature", .reads = READ_MODULES,
	     .metric = "port_module_temperature_limit_celsius"),
	REAL("rx_power_dbm", TENTHS, get_rx_power, "Light that the port's weakest lane receives", .reads = READ_MODULES,
	     .heading = "Light in, dBm", .metric = "port_rx_power_dbm"),
	REAL("rx_power_limit_dbm", TENTHS, get_rx_limit, "The module's alarm limit for too little light",
	     .reads = READ_MODULES, .metric = "port_rx_power_limit_dbm"),
	REAL("tx_power_dbm", TENTHS, get_tx_power, "Light that the port's weakest lane sends", .reads = READ_MODULES,
	     .heading = "Light out, dBm", .metric = "port_tx_power_dbm"),
	REAL("raw_ber", RATIO, get_raw_ber, "Bit error rate before FEC, since the counters were cleared",
	     .reads = READ_BIT_ERRORS, .heading = "Raw BER", .metric = "port_raw_ber"),
	REAL("effective_ber", RATIO, get_effective_ber, "Bit error rate after FEC", .reads = READ_BIT_ERRORS,
	     .heading = "Effective BER", .metric = "port_effective_ber"),
	REAL("symbol_ber", RATIO, get_symbol_ber, "Bit error rate after FEC and retransmission",
	     .reads = READ_BIT_ERRORS, .heading = "Symbol BER", .metric = "port_symbol_ber"),
	PROPERTY("last_down_reason", TEXT, get_down_reason, "Why the link last fell", .reads = READ_LINK_DOWNS,
		 .heading = "Last fell for"),
};

const struct properties node_properties = { of_nodes, COUNT_OF(of_nodes) };
const struct properties port_properties = { of_ports, COUNT_OF(of_ports) };
