#include "base/escape.h"
#include "render/topology/topology.h"

/* Graphviz reads backslashes and HTML entities in a label. */
static void print_label(struct out *out, const char *text)
{
	AUTO(out) struct out safe = { 0 };

	out_text(&safe, text);
	out_char(out, '"');
	for (const char *at = out_string(&safe); *at; at++) {
		if (*at == '"' || *at == '\\')
			out_char(out, '\\');
		out_char(out, *at);
		out_str(out, *at == '&' ? "amp;" : "");
	}
	out_char(out, '"');
}

static void print_id(struct out *out, const struct fabric *fabric, const struct node *node)
{
	out_char(out, '"');
	out_guid(out, node->guid);
	if (fabric_node_of_guid(fabric, node->guid) != node)
		out_printf(out, "-%u", node->index);
	out_char(out, '"');
}

static void print_edge(struct out *out, const struct fabric *fabric, const struct port *port)
{
	out_char(out, '\t');
	print_id(out, fabric, port->node);
	out_str(out, " -- ");
	print_id(out, fabric, port->peer->node);
	out_printf(out, " [taillabel=%u, headlabel=%u", port->number, port->peer->number);
	if (port_lanes(port) && port_speed(port))
		out_printf(out, ", tooltip=\"%ux %s\"", port_lanes(port), speeds[port_speed(port)].name);
	out_str(out, "];\n");
}

void topology_print_dot(struct out *out, const struct export *export)
{
	const struct fabric *fabric = export->fabric;

	out_str(out, "graph fabric {\n\tgraph [overlap=false];\n\tedge [fontsize=8];\n");
	FOR_EACH_NODE(node, fabric) {
		if (!export->is_chosen[node->index])
			continue;
		out_char(out, '\t');
		print_id(out, fabric, node);
		out_str(out, " [label=");
		print_label(out, node->name);
		out_printf(out, ", shape=%s];\n", node_is_switch(node) ? "box" : "ellipse");
	}
	FOR_EACH_LINK(port, fabric)
		if (link_is_exported(export, port))
			print_edge(out, fabric, port);
	out_str(out, "}\n");
}
