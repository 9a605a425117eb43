#include "compat/ibportstate/ibportstate.h"

#include "base/parse.h"
#include "context/command.h"
#include "fields/link.h"
#include "render/fields.h"

enum { ADDRESS_AT, PORT_AT, WORDS_AT };

static int read_end(struct target_node *node, uint8_t number, struct port_end *end, struct error *error)
{
	const struct config *config = context_config(node->context, error);
	const struct reading *info = config ? target_node_with_port(node, number, error) : NULL;

	if (!info)
		return -1;

	bool has_mlnx_info = !config->no_mlnx_port_info && !engine_source(node->engine)->is_file &&
			     has_mlnx_port_info(field_get(&node_info.vendor_id, info->bytes),
						field_get(&node_info.device_id, info->bytes));
	struct port_end read = { node, number, node_info_is_switch(info) };

	target_node_ask(node, &port_info.record, number);
	if (target_node_capabilities(node, number, &read.capabilities, error))
		return -1;
	read.info = target_node_get(node, &port_info.record, number, error);
	if (!read.info)
		return -1;
	if (has_mlnx_info) {
		read.mlnx_info = target_node_get(node, &mlnx_port_info.record, number, error);
		if (!read.mlnx_info &&
		    reading_state(readings_find(node->readings, &mlnx_port_info.record, number)) != VALUE_UNSUPPORTED)
			return -1;
	}
	*end = read;
	return 0;
}

static int read_peer(const struct port_end *end, struct target_node *node, struct port_end *peer, struct error *error)
{
	if (target_node_open(node, end->node->context, &end->node->address, error))
		return -1;
	if (end->node->way.directed && !end->node->way.lid) {
		node->way = end->node->way;
		node->way_is_settled = true;
	}
	node->address.directed = node->way.directed = true;
	if (!route_append(&node->address.route, end->number) || !route_append(&node->way.route, end->number))
		return fail(error, "the peer is more than %d hops away", MAX_HOPS);

	const struct reading *info = target_node_get(node, &node_info.record, 0, error);

	if (!info || read_end(node, field_get(&node_info.local_port, info->bytes), peer, error))
		return fail_within(error, "the peer of port %u", end->number);
	return 0;
}

static uint64_t allowed_widths(const struct port_end *end)
{
	return link_widths(end->info, LINK_ENABLED) & link_widths(end->info, LINK_SUPPORTED);
}

static uint64_t speeds_of(const struct port_end *end, enum link_aspect aspect)
{
	return link_speeds(end->info, end->mlnx_info, end->capabilities, aspect);
}

static uint64_t allowed_speeds(const struct port_end *end)
{
	enum { EXTENDED_SPEEDS_OFF = 30 };
	uint64_t set = speeds_of(end, LINK_ENABLED) & speeds_of(end, LINK_SUPPORTED);

	if (field_get(&port_info.speed_ext_enabled, end->info->bytes) == EXTENDED_SPEEDS_OFF)
		set &= BIT(SPEED_FDR) - 1;
	return set;
}

static void warn_if_degraded(struct context *context, const struct port_end *end, const struct port_end *peer)
{
	unsigned lanes = best_of(link_widths(end->info, LINK_ACTIVE));
	unsigned best_lanes = best_of(allowed_widths(end) & allowed_widths(peer));
	enum speed speed = best_of(speeds_of(end, LINK_ACTIVE));
	enum speed best_speed = best_of(allowed_speeds(end) & allowed_speeds(peer));

	if (lanes && lanes < best_lanes)
		context_warn(context, "the link runs at %uX, though both ends allow %uX", lanes, best_lanes);
	if (speed && speed < best_speed)
		context_warn(context, "the link runs at %s, though both ends allow %s", speeds[speed].name,
			     speeds[best_speed].name);
}

static struct field_view view_of(const struct port_end *end, const struct reading *reading)
{
	return (struct field_view){ reading, end->capabilities, end->node->context->fabric.show_keys };
}

static void print_port_info(const struct port_end *end)
{
	static const struct field *const of_link[] = {
		&port_info.state,
		&port_info.physical_state,
		&port_info.lid,
		&port_info.sm_lid,
		&port_info.lmc,
		&port_info.width_supported,
		&port_info.width_enabled,
		&port_info.width_active,
		&port_info.speed_supported,
		&port_info.speed_enabled,
		&port_info.speed_active,
		&port_info.speed_ext_supported,
		&port_info.speed_ext_enabled,
		&port_info.speed_ext_active,
		&port_info.speed_ext2_supported,
		&port_info.speed_ext2_enabled,
		&port_info.speed_ext2_active,
	};
	static const struct field *const of_end_port[] = { &port_info.m_key, &port_info.m_key_lease_seconds,
							   &port_info.m_key_protection };
	struct out *out = end->node->context->out;
	struct field_view view = view_of(end, end->info);

	target_node_heading(end->node, "Port info", end->number);
	out_char(out, '\n');
	for (size_t at = 0; at < COUNT_OF(of_link); at++)
		if (!of_link[at]->needs || of_link[at]->needs & end->capabilities)
			render_field(out, &view, of_link[at]);
	for (size_t at = 0; at < COUNT_OF(of_end_port) && !is_outer_switch_port(end); at++)
		render_field(out, &view, of_end_port[at]);
}

static void print_mlnx_info(const struct port_end *end)
{
	struct field_view view = view_of(end, end->mlnx_info);

	target_node_heading(end->node, "MLNX ext Port info", end->number);
	out_char(end->node->context->out, '\n');
	render_record(end->node->context->out, &view);
}

static void print_end(const char *title, const struct port_end *end)
{
	out_printf(end->node->context->out, "%s PortInfo:\n", title);
	print_port_info(end);
	if (end->mlnx_info)
		print_mlnx_info(end);
}

static void print_change(struct out *out, const struct change *change, const struct port_end *end,
			 const struct port_end *after)
{
	if (change_finds_port_on(change, end))
		out_str(out, "Port is already in enable state\n");
	if (change->action && change->action->physical_state == PHYSICAL_DISABLED)
		out_str(out, "Disable may be irreversible\n");
	if (after->mlnx_info) {
		out_str(out, "\nAfter MLNXExtendedPortInfo set:\n");
		print_mlnx_info(after);
	}
	if (after->info) {
		out_str(out, "\nAfter PortInfo set:\n");
		print_port_info(after);
	}
}

static void put_end(struct json *json, const char *key, const struct port_end *end)
{
	const struct reading *readings[] = { end->info, end->mlnx_info };

	if (!end->info && !end->mlnx_info) {
		json_put_null(json, key);
		return;
	}
	json_begin_object(json, key);
	json_put_uint(json, "port", end->number);
	for (size_t at = 0; at < COUNT_OF(readings); at++) {
		struct field_view view = view_of(end, readings[at]);

		if (readings[at])
			render_object_json(json, &view);
	}
	json_end_object(json);
}

static void print_all(struct context *context, const struct change *change, const struct port_end *end,
		      const struct port_end *peer, const struct port_end *after)
{
	if (context->global.json) {
		struct json json = target_node_begin_json(end->node, NO_PORT);

		put_end(&json, "before", end);
		put_end(&json, "after", after);
		put_end(&json, "peer", peer);
		json_end_document(&json);
		return;
	}
	out_str(context->out, change_is_asked(change) ? "Initial " : "");
	print_end(end->is_switch ? "Switch" : "CA/RT", end);
	print_change(context->out, change, end, after);
	if (peer->info)
		print_end("Peer", peer);
}

static int run_ibportstate(struct context *context, UNUSED const void *options, struct error *error)
{
	AUTO(target_node) struct target_node node = { 0 }, peer_node = { 0 };
	struct port_end end, peer = { 0 }, after = { 0 };
	struct change change = { 0 };
	struct mad_target target;
	uint64_t port;
	int status = 0;

	if (parse_uint("the port", context->operands[PORT_AT], 0, ALL_PORTS - 1, &port, error) ||
	    change_parse(&change, context->operands + WORDS_AT, context->operand_count - WORDS_AT, error) ||
	    context_target(context, context->operands[ADDRESS_AT], &target, error) ||
	    target_node_open(&node, context, &target, error) || read_end(&node, port, &end, error))
		return -1;
	if (change_is_asked(&change))
		status = change_apply(&change, &end, &after, error);
	else if (is_outer_switch_port(&end) && field_get(&port_info.state, end.info->bytes) == PORT_ACTIVE)
		status = read_peer(&end, &peer_node, &peer, error);
	print_all(context, &change, &end, &peer, &after);
	if (peer.info)
		warn_if_degraded(context, &end, &peer);
	return status;
}

const struct command ibportstate_command = {
	.name = "ibportstate",
	.family = REPLACED_DIAG,
	.operands = "ADDRESS PORT [OPERATION [VALUE]]...",
	.min_operands = 2,
	.max_operands = ANY_NUMBER,
	.summary = "show or change the state, width and speed of a port",
	.example = "-D 0,1 16",
	.describe = change_describe,
	.run = run_ibportstate,
};
