/* The module in a port's cage, and the lanes of it that the port uses. */
#include <math.h>
#include <stdio.h>

#include "base/decibels.h"
#include "fabric/physical/registers.h"

enum monitor { MONITOR_TEMPERATURE, MONITOR_VOLTAGE, MONITOR_TX, MONITOR_RX, MONITOR_BIAS };
enum { FIRST_COPPER_TECHNOLOGY = 0xa, LAST_COPPER_TECHNOLOGY = 0xf, HIGHEST_LIMIT_DBM = 30 };

#define CMIS_FORMS (BIT(5) | BIT(6) | BIT(7) | BIT(8) | BIT(10))
#define NO_GAUGE ((struct gauge){ { VALUE_UNSUPPORTED }, { VALUE_UNSUPPORTED }, { VALUE_UNSUPPORTED } })

static struct value value_in(const struct reading *info, const struct field *field)
{
	return field_read(field, info, 0);
}

static bool follows_cmis(const struct reading *info)
{
	uint64_t form = value_in(info, &module_info.form).number;

	return form < 64 && CMIS_FORMS & BIT(form);
}

static bool has_lasers(const struct reading *info)
{
	uint64_t technology = value_in(info, &module_info.technology).number >> (follows_cmis(info) ? 0 : 4);

	return technology < FIRST_COPPER_TECHNOLOGY || technology > LAST_COPPER_TECHNOLOGY;
}

/* Old firmware does not say what a module measures. Then one with a limit does. */
static bool has_monitor(const struct reading *info, enum monitor monitor, const struct field *high)
{
	uint64_t monitors = value_in(info, &module_info.monitors).number;

	if (value_is(value_in(info, &module_info.cable_type), CABLE_COPPER) ||
	    (monitor >= MONITOR_TX && !has_lasers(info)))
		return false;
	return monitors ? monitors & BIT(monitor) : value_in(info, high).number;
}

static struct gauge temperature_in(const struct reading *info)
{
	const double step = 1.0 / 256;

	if (!has_monitor(info, MONITOR_TEMPERATURE, &module_info.temperature_high))
		return NO_GAUGE;
	return (struct gauge){ signed_measurement_of(unless_zero(value_in(info, &module_info.temperature)), step),
			       signed_measurement_of(unless_zero(value_in(info, &module_info.temperature_low)), step),
			       signed_measurement_of(unless_zero(value_in(info, &module_info.temperature_high)),
						     step) };
}

static struct gauge voltage_in(const struct reading *info)
{
	const double step = 1e-4;

	if (!has_monitor(info, MONITOR_VOLTAGE, &module_info.voltage_high))
		return NO_GAUGE;
	return (struct gauge){ measurement_of(unless_zero(value_in(info, &module_info.voltage)), step),
			       measurement_of(unless_zero(value_in(info, &module_info.voltage_low)), step),
			       measurement_of(unless_zero(value_in(info, &module_info.voltage_high)), step) };
}

static struct gauge bias_in(const struct reading *info, unsigned lane)
{
	double step = 0.002 * BIT(value_in(info, &module_info.bias_scale).number);

	if (!has_monitor(info, MONITOR_BIAS, &module_info.bias_high))
		return NO_GAUGE;
	return (struct gauge){ measurement_of(register_value(info, &module_info.bias, lane), step),
			       measurement_of(unless_zero(value_in(info, &module_info.bias_low)), step),
			       measurement_of(unless_zero(value_in(info, &module_info.bias_high)), step) };
}

/* Old firmware gives whole dBm whatever was asked for. No limit in microwatts is so low. */
static struct measurement power_of(const struct reading *info, struct value value)
{
	int16_t high = (int16_t)value_in(info, &module_info.rx_power_high).number;
	int16_t low = (int16_t)value_in(info, &module_info.rx_power_low).number;

	if (!value_known(value))
		return (struct measurement){ value.state };
	if (low < 0 && high <= HIGHEST_LIMIT_DBM)
		return signed_measurement_of(value, 1);
	return (struct measurement){ VALUE_READ, dbm_of(value.number) };
}

static struct gauge power_in(const struct reading *info, enum monitor monitor, unsigned lane)
{
	bool is_rx = monitor == MONITOR_RX;
	const struct field *now = is_rx ? &module_info.rx_power : &module_info.tx_power;
	const struct field *low = is_rx ? &module_info.rx_power_low : &module_info.tx_power_low;
	const struct field *high = is_rx ? &module_info.rx_power_high : &module_info.tx_power_high;

	if (!has_monitor(info, monitor, high))
		return NO_GAUGE;
	return (struct gauge){ power_of(info, register_value(info, now, lane)),
			       power_of(info, unless_zero(value_in(info, low))),
			       power_of(info, unless_zero(value_in(info, high))) };
}

static void add_lanes(struct module *module, const struct reading *info, const struct reading *map)
{
	struct value width = unless_zero(value_in(map, &lane_map.width));
	const struct field *rx_lane =
		value_in(map, &lane_map.has_rx_lanes).number ? &lane_map.rx_lane : &lane_map.tx_lane;

	module->lanes_state = width.number > MOST_MODULE_LANES ? VALUE_FAILED : width.state;
	module->cage = value_known(width) ? value_in(map, &lane_map.module) : width;
	for (unsigned lane = 0; module->lanes_state == VALUE_READ && lane < width.number; lane++) {
		unsigned tx = register_value(map, &lane_map.tx_lane, lane).number;
		unsigned rx = register_value(map, rx_lane, lane).number;

		if (MAX(tx, rx) >= MOST_MODULE_LANES)
			module->lanes_state = VALUE_FAILED;
		else
			module->lanes[lane] = (struct module_lane){ tx, power_in(info, MONITOR_RX, rx),
								    power_in(info, MONITOR_TX, tx), bias_in(info, tx) };
	}
	module->lane_count = module->lanes_state == VALUE_READ ? width.number : 0;
}

static struct gauge *power_at(struct module *module, unsigned lane, enum monitor monitor)
{
	return monitor == MONITOR_RX ? &module->lanes[lane].rx : &module->lanes[lane].tx;
}

/* A module may have limits for what it does not measure. A link that is up has light on some lane. */
static void drop_if_all_dark(struct module *module, enum monitor monitor)
{
	for (unsigned lane = 0; lane < module->lane_count; lane++)
		if (power_at(module, lane, monitor)->now.number != dbm_of(0))
			return;
	for (unsigned lane = 0; lane < module->lane_count; lane++)
		*power_at(module, lane, monitor) = NO_GAUGE;
}

static struct measurement length_in(const struct reading *info)
{
	static const double steps[] = { 0.1, 1, 10, 100 };
	struct value length = value_in(info, &module_info.length);

	if (!follows_cmis(info))
		return measurement_of(unless_zero(length), 1);
	return measurement_of(unless_zero((struct value){ length.state, length.number & 0x3f }),
			      steps[length.number >> 6]);
}

static enum module_kind kind_in(const struct reading *info)
{
	switch (value_in(info, &module_info.cable_type).number) {
	case CABLE_ACTIVE:
		return MODULE_ACTIVE_CABLE;
	case CABLE_SEPARABLE:
		return MODULE_TRANSCEIVER;
	case CABLE_COPPER:
		return MODULE_COPPER;
	case CABLE_UNPLUGGED:
		return MODULE_ABSENT;
	default:
		return MODULE_UNIDENTIFIED;
	}
}

static struct module module_without_values(enum value_state state, enum module_kind kind)
{
	enum value_state lack = state == VALUE_READ ? VALUE_UNSUPPORTED : state;
	struct gauge gauge = { { lack }, { lack }, { lack } };

	return (struct module){ state,
				kind,
				.length_metres = { lack },
				.wavelength_nm = { lack },
				.temperature = gauge,
				.voltage = gauge,
				.cage = { lack },
				.lanes_state = lack };
}

struct module port_module(const struct port *port)
{
	struct reading info = register_at(port, &module_info.record), map = register_at(port, &lane_map.record);
	struct module module = module_without_values(info.state, kind_in(&info));
	unsigned firmware = value_in(&info, &module_info.firmware).number;

	if (!module_is_plugged(&module))
		return module;
	REGISTER_TEXT(module.vendor, &info, &module_info.vendor, 0);
	REGISTER_TEXT(module.part, &info, &module_info.part, 0);
	REGISTER_TEXT(module.serial, &info, &module_info.serial, 0);
	REGISTER_TEXT(module.revision, &info, &module_info.revision, 0);
	/* An empty page does not say that anything is plugged in. */
	if (module.kind == MODULE_UNIDENTIFIED && !*module.vendor && !*module.part && !*module.serial)
		return module_without_values(VALUE_UNSUPPORTED, MODULE_UNIDENTIFIED);
	if (firmware)
		snprintf(module.firmware, sizeof(module.firmware), "%u.%u.%u", firmware >> 24, firmware >> 16 & 0xff,
			 firmware & 0xffff);
	if (module.kind != MODULE_COPPER && has_lasers(&info))
		module.wavelength_nm = measurement_of(unless_zero(value_in(&info, &module_info.wavelength)), 1);
	module.form = value_name(module_info.form.names, value_in(&info, &module_info.form).number);
	module.length_metres = length_in(&info);
	module.temperature = temperature_in(&info);
	module.voltage = voltage_in(&info);
	add_lanes(&module, &info, &map);
	if (port->peer) {
		drop_if_all_dark(&module, MONITOR_RX);
		drop_if_all_dark(&module, MONITOR_TX);
	}
	return module;
}

const char *module_kind_name(enum module_kind kind)
{
	static const char *const names[] = {
		[MODULE_UNIDENTIFIED] = "unidentified",
		[MODULE_ACTIVE_CABLE] = "active cable",
		[MODULE_TRANSCEIVER] = "transceiver",
		[MODULE_COPPER] = "copper cable",
		[MODULE_ABSENT] = "none",
	};

	return names[kind];
}

static struct measurement weakest(const struct module *module, enum monitor monitor)
{
	struct measurement least = { module->lanes_state };

	for (unsigned at = 0; at < module->lane_count; at++) {
		struct measurement power = monitor == MONITOR_RX ? module->lanes[at].rx.now : module->lanes[at].tx.now;

		if (!at || power.number < least.number)
			least = power;
	}
	return least;
}

struct measurement module_weakest_rx(const struct module *module)
{
	return weakest(module, MONITOR_RX);
}

struct measurement module_weakest_tx(const struct module *module)
{
	return weakest(module, MONITOR_TX);
}
