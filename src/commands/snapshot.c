#include "render/snapshot.h"

#include "base/file.h"
#include "base/json.h"
#include "context/access.h"
#include "context/command.h"
#include "context/sweep.h"
#include "diagnose/routes/survey.h"
#include "fabric/ask.h"
#include "fabric/counters.h"

struct snapshot_options {
	bool routes;
};

static const struct option_row snapshot_options[] = {
	{ "routes", INTO(struct snapshot_options, routes), .help = "Save the forwarding tables too" },
	{ 0 },
};

/* Of all ports if one has counted any, as ibqueryerrors --details also shows a switch's sum. */
static void ask_details(struct fabric *fabric, struct engine *engine, struct port *end, enum counter counter,
			const struct record *details)
{
	bool has_counted = false;

	for (struct port *port = end; port <= last_port_of(end); port++)
		has_counted |= port_counter(port, counter).number > 0;
	for (struct port *port = end; has_counted && port <= last_port_of(end); port++)
		if (value_known(port_counter(port, counter)))
			port_try_asking(fabric, engine, port, details);
}

/* What a sweep can do without, and the replaced tools ask for. */
static void ask_for_old_tools(struct fabric *fabric, struct engine *engine, struct port *end)
{
	for (struct port *port = end; port <= last_port_of(end); port++)
		if (reading_ok(port_reading(port, &port_counters_extended.record)) &&
		    !port_reading(port, &port_counters.record))
			port_ask(fabric, engine, port, &port_counters.record, 0, false);
	ask_details(fabric, engine, end, COUNTER_RCV_ERRORS, &rcv_error_details.record);
	ask_details(fabric, engine, end, COUNTER_RCV_SWITCH_RELAY_ERRORS, &rcv_error_details.record);
	ask_details(fabric, engine, end, COUNTER_XMIT_DISCARDS, &xmit_discard_details.record);
}

static int read_the_rest(struct fabric *fabric, struct engine *engine, struct error *error)
{
	FOR_EACH_NODE(node, fabric)
		FOR_EACH_END_PORT(end, node)
			ask_for_old_tools(fabric, engine, end);
	return engine_run(engine, error);
}

/* The survey reads the tables, and the lanes that a check will need. A port's levels are saved all or not at all. */
static int read_routes(struct route_survey **survey, struct fabric *fabric, struct engine *engine, struct error *error)
{
	*survey = route_survey_new(fabric, engine, error);
	if (!*survey)
		return -1;

	struct lanes *lanes = &(*survey)->lanes;

	FOR_EACH_NODE(node, fabric)
		FOR_EACH_PORT(port, node)
			if (lanes->levels && lanes->levels[port->index])
				lanes_ask_level(lanes, port, EVERY_LID);
	return engine_run(engine, error);
}

static void report(struct context *context, const struct fabric *fabric, size_t size)
{
	size_t gaps = context_warn_gaps(context, fabric), links = 0;

	FOR_EACH_LINK(port, fabric)
		links++;
	if (!context->global.json) {
		if (context->err->is_terminal || gaps)
			context_warn(context, "saved %zu nodes and %zu links%s", fabric->nodes.count, links,
				     gaps ? ", with the gaps above" : "");
		return;
	}

	struct json json = json_begin_document(context->out);

	json_put_string(&json, "file", context->operands[0]);
	json_put_uint(&json, "size_bytes", size);
	json_put_uint(&json, "nodes", fabric->nodes.count);
	json_put_uint(&json, "links", links);
	json_put_bool(&json, "complete", !gaps && !fabric->damage_count);
	json_end_document(&json);
}

static int run_snapshot(struct context *context, const void *given, struct error *error)
{
	const struct snapshot_options *options = given;
	const char *path = context->operands[0];

	if (strcmp(path, "-") == 0 && (context->global.json || context->out->is_terminal))
		return fail_usage(error, "a snapshot on standard output needs a pipe or a file, and no --json");

	AUTO(fabric)
	struct fabric *fabric = context_sweep(context, (struct sweep_options){ .reads = READ_EVERYTHING }, error);
	AUTO(route_survey) struct route_survey *survey = NULL;
	AUTO(out) struct out packed = { 0 };

	if (!fabric || read_the_rest(fabric, context_engine(context, error), error))
		return -1;
	/* A copy of a file loses nothing, whether or not it was asked for. */
	if ((options->routes || fabric->is_file) && read_routes(&survey, fabric, context_engine(context, error), error))
		return -1;
	snapshot_write(&packed, fabric, survey ? survey->lanes.levels : NULL);
	if (file_replace(path, packed.data, packed.used, error))
		return -1;
	report(context, fabric, packed.used);
	return 0;
}

const struct command snapshot_command = {
	.name = "snapshot",
	.family = NATIVE_FABRIC,
	.operands = "FILE",
	.min_operands = 1,
	.max_operands = 1,
	.summary = "save the fabric, for --from, diff and check",
	.example = "--routes today.snapshot",
	OPTIONS(snapshot_options, struct snapshot_options),
	.run = run_snapshot,
};
