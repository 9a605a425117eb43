#include "render/topology/topology.h"

#include <strings.h>

#include "access/sweep.h"
#include "base/json.h"
#include "base/parse.h"
#include "context/command.h"

enum format { FORMAT_SLURM, FORMAT_DOT, FORMAT_PLAN, FORMAT_COUNT };

static const char *const format_names[FORMAT_COUNT] = { "slurm", "dot", "plan" };

struct topology_options {
	const char *format, *adapters;
};

#define TOPOLOGY(member) INTO(struct topology_options, member)

static const struct option_row topology_options[] = {
	{ "format", 'f', "slurm|dot|plan", TOPOLOGY(format), .help = "Write topology.conf, Graphviz or CSV" },
	{ "adapters", 0, "PATTERN", TOPOLOGY(adapters),
	  .help = "Keep only adapters whose names match this regular expression" },
	{ 0 },
};

static int print_format(struct context *context, struct out *out, enum format format, const struct fabric *fabric,
			const regex_t *adapters, struct error *error)
{
	size_t unnamed = 0;

	if (format == FORMAT_DOT)
		topology_print_dot(out, fabric, adapters);
	else if (format == FORMAT_PLAN)
		topology_print_plan(out, fabric, adapters);
	else if (topology_print_slurm(out, fabric, adapters, &unnamed, error))
		return -1;
	out_flush(context->out);
	if (unnamed)
		context_warn(context,
			     "adapters left out as their names are factory defaults, or no host names: %zu. "
			     "Run rdma-ndd on their hosts, or name them with --node-name-map",
			     unnamed);
	return 0;
}

static int export(struct context *context, enum format format, const regex_t *adapters, struct error *error)
{
	AUTO(fabric) struct fabric *fabric = context_sweep(context, (struct sweep_options){ 0 }, error);
	AUTO(out) struct out text = { 0 };

	if (!fabric)
		return -1;

	bool is_complete = !context_warn_gaps(context, fabric) && !fabric->damage_count;

	if (print_format(context, context->global.json ? &text : context->out, format, fabric, adapters, error))
		return -1;
	if (context->global.json) {
		struct json json = json_begin_document(context->out);

		json_put_bool(&json, "complete", is_complete);
		json_put_string(&json, "format", format_names[format]);
		json_put_string(&json, "text", out_string(&text));
		json_end_document(&json);
	}
	return 0;
}

static int run_topology(struct context *context, const void *given, struct error *error)
{
	const struct topology_options *options = given;
	enum format format = 0;
	regex_t adapters;

	while (format < FORMAT_COUNT && strcasecmp(format_names[format], options->format ?: "") != 0)
		format++;
	if (format == FORMAT_COUNT && options->format)
		return fail_usage(error, "--format is slurm, dot or plan, and not '%s'", options->format);
	if (format == FORMAT_COUNT)
		return fail_usage(error, "choose --format slurm, dot or plan");
	if (!options->adapters)
		return export(context, format, NULL, error);
	if (parse_regex(options->adapters, &adapters, error))
		return fail_within(error, "--adapters");

	int result = export(context, format, &adapters, error);

	regfree(&adapters);
	return result;
}

const struct command topology_command = {
	.name = "topology",
	.family = NATIVE_FABRIC,
	.summary = "export the cabling for Slurm, for Graphviz or as a plan",
	.example = "--format slurm --adapters mlx5_0",
	OPTIONS(topology_options, struct topology_options),
	.run = run_topology,
};
