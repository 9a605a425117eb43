#include "compat/routes/print.h"
#include "compat/target_node.h"
#include "context/command.h"

/* The name goes into the node's arena. */
static int read_switch(struct target_node *node, const struct name_map *names, struct switch_table *table,
		       struct error *error)
{
	target_node_ask(node, &node_description.record, 0);

	const struct reading *info = target_node_get(node, &node_info.record, 0, error);
	const struct reading *description = info ? target_node_get(node, &node_description.record, 0, error) : NULL;

	if (!description)
		return -1;

	const char *text = (const char *)description->bytes;

	table->guid = field_get(&node_info.node_guid, info->bytes);
	table->port_count = field_get(&node_info.port_count, info->bytes);
	table->name =
		name_map_find(names, table->guid, arena_text(&node->arena, text, strnlen(text, DESCRIPTION_SIZE)));
	if (!node_info_is_switch(info))
		return fail(error, "%s is %s, not a switch: 'ibswitches' lists them", target_text(&node->address).text,
			    table->name);
	table->info = target_node_get(node, &switch_info.record, 0, error);
	return table->info ? 0 : -1;
}

static int run_ibroute(struct context *context, const void *options, struct error *error)
{
	AUTO(target_node) struct target_node node = { 0 };
	struct table_choice choice;
	struct switch_table table = { &choice, .route_lids = LID_PERMISSIVE };

	if (table_choose(context, options, 1, &choice, error) ||
	    context_target(context, context->operands[0], &table.address, error) ||
	    target_node_open(&node, context, &table.address, error))
		return -1;

	const struct name_map *names = context_name_map(context, error);

	if (!names || read_switch(&node, names, &table, error))
		return -1;
	table_submit(&table, &node.arena, node.engine, &node.way);

	bool is_named = !choice.options.no_destinations && !choice.options.multicast;
	AUTO(lid_owners) struct lid_owners owners = lid_owners_new(names, is_named ? table.last_lid : 0);

	if (is_named ? lid_owners_for_table(&owners, context, &table, error) : engine_run(node.engine, error))
		return -1;
	print_tables(context, &table, 1, &owners, "unknown node and type");
	return table_warn_gaps(context, &table) ? fail(error, "the table is incomplete") : 0;
}

const struct command ibroute_command = {
	.name = "ibroute",
	.family = REPLACED_DIAG,
	.operands = "ADDRESS [FIRST_LID [LAST_LID]]",
	.min_operands = 1,
	.max_operands = 3,
	.summary = "show a switch's forwarding table",
	.example = "-D 0,1 1 32",
	OPTIONS(table_option_rows, struct table_options),
	.without = "K",
	.run = run_ibroute,
};
