/* iblinkinfo: each port's state, and what is behind it. */
#include "access/files.h"
#include "base/escape.h"
#include "compat/listed_nodes/diff.h"
#include "compat/listed_nodes/json.h"
#include "compat/listed_nodes/text.h"

struct options {
	struct listed_nodes_options list;
	const char *diff, *diff_checks, *filter;
	bool down_only, one_line, with_settings;
	int types;
};

struct printer {
	struct out *out;
	const struct options *options;
	const struct fabric *filter;
};

#define OPTION(member) INTO(struct options, member)

static const struct option_row rows[] = {
	{ "switch", 'S', "GUID", LIST_OPTION(guid), .help = "Only the node that has this port GUID" },
	{ "port-guid", 'G', "GUID", LIST_OPTION(guid), .help = "The same as -S" },
	{ "Direct", 'D', "ROUTE", LIST_OPTION(route), .help = "Only the node at the end of this directed route" },
	{ "all", 'a', LIST_OPTION(with_neighbours), .help = "With -S or -D, the nodes around it too" },
	{ "hops", 'n', "COUNT", LIST_OPTION(hops), .maximum = UINT8_MAX, .help = "Go no further than so many hops" },
	{ "down", 'd', OPTION(down_only), .help = "Only ports that are down" },
	{ "line", 'l', OPTION(one_line), .help = "Name both ends in each line, and print no headings" },
	{ "additional", 'p', OPTION(with_settings), .help = "Add each port's head-of-queue life and stall count" },
	LOAD_CACHE_OPTION,
	{ "diff", 0, "FILE", OPTION(diff), .help = "Only what changed since this cache was written" },
	{ "diffcheck", 0, "KEYS", OPTION(diff_checks),
	  .help = "What --diff compares: port, state, lid, nodedesc (default port,state)" },
	{ "filterdownports", 0, "FILE", OPTION(filter), .help = "Leave out ports that were down in this cache too" },
	SMP_WINDOW_OPTION,
	{ "switches-only", OPTION(types), .choice = SWITCHES, .help = "Only switches" },
	{ "cas-only", OPTION(types), .choice = ADAPTERS, .help = "Only adapters" },
	{ 0 },
};

static const struct value_name diff_keys[] = {
	{ CHECK_CABLES, "port" },
	{ CHECK_STATES, "state" },
	{ CHECK_LIDS, "lid" },
	{ CHECK_DESCRIPTIONS, "nodedesc" },
	{ 0 },
};

static bool stayed_down(const struct printer *printer, const struct port *port)
{
	const struct node *before = printer->filter ? fabric_node_of_guid(printer->filter, port->node->guid) : NULL;

	return before && port->number <= before->port_count && port_is_down(port) &&
	       port_is_down(&before->ports[port->number]);
}

static bool passes_filters(const void *owner, const struct port *port)
{
	const struct printer *printer = owner;

	return (!printer->options->down_only || port_is_down(port)) && !stayed_down(printer, port);
}

static void print_heading(const void *owner, const struct node *node, const char *prefix)
{
	const struct printer *printer = owner;
	struct out *out = printer->out;

	if (printer->options->one_line)
		return;
	out_str(out, prefix);
	if (node_is_switch(node)) {
		out_str(out, "Switch: ");
		out_guid(out, node->ports->guid ?: node->guid);
		out_char(out, ' ');
	} else {
		out_str(out, node->kind == NODE_ROUTER ? "Router: " : "CA: ");
	}
	out_text(out, listed_name(node));
	out_str(out, ":\n");
}

static void print_changed_heading(const void *printer, const struct node *before, const struct node *after)
{
	print_heading(printer, before, "< ");
	print_heading(printer, after, "> ");
}

/* The padding is within the quotes. */
static void out_padded_name(struct out *out, const char *name)
{
	AUTO(out) struct out quoted = { 0 };

	out_quoted(&quoted, name, '"');
	out_char(out, '"');
	out_repeat(out, ' ', 30 - (ptrdiff_t)text_width(name));
	out_str(out, out_string(&quoted) + 1);
	out_char(out, ' ');
}

static void print_near_end(const struct printer *printer, const struct port *port)
{
	struct out *out = printer->out;
	bool one_line = printer->options->one_line;

	if (!one_line)
		out_str(out, "      ");
	if (one_line || !node_is_switch(port->node))
		out_port_guid(out, port);
	if (one_line) {
		out_padded_name(out, listed_name(port->node));
	}
	out_link_state(out, port, " ");
	if (printer->options->with_settings && !port_is_down(port)) {
		out_str(out, " (HOQ:");
		out_number(out, port_value(port, &port_info.head_of_queue_life), 0);
		out_str(out, " VL_Stall:");
		out_number(out, port_value(port, &port_info.vl_stall_count), 0);
		out_char(out, ')');
	}
}

static void print_port(const void *owner, const struct port *port, const char *prefix)
{
	const struct printer *printer = owner;
	struct out *out = printer->out;

	if (stayed_down(printer, port))
		return;
	out_str(out, prefix);
	print_near_end(printer, port);
	out_str(out, "==>  ");
	if (!port->peer) {
		out_str(out, port_is_down(port) ? NO_FAR_END : "    \"Port not available\"\n");
		return;
	}
	if (printer->options->one_line)
		out_port_guid(out, port->peer);
	out_far_end(out, port);
}

static void print_node(const void *owner, const struct node *node, const char *prefix)
{
	const struct printer *printer = owner;
	unsigned printed = 0;

	FOR_EACH_PORT(port, node) {
		if (!port_is_listed(port) || (printer->options->down_only && !port_is_down(port)))
			continue;
		if (!printed++)
			print_heading(printer, node, prefix);
		print_port(printer, port, prefix);
	}
}

/* The output of ibnetdiscover lists only cables, so silence from --down must not pass for "none". */
static void warn_of_unknown_states(const struct listed_nodes *list)
{
	size_t count = 0;

	FOR_EACH_LISTED(node, list)
		FOR_EACH_PORT(port, node)
			count += !port->peer && port_value(port, &port_info.state).state == VALUE_NOT_IN_FILE;
	if (count)
		context_warn(list->context, "the file does not hold the state of %zu port%s without a cable", count,
			     plural(count));
}

static const struct diff_layout layout = { print_node, print_heading, print_changed_heading, print_port };

static int run(struct context *context, const void *given, struct error *error)
{
	const struct options *options = given;
	AUTO(fabric) struct fabric *before = NULL, *filter = NULL;
	AUTO(listed_nodes) struct listed_nodes list = { context, .types = options->types };
	unsigned checks;

	if (diff_checks_parse(options->diff_checks, diff_keys, &checks, error) ||
	    context_open_cabling(context, options->diff, &before, error) ||
	    context_open_cabling(context, options->filter, &filter, error) ||
	    listed_nodes_open(&list, &options->list, (struct sweep_options){ 0 }, error))
		return -1;

	const struct printer printer = { context->out, options, filter };

	if (list.target && !list.reach && !listed_nodes_has(&list, list.target))
		return fail(error, "%s is not %s", list.target->name,
			    options->types == SWITCHES ? "a switch" : "an adapter");
	if (before) {
		diff_print(context->out, &(struct diff){ before, &list, checks, &layout, &printer });
	} else if (context->global.json) {
		listed_nodes_print_json(context->out, &list, passes_filters, &printer);
	} else {
		FOR_EACH_LISTED(node, &list)
			print_node(&printer, node, "");
	}
	listed_nodes_warn(&list);
	warn_of_unknown_states(&list);
	return 0;
}

const struct command iblinkinfo_command = {
	.name = "iblinkinfo",
	.family = REPLACED_DIAG,
	.operands = "",
	.summary = "list each port's state, width and speed, and what is behind it",
	.example = "--switches-only --down",
	OPTIONS(rows, struct options),
	.defaults = &(const struct options){ .diff_checks = "port,state", .types = ALL_TYPES },
	.without = "DGKL",
	.failure_status = 1,
	.run = run,
};
