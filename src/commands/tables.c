/* nodes, links and ports. */
#include "access/hardware.h"
#include "access/sweep.h"
#include "context/command.h"
#include "render/fabric_table.h"

struct table_options {
	struct option_list output, where, sort;
	struct job_options job;
	bool csv, no_header;
};

#define TABLE(member) INTO(struct table_options, member)

static const struct option_row table_options[] = {
	{ "output", 'o', "COLUMNS", TABLE(output), .help = "Show these columns, parted by commas; +COLUMNS adds them" },
	{ "where", 0, "EXPR", TABLE(where), .help = "Keep rows such as 'symbol_errors > 0 and kind == switch'" },
	JOB_ROWS(struct table_options, job),
	{ "sort", 0, "COLUMNS", TABLE(sort), .help = "Sort by these columns; -COLUMN puts the largest first" },
	{ "csv", TABLE(csv), .help = "Print CSV" },
	{ "no-header", 'n', TABLE(no_header), .help = "Leave the header out" },
	{ 0 },
};

/* People read names; programs want GUIDs too. */
static const struct {
	const char *text, *csv, *json;
} usual_columns[] = {
	[TABLE_OF_NODES] = { "name,kind,guid,lid,links,port_count", "name,kind,guid,lid,links,port_count",
			     "guid,name,kind,description,lid,links,port_count" },
	[TABLE_OF_LINKS] = { "name,port,peer_name,peer_port,width,speed,state",
			     "name,port,peer_name,peer_port,width,speed,state,guid,peer_guid", "width,speed,state" },
	[TABLE_OF_PORTS] = { "name,port,lid,state,physical_state,width,speed,peer_name,peer_port",
			     "name,port,lid,state,physical_state,width,speed,peer_name,peer_port,guid,peer_guid",
			     "guid,port,name,kind,lid,state,physical_state,width,speed,peer_guid,peer_port,peer_name" },
};

static int set_up(struct fabric_table *view, const struct table_options *options, bool json, struct error *error)
{
	const char *usual = options->csv ? usual_columns[view->kind].csv : usual_columns[view->kind].text;

	if (options->csv && json)
		return fail_usage(error, "--csv and --json each name a format: give one of them");
	if ((!options->output.count || *options->output.items[0] == '+') &&
	    selection_show(&view->selection, json ? usual_columns[view->kind].json : usual, error))
		return -1;
	FOR_EACH(keys, &options->output)
		if (selection_show(&view->selection, *keys + (**keys == '+'), error))
			return -1;
	FOR_EACH(keys, &options->sort)
		if (selection_sort_by(&view->selection, *keys, error))
			return fail_within(error, "--sort");
	FOR_EACH(expression, &options->where)
		if (selection_filter(&view->selection, *expression, error))
			return fail_within(error, "--where");
	return 0;
}

static int list(struct context *context, enum fabric_table_kind kind, const struct table_options *options,
		struct error *error)
{
	AUTO(fabric_table) struct fabric_table view = fabric_table_of(kind);
	AUTO(job) struct job job = { 0 };

	if (set_up(&view, options, context->global.json, error) || job_read(&job, &options->job, error))
		return -1;

	struct sweep_options sweep = { .reads = view.selection.reads | (kind == TABLE_OF_PORTS ? READ_IDLE_PORTS : 0) };
	AUTO(fabric) struct fabric *fabric = context_sweep_job(context, sweep, &job, error);
	AUTO(scope)
	struct scope *scope = fabric && job_is_given(&job) ? context_scope(context, fabric, &job, error) : NULL;

	if (!fabric || (job_is_given(&job) && !scope))
		return -1;
	fabric_table_choose_rows(&view, fabric);

	bool is_complete = !context_warn_gaps(context, fabric) && !fabric->damage_count;

	is_complete &= !context_warn_of_hardware(context, fabric, sweep.reads);
	if (scope) {
		context_warn_of_absent_hosts(context, scope);
		is_complete &= scope->hosts_found == scope->hosts.count;
	}
	if (view.undecided)
		context_warn(context, "--where could not be decided for %zu row%s, left out: %s", view.undecided,
			     plural(view.undecided), state_name(view.why_undecided));
	if (context->global.json)
		fabric_table_print_json(context->out, &view, is_complete);
	else
		(options->csv ? selection_print_csv : selection_print_text)(context->out, &view.selection,
									    options->no_header);
	return 0;
}

static void describe_columns(struct out *out, enum fabric_table_kind kind)
{
	AUTO(fabric_table) struct fabric_table view = fabric_table_of(kind);

	out_str(out,
		"A filter compares columns by == != < <= > >=, matches text by ~ and !~, and joins by and, or, not.\n");
	out_str(out, kind == TABLE_OF_LINKS ? "It may hold from either end of a link.\n" : "");
	out_str(out,
		kind == TABLE_OF_NODES ? "\nColumns:\n" : "\nColumns (with peer_ in front, those of the far end):\n");
	columns_print_help(out, &view.selection.columns);
}

#define TABLE_COMMAND(word, kind, ...) \
	static int run_##word(struct context *context, const void *options, struct error *error) \
	{ \
		return list(context, kind, options, error); \
	} \
	static void describe_##word(struct out *out) \
	{ \
		describe_columns(out, kind); \
	} \
	const struct command word##_command = { .name = #word, \
						.family = NATIVE_FABRIC, \
						.describe = describe_##word, \
						OPTIONS(table_options, struct table_options), \
						.run = run_##word, \
						__VA_ARGS__ }

TABLE_COMMAND(nodes, TABLE_OF_NODES, .summary = "list the switches and adapters", .example = "--where kind==switch");
TABLE_COMMAND(links, TABLE_OF_LINKS, .summary = "list the cables", .example = "--sort rate_gbps");
TABLE_COMMAND(ports, TABLE_OF_PORTS, .summary = "list the ports, with any of their counters",
	      .example = "-o +symbol_errors --sort -symbol_errors");
