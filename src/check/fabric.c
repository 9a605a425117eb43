#include "check/fabric.h"

#include "access/fabric.h"
#include "access/files.h"
#include "access/history.h"
#include "access/sweep.h"
#include "base/clock.h"
#include "check/accept.h"
#include "check/history.h"
#include "check/job.h"
#include "diagnose/job/job.h"
#include "diagnose/physical/evidence.h"
#include "fabric/physical/read.h"
#include "fabric/sketch.h"
#include "fabric/utilisation.h"
#include "fabric/watch.h"
#include "history/verdict.h"
#include "routes/scope_sweep.h"

#define OPTION(member) INTO(struct fabric_check_options, member)

enum { COUNTERS = READ_ERRORS | READ_TRAFFIC | READ_FEC };

const struct option_row fabric_check_options[] = {
	{ "window", 0, "SECONDS", OPTION(window), .maximum = 86400,
	  .help = "Read the counters again this much later (default 1; 0 reads once)" },
	JOB_ROWS(struct fabric_check_options, job),
	{ "since", 0, "SNAPSHOT|TIME", OPTION(since),
	  .help = "Judge flaps, error rates and losses since then (default: 24h, if there is a history)" },
	{ "plan", 0, "FILE", OPTION(plans),
	  .help = "Compare the cabling with this CSV, .topo, snapshot or dump; may be repeated" },
	{ "routes", OPTION(routes), .help = "Read the forwarding tables, and follow every route between hosts" },
	{ "physical", OPTION(physical), .help = "Read every module, chassis and error rate, and judge them" },
	{ "skip", 0, "RULE[,RULE]", OPTION(skip), .help = "Leave out these rules" },
	{ "accept", 0, "FILE", OPTION(accept), .help = "Leave out the findings that this file lists" },
	{ "threshold", 0, "NAME=VALUE", OPTION(thresholds), .help = "Change a limit" },
	{ "all", OPTION(all), .help = "Show every finding of a long group" },
	{ 0 },
};

const struct fabric_check_options fabric_check_defaults = { .window = 1 };

int fabric_check_read_site_rules(const struct fabric_check_options *options, struct thresholds *thresholds,
				 struct acceptance *acceptance, struct error *error)
{
	FOR_EACH(text, &options->thresholds)
		if (thresholds_set(thresholds, *text, error))
			return -1;
	return check_read_acceptance(acceptance, &options->skip, &options->accept, error);
}

static int survey_routes(struct fabric_check *check, struct context *context, struct error *error)
{
	context_progress(context, "Reading the forwarding tables");
	check->routes = route_survey_new(check->fabric, context_engine(context, error), error);
	context_progress(context, NULL);
	return check->routes ? 0 : -1;
}

static struct sweep_options sweep_for(const struct fabric_check *check, const struct context *context,
				      const struct fabric_check_options *options)
{
	/* A check that reads once is meant to be quick, and partitions cost a request for each adapter. */
	bool partitions = options->window > 0 || context->global.from;
	unsigned reads = COUNTERS | READ_MANAGERS | (options->physical ? READ_PHYSICAL : READ_FIRMWARE);

	/* Traffic says nothing until there are two readings to make a rate of. A history keeps this one for later. */
	if (!partitions && !check->since && !check->span->baseline && !check->recorder)
		reads &= ~READ_TRAFFIC;
	reads |= (partitions ? READ_PARTITIONS : 0) | (check->recorder ? READ_IDLE_PORTS : 0);
	return (struct sweep_options){ .reads = reads, .rechecks_silence = true };
}

/* The window opened as the sweep ended. The rules get the fabric as it is when the window closes. */
static int close_window(struct fabric_check *check, struct context *context, const struct fabric_check_options *options,
			const struct thresholds *thresholds, struct error *error)
{
	struct engine *engine = context_engine(context, error);
	struct sweep_options sweep = sweep_for(check, context, options);

	context_progress(context, "Watching the counters");
	engine_sleep(engine, check->fabric->finished + (int64_t)(options->window * SECOND) - engine_now(engine));

	bool failed = context_configure_sweep(context, &sweep, error) ||
		      fabric_close_window(&check->fabric, &check->opening, engine, &sweep, error) ||
		      fabric_read_causes(check->fabric, engine, thresholds->congestion, error);

	context_progress(context, NULL);
	if (failed)
		return -1;
	if (!check->opening || !check->routes)
		return 0;
	route_survey_cleanup(&check->routes);
	return survey_routes(check, context, error);
}

static bool share_a_node(const struct fabric *a, const struct fabric *b)
{
	FOR_EACH_NODE(node, a)
		if (fabric_node_of_guid(b, node->guid))
			return true;
	return false;
}

static int open_past(struct fabric_check *check, struct context *context, const struct fabric_check_options *options,
		     struct error *error)
{
	check->span = NEW(struct span);
	if (check->recorder) {
		check->recorder->history =
			context_engine(context, error) ? context_open_history_to_write(context, error) : NULL;
		return check->recorder->history ? 0 : -1;
	}

	AUTO(memory) char *job_start = NULL;

	if (!options->since)
		check_turn_to_job(context, &check->job, &job_start);
	if (!options->since || names_a_time(options->since))
		return check_load_span(check->span, context, options->since ?: job_start, error);
	check->since = context_open_fabric(context, options->since, READ_EVERYTHING | READ_PHYSICAL, error);
	return check->since ? 0 : -1;
}

static int record(struct fabric_check *check, struct context *context, struct error *error)
{
	if (context_record(context, check->recorder, check->fabric, true, check->recording, error))
		return -1;
	return check->recording->is_overtaken ? 0 : check_span_of_writer(check->span, context, check->recorder, error);
}

static int look(struct fabric_check *check, struct context *context, const struct fabric_check_options *options,
		struct error *error)
{
	if (open_past(check, context, options, error))
		return -1;

	struct sweep_options sweep = sweep_for(check, context, options);
	bool needs_all = options->routes || options->plans.count;

	/* Cabling that is recorded or held to a plan comes from the wire alone. So does any second sweep. */
	sweep.takes_hearsay = !check->recorder && !options->plans.count;
	check->fabric = needs_all ? context_sweep(context, sweep, error)
				  : context_sweep_job(context, sweep, &check->job, error);
	if (!check->fabric || check_match_span(check->span, context, options->since, check->fabric, error))
		return -1;
	if (check->since && !share_a_node(check->since, check->fabric))
		return fail(error, "--since: %s is of another fabric: none of its nodes is here", options->since);
	if (check->since && check->fabric->is_file && check->since->started > check->fabric->started)
		return fail(error, "--since: %s is newer than %s: swap them", options->since, context->global.from);
	return options->routes ? survey_routes(check, context, error) : 0;
}

/* What is wrong in a scope may have its cause outside: congestion at its root, and a broken route in the tables. */
static int look_at_scope(struct fabric_check *check, struct context *context,
			 const struct fabric_check_options *options, const struct thresholds *thresholds,
			 struct error *error)
{
	struct engine *engine = context_engine(context, error);

	check->scope = context_scope(context, check->fabric, &check->job, error);
	if (!check->scope)
		return -1;
	if (check->scope->has_broken_route && !check->routes && !check->opening)
		return survey_routes(check, context, error);
	if (!check->fabric->is_sketch || !scope_may_be_congested(check->scope, thresholds->congestion))
		return 0;
	context_progress(context, "Watching the rest of the fabric for congestion");

	bool failed = sketch_watch_rest(check->fabric, engine, (int64_t)(MIN(options->window, 1) * SECOND), error) ||
		      fabric_read_ticks(check->fabric, engine, thresholds->congestion, error);

	context_progress(context, NULL);
	return failed ? -1 : 0;
}

/* What was recorded while a job ran counts too, though it may be over. */
static void keep_to_job(struct fabric_check *check, const struct context *context)
{
	struct job_summary *job = check->findings.job;

	job->id = check->job.id;
	job->start = check->job.start;
	job->end = check->job.end;
	if (job->start && !job->end && check->span->baseline && !context->global.at)
		span_add_recorded_findings(check->span, job->start, &check->findings);
	keep_findings_in_scope(&check->findings, check->scope);
}

/* The hardware is asked only where there is something to explain. */
static int read_evidence(struct fabric_check *check, struct context *context, struct error *error)
{
	struct engine *engine = context_engine(context, error);
	AUTO(vector) const_port_list ports = ports_with_findings(check->fabric, &check->findings);
	AUTO(vector) const_port_list adapters = slow_receivers(check->fabric, &check->findings);

	if (!ports.count)
		return 0;
	context_progress(context, "Reading the modules of the links with findings");

	bool failed =
		fabric_read_physical_at(check->fabric, engine, READ_LABELS | READ_MODULES | READ_LINK_DOWNS,
					ports.items, ports.count, error) ||
		fabric_read_physical_at(check->fabric, engine, READ_CHASSIS, adapters.items, adapters.count, error);

	context_progress(context, NULL);
	return failed ? -1 : 0;
}

int fabric_check_run(struct fabric_check *check, struct context *context, const struct fabric_check_options *options,
		     struct error *error)
{
	AUTO(acceptance) struct acceptance acceptance = { OF_FABRIC };
	struct thresholds thresholds = default_thresholds();
	AUTO(plan) struct plan plan = { 0 };

	FOR_EACH(path, &options->plans)
		if (context_read_plan(context, &plan, *path, error))
			return -1;
	if (fabric_check_read_site_rules(options, &thresholds, &acceptance, error) ||
	    job_read(&check->job, &options->job, error) || look(check, context, options, error))
		return -1;

	bool has_window = options->window > 0 && !check->fabric->is_file;

	if ((has_window && close_window(check, context, options, &thresholds, error)) ||
	    (options->plans.count && plan_bind(&plan, check->fabric, error)) ||
	    (check->recorder && record(check, context, error)) ||
	    (job_is_given(&check->job) && look_at_scope(check, context, options, &thresholds, error)))
		return -1;
	plan_name_switches(&plan, check->fabric);

	const struct diagnosis diagnosis = {
		.fabric = check->fabric,
		.findings = &check->findings,
		.has_window = has_window,
		.is_physical = options->physical,
		.opening = check->opening,
		.routes = check->routes,
		.plan = options->plans.count ? &plan : NULL,
		.since = check->since ?: check->span->baseline,
		.scope = check->scope,
		.thresholds = &thresholds,
	};

	diagnose(&diagnosis);
	check_finish_span(check->span, context, options->since || check->job.start, &check->findings);
	if (check->scope)
		keep_to_job(check, context);
	if (check_accept_on_fabric(context, &acceptance, check->fabric, &check->findings, error) ||
	    (!options->physical && read_evidence(check, context, error)))
		return -1;
	findings_add_evidence(&check->findings, check->fabric);
	return 0;
}

void fabric_check_cleanup(struct fabric_check *check)
{
	findings_cleanup(&check->findings);
	scope_cleanup(&check->scope);
	job_cleanup(&check->job);
	route_survey_cleanup(&check->routes);
	if (check->span)
		span_cleanup(check->span);
	free(check->span);
	fabric_cleanup(&check->since);
	fabric_cleanup(&check->opening);
	fabric_cleanup(&check->fabric);
}
