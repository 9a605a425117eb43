#include "access/fabric.h"
#include "access/sweep.h"
#include "compat/routes/print.h"
#include "context/command.h"

typedef VECTOR(struct switch_table) table_list;

/* The farthest switch comes first. One without its SwitchInfo is among the fabric's gaps. */
static table_list submit_tables(struct fabric *fabric, struct engine *engine, const struct table_choice *choice)
{
	table_list tables = { 0 };

	for (size_t at = fabric->nodes.count; at--;) {
		const struct node *node = fabric->nodes.items[at];
		struct route route = port_route(fabric, node->ports);
		struct switch_table table = { choice,
					      target_of_route(&route),
					      .guid = node->guid,
					      .name = node->name,
					      .port_count = node->port_count,
					      .info = port_reading(node->ports, &switch_info.record) };

		if (!node_is_switch(node) || !reading_ok(table.info))
			continue;
		table_submit(&table, &fabric->arena, engine, &table.address);
		PUSH(&tables, table);
	}
	return tables;
}

static bool is_all_unread(const struct switch_table *table)
{
	struct table_gap gap = { 0 };

	return table_next_gap(table, &gap) && gap.first_lid == table->first_lid && gap.last_lid == table->last_lid;
}

static int warn_gaps(struct context *context, const struct fabric *fabric, const table_list *tables,
		     struct error *error)
{
	bool has_switch = false, has_table = false;

	context_warn_gaps(context, fabric);
	FOR_EACH_NODE(node, fabric)
		has_switch |= node_is_switch(node);
	FOR_EACH(table, tables) {
		table_warn_gaps(context, table);
		has_table |= !is_all_unread(table);
	}
	return has_switch && !has_table ? fail(error, "no switch's table could be read") : 0;
}

static int run_dump_fts(struct context *context, const void *options, struct error *error)
{
	struct table_choice choice;

	if (table_choose(context, options, 0, &choice, error))
		return -1;

	AUTO(fabric) struct fabric *fabric = context_sweep(context, (struct sweep_options){ 0 }, error);

	if (!fabric)
		return -1;

	struct engine *engine = context_engine(context, error);
	AUTO(vector) table_list tables = submit_tables(fabric, engine, &choice);
	AUTO(lid_owners) struct lid_owners owners = lid_owners_new(context_name_map(context, error), LID_UNICAST_TOP);

	if (engine_run(engine, error))
		return -1;
	if (!choice.options.no_destinations)
		lid_owners_from_fabric(&owners, fabric);
	print_tables(context, tables.items, tables.count, &owners, "node info not available fabric scan");
	return warn_gaps(context, fabric, &tables, error);
}

/* The old scripts end with a notice on standard output. */
static int run_script(struct context *context, const struct table_options *options, const char *successor,
		      struct error *error)
{
	if (run_dump_fts(context, options, error))
		return -1;
	if (!context->global.json)
		out_printf(context->out, "\n*** WARNING ***: this command has been replaced by %s\n\n\n", successor);
	return 0;
}

static int run_dump_lfts(struct context *context, const void *options, struct error *error)
{
	return run_script(context, options, "dump_fts", error);
}

static int run_dump_mfts(struct context *context, const void *options, struct error *error)
{
	return run_script(context, options, "dump_fts -M", error);
}

#define TABLE_DUMP \
	.family = REPLACED_DIAG, .operands = "[FIRST_LID [LAST_LID]]", .max_operands = 2, \
	OPTIONS(table_option_rows, struct table_options), .without = "KGDLs"

const struct command dump_fts_command = {
	.name = "dump_fts",
	TABLE_DUMP,
	.summary = "show every switch's forwarding table",
	.example = "1 4",
	.run = run_dump_fts,
};

const struct command dump_lfts_command = {
	.name = "dump_lfts.sh",
	TABLE_DUMP,
	.summary = "the old name of dump_fts",
	.example = "1 4",
	.run = run_dump_lfts,
};

const struct command dump_mfts_command = {
	.name = "dump_mfts.sh",
	TABLE_DUMP,
	.summary = "the old name of dump_fts -M",
	.example = "-n",
	.defaults = &(const struct table_options){ .multicast = true },
	.run = run_dump_mfts,
};
