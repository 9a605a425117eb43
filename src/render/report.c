#include "render/report.h"

#include <math.h>

#include "base/clock.h"
#include "diagnose/shape.h"
#include "fabric/naming.h"
#include "fabric/utilisation.h"
#include "render/fields.h"
#include "render/findings.h"
#include "render/report_page.h"
#include "render/selection/columns.h"
#include "render/summary.h"

/* What is written here is described in report/model.js. A member that is not known is left out, to save room. */

#define SHOWN_COUNTERS counters_with(~ROLE_TRAFFIC)

static void put_counter_names(struct json *json)
{
	json_begin_array(json, "counters");
	FOR_EACH_COUNTER_IN(counter, SHOWN_COUNTERS) {
		json_begin_object(json, NULL);
		json_put_string(json, "key", counter_field(counter)->key);
		json_put_string(json, "help", counter_field(counter)->help);
		json_end_object(json);
	}
	json_end_array(json);
}

static void put_count(struct json *json, struct value count)
{
	if (count.state == VALUE_SATURATED) {
		json_begin_array(json, NULL);
		json_put_uint(json, NULL, count.number);
		json_end_array(json);
	} else if (value_known(count)) {
		json_put_uint(json, NULL, count.number);
	} else {
		json_put_null(json, NULL);
	}
}

static void put_counters(struct json *json, const struct port *port)
{
	bool has_any = false, has_risen = false;

	FOR_EACH_COUNTER_IN(counter, SHOWN_COUNTERS) {
		has_any |= value_known(port_counter(port, counter));
		has_risen |= port_counter_rise(port, counter).gain.number > 0;
	}
	if (has_any) {
		json_begin_array(json, "counts");
		FOR_EACH_COUNTER_IN(counter, SHOWN_COUNTERS)
			put_count(json, port_counter(port, counter));
		json_end_array(json);
	}
	if (has_risen) {
		json_begin_array(json, "gains");
		FOR_EACH_COUNTER_IN(counter, SHOWN_COUNTERS)
			put_count(json, port_counter_rise(port, counter).gain);
		json_end_array(json);
	}
}

static void put_percent(struct json *json, const char *key, double share)
{
	if (isfinite(share))
		json_put_uint(json, key, (uint64_t)(100 * share + 0.5));
}

static void put_state(struct json *json, const char *key, const struct port *port, const struct field *field)
{
	struct value state = port_value(port, field);

	if (value_known(state))
		render_number_json(json, key, field, state.number);
}

static void put_link(struct json *json, const struct port *port)
{
	put_state(json, "state", port, &port_info.state);
	if (port->peer) {
		json_begin_array(json, "to");
		json_put_uint(json, NULL, port->peer->node->index);
		json_put_uint(json, NULL, port->peer->number);
		json_end_array(json);
	} else if (port_is_up(port)) {
		json_put_bool(json, "is_far_end_unknown", true);
	} else {
		put_state(json, "physical_state", port, &port_info.physical_state);
	}
	if (port_lanes(port))
		json_put_uint(json, "width", port_lanes(port));
	if (port_speed(port))
		json_put_string(json, "speed", speeds[port_speed(port)].name);
	put_percent(json, "load", port_sent_gbps(port) / port_data_gbps(port));
	put_percent(json, "wait", port_wait_share(port));
	put_counters(json, port);
}

static void put_details(struct json *json, const struct port *port)
{
	AUTO(out) struct out scratch = { 0 };
	bool has_any = false;

	FOR_EACH(property, properties_of(port)) {
		const char *text =
			property->heading ? cell_text(property, column_cell(property, port), &scratch) : NULL;

		if (text && !has_any)
			json_begin_object(json, "details");
		if (text)
			json_put_string(json, property->heading, text);
		has_any |= text != NULL;
	}
	if (has_any)
		json_end_object(json);
}

static void put_port(struct json *json, const struct port *port)
{
	json_begin_object(json, NULL);
	if (port == end_port(port) && port->guid && (port->number || node_is_switch(port->node))) {
		if (port->guid != port->node->guid)
			json_put_guid(json, "guid", port->guid);
		if (value_known(port_lid(port)))
			json_put_uint(json, "lid", port_lid(port).number);
	}
	if (port->number)
		put_link(json, port);
	put_details(json, port);
	json_end_object(json);
}

/* Of a managed switch only: the words after a host's name tell its adapters apart. */
static void put_short_name(struct json *json, const struct node *node)
{
	struct short_name name = node_short_name(node);

	if (!name.length || !memchr(node->name, ';', name.text - node->name))
		return;

	AUTO(memory) char *text = format_text("%.*s%s", (int)name.length, name.text, name.module);

	json_put_string(json, "short_name", text);
}

static void put_nodes(struct json *json, const struct fabric *fabric)
{
	AUTO(shape) struct shape shape = shape_of(fabric);

	json_begin_array(json, "nodes");
	FOR_EACH_NODE(node, fabric) {
		json_begin_object(json, NULL);
		json_put_string(json, "name", node->name);
		put_short_name(json, node);
		if (node->description && strcmp(node->description, node->name) != 0)
			json_put_string(json, "description", node->description);
		json_put_guid(json, "guid", node->guid);
		json_put_string(json, "kind", node_kind_name(node->kind));
		json_put_uint(json, "tier", shape.tier_count ? tier_of(&shape, node) : 0);
		json_begin_array(json, "ports");
		for (unsigned number = 0; number <= node->port_count; number++)
			put_port(json, &node->ports[number]);
		json_end_array(json);
		json_end_object(json);
	}
	json_end_array(json);
}

static void put_data(struct out *out, const struct report *report, const char *summary)
{
	struct json json = json_begin_document(out);

	json_put_string(&json, "title", report->title);
	json_put_string(&json, "version", RDMASCOPE_VERSION);
	json_put_int(&json, "swept_seconds", report->fabric->started / SECOND);
	json_put_string(&json, "summary_text", summary);
	json_put_bool(&json, "all", report->all);
	findings_put_json(&json, report->findings);
	put_counter_names(&json);
	put_nodes(&json, report->fabric);
	json_end_document(&json);
}

/* Writes the two characters that start markup as they are to be spelled here. */
static void out_without_markup(struct out *out, const char *text, const char *less_than, const char *ampersand)
{
	while (*text) {
		size_t plain = strcspn(text, "<&");

		out_bytes(out, text, plain);
		text += plain;
		if (*text)
			out_str(out, *text++ == '<' ? less_than : ampersand);
	}
}

void report_print_html(struct out *out, const struct report *report)
{
	AUTO(out) struct out text = { 0 };
	AUTO(out) struct out data = { 0 };

	summary_print_text(&text, report->findings, report->routes);
	put_data(&data, report, out_string(&text));
	out_char(&text, '\n');
	findings_print_text(&text, report->findings, true);

	out_str(out, page_before_text);
	out_without_markup(out, out_string(&text), "&lt;", "&amp;");
	out_str(out, page_before_data);
	out_without_markup(out, out_string(&data), "\\u003c", "&");
	out_str(out, page_end);
}
