#include "context/checkup.h"

#include "base/clock.h"
#include "context/access.h"
#include "context/files.h"
#include "context/sweep.h"
#include "fabric/load.h"

#define CHECKUP(member) INTO(struct checkup_options, member)

enum { COUNTERS = READ_ERRORS | READ_TRAFFIC | READ_FEC };

const struct option_row checkup_options[] = {
	{ "window", 0, "SECONDS", CHECKUP(window), .maximum = 86400,
	  .help = "Read the counters again this much later (default 1; 0 reads once)" },
	{ "since", 0, "SNAPSHOT", CHECKUP(since),
	  .help = "Judge flaps and error rates over the time since this snapshot" },
	{ "plan", 0, "FILE", CHECKUP(plans),
	  .help = "Compare the cabling with this CSV, snapshot or dump; may be repeated" },
	{ "routes", CHECKUP(routes), .help = "Read the forwarding tables, and follow every route between hosts" },
	{ "skip", 0, "RULE[,RULE]", CHECKUP(skip), .help = "Leave out these rules" },
	{ "accept", 0, "FILE", CHECKUP(accept), .help = "Leave out the findings that this file lists" },
	{ "threshold", 0, "NAME=VALUE", CHECKUP(thresholds), .help = "Change a limit" },
	{ "all", CHECKUP(all), .help = "Show every finding of a long group" },
	{ 0 },
};

const struct checkup_options checkup_defaults = { .window = 1 };

int checkup_read_site_rules(const struct checkup_options *options, struct thresholds *thresholds,
			    struct acceptance *acceptance, struct error *error)
{
	FOR_EACH(text, &options->thresholds)
		if (thresholds_set(thresholds, *text, error))
			return -1;
	FOR_EACH(names, &options->skip)
		if (acceptance_skip(acceptance, *names, error))
			return -1;
	FOR_EACH(path, &options->accept) {
		AUTO(file) struct file file = { 0 };

		if (file_read_text(&file, *path, error) || acceptance_parse(acceptance, &file, error))
			return -1;
	}
	return 0;
}

static int survey_routes(struct checkup *checkup, struct context *context, struct error *error)
{
	context_progress(context, "Reading the forwarding tables");
	checkup->routes = route_survey_new(checkup->fabric, context_engine(context, error), error);
	context_progress(context, NULL);
	return checkup->routes ? 0 : -1;
}

/* The window opened as the sweep ended. */
static int close_window(struct fabric *fabric, struct context *context, double window,
			const struct thresholds *thresholds, struct error *error)
{
	struct engine *engine = context_engine(context, error);

	context_progress(context, "Watching the counters");
	engine_sleep(engine, fabric->finished + (int64_t)(window * SECOND) - engine_now(engine));

	bool failed = fabric_read_counters(fabric, engine, COUNTERS, error) ||
		      fabric_read_causes(fabric, engine, thresholds->congestion, error);

	context_progress(context, NULL);
	return failed ? -1 : 0;
}

static bool share_a_node(const struct fabric *a, const struct fabric *b)
{
	FOR_EACH_NODE(node, a)
		if (fabric_node_of_guid(b, node->guid))
			return true;
	return false;
}

static int look(struct checkup *checkup, struct context *context, const struct checkup_options *options,
		struct error *error)
{
	/* A check that reads once is meant to be quick, and partitions cost a request for each adapter. */
	bool partitions = options->window > 0 || context->global.from;
	struct sweep_options sweep = { .reads = COUNTERS | READ_MANAGERS | (partitions ? READ_PARTITIONS : 0) };

	checkup->since = options->since ? context_open_fabric(context, options->since, error) : NULL;
	if (options->since && !checkup->since)
		return -1;
	checkup->fabric = context_sweep(context, sweep, error);
	if (!checkup->fabric)
		return -1;
	if (checkup->since && !share_a_node(checkup->since, checkup->fabric))
		return fail(error, "--since: %s is of another fabric: none of its nodes is here", options->since);
	if (checkup->since && checkup->fabric->is_file && checkup->since->started > checkup->fabric->started)
		return fail(error, "--since: %s is newer than %s: swap them", options->since, context->global.from);
	return options->routes ? survey_routes(checkup, context, error) : 0;
}

int checkup_run(struct checkup *checkup, struct context *context, const struct checkup_options *options,
		struct error *error)
{
	AUTO(acceptance) struct acceptance acceptance = { 0 };
	struct thresholds thresholds = default_thresholds();
	AUTO(plan) struct plan plan = { 0 };

	FOR_EACH(path, &options->plans)
		if (context_read_plan(context, &plan, *path, error))
			return -1;
	if (checkup_read_site_rules(options, &thresholds, &acceptance, error) ||
	    look(checkup, context, options, error) ||
	    (options->plans.count && plan_bind(&plan, checkup->fabric, error)))
		return -1;

	const struct diagnosis diagnosis = {
		.fabric = checkup->fabric,
		.findings = &checkup->findings,
		.has_window = options->window > 0 && !checkup->fabric->is_file,
		.routes = checkup->routes,
		.plan = options->plans.count ? &plan : NULL,
		.since = checkup->since,
		.thresholds = &thresholds,
	};

	if (diagnosis.has_window && close_window(checkup->fabric, context, options->window, &thresholds, error))
		return -1;
	diagnose(&diagnosis);
	acceptance_apply(&acceptance, &checkup->findings);
	return 0;
}

void checkup_cleanup(struct checkup *checkup)
{
	findings_cleanup(&checkup->findings);
	route_survey_cleanup(&checkup->routes);
	fabric_cleanup(&checkup->since);
	fabric_cleanup(&checkup->fabric);
}
