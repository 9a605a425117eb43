#include "render/topology/topology.h"

#include <strings.h>

#include "access/files.h"
#include "access/sweep.h"
#include "base/json.h"
#include "base/parse.h"
#include "context/command.h"
#include "render/topology/slurm_tree.h"

enum format { FORMAT_SLURM, FORMAT_SLURM_BLOCK, FORMAT_DOT, FORMAT_PLAN, FORMAT_NAME_MAP, FORMAT_COUNT };

static const char *const format_names[FORMAT_COUNT] = { "slurm", "slurm-block", "dot", "plan", "name-map" };

struct topology_options {
	const char *format, *adapters;
	struct option_list hosts, plans;
};

#define TOPOLOGY(member) INTO(struct topology_options, member)

static const struct option_row topology_options[] = {
	{ "format", 'f', "slurm|slurm-block|dot|plan|name-map", TOPOLOGY(format),
	  .help = "Write topology.conf as a tree or as blocks, Graphviz, CSV, or a node name map" },
	{ "plan", 0, "FILE", TOPOLOGY(plans),
	  .help = "For name-map: name the switches as this plan does, by their cables" },
	{ "hosts", 0, "HOSTLIST", TOPOLOGY(hosts), .help = "Keep only these hosts, such as gpu[01-64], spelt as here" },
	{ "adapters", 0, "PATTERN", TOPOLOGY(adapters),
	  .help = "Keep only adapters whose names match this regular expression" },
	{ 0 },
};

static void warn_of_hosts(struct context *context, const char *why, const name_list *names)
{
	AUTO(out) struct out list = { 0 };

	if (!names->count)
		return;
	hostlist_print(&list, names->items, names->count);
	context_warn(context, "hosts left out, as %s: %s", why, out_string(&list));
}

static int explain_no_hosts(const struct export *export, struct error *error)
{
	if (export->unnamed_adapters)
		return fail(error,
			    "no adapter on a switch has a host's name, and %zu have factory defaults: run rdma-ndd on "
			    "the hosts, or name them with --node-name-map",
			    export->unnamed_adapters);
	if (export->no_adapter.count)
		return fail(error, "no adapter's name matches --adapters: 'rdmascope nodes' lists them");
	if (export->not_found.count)
		return fail(error, "no host of --hosts is on the fabric: 'rdmascope nodes' lists the adapters' names");
	return fail(error, "no host is cabled to a switch, so there is no tree");
}

static void warn_of_small_block(struct context *context, const struct slurm_tree *tree)
{
	const struct branch *smallest = smallest_leaf(tree);
	size_t larger = 0;

	FOR_EACH(branch, &tree->branches)
		larger += (*branch)->hosts.count > 2 * smallest->hosts.count;
	if (2 * larger >= tree->leaf_count)
		context_warn(context,
			     "BlockSizes starts at %zu, the size of %s, though most blocks are over twice as large. If "
			     "those hosts run no jobs, name the others with --hosts",
			     smallest->hosts.count, smallest->name);
}

static int print_slurm(struct context *context, struct out *out, enum format format, const struct export *export,
		       struct error *error)
{
	AUTO(slurm_tree) struct slurm_tree tree = slurm_tree_of(export);

	if (!tree.leaf_count)
		return explain_no_hosts(export, error);
	(format == FORMAT_SLURM ? slurm_print_tree : slurm_print_blocks)(out, &tree);
	out_flush(context->out);
	if (export->unnamed_adapters)
		context_warn(context,
			     "adapters left out as their names are factory defaults: %zu. "
			     "Run rdma-ndd on their hosts, or name them with --node-name-map",
			     export->unnamed_adapters);
	warn_of_hosts(context, "they are on no switch, or Slurm takes no such names", &tree.unplaced);
	if (format == FORMAT_SLURM_BLOCK)
		warn_of_small_block(context, &tree);
	return 0;
}

static int print_format(struct context *context, struct out *out, enum format format, const struct export *export,
			struct error *error)
{
	if (format == FORMAT_DOT)
		topology_print_dot(out, export);
	else if (format == FORMAT_PLAN)
		topology_print_plan(out, export);
	else if (print_slurm(context, out, format, export, error))
		return -1;
	out_flush(context->out);
	warn_of_hosts(context, "none of their adapters matches --adapters", &export->no_adapter);
	warn_of_hosts(context, "they are in --hosts but not on the fabric", &export->not_found);
	return 0;
}

static void print_document(struct context *context, enum format format, const char *text, bool is_complete)
{
	struct json json = json_begin_document(context->out);

	json_put_bool(&json, "complete", is_complete);
	json_put_string(&json, "format", format_names[format]);
	json_put_string(&json, "text", text);
	json_end_document(&json);
}

static int export_names(struct context *context, const struct option_list *paths, struct error *error)
{
	AUTO(plan) struct plan plan = { 0 };
	AUTO(out) struct out text = { 0 };

	FOR_EACH(path, paths)
		if (context_read_plan(context, &plan, *path, error))
			return -1;

	AUTO(fabric) struct fabric *fabric = context_sweep(context, (struct sweep_options){ 0 }, error);

	if (!fabric || plan_bind(&plan, fabric, error))
		return -1;
	plan_name_switches(&plan, fabric);

	bool is_complete = !context_warn_gaps(context, fabric) && !fabric->damage_count;
	size_t unnamed = topology_print_name_map(context->global.json ? &text : context->out, fabric);

	out_flush(context->out);
	if (unnamed)
		context_warn(context, "switches left out, as their cables do not tell which they are: %zu", unnamed);
	if (context->global.json)
		print_document(context, FORMAT_NAME_MAP, out_string(&text), is_complete && !unnamed);
	return 0;
}

static int export_fabric(struct context *context, enum format format, const regex_t *adapters,
			 const struct hostlist *hosts, struct error *error)
{
	AUTO(fabric) struct fabric *fabric = context_sweep(context, (struct sweep_options){ 0 }, error);
	AUTO(out) struct out text = { 0 };

	if (!fabric)
		return -1;

	AUTO(export) struct export export = export_of(fabric, adapters, hosts->names.count ? hosts : NULL);
	bool is_complete = !context_warn_gaps(context, fabric) && !fabric->damage_count;

	if (print_format(context, context->global.json ? &text : context->out, format, &export, error))
		return -1;
	if (context->global.json)
		print_document(context, format, out_string(&text), is_complete && !export.not_found.count);
	return 0;
}

static int run_topology(struct context *context, const void *given, struct error *error)
{
	const struct topology_options *options = given;
	AUTO(hostlist) struct hostlist hosts = { 0 };
	enum format format = 0;
	regex_t adapters;

	while (format < FORMAT_COUNT && strcasecmp(format_names[format], options->format ?: "") != 0)
		format++;
	if (format == FORMAT_COUNT && options->format)
		return fail_usage(error, "--format is slurm, slurm-block, dot, plan or name-map, and not '%s'",
				  options->format);
	if (format == FORMAT_COUNT)
		return fail_usage(error, "choose --format slurm, slurm-block, dot, plan or name-map");
	if ((format == FORMAT_NAME_MAP) != (options->plans.count > 0))
		return fail_usage(error, "--format name-map and --plan go together");
	if (format == FORMAT_NAME_MAP)
		return export_names(context, &options->plans, error);
	FOR_EACH(text, &options->hosts)
		if (hostlist_parse(&hosts, *text, error))
			return fail_within(error, "--hosts");
	if (!options->adapters)
		return export_fabric(context, format, NULL, &hosts, error);
	if (parse_regex(options->adapters, &adapters, error))
		return fail_within(error, "--adapters");

	int result = export_fabric(context, format, &adapters, &hosts, error);

	regfree(&adapters);
	return result;
}

const struct command topology_command = {
	.name = "topology",
	.family = NATIVE_FABRIC,
	.summary = "export the cabling for Slurm, for Graphviz or as a plan",
	.example = "--format slurm",
	OPTIONS(topology_options, struct topology_options),
	.run = run_topology,
};
