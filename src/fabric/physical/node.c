/* A node's firmware, a switch's chassis and an adapter's PCIe link. */
#include <stdio.h>

#include "fabric/physical/registers.h"

enum { SLOT_LACKS_POWER = 2 };

#define SENSOR_STEP 0.125

static unsigned number_in(const struct reading *reading, const struct field *field)
{
	return field_read(field, reading, 0).number;
}

struct firmware node_firmware(const struct node *node)
{
	struct reading info = register_at(node->ports, &general_info.record);

	if (!reading_ok(&info))
		return (struct firmware){ info.state, .uptime_seconds = { info.state } };

	struct version version = firmware_version(info.bytes);
	struct firmware firmware = { VALUE_READ, version.major, version.minor, version.subminor };

	if (!version.major && !version.minor && !version.subminor)
		return (struct firmware){ VALUE_UNSUPPORTED };
	snprintf(firmware.version, sizeof(firmware.version), "%u.%u.%04u", firmware.major, firmware.minor,
		 firmware.subminor);
	if (number_in(&info, &general_info.year))
		snprintf(firmware.date, sizeof(firmware.date), "%04x-%02x-%02x", number_in(&info, &general_info.year),
			 number_in(&info, &general_info.month), number_in(&info, &general_info.day));
	REGISTER_TEXT(firmware.psid, &info, &general_info.psid, 0);
	firmware.uptime_seconds = unless_zero(field_read(&general_info.uptime, &info, 0));
	firmware.has_registers = node_has_registers(node);
	return firmware;
}

struct nameplate node_nameplate(const struct node *node)
{
	struct reading info = register_at(node->ports, &system_info.record);
	struct nameplate plate = { info.state };

	REGISTER_TEXT(plate.serial, &info, &system_info.serial, 0);
	REGISTER_TEXT(plate.part, &info, &system_info.part, 0);
	REGISTER_TEXT(plate.revision, &info, &system_info.revision, 0);
	REGISTER_TEXT(plate.product, &info, &system_info.product, 0);
	return plate;
}

static struct measurement sensor_value(const struct node *node, const struct field *field)
{
	struct reading sensor = register_at(node->ports, &chip_sensor.record);

	return signed_measurement_of(unless_zero(field_read(field, &sensor, 0)), SENSOR_STEP);
}

struct gauge node_temperature(const struct node *node)
{
	return (struct gauge){ sensor_value(node, &chip_sensor.temperature),
			       { VALUE_UNSUPPORTED },
			       sensor_value(node, &chip_sensor.limit) };
}

struct measurement node_highest_temperature(const struct node *node)
{
	return sensor_value(node, &chip_sensor.highest);
}

static struct value bit_in(const struct reading *reading, const struct field *mask, unsigned bit)
{
	struct value value = field_read(mask, reading, 0);

	return (struct value){ value.state, value.number >> bit & 1 };
}

struct fans node_fans(const struct node *node)
{
	struct reading control = register_at(node->ports, &fan_control.record);
	struct reading faults = register_at(node->ports, &fan_faults.record);
	struct fans fans = { control.state };

	for (unsigned number = 0; number < MOST_FANS; number++) {
		const struct reading *speed = readings_find(node->ports->readings, &fan_speed.record, number);

		if (bit_in(&control, &fan_control.tachometers, number).number)
			fans.fans[fans.count++] = (struct fan){ number, field_read(&fan_speed.rpm, speed, 0),
								bit_in(&faults, &fan_faults.too_slow, number),
								bit_in(&faults, &fan_faults.too_fast, number) };
	}
	return fans;
}

static struct supply supply_in(const struct reading *reading, unsigned slot)
{
	struct value fan = register_value(reading, &power_supplies.fan, slot);
	struct supply supply = {
		.is_present = value_is(register_value(reading, &power_supplies.presence, slot), SUPPLY_PRESENT),
		.has_power = value_is(register_value(reading, &power_supplies.output, slot), SUPPLY_GIVES_POWER),
		.fan_is_good = { VALUE_UNSUPPORTED },
		.watts = unless_zero(register_value(reading, &power_supplies.watts, slot)),
	};

	if (supply.is_present && value_known(fan) && fan.number != SUPPLY_FAN_UNKNOWN)
		supply.fan_is_good = value_of(fan.number == SUPPLY_FAN_GOOD);
	REGISTER_TEXT(supply.serial, reading, &power_supplies.serial, slot);
	REGISTER_TEXT(supply.part, reading, &power_supplies.part, slot);
	return supply;
}

struct supplies node_supplies(const struct node *node)
{
	struct reading reading = register_at(node->ports, &power_supplies.record);
	struct supplies supplies = { reading.state };
	bool has_slots = false;

	for (unsigned slot = 0; slot < MOST_SUPPLIES; slot++)
		has_slots |= register_value(&reading, &power_supplies.presence, slot).number;
	for (; has_slots && supplies.count < MOST_SUPPLIES; supplies.count++)
		supplies.supplies[supplies.count] = supply_in(&reading, supplies.count);
	return supplies;
}

/* The best in a mask of speeds, which skips bit 3; 0 if it is empty. */
static unsigned generation_of(unsigned mask)
{
	static const uint8_t bits[] = { 0, 1, 2, 4, 5, 6 };
	unsigned generation = COUNT_OF(bits);

	while (generation && !(mask & BIT(bits[generation - 1])))
		generation--;
	return generation;
}

struct pcie_link node_pcie_link(const struct node *node)
{
	struct reading info = register_at(node->ports, &pcie_info.record);
	unsigned address = number_in(&info, &pcie_info.address);
	struct pcie_link link = {
		.state = info.state,
		.generation = generation_of(number_in(&info, &pcie_info.speed_active)),
		.lanes = number_in(&info, &pcie_info.width_active),
		.enabled_generation = generation_of(number_in(&info, &pcie_info.speed_enabled)),
		.enabled_lanes = number_in(&info, &pcie_info.width_enabled),
		.slot_generation = generation_of(number_in(&info, &pcie_info.peer_speed)),
		.lacks_power = number_in(&info, &pcie_info.power_status) == SLOT_LACKS_POWER,
	};

	if (!address || !link.generation || !link.lanes)
		return (struct pcie_link){ reading_ok(&info) ? VALUE_UNSUPPORTED : info.state };
	snprintf(link.address, sizeof(link.address), "%02x:%02x.%u", address >> 8, address >> 3 & 0x1f, address & 7);
	return link;
}
