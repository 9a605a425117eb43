/* ibhosts, ibswitches, ibrouters and ibnodes: one line for each node of some types. */
#include "compat/ibnetdiscover/ibnetdiscover.h"
#include "compat/listed_nodes/json.h"
#include "compat/listed_nodes/text.h"

static const struct option_row rows[] = { SMP_WINDOW_OPTION, { 0 } };

static void print_node(struct out *out, const struct node *node)
{
	out_str(out, words_for(node)->in_record);
	out_str(out, "\t: ");
	out_guid(out, node->guid);
	out_printf(out, " ports %u ", node->port_count);
	out_quoted(out, listed_name(node), '"');
	if (node_is_switch(node))
		out_port0(out, node);
	out_char(out, '\n');
}

static int list(struct context *context, const struct listed_nodes_options *given, unsigned types, struct error *error)
{
	AUTO(listed_nodes) struct listed_nodes list = { context, .types = types };
	struct listed_nodes_options options = *given;

	options.load_cache = context->operand_count ? context->operands[0] : NULL;
	if (listed_nodes_open(&list, &options, (struct sweep_options){ 0 }, error))
		return -1;
	if (context->global.json) {
		listed_nodes_print_json(context->out, &list, NULL, NULL);
	} else {
		for (enum node_type type = NODE_TYPE_ADAPTER; type <= NODE_TYPE_ROUTER; type++)
			FOR_EACH_LISTED(node, &list)
				if (type_of(node) == type)
					print_node(context->out, node);
	}
	listed_nodes_warn(&list);
	return 0;
}

static int run_ibhosts(struct context *context, const void *options, struct error *error)
{
	return list(context, options, ADAPTERS, error);
}

static int run_ibswitches(struct context *context, const void *options, struct error *error)
{
	return list(context, options, SWITCHES, error);
}

static int run_ibrouters(struct context *context, const void *options, struct error *error)
{
	return list(context, options, ROUTERS, error);
}

static int run_ibnodes(struct context *context, const void *options, struct error *error)
{
	return list(context, options, ADAPTERS | SWITCHES, error);
}

#define NODE_LIST \
	.family = REPLACED_DIAG, .operands = "[TOPOLOGY_FILE]", .max_operands = 1, \
	OPTIONS(rows, struct listed_nodes_options), .without = "DGKLs", .usage_status = 255

const struct command ibhosts_command = { "ibhosts", NODE_LIST, .summary = "list the adapters", .example = "",
					 .run = run_ibhosts };
const struct command ibswitches_command = { "ibswitches", NODE_LIST, .summary = "list the switches", .example = "",
					    .run = run_ibswitches };
const struct command ibrouters_command = { "ibrouters", NODE_LIST, .summary = "list the routers", .example = "--json",
					   .run = run_ibrouters };
const struct command ibnodes_command = { "ibnodes", NODE_LIST, .summary = "list the adapters, then the switches",
					 .example = "", .run = run_ibnodes };
