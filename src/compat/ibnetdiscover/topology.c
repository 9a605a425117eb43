/* The topology file: a record for each node, with a line for each link. */
#include <inttypes.h>

#include "base/clock.h"
#include "base/escape.h"
#include "compat/ibnetdiscover/ibnetdiscover.h"
#include "compat/listed_nodes/director.h"
#include "compat/listed_nodes/text.h"

const struct type_words *words_for(const struct node *node)
{
	static const struct type_words words[] = {
		[NODE_TYPE_ADAPTER] = { "\"H-", "caguid=0x", "Ca", "Ca", "CA" },
		[NODE_TYPE_SWITCH] = { "\"S-", "switchguid=0x", "Switch", "Switch", "SW" },
		[NODE_TYPE_ROUTER] = { "\"R-", "rtguid=0x", "Rt", "Router", "RT" },
	};

	return &words[type_of(node)];
}

void out_width_and_speed(struct out *out, const struct port *port, const char *gap)
{
	unsigned lanes = port_lanes(port);

	if (lanes)
		out_uint(out, lanes);
	out_str(out, lanes ? "x" : "??");
	out_str(out, gap);
	out_str(out, speeds[port_speed(port)].name ?: "???");
}

static void out_labelled(struct out *out, const char *label, struct value value)
{
	out_str(out, label);
	out_number(out, value, 0);
}

static void out_lid_and_lmc(struct out *out, const struct port *end)
{
	out_labelled(out, " lid ", port_lid(end));
	out_labelled(out, " lmc ", port_value(end, &port_info.lmc));
}

void out_port0(struct out *out, const struct node *node)
{
	struct value is_enhanced = node_value(node, &switch_info.enhanced_port0);

	out_str(out, !value_known(is_enhanced) ? " ???" : is_enhanced.number ? " enhanced" : " base");
	out_str(out, " port 0");
	out_lid_and_lmc(out, node->ports);
}

static void out_id(struct out *out, const struct node *node)
{
	out_str(out, words_for(node)->in_id);
	out_hex(out, node->guid, 16);
	out_char(out, '"');
}

/* False, and nothing, if the value is not known. */
static bool out_setting(struct out *out, const char *prefix, const char *name, struct value value)
{
	if (!value_known(value))
		return false;
	out_str(out, prefix);
	out_str(out, name);
	out_hex(out, value.number, 1);
	return true;
}

static void out_guid_in_brackets(struct out *out, const struct port *port, const char *before, const char *after)
{
	if (!port->guid)
		return;
	out_str(out, before);
	out_hex(out, port->guid, 1);
	out_str(out, after);
}

static void out_board(struct out *out, struct board board)
{
	if (board.kind == BOARD_NONE)
		return;
	out_text(out, board.model);
	out_printf(out, "%s%s %u Chip %u", *board.model ? " " : "", board.kind == BOARD_LINE ? "Line" : "Spine",
		   board.slot, board.chip);
}

static void print_ids(const struct topology_printer *printer, const struct node *node, const char *prefix)
{
	struct out *out = printer->out;
	struct value system_guid = node_value(node, &node_info.system_guid);

	out_char(out, '\n');
	if (out_setting(out, prefix, "vendid=0x", node_value(node, &node_info.vendor_id)))
		out_char(out, '\n');
	if (out_setting(out, prefix, "devid=0x", node_value(node, &node_info.device_id)))
		out_char(out, '\n');
	if (system_guid.number) {
		out_setting(out, prefix, "sysimgguid=0x", system_guid);
		if (printer->chassis && printer->chassis[node->index])
			out_printf(out, "\t\t# Chassis %u", printer->chassis[node->index]);
		out_char(out, '\n');
	}
	out_setting(out, prefix, words_for(node)->in_guid_line, value_of(node->guid));
	if (node_is_switch(node)) {
		out_guid_in_brackets(out, node->ports, "(", ")");
		out_str(out, printer->chassis ? "\t# " : "");
		if (printer->chassis && printer->chassis[node->index])
			out_board(out, board_of(node));
	}
	out_char(out, '\n');
}

/* As in the old tool, an adapter's own line keeps its description whatever the name map says. */
static void print_title(struct out *out, const struct node *node, const char *prefix)
{
	out_str(out, prefix);
	out_str(out, words_for(node)->in_record);
	out_char(out, '\t');
	out_uint(out, node->port_count);
	out_char(out, ' ');
	out_id(out, node);
	out_str(out, "\t\t# ");
	out_quoted(out, node_is_switch(node) ? listed_name(node) : node->description ?: node->name, '"');
	if (node_is_switch(node))
		out_port0(out, node);
	out_char(out, '\n');
}

static void print_heading(const void *owner, const struct node *node, const char *prefix)
{
	const struct topology_printer *printer = owner;

	print_ids(printer, node, prefix);
	print_title(printer->out, node, prefix);
}

static void print_changed_heading(const void *owner, const struct node *before, const struct node *after)
{
	const struct topology_printer *printer = owner;

	print_ids(printer, before, "");
	print_title(printer->out, before, "< ");
	print_title(printer->out, after, "> ");
}

static void out_end(const struct topology_printer *printer, const struct port *port, const char *before_guid)
{
	struct out *out = printer->out;
	unsigned external = printer->chassis ? external_port_number(port) : 0;

	out_char(out, '[');
	out_uint(out, port->number);
	out_char(out, ']');
	if (external)
		out_printf(out, "[ext %u]", external);
	if (!node_is_switch(port->node))
		out_guid_in_brackets(out, port, before_guid, ") ");
}

static void print_link(const void *owner, const struct port *port, const char *prefix)
{
	const struct topology_printer *printer = owner;
	struct out *out = printer->out;
	bool is_switch = node_is_switch(port->node);

	out_str(out, prefix);
	out_end(printer, port, "(");
	out_char(out, '\t');
	out_id(out, port->peer->node);
	out_end(printer, port->peer, is_switch ? "(" : " (");
	out_str(out, "\t\t#");
	if (!is_switch)
		out_lid_and_lmc(out, port);
	out_char(out, ' ');
	out_quoted(out, listed_name(port->peer->node), '"');
	out_labelled(out, " lid ", port_lid(port->peer));
	out_char(out, ' ');
	out_width_and_speed(out, port, "");
	if (printer->full) {
		out_labelled(out, " s=", port_value(port, &port_info.speed_active));
		out_labelled(out, " w=", port_value(port, &port_info.width_active));
		out_labelled(out, " v=", port_value(port, &port_info.vl_capacity));
	}
	out_char(out, '\n');
}

void print_record(const void *printer, const struct node *node, const char *prefix)
{
	print_heading(printer, node, prefix);
	FOR_EACH_PORT(port, node)
		if (port->peer)
			print_link(printer, port, prefix);
}

const struct diff_layout topology_diff_layout = {
	print_record,	 print_heading,	     print_changed_heading,  print_link,
	.by_type = true, .links_only = true, .shows_own_lids = true,
};

void print_topology_heading(struct out *out, const struct fabric *fabric, const uint64_t *mads_used)
{
	char date[32];

	out_printf(out, "#\n# Topology file: generated on %s#\n",
		   fabric->started ? ctime_r(&(time_t){ fabric->started / SECOND }, date) : "an unknown date\n");
	if (mads_used)
		out_printf(out, "# Reported max hops discovered: %u\n# Total MADs used: %" PRIu64 "\n",
			   fabric_most_hops(fabric), *mads_used);
	out_printf(out, "# Initiated from node %016" PRIx64 " port %016" PRIx64 "\n", fabric->origin->node->guid,
		   fabric->origin->guid);
}

void print_topology(const struct topology_printer *printer, const struct fabric *fabric)
{
	static const enum node_type order[] = { NODE_TYPE_SWITCH, NODE_TYPE_ADAPTER, NODE_TYPE_ROUTER };

	for (size_t at = 0; at < COUNT_OF(order); at++)
		FOR_EACH_BACKWARDS(node, fabric)
			if (type_of(node) == order[at] && !(printer->chassis && printer->chassis[node->index]))
				print_record(printer, node, "");
}
