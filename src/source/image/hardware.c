#include "source/image/hardware.h"

#include <stdio.h>
#include <string.h>

enum { LANES = 4, TACHOMETERS = 12, SUPPLIES = 2, FEC_BINS = 16, FORM_OSFP = 8 };
enum { QUANTUM_CAGES = 40, UPTIME_SECONDS = 9 * 24 * 3600, PCIE_GEN5 = 1 << 5, ALL_MONITORS = 0x1f };

/* Where values are put. */
struct spot {
	struct image *image;
	struct image_port *port;
};

static bool is_switch(const struct image_node *node)
{
	return node->type == NODE_TYPE_SWITCH;
}

static bool has_twin_ports(const struct image_node *node)
{
	return is_switch(node) && node->port_count > QUANTUM_CAGES + 1;
}

static uint32_t index_at(const struct image_port *port, const struct record *record)
{
	if (record->scope != OF_PORT)
		return 0;
	return is_switch(port->node) ? 2 * port->number - 1 : ADAPTER_LOCAL_PORT;
}

void image_put_register(struct image *image, struct image_port *port, const struct field *first, unsigned number,
			uint64_t value)
{
	const struct record *record = record_of_field(first);
	struct field field = nth_field(first, number);

	field_put(&field, image_bytes(image, port, record, record->indexes ? number : index_at(port, record)), value);
}

void image_put_register_state(struct image *image, struct image_port *port, const struct record *record,
			      enum value_state state)
{
	image_put_state(image, port, record, index_at(port, record), state);
}

unsigned image_module_lane(const struct image_port *port, unsigned lane)
{
	return lane + (has_twin_ports(port->node) && port->number % 2 == 0 ? LANES : 0);
}

static void put_nth(struct spot spot, const struct field *first, unsigned number, uint64_t value)
{
	image_put_register(spot.image, spot.port, first, number, value);
}

static void put(struct spot spot, const struct field *field, uint64_t value)
{
	put_nth(spot, field, 0, value);
}

static void put_text(struct spot spot, const struct field *first, unsigned number, const char *text)
{
	const struct record *record = record_of_field(first);
	uint8_t *bytes = image_bytes(spot.image, spot.port, record, index_at(spot.port, record));

	memcpy(bytes + nth_field(first, number).offset / 8, text, strnlen(text, first->width / 8));
}

static void put_serial(struct spot spot, const struct field *first, unsigned number, const char *batch, unsigned unit)
{
	char serial[32];

	snprintf(serial, sizeof(serial), "MT23%s%05u", batch, unit);
	put_text(spot, first, number, serial);
}

/* From 0 to below the range, and the same in every run. */
static unsigned scatter(const struct image_port *port, unsigned salt, unsigned range)
{
	return ((port->node->index * 131 + port->number) * 31 + salt) * UINT32_C(2654435761) / 65536 % range;
}

static void add_firmware(struct spot spot)
{
	const struct image_node *node = spot.port->node;
	unsigned chip = has_twin_ports(node) ? CHIP_QUANTUM2 : CHIP_QUANTUM;

	put(spot, &general_info.device_id, image_get(spot.port, &node_info.device_id));
	put(spot, &general_info.chip_id, is_switch(node) ? chip : CHIP_CONNECTX7);
	put(spot, &general_info.uptime, UPTIME_SECONDS + scatter(spot.port, 0, 600));
	put(spot, &general_info.year, 0x2023);
	put(spot, &general_info.month, 0x11);
	put(spot, &general_info.day, 0x30);
	put(spot, &general_info.major, is_switch(node) ? 31 : 28);
	put(spot, &general_info.minor, is_switch(node) ? 2012 : 39);
	put(spot, &general_info.subminor, is_switch(node) ? 1068 : 1002);
	put(spot, &general_info.has_registers, true);
	put_text(spot, &general_info.psid, 0, is_switch(node) ? "MT_0000000579" : "MT_0000000838");
}

static void add_chassis(struct spot spot)
{
	unsigned celsius = 52 + scatter(spot.port, 0, 9);

	put_serial(spot, &system_info.serial, 0, "01X", spot.port->node->index);
	put_text(spot, &system_info.part, 0, has_twin_ports(spot.port->node) ? "MQM9790-NS2F" : "MQM8790-HS2F");
	put_text(spot, &system_info.revision, 0, "A7");
	put_text(spot, &system_info.product, 0, "Unmanaged InfiniBand switch");
	put(spot, &chip_sensor.temperature, 8 * celsius);
	put(spot, &chip_sensor.highest, 8 * (celsius + 4));
	put(spot, &chip_sensor.limit, 8 * 105);
	put(spot, &fan_control.tachometers, bits_maximum(TACHOMETERS) << 1);
	put(spot, &fan_faults.too_slow, 0);
	for (unsigned fan = 1; fan <= TACHOMETERS; fan++)
		put_nth(spot, &fan_speed.rpm, fan, (fan % 2 ? 6400 : 5500) + scatter(spot.port, fan, 200));
	for (unsigned slot = 0; slot < SUPPLIES; slot++) {
		put_nth(spot, &power_supplies.presence, slot, SUPPLY_PRESENT);
		put_nth(spot, &power_supplies.output, slot, SUPPLY_GIVES_POWER);
		put_nth(spot, &power_supplies.fan, slot, SUPPLY_FAN_GOOD);
		put_nth(spot, &power_supplies.watts, slot, 280 + scatter(spot.port, slot, 30));
		put_serial(spot, &power_supplies.serial, slot, "01P", SUPPLIES * spot.port->node->index + slot);
		put_text(spot, &power_supplies.part, slot, "MTEF-PSF-AC-I");
	}
}

static void add_pcie(struct spot spot)
{
	put(spot, &pcie_info.width_enabled, 16);
	put(spot, &pcie_info.width_active, 16);
	put(spot, &pcie_info.speed_enabled, PCIE_GEN5);
	put(spot, &pcie_info.speed_active, PCIE_GEN5);
	put(spot, &pcie_info.peer_speed, PCIE_GEN5);
	put(spot, &pcie_info.address, 0x1800);
}

static void add_module_limits(struct spot spot)
{
	put(spot, &module_info.monitors, ALL_MONITORS);
	put(spot, &module_info.temperature_low, (uint16_t)(-10 * 256));
	put(spot, &module_info.temperature_high, 80 * 256);
	put(spot, &module_info.voltage_low, 31000);
	put(spot, &module_info.voltage_high, 35000);
	put(spot, &module_info.rx_power_low, 200);
	put(spot, &module_info.rx_power_high, 3162);
	put(spot, &module_info.tx_power_low, 316);
	put(spot, &module_info.tx_power_high, 3981);
	put(spot, &module_info.bias_low, 2500);
	put(spot, &module_info.bias_high, 5500);
}

/* The first of the ports that share the cage speaks for the module. */
static void add_module(struct spot spot, const struct image_port *first, unsigned cage)
{
	bool is_twin = has_twin_ports(first->node);

	put(spot, &module_info.cable_type, CABLE_SEPARABLE);
	put(spot, &module_info.form, FORM_OSFP);
	put(spot, &module_info.wavelength, 850);
	put(spot, &module_info.firmware, 46 << 24 | 130 << 16 | 23);
	put_text(spot, &module_info.vendor, 0, "NVIDIA");
	put_text(spot, &module_info.part, 0, is_twin ? "MMA4Z00-NS" : "MMA4Z00-NS400");
	put_text(spot, &module_info.revision, 0, "A3");
	put_serial(spot, &module_info.serial, 0, "02FT", first->node->index * 128 + cage);
	put(spot, &module_info.temperature, 256 * 45 + scatter(first, 0, 256 * 12));
	put(spot, &module_info.voltage, 32500 + scatter(first, 1, 400));
	add_module_limits(spot);
	put(spot, &lane_map.width, LANES);
	for (unsigned lane = 0; lane < LANES; lane++) {
		unsigned in_module = image_module_lane(spot.port, lane);

		put_nth(spot, &lane_map.module, lane, cage - 1);
		put_nth(spot, &lane_map.tx_lane, lane, in_module);
		put_nth(spot, &module_info.rx_power, in_module,
			spot.port->peer ? 1100 + scatter(spot.port, lane, 400) : 0);
		put_nth(spot, &module_info.tx_power, in_module, 1600 + scatter(spot.port, lane + 4, 300));
		put_nth(spot, &module_info.bias, in_module, 4000 + scatter(spot.port, lane + 8, 400));
	}
}

static void add_bit_errors(struct spot spot)
{
	unsigned rate = 1 + scatter(spot.port, 0, 9);
	uint64_t bits = UPTIME_SECONDS * UINT64_C(425000000000), blocks = bits / 5440;

	put(spot, &phy_statistics.milliseconds, UPTIME_SECONDS * UINT64_C(1000));
	put(spot, &phy_statistics.received_bits, bits);
	put(spot, &phy_statistics.raw_ber, BIT_ERROR_RATE(rate, 9));
	put(spot, &phy_statistics.effective_ber, NO_BIT_ERRORS);
	put(spot, &phy_statistics.symbol_ber, NO_BIT_ERRORS);
	for (unsigned lane = 0; lane < LANES; lane++) {
		put_nth(spot, &phy_statistics.lane_errors, lane, bits / LANES / 1000000000 * rate);
		put_nth(spot, &phy_statistics.lane_ber, lane, BIT_ERROR_RATE(rate, 9));
	}
	put(spot, &fec_bin_ranges.bins, FEC_BINS);
	for (unsigned bin = 0; bin < FEC_BINS; bin++) {
		put_nth(spot, &fec_bin_ranges.fewest, bin, bin);
		put_nth(spot, &fec_bin_ranges.most, bin, bin);
		put_nth(spot, &fec_bin_counts.blocks, bin, blocks);
		blocks /= bin ? 300 : 200000 / rate;
	}
}

static void add_port(struct spot spot)
{
	enum { NO_SIGNAL = 57, UNPLUGGED = 1024 };
	struct image_port *port = spot.port;
	bool is_twin = has_twin_ports(port->node);
	unsigned cage = is_twin ? (port->number + 1) / 2 : port->number;
	const struct image_port *first = &port->node->ports[is_twin ? 2 * cage - 1 : cage];
	bool is_plugged = first->peer || (is_twin && first->number < port->node->port_count && first[1].peer);

	if (is_switch(port->node))
		put(spot, &port_map.port, port->number);
	if (is_plugged)
		add_module(spot, first, cage);
	else
		put(spot, &module_info.cable_type, CABLE_UNPLUGGED);
	put(spot, &link_down_info.reason, 0);
	put(spot, &phy_counters.link_downs, 0);
	put(spot, &trouble_info.code, port->peer ? 0 : is_plugged ? NO_SIGNAL : UNPLUGGED);
	if (port->peer)
		add_bit_errors(spot);
	else
		put_text(spot, &trouble_info.text, 0, is_plugged ? "No signal is received" : "The cage is empty");
}

void image_add_hardware(struct image *image)
{
	FOR_EACH(node, &image->nodes) {
		struct spot spot = { image, (*node)->ports };

		add_firmware(spot);
		(is_switch(*node) ? add_chassis : add_pcie)(spot);
		for (unsigned number = 1; number <= (*node)->port_count; number++)
			add_port((struct spot){ image, &(*node)->ports[number] });
	}
}
