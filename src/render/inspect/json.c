#include "render/findings.h"
#include "render/inspect/details.h"
#include "render/inspect/inspect.h"

static void put_section(struct json *json, const struct details *details, enum section section, const struct port *port)
{
	FOR_EACH(detail, &details->sections[section])
		cell_put_json(json, (*detail)->field.key, *detail, column_cell(*detail, port));
}

static void put_measurement(struct json *json, const char *key, struct measurement measurement)
{
	json_put_real(json, key, measured(measurement) ? measurement.number : NAN);
}

/* A list that was not read is null, and no empty one. */
static bool begin_list(struct json *json, const char *key, enum value_state state)
{
	if (state == VALUE_READ)
		json_begin_array(json, key);
	else
		json_put_null(json, key);
	return state == VALUE_READ;
}

static void put_fans(struct json *json, struct fans fans)
{
	if (!begin_list(json, "fans", fans.state))
		return;
	for (const struct fan *fan = fans.fans; fan < fans.fans + fans.count; fan++) {
		json_begin_object(json, NULL);
		json_put_uint(json, "fan", fan->number);
		json_put_count(json, "rpm", fan->rpm);
		json_put_flag(json, "too_slow", fan->is_too_slow);
		json_put_flag(json, "too_fast", fan->is_too_fast);
		json_end_object(json);
	}
	json_end_array(json);
}

static void put_supplies(struct json *json, struct supplies supplies)
{
	if (!begin_list(json, "supplies", supplies.state))
		return;
	for (const struct supply *supply = supplies.supplies; supply < supplies.supplies + supplies.count; supply++) {
		json_begin_object(json, NULL);
		json_put_uint(json, "supply", supply - supplies.supplies);
		json_put_bool(json, "present", supply->is_present);
		json_put_bool(json, "has_power", supply->has_power);
		json_put_count(json, "watts", supply->watts);
		json_put_string(json, "part", *supply->part ? supply->part : NULL);
		json_put_string(json, "serial", *supply->serial ? supply->serial : NULL);
		json_end_object(json);
	}
	json_end_array(json);
}

static void put_node(struct json *json, const struct details *details, const struct port *port)
{
	json_begin_object(json, NULL);
	put_section(json, details, OF_THE_NODE, port);
	put_fans(json, node_fans(port->node));
	put_supplies(json, node_supplies(port->node));
	json_end_object(json);
}

static void put_gauge(struct json *json, const char *key, struct gauge gauge)
{
	AUTO(memory) char *low = format_text("lowest_%s", key), *high = format_text("highest_%s", key);

	put_measurement(json, key, gauge.now);
	put_measurement(json, low, gauge.low);
	put_measurement(json, high, gauge.high);
}

static void put_lanes(struct json *json, const struct port *port)
{
	struct module module = port_module(port);
	struct bit_errors errors = port_bit_errors(port);

	json_begin_array(json, "lanes");
	for (unsigned lane = 0; lane < lanes_to_show(port, &module); lane++) {
		json_begin_object(json, NULL);
		json_put_uint(json, "lane", lane + 1);
		for (size_t at = 0; at < COUNT_OF(lane_measures); at++)
			put_gauge(json, lane_measures[at].key, lane_gauge(&module.lanes[lane], &lane_measures[at]));
		put_measurement(json, "raw_ber", errors.lane_ber[lane]);
		json_put_count(json, "raw_errors", (struct value){ errors.state, errors.lane_errors[lane] });
		json_end_object(json);
	}
	json_end_array(json);
}

static void put_histogram(struct json *json, struct fec_histogram histogram)
{
	if (!begin_list(json, "fec_histogram", histogram.state))
		return;
	for (const struct fec_bin *bin = histogram.bins; bin < histogram.bins + histogram.count; bin++) {
		json_begin_object(json, NULL);
		json_put_uint(json, "fewest_symbols", bin->fewest);
		json_put_uint(json, "most_symbols", bin->most);
		json_put_uint(json, "blocks", bin->blocks);
		json_end_object(json);
	}
	json_end_array(json);
}

static void put_port(struct json *json, const struct details *details, const struct port *port)
{
	struct link_trouble trouble = port_trouble(port);

	json_begin_object(json, NULL);
	json_put_guid(json, "guid", port->node->guid);
	json_put_uint(json, "port", port->number);
	json_put_string(json, "name", port->node->name);
	json_put_fabric_port(json, "peer", port->peer);
	for (enum section section = OF_THE_LINK; section < SECTION_COUNT; section++)
		put_section(json, details, section, port);
	json_begin_array(json, "saturated");
	FOR_EACH(counter, &details->sections[OF_THE_COUNTERS])
		if (column_cell(*counter, port).value.state == VALUE_SATURATED)
			json_put_string(json, NULL, (*counter)->field.key);
	json_end_array(json);
	json_put_count(json, "trouble_code", (struct value){ trouble.state, trouble.code });
	json_put_string(json, "trouble", *trouble.text ? trouble.text : NULL);
	put_lanes(json, port);
	put_histogram(json, port_fec_histogram(port));
	json_end_object(json);
}

void inspection_print_json(struct out *out, const struct inspection *inspection)
{
	AUTO(details) struct details details = details_of_fabric();
	const struct port *near = inspection->port, *far = near ? near->peer : NULL;
	struct json json = json_begin_document(out);

	json_put_bool(&json, "complete", inspection->is_complete);
	json_put_string(&json, "unread", inspection->unread);
	json_put_string(&json, "fault", inspection->fault);
	json_begin_array(&json, "nodes");
	put_node(&json, &details, near ?: inspection->node->ports);
	if (far)
		put_node(&json, &details, far);
	json_end_array(&json);
	json_begin_array(&json, "ports");
	FOR_EACH_PORT(port, inspection->node)
		if (near ? port == near : port->readings != NULL)
			put_port(&json, &details, port);
	if (far)
		put_port(&json, &details, far);
	json_end_array(&json);
	json_end_document(&json);
}
