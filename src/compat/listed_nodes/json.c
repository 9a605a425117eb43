#include "compat/listed_nodes/json.h"

#include "compat/listed_nodes/text.h"
#include "fabric/gaps.h"
#include "render/fields.h"
#include "render/findings.h"

static void put_field(struct json *json, const struct port *port, const struct field *field)
{
	const struct field_view view = { readings_find_field(port->readings, field), ALL_CAPABILITIES };

	render_field_json(json, &view, field);
}

static void put_guid(struct json *json, const char *key, uint64_t guid)
{
	if (guid)
		json_put_guid(json, key, guid);
	else
		json_put_null(json, key);
}

struct json listed_nodes_begin_json(struct out *out, const struct listed_nodes *list)
{
	struct json json = json_begin_document(out);
	AUTO(vector) gap_list gaps = fabric_gaps(list->fabric);

	json_put_fabric_port(&json, "origin", list->fabric->origin);
	json_put_bool(&json, "complete", !gaps.count && !list->fabric->damage_count);
	json_begin_array(&json, "gaps");
	FOR_EACH(gap, &gaps) {
		AUTO(out) struct out text = { 0 };

		gap_describe(&text, gap);
		json_put_string(&json, NULL, out_string(&text));
	}
	json_end_array(&json);
	return json;
}

void json_put_identity(struct json *json, const struct node *node)
{
	json_put_guid(json, "guid", node->guid);
	json_put_string(json, "name", node->name);
	json_put_string(json, "kind", node_kind_name(node->kind));
}

static void put_peer(struct json *json, const struct port *peer)
{
	if (!peer) {
		json_put_null(json, "peer");
		return;
	}
	json_begin_object(json, "peer");
	json_put_identity(json, peer->node);
	json_put_uint(json, "port", peer->number);
	put_guid(json, "port_guid", peer->guid);
	put_field(json, end_port(peer), &port_info.lid);
	json_end_object(json);
}

void json_put_link(struct json *json, const struct port *port)
{
	json_put_uint(json, "port", port->number);
	put_guid(json, "port_guid", port->guid);
	put_field(json, end_port(port), &port_info.lid);
	put_field(json, end_port(port), &port_info.lmc);
	put_field(json, port, &port_info.state);
	put_field(json, port, &port_info.physical_state);
	json_put_count(json, "width", unknown_if_zero(port_lanes(port)));
	json_put_string(json, "speed", speeds[port_speed(port)].name);
	json_put_count(json, "could_be_width", unknown_if_zero(link_better_lanes(port)));
	json_put_string(json, "could_be_speed", speeds[link_better_speed(port)].name);
	put_peer(json, port->peer);
}

/* A port that is down may show anything in them. */
static void put_settings(struct json *json, const struct port *port)
{
	static const struct field *const settings[] = { &port_info.vl_capacity, &port_info.head_of_queue_life,
							&port_info.vl_stall_count };

	for (size_t at = 0; at < COUNT_OF(settings); at++) {
		if (port_is_down(port))
			json_put_null(json, settings[at]->key);
		else
			put_field(json, port, settings[at]);
	}
}

static bool is_shown(const struct port *port, port_filter *passes, const void *owner)
{
	return port_is_listed(port) && (!passes || passes(owner, port));
}

void json_put_node(struct json *json, const char *key, const struct node *node, port_filter *passes, const void *owner)
{
	json_begin_object(json, key);
	json_put_identity(json, node);
	json_put_string(json, "description", node->description);
	put_field(json, node->ports, &node_info.port_count);
	put_field(json, node->ports, &node_info.vendor_id);
	put_field(json, node->ports, &node_info.device_id);
	put_field(json, node->ports, &node_info.system_guid);
	if (node_is_switch(node)) {
		put_field(json, node->ports, &port_info.lid);
		put_field(json, node->ports, &switch_info.enhanced_port0);
	}
	json_begin_array(json, "ports");
	FOR_EACH_PORT(port, node) {
		if (!is_shown(port, passes, owner))
			continue;
		json_begin_object(json, NULL);
		json_put_link(json, port);
		put_settings(json, port);
		json_end_object(json);
	}
	json_end_array(json);
	json_end_object(json);
}

static bool shows_any_port(const struct node *node, port_filter *passes, const void *owner)
{
	return ANY_PORT(port, node, is_shown(port, passes, owner));
}

void listed_nodes_print_json(struct out *out, const struct listed_nodes *list, port_filter *passes, const void *owner)
{
	struct json json = listed_nodes_begin_json(out, list);

	json_begin_array(&json, "nodes");
	FOR_EACH_NODE(node, list->fabric)
		if (listed_nodes_has(list, node) && (!passes || shows_any_port(node, passes, owner)))
			json_put_node(&json, NULL, node, passes, owner);
	json_end_array(&json);
	json_end_document(&json);
}
