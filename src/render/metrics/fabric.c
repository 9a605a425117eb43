/* Names and labels are those of treydock/infiniband_exporter: a port is known by its port GUID and its number. */
#include <limits.h>

#include "fabric/counters.h"
#include "fabric/gaps.h"
#include "fields/reads.h"
#include "render/metrics/parts.h"
#include "render/metrics/series.h"

/* The help of a scaled row ends with the steps that it counts in. */
static void begin_counter(const struct group *group, const struct field *field)
{
	AUTO(memory)
	char *help = field->scale ? format_text("%.*s, in %s", (int)strcspn(field->help, ","), field->help, field->unit)
				  : copy_text(field->help);

	metrics_family(group->metrics, METRIC_COUNTER, help, "infiniband_%s_port_%s", group->kind,
		       field->metric ?: field->key);
}

static void put_counter(const struct group *group, const struct series *series, const struct field *field,
			struct value value)
{
	uint64_t scale = field->scale ?: 1, scaled;

	if (__builtin_mul_overflow(value.number, scale, &scaled))
		series_put_real(group, series, (double)value.number * (double)scale);
	else
		series_put(group, series, (struct value){ value.state, scaled });
}

/* A byte has the state and the count of bytes that follow, lowest first. Most counters are 0, and need none. */
static void pack(struct out *packed, struct value value)
{
	unsigned size = value.number ? howmany(64 - __builtin_clzll(value.number), CHAR_BIT) : 0;
	uint64_t bytes = htole64(value.number);
	char *at = out_reserve(packed, 1 + sizeof(bytes));

	*at = (char)(value.state << 4 | size);
	memcpy(at + 1, &bytes, sizeof(bytes));
	packed->used += 1 + size;
}

static struct value unpack(const char **at)
{
	const char *first = *at;
	unsigned size = *first & 0xf;
	uint64_t bytes;

	memcpy(&bytes, first + 1, sizeof(bytes));
	*at += 1 + size;
	return (struct value){ *first >> 4, le64toh(bytes) & bits_maximum(size * CHAR_BIT) };
}

static void put_error_details(const struct group *group)
{
	FOR_EACH_FIELD(field, &rcv_error_details.record) {
		if (field->type != FIELD_COUNTER)
			continue;
		begin_counter(group, field);
		FOR_EACH(series, &group->ports)
			put_counter(group, series, field, port_value(series->port, field));
	}
}

static void put_saturation(const struct group *group, const struct series *series)
{
	for (enum counter counter = 0; counter < COUNTER_COUNT; counter++) {
		if (port_counter(series->port, counter).state != VALUE_SATURATED)
			continue;

		AUTO(labels) struct labels labels = series_labels(group, series);

		labels_add(&labels, "counter", counter_field(counter)->metric ?: counter_field(counter)->key);
		metrics_put(group->metrics, &labels, value_of(1));
	}
}

/* A port's counters are gathered in one visit, as each family would otherwise walk the whole model again. */
static void put_counters(const struct group *group)
{
	struct out packed[COUNTER_COUNT] = { 0 };
	AUTO(vector) series_list saturated = { 0 };

	FOR_EACH(series, &group->ports) {
		struct value values[COUNTER_COUNT];
		bool is_saturated = false;

		port_all_counters(series->port, values);
		for (enum counter counter = 0; counter < COUNTER_COUNT; counter++) {
			pack(&packed[counter], values[counter]);
			is_saturated |= values[counter].state == VALUE_SATURATED;
		}
		if (is_saturated)
			PUSH(&saturated, *series);
	}
	for (enum counter counter = 0; counter < COUNTER_COUNT; counter++) {
		const struct field *field = counter_field(counter);
		const char *at = out_string(&packed[counter]);

		begin_counter(group, field);
		FOR_EACH(series, &group->ports)
			put_counter(group, series, field, unpack(&at));
		out_cleanup(&packed[counter]);
	}
	if (group->reads & READ_ERROR_DETAILS)
		put_error_details(group);
	group_begin_family(group, METRIC_GAUGE, "port_saturated",
			   "A counter is stuck at its maximum, and shows no more");
	FOR_EACH(series, &saturated)
		put_saturation(group, series);
}

static void put_state(const struct group *group, const struct field *field)
{
	metrics_family(group->metrics, METRIC_GAUGE, field->help, "infiniband_%s_port_%s_id", group->kind, field->key);
	metrics_explain_values(group->metrics, field->names);
	FOR_EACH(series, &group->ports)
		series_put(group, series, port_value(series->port, field));
}

/* An adapter's rate has no port label: its GUID is the port's. */
static void put_rates(const struct group *group, bool is_raw)
{
	metrics_family(group->metrics, METRIC_GAUGE,
		       is_raw ? "Signalling rate of the link" : "Rate of the link, without line coding",
		       "infiniband_%s_%srate_bytes_per_second", group->is_switches ? "switch_port" : group->kind,
		       is_raw ? "raw_" : "");
	FOR_EACH(series, group->is_switches ? &group->ports : &group->ends) {
		const struct speed_facts *speed = &speeds[port_speed(series->port)];
		double gbps = port_lanes(series->port) * (is_raw ? speed->signal_gbps : speed->data_gbps);

		if (gbps > 0)
			series_put(group, series, value_of((uint64_t)(gbps * 1e9 / CHAR_BIT)));
	}
}

static void put_names(const struct group *group)
{
	group_begin_family(group, METRIC_GAUGE, "info", "Name and LID");
	FOR_EACH(series, &group->ends) {
		AUTO(labels) struct labels labels = series_labels(group, series);

		labels_add(&labels, group->kind, series->port->node->name);
		labels_add_number(&labels, "lid", port_lid(series->port));
		metrics_put(group->metrics, &labels, value_of(1));
	}
}

static void put_uplinks(const struct group *group)
{
	static const char *const types[] = {
		[NODE_SWITCH] = "SW", [NODE_ADAPTER] = "CA", [NODE_ROUTER] = "RT", [NODE_AGGREGATION] = "CA"
	};

	group_begin_family(group, METRIC_GAUGE, "uplink_info", "The far end of a port's cable");
	FOR_EACH(series, &group->ports) {
		const struct port *peer = series->port->peer;

		if (!peer)
			continue;

		AUTO(labels) struct labels labels = series_labels(group, series);

		labels_add(&labels, group->kind, series->port->node->name);
		labels_add(&labels, "uplink", peer->node->name);
		labels_add_guid(&labels, "uplink_guid", metric_guid_of(peer));
		labels_add(&labels, "uplink_type", types[peer->node->kind]);
		labels_add_number(&labels, "uplink_port", value_of(peer->number));
		labels_add_number(&labels, "uplink_lid", port_lid(peer));
		metrics_put(group->metrics, &labels, value_of(1));
	}
}

static bool has_failed_read(const struct port *end, bool by_timeout)
{
	for (const struct port *port = end; port <= last_port_of(end); port++)
		for (const struct stored_reading *stored = port->readings; stored; stored = stored->next)
			if (state_is_gap(stored->reading.state) &&
			    (stored->reading.state == VALUE_TIMED_OUT) == by_timeout)
				return true;
	return false;
}

/* Gives the number of those that failed. */
static size_t put_failures(const struct group *group, bool by_timeout)
{
	size_t count = 0;

	group_begin_family(group, METRIC_GAUGE, by_timeout ? "collect_timeout" : "collect_error",
			   by_timeout ? "Whether a request went unanswered" : "Whether a request failed otherwise");
	FOR_EACH(series, &group->ends) {
		AUTO(labels) struct labels labels = series_labels(group, series);
		bool has_failed = has_failed_read(series->port, by_timeout);

		labels_add(&labels, "collector", group->kind);
		metrics_put(group->metrics, &labels, value_of(has_failed));
		count += has_failed;
	}
	return count;
}

static void put_collectors(struct group groups[2], bool by_timeout)
{
	size_t counts[] = { put_failures(&groups[0], by_timeout), put_failures(&groups[1], by_timeout) };
	struct metrics *metrics = groups->metrics;

	metrics_family(metrics, METRIC_GAUGE,
		       by_timeout ? "Nodes that left a request unanswered" : "Nodes at which one failed otherwise",
		       "infiniband_exporter_collect_%s", by_timeout ? "timeouts" : "errors");
	for (size_t at = 0; at < COUNT_OF(counts); at++) {
		AUTO(labels) struct labels labels = labels_from(metrics, NULL);

		labels_add(&labels, "collector", groups[at].kind);
		metrics_put(metrics, &labels, value_of(counts[at]));
	}
}

static void put_managers(struct group groups[2], const struct field *field, enum metric_type type, const char *name,
			 const char *help)
{
	metrics_family(groups->metrics, type, help, "infiniband_sm_%s", name);
	for (const struct group *group = groups; group < groups + 2; group++) {
		FOR_EACH(series, &group->ends) {
			if (!port_reading(series->port, &sm_info.record))
				continue;

			AUTO(labels) struct labels labels = series_labels(group, series);

			labels_add(&labels, "name", series->port->node->name);
			metrics_put(group->metrics, &labels, port_value(series->port, field));
		}
	}
}

static void put_group(const struct group *group)
{
	put_names(group);
	put_uplinks(group);
	put_state(group, &port_info.state);
	put_state(group, &port_info.physical_state);
	group_put_properties(group);
	put_rates(group, false);
	put_rates(group, true);
	put_counters(group);
	group_put_hardware(group);
}

void render_fabric_metrics(struct metrics *metrics, const struct fabric *fabric, unsigned reads)
{
	struct group groups[] = { { metrics, "switch", true, reads }, { metrics, "hca", false, reads } };
	AUTO(vector) gap_list gaps = fabric_gaps(fabric);

	groups_fill(&groups[0], &groups[1], fabric);
	put_group(&groups[0]);
	put_group(&groups[1]);
	put_collectors(groups, false);
	put_collectors(groups, true);
	put_managers(groups, &sm_info.state, METRIC_GAUGE, "state_id",
		     "Role of the subnet manager: 0 not active, 1 discovering, 2 standby, 3 master");
	put_managers(groups, &sm_info.activity_count, METRIC_COUNTER, "activity", sm_info.activity_count.help);
	metrics_put_gauge(metrics, "infiniband_sweep_gaps", "Attributes of a node that the last sweep could not read",
			  (double)gaps.count);
	group_cleanup(&groups[0]);
	group_cleanup(&groups[1]);
}
