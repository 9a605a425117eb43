#include "snapshot/snapshot.h"

#include "access/fabric.h"
#include "access/hardware.h"
#include "access/sweep.h"
#include "base/file.h"
#include "base/json.h"
#include "context/command.h"
#include "context/output.h"
#include "snapshot/format.h"

static const struct file_kind snapshot_file = { "a snapshot", "^[^\n]*\"kind\": *\"" SNAPSHOT_KIND "\"" };

struct snapshot_options {
	bool routes, physical;
};

static const struct option_row snapshot_options[] = {
	{ "routes", INTO(struct snapshot_options, routes), .help = "Save the forwarding tables too" },
	{ "physical", INTO(struct snapshot_options, physical),
	  .help = "Save modules, bit error rates and chassis too" },
	{ 0 },
};

static void report(struct context *context, const struct fabric *fabric, bool is_physical, size_t size)
{
	size_t gaps = context_warn_gaps(context, fabric), links = 0;

	gaps += is_physical && context_warn_of_hardware(context, fabric, READ_PHYSICAL);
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

	if (context_may_save(context, path, &snapshot_file, error))
		return -1;

	struct engine *engine = context_engine(context, error);

	if (!engine)
		return -1;

	/* A copy of a file loses nothing, whether or not it was asked for. */
	bool is_copy = engine_source(engine)->is_file;
	struct sweep_options sweep = { .reads = options->physical || is_copy ? READ_EVERYTHING_PHYSICAL
									     : READ_EVERYTHING };
	AUTO(fabric) struct fabric *fabric = context_sweep(context, sweep, error);
	AUTO(route_survey) struct route_survey *survey = NULL;
	AUTO(out) struct out packed = { 0 };

	if (!fabric || snapshot_collect(fabric, engine, error))
		return -1;
	if ((options->routes || is_copy) && snapshot_collect_routes(&survey, fabric, engine, error))
		return -1;
	if (snapshot_write(&packed, fabric, survey ? survey->lanes.levels : NULL) > FILE_SIZE_LIMIT ||
	    packed.used > PACKED_SIZE_LIMIT)
		return fail(error,
			    "the snapshot would be beyond the limit of %d MiB, or %d MiB packed, and could not be read "
			    "again: "
			    "leave out --routes or --physical",
			    FILE_SIZE_LIMIT >> 20, PACKED_SIZE_LIMIT >> 20);
	if (file_replace(path, &snapshot_file, packed.data, packed.used, error))
		return -1;
	report(context, fabric, options->physical, packed.used);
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
