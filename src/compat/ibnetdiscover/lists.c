/* The layouts with one line for each node, port or step. */
#include <inttypes.h>

#include "compat/ibnetdiscover/ibnetdiscover.h"
#include "compat/listed_nodes/text.h"
#include "compat/target_node.h"

static void out_identifier(struct out *out, const char *label, struct value value)
{
	if (value_known(value))
		out_printf(out, " %s 0x%" PRIx64, label, value.number);
	else
		out_printf(out, " %s ?", label);
}

static void print_listed_node(struct out *out, const struct node *node)
{
	out_printf(out, "%s\t : 0x%016" PRIx64 " ports %u", words_for(node)->in_list, node->guid, node->port_count);
	out_identifier(out, "devid", node_value(node, &node_info.device_id));
	out_identifier(out, "vendid", node_value(node, &node_info.vendor_id));
	out_char(out, ' ');
	out_quoted(out, listed_name(node), '"');
	out_char(out, '\n');
}

void print_listed_nodes(struct out *out, const struct listed_nodes *list)
{
	for (enum node_type type = NODE_TYPE_ADAPTER; type <= NODE_TYPE_ROUTER; type++)
		FOR_EACH_LISTED(node, list)
			if (type_of(node) == type)
				print_listed_node(out, node);
}

static void out_reported_end(struct out *out, const struct port *port)
{
	out_str(out, words_for(port->node)->in_report);
	out_number(out, port_lid(port), 6);
	out_char(out, ' ');
	out_uint_padded(out, port->number, 2, ' ');
	out_char(out, ' ');
	out_port_guid(out, port);
}

/* Parsers know "4x ???" as a port without a link. Its speed would say SDR, which means nothing. */
static void out_idle_link(struct out *out, const struct port *port)
{
	struct value code = port_value(port, &port_info.width_active);
	const char *width = value_known(code) ? value_name(port_info.width_active.names, code.number) : NULL;

	if (width)
		out_printf(out, "%.*sx ???", (int)strspn(width, "0123456789"), width);
	else
		out_str(out, "?? ???");
}

static void print_reported_port(struct out *out, const struct port *port)
{
	out_reported_end(out, port);
	if (port->peer || port_lanes(port))
		out_width_and_speed(out, port, " ");
	else
		out_idle_link(out, port);
	if (port->peer) {
		out_str(out, " - ");
		out_reported_end(out, port->peer);
		out_str(out, "( ");
		out_quoted(out, listed_name(port->node), '\'');
		out_str(out, " - ");
		out_quoted(out, listed_name(port->peer->node), '\'');
		out_str(out, " )");
	} else {
		out_repeat(out, ' ', 36);
		out_quoted(out, listed_name(port->node), '\'');
	}
	out_char(out, '\n');
}

void print_port_report(struct out *out, const struct fabric *fabric)
{
	FOR_EACH_BACKWARDS(node, fabric)
		for (const struct port *port = node->ports + node->port_count; port > node->ports; port--)
			if (port_is_listed(port))
				print_reported_port(out, port);
}

static void print_step(struct out *out, const struct route *route, const struct port *arrival)
{
	const struct node *node = arrival->node;
	struct value lid = port_lid(arrival), top = lid;

	top.number += lids_with_lmc(port_value(end_port(arrival), &port_info.lmc).number) - 1;
	out_dr_path(out, 0, 0, route);
	out_printf(out, " -> %s %s {%016" PRIx64 "} portnum %u lid ", arrival == node->entrance ? "new" : "known",
		   value_name(node_info.node_type.names, type_of(node)), node->guid, end_port(arrival)->number);
	out_number(out, lid, 0);
	out_char(out, '-');
	out_number(out, top, 0);
	out_char(out, ' ');
	out_quoted(out, node->description ?: node->name, '"');
	out_char(out, '\n');
}

/* The steps of a discovery that asks one thing at a time, and so finds the shortest routes. */
void print_discovery_steps(struct out *out, const struct fabric *fabric)
{
	print_step(out, &fabric->origin_route, fabric->origin);
	FOR_EACH_NODE(node, fabric) {
		FOR_EACH_PORT(port, node) {
			struct route route = port_route(fabric, port);

			if (port_leads_on(fabric, port) && route_append(&route, port->number))
				print_step(out, &route, port->peer);
		}
	}
}
