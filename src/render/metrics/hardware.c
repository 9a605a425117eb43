/* The names and labels of fans and supplies are those that infiniband_exporter gives to what ibswinfo reads. */
#include <limits.h>

#include "fabric/physical/physical.h"
#include "fields/reads.h"
#include "render/metrics/series.h"

static void put_status(const struct group *group, struct labels *labels, struct value is_good)
{
	labels_add(labels, "status", is_good.number ? "OK" : "ERROR");
	metrics_put(group->metrics, labels, (struct value){ is_good.state, 1 });
}

/* One bad fan decides it, even if another was not read. */
static struct value are_all_good(const struct fans *fans)
{
	bool are_all_known = fans->count > 0;

	for (const struct fan *fan = fans->fans; fan < fans->fans + fans->count; fan++) {
		if (fan->is_too_slow.number || fan->is_too_fast.number)
			return value_of(false);
		are_all_known &= value_known(fan->is_too_slow) && value_known(fan->is_too_fast);
	}
	return are_all_known ? value_of(true) : (struct value){ 0 };
}

static void put_fans(const struct group *group)
{
	group_begin_family(group, METRIC_GAUGE, "fan_status_info", "Whether all fans turn within their limits");
	FOR_EACH(series, &group->ends) {
		AUTO(labels) struct labels labels = series_labels(group, series);
		struct fans fans = node_fans(series->port->node);

		put_status(group, &labels, are_all_good(&fans));
	}
	group_begin_family(group, METRIC_GAUGE, "fan_rpm", "Speed of a fan");
	FOR_EACH(series, &group->ends) {
		struct fans fans = node_fans(series->port->node);

		for (const struct fan *fan = fans.fans; fan < fans.fans + fans.count; fan++) {
			AUTO(labels) struct labels labels = series_labels(group, series);

			labels_add_number(&labels, "fan", value_of(fan->number));
			metrics_put(group->metrics, &labels, fan->rpm);
		}
	}
}

enum supply_aspect { PRESENCE, POWER, FAN, WATTS };

static void put_supplies(const struct group *group, enum supply_aspect aspect, const char *name, const char *help)
{
	group_begin_family(group, METRIC_GAUGE, name, help);
	FOR_EACH(series, &group->ends) {
		struct supplies supplies = node_supplies(series->port->node);

		for (unsigned slot = 0; slot < supplies.count; slot++) {
			AUTO(labels) struct labels labels = series_labels(group, series);
			const struct supply *supply = &supplies.supplies[slot];
			const struct value is_good[] = { [PRESENCE] = value_of(supply->is_present),
							 [POWER] = value_of(supply->has_power),
							 [FAN] = supply->fan_is_good };

			labels_add_number(&labels, "psu", value_of(slot));
			if (aspect == WATTS)
				metrics_put(group->metrics, &labels, supply->watts);
			else
				put_status(group, &labels, is_good[aspect]);
		}
	}
}

enum bit_count { RECEIVED_BYTES, EFFECTIVE_ERRORS, SYMBOL_ERRORS };

/* A device's own rates are averages since its counters were cleared. These give the rate of any span. */
static void put_bit_count(const struct group *group, enum bit_count which, const char *name, const char *help)
{
	group_begin_family(group, METRIC_COUNTER, name, help);
	FOR_EACH(series, &group->ports) {
		struct bit_errors errors = port_bit_errors(series->port);
		const uint64_t counts[] = { errors.received_bits / CHAR_BIT, errors.effective_errors,
					    errors.symbol_errors };

		series_put(group, series, (struct value){ errors.state, counts[which] });
	}
}

void group_put_hardware(const struct group *group)
{
	if (group->reads & READ_CHASSIS && group->is_switches) {
		put_fans(group);
		put_supplies(group, PRESENCE, "power_supply_status_info", "Whether a supply is in its slot");
		put_supplies(group, POWER, "power_supply_dc_power_status_info", "Whether a supply gives power");
		put_supplies(group, FAN, "power_supply_fan_status_info", "Whether the fan of a supply turns");
		put_supplies(group, WATTS, "power_supply_watts", "Power that a supply gives");
	}
	if (group->reads & READ_BIT_ERRORS) {
		put_bit_count(group, RECEIVED_BYTES, "port_physical_received_bytes",
			      "All that the physical layer received, data or not");
		put_bit_count(group, EFFECTIVE_ERRORS, "port_physical_effective_errors", "Errors that FEC left");
		put_bit_count(group, SYMBOL_ERRORS, "port_physical_symbol_errors",
			      "Errors that FEC and retransmission left");
	}
}
