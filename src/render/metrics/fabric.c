/* Names and labels are those of treydock/infiniband_exporter: a port is known by its port GUID and its number. */
#include <limits.h>

#include "fabric/counters.h"
#include "fabric/gaps.h"
#include "fabric/properties.h"
#include "render/metrics/parts.h"

/* A port's values are gathered in one visit, as each family would otherwise walk the whole model again. */
struct series {
	const struct port *port;
	struct labels labels;
	struct value counters[COUNTER_COUNT];
};

typedef VECTOR(struct series) series_list;

/* The switches, or all the other nodes. */
struct group {
	struct metrics *metrics;
	const char *kind;
	bool is_switches;
	series_list ends, ports;
};

static int compare_guids(const void *left, const void *right)
{
	return COMPARE(metric_guid_of(*(struct port *const *)left), metric_guid_of(*(struct port *const *)right));
}

/* By the index of an end port. The caller frees it. */
static bool *find_shared_guids(const struct fabric *fabric)
{
	AUTO(vector) VECTOR(struct port *) ends = { 0 };
	bool *is_shared = allocate(fabric->port_count, sizeof(*is_shared));

	FOR_EACH_NODE(node, fabric)
		FOR_EACH_END_PORT(end, node)
			if (port_reading(end, &port_info.record))
				PUSH(&ends, end);
	SORT(&ends, compare_guids);
	for (size_t at = 1; at < ends.count; at++)
		if (metric_guid_of(ends.items[at]) == metric_guid_of(ends.items[at - 1]))
			is_shared[ends.items[at]->index] = is_shared[ends.items[at - 1]->index] = true;
	return is_shared;
}

static void add_end(struct group *group, const struct fabric *fabric, const struct port *end, bool has_shared_guid)
{
	struct labels labels = labels_from(group->metrics, NULL);

	labels_add_guid(&labels, "guid", metric_guid_of(end));
	if (has_shared_guid) {
		struct route route = port_route(fabric, end);

		labels_add(&labels, "route", route_text(&route).text);
	}
	PUSH(&group->ends, (struct series){ end, labels });
	for (const struct port *port = end + !end->number; port <= last_port_of(end); port++) {
		struct series series = { port, labels_from(group->metrics, &labels) };

		labels_add_number(&series.labels, "port", value_of(port->number));
		for (enum counter counter = 0; counter < COUNTER_COUNT; counter++)
			series.counters[counter] = port_counter(port, counter);
		PUSH(&group->ports, series);
	}
}

static void begin_family(const struct group *group, enum metric_type type, const char *name, const char *help)
{
	metrics_family(group->metrics, type, help, "infiniband_%s_%s", group->kind, name);
}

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
		metrics_put_real(group->metrics, &series->labels, (double)value.number * (double)scale);
	else
		metrics_put(group->metrics, &series->labels, (struct value){ value.state, scaled });
}

static void put_counters(const struct group *group)
{
	for (enum counter counter = 0; counter < COUNTER_COUNT; counter++) {
		const struct field *field = counter_field(counter);

		begin_counter(group, field);
		FOR_EACH(series, &group->ports)
			put_counter(group, series, field, series->counters[counter]);
	}
	FOR_EACH_FIELD(field, &rcv_error_details.record) {
		if (field->type != FIELD_COUNTER)
			continue;
		begin_counter(group, field);
		FOR_EACH(series, &group->ports)
			put_counter(group, series, field, port_value(series->port, field));
	}
}

static void put_saturation(const struct group *group)
{
	begin_family(group, METRIC_GAUGE, "port_saturated", "A counter is stuck at its maximum, and shows no more");
	FOR_EACH(series, &group->ports) {
		for (enum counter counter = 0; counter < COUNTER_COUNT; counter++) {
			if (series->counters[counter].state != VALUE_SATURATED)
				continue;

			AUTO(labels) struct labels labels = labels_from(group->metrics, &series->labels);

			labels_add(&labels, "counter", counter_field(counter)->metric ?: counter_field(counter)->key);
			metrics_put(group->metrics, &labels, value_of(1));
		}
	}
}

static void put_state(const struct group *group, const struct field *field)
{
	AUTO(out) struct out help = { 0 };

	out_str(&help, field->help);
	for (const struct value_name *name = field->names; name->name; name++)
		out_printf(&help, "%c %u %s", name == field->names ? ':' : ',', (unsigned)name->value, name->name);
	metrics_family(group->metrics, METRIC_GAUGE, out_string(&help), "infiniband_%s_port_%s_id", group->kind,
		       field->key);
	FOR_EACH(series, &group->ports)
		metrics_put(group->metrics, &series->labels, port_value(series->port, field));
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
			metrics_put(group->metrics, &series->labels, value_of((uint64_t)(gbps * 1e9 / CHAR_BIT)));
	}
}

/* Texts go in labels, and the neighbours that share a metric make one sample. */
static void put_texts(const struct group *group, const struct series *series, const struct property *first,
		      const struct property *end)
{
	AUTO(labels) struct labels labels = labels_from(group->metrics, &series->labels);
	bool has_any = false;

	for (const struct property *property = first; property < end; property++) {
		const char *text = property->get(property, series->port).text;

		labels_add(&labels, property->label, text);
		has_any |= text != NULL;
	}
	labels_add(&labels, group->kind, series->port->node->name);
	if (has_any)
		metrics_put(group->metrics, &labels, value_of(1));
}

static void put_properties(const struct group *group, const struct properties *properties, const series_list *all)
{
	const struct property *last = properties->items + properties->count;

	for (const struct property *property = properties->items, *end; property < last; property = end) {
		end = property + 1;
		if (!property->metric)
			continue;
		while (end < last && strcmp(end->metric ?: "", property->metric) == 0)
			end++;
		begin_family(group, METRIC_GAUGE, property->metric, property->field.help);
		FOR_EACH(series, all) {
			struct cell cell = property->get(property, series->port);

			if (property->label)
				put_texts(group, series, property, end);
			else if (property->notation && value_known(cell.value))
				metrics_put_real(group->metrics, &series->labels, cell.real);
			else
				metrics_put(group->metrics, &series->labels, cell.value);
		}
	}
}

static void put_names(const struct group *group)
{
	begin_family(group, METRIC_GAUGE, "info", "Name and LID");
	FOR_EACH(series, &group->ends) {
		AUTO(labels) struct labels labels = labels_from(group->metrics, &series->labels);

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

	begin_family(group, METRIC_GAUGE, "uplink_info", "The far end of a port's cable");
	FOR_EACH(series, &group->ports) {
		const struct port *peer = series->port->peer;

		if (!peer)
			continue;

		AUTO(labels) struct labels labels = labels_from(group->metrics, &series->labels);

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

	begin_family(group, METRIC_GAUGE, by_timeout ? "collect_timeout" : "collect_error",
		     by_timeout ? "Whether a request went unanswered" : "Whether a request failed otherwise");
	FOR_EACH(series, &group->ends) {
		AUTO(labels) struct labels labels = labels_from(group->metrics, &series->labels);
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

			AUTO(labels) struct labels labels = labels_from(group->metrics, &series->labels);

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
	put_properties(group, &node_properties, &group->ends);
	put_properties(group, &port_properties, &group->ports);
	put_rates(group, false);
	put_rates(group, true);
	put_counters(group);
	put_saturation(group);
}

static void group_cleanup(struct group *group)
{
	FOR_EACH(series, &group->ends)
		labels_cleanup(&series->labels);
	FOR_EACH(series, &group->ports)
		labels_cleanup(&series->labels);
	free(group->ends.items);
	free(group->ports.items);
}

void render_fabric_metrics(struct metrics *metrics, const struct fabric *fabric)
{
	struct group groups[] = { { metrics, "switch", true }, { metrics, "hca", false } };
	AUTO(memory) bool *has_shared_guid = find_shared_guids(fabric);
	AUTO(vector) gap_list gaps = fabric_gaps(fabric);

	FOR_EACH_NODE(node, fabric)
		FOR_EACH_END_PORT(end, node)
			if (port_reading(end, &port_info.record))
				add_end(&groups[!node_is_switch(node)], fabric, end, has_shared_guid[end->index]);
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
