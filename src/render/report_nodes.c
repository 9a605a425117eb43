#include "render/report_nodes.h"

#include <math.h>

#include "diagnose/shape.h"
#include "fabric/boxes.h"
#include "fabric/naming.h"
#include "fabric/node_labels.h"
#include "fabric/physical/physical.h"
#include "fabric/utilisation.h"
#include "render/fields.h"
#include "render/selection/columns.h"

/* A member that is not known is left out, to save room. */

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
	} else {
		json_put_count(json, NULL, count);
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
	if (!port->peer && port_is_up(port))
		json_put_bool(json, "is_far_end_unknown", true);
	else if (!port->peer)
		put_state(json, "physical_state", port, &port_info.physical_state);
	if (port_lanes(port))
		json_put_uint(json, "width", port_lanes(port));
	if (port_speed(port))
		json_put_string(json, "speed", speeds[port_speed(port)].name);
}

static bool repeats_number(const struct property *property, const struct port *port)
{
	return strcmp(property->field.key, "label") == 0 && port_label(port).is_port_number;
}

static void put_details(struct json *json, const struct port *port)
{
	AUTO(out) struct out scratch = { 0 };
	bool has_any = false;

	FOR_EACH(property, properties_of(port)) {
		bool is_shown = property->heading && !repeats_number(property, port);
		const char *text = is_shown ? cell_text(property, column_cell(property, port), &scratch) : NULL;

		if (text && !has_any)
			json_begin_object(json, "details");
		if (text)
			json_put_string(json, property->heading, text);
		has_any |= text != NULL;
	}
	if (has_any)
		json_end_object(json);
}

static void put_address(struct json *json, const struct port *port)
{
	struct value lmc = port_value(port, &port_info.lmc);

	if (port->guid != port->node->guid)
		json_put_guid(json, "guid", port->guid);
	if (value_known(port_lid(port)))
		json_put_uint(json, "lid", port_lid(port).number);
	if (value_known(lmc) && lmc.number)
		json_put_uint(json, "lmc", lmc.number);
}

static void put_readings(struct json *json, const struct port *port)
{
	if (port->is_left_out)
		json_put_bool(json, "is_left_out", true);
	if (port == end_port(port) && port->guid && (port->number || node_is_switch(port->node)))
		put_address(json, port);
	if (port->number) {
		put_link(json, port);
		put_percent(json, "load", port_sent_gbps(port) / port_data_gbps(port));
		put_percent(json, "wait", port_wait_share(port));
		put_counters(json, port);
	}
	put_details(json, port);
}

/* The real ports that one port of the folded fabric stands for, by plane. */
struct planes {
	const struct port *ports[MOST_PLANES];
	unsigned count;
};

/* An adapter's plane that is down still belongs to the cable of the planes beside it. */
static const struct port *stand_in(const struct boxes *boxes, const struct port *port)
{
	if (port->peer || !port->number || node_is_switch(port->node))
		return first_plane(boxes, port);
	FOR_EACH_PORT(sibling, port->node) {
		const struct box *box = sibling->peer ? box_of(boxes, sibling->peer->node) : NULL;
		const struct port *first = first_plane(boxes, sibling);
		bool has_planes = box && port->node->port_count >= box->planes;

		if (has_planes && port >= first && port < first + box->planes)
			return first;
	}
	return port;
}

static unsigned plane_of(const struct boxes *boxes, const struct port *port)
{
	const struct box *box = box_of(boxes, port->node);

	for (unsigned plane = 0; box && plane < MOST_PLANES; plane++)
		if (box->chips[plane] == port->node)
			return plane;
	return port->number - stand_in(boxes, port)->number;
}

/* By the index of the port. The caller frees it. */
static struct planes *planes_of(const struct boxes *boxes, const struct fabric *fabric)
{
	struct planes *all = allocate(fabric->port_count, sizeof(*all));

	FOR_EACH_NODE(node, fabric) {
		for (const struct port *port = node->ports; port <= node->ports + node->port_count; port++) {
			struct planes *planes = &all[stand_in(boxes, port)->index];

			planes->ports[plane_of(boxes, port)] = port;
			planes->count++;
		}
	}
	return all;
}

static void put_planes(struct json *json, const struct planes *planes)
{
	json_begin_array(json, "planes");
	for (unsigned plane = 0; plane < MOST_PLANES; plane++) {
		const struct port *port = planes->ports[plane];

		if (!port)
			continue;
		json_begin_object(json, NULL);
		json_put_uint(json, "plane", plane + 1);
		json_put_guid(json, "chip", port->node->guid);
		json_put_uint(json, "number", port->number);
		put_readings(json, port);
		json_end_object(json);
	}
	json_end_array(json);
}

/* The planes are NULL unless the fabric is folded. */
static void put_port(struct json *json, const struct port *port, const struct planes *planes)
{
	json_begin_object(json, NULL);
	if (port->peer) {
		json_begin_array(json, "to");
		json_put_uint(json, NULL, port->peer->node->index);
		json_put_uint(json, NULL, port->peer->number);
		json_end_array(json);
	}
	if (!planes) {
		put_readings(json, port);
	} else if (planes->count == 1 && planes->ports[0]) {
		put_readings(json, planes->ports[0]);
	} else if (planes->count) {
		if (port->number)
			put_link(json, port);
		put_planes(json, planes);
	} else {
		json_put_bool(json, "is_plane", true);
	}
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

void report_put_nodes(struct json *json, const struct fabric *fabric)
{
	AUTO(boxes) struct boxes boxes = boxes_of(fabric);
	AUTO(memory) struct planes *planes = boxes.list.count ? planes_of(&boxes, fabric) : NULL;
	AUTO(shape) struct shape shape = shape_of(boxes.folded);
	AUTO(node_labels) struct node_labels labels = node_labels_of(boxes.folded);

	put_counter_names(json);
	json_begin_array(json, "nodes");
	FOR_EACH_NODE(node, boxes.folded) {
		json_begin_object(json, NULL);
		json_put_string(json, "name", node->name);
		put_short_name(json, node);
		if (label_needs_guid(&labels, node))
			json_put_bool(json, "is_name_vague", true);
		if (node->description && strcmp(node->description, node->name) != 0)
			json_put_string(json, "description", node->description);
		json_put_guid(json, "guid", node->guid);
		json_put_string(json, "kind", node_kind_name(node->kind));
		json_put_uint(json, "tier", shape.tier_count ? tier_of(&shape, node) : 0);
		json_begin_array(json, "ports");
		for (const struct port *port = node->ports; port <= node->ports + node->port_count; port++)
			put_port(json, port, planes ? &planes[port->index] : NULL);
		json_end_array(json);
		json_end_object(json);
	}
	json_end_array(json);
}
