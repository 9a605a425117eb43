#include <inttypes.h>

#include "base/clock.h"
#include "context/access.h"
#include "context/command.h"
#include "context/sweep.h"
#include "diagnose/routes/survey.h"
#include "diagnose/rules.h"
#include "render/findings.h"

struct check_options {
	double window;
	bool all, routes;
};

#define CHECK(member) INTO(struct check_options, member)

static const struct option_row check_options[] = {
	{ "window", 0, "SECONDS", CHECK(window), .maximum = 86400,
	  .help = "Read the errors again this much later (default 1; 0 reads once)" },
	{ "routes", CHECK(routes), .help = "Read the forwarding tables, and follow every route between hosts" },
	{ "all", CHECK(all), .help = "Show every finding of a long group" },
	{ 0 },
};

static struct route_survey *survey_routes(struct context *context, struct fabric *fabric, struct error *error)
{
	context_progress(context, "Reading the forwarding tables");

	struct route_survey *survey = route_survey_new(fabric, context_engine(context, error), error);

	context_progress(context, NULL);
	return survey;
}

/* The window opened as the sweep ended. */
static int watch_errors(struct context *context, struct fabric *fabric, double window, struct error *error)
{
	struct engine *engine = context_engine(context, error);

	context_progress(context, "Watching the error counters");
	engine_sleep(engine, fabric->finished + (int64_t)(window * SECOND) - engine_now(engine));

	int result = fabric_read_counters(fabric, engine, READ_ERRORS | READ_FEC, error);

	context_progress(context, NULL);
	return result;
}

static void print_summary(struct out *out, const struct findings *findings, const struct route_survey *routes)
{
	out_printf(out, "%zu switches, %zu adapters, %zu links.", findings->summary.switches,
		   findings->summary.adapters, findings->summary.links);
	if (findings->summary.ports_read)
		out_printf(out, " Read the counters of %zu ports.", findings->summary.ports_read);
	if (findings->summary.ports_unread)
		out_printf(out, " Could not read those of %zu ports.", findings->summary.ports_unread);
	if (routes && routes->routes > routes->routes_unknown)
		out_printf(out,
			   "\nFollowed %" PRIu64 " routes between hosts. Adaptive routing may take others, unseen.",
			   routes->routes - routes->routes_unknown);
	out_str(out, "\n\n");
}

static void print_check(struct context *context, const struct check_options *options, const struct diagnosis *diagnosis)
{
	const struct findings *findings = diagnosis->findings;

	if (context->global.json) {
		struct json json = json_begin_document(context->out);

		findings_put_json(&json, findings);
		json_end_document(&json);
	} else {
		print_summary(context->out, findings, diagnosis->routes);
		findings_print_text(context->out, findings, options->all);
	}
}

static int run_check(struct context *context, const void *given, struct error *error)
{
	const struct check_options *options = given;
	const struct sweep_options sweep = { .reads = READ_ERRORS | READ_TRAFFIC | READ_FEC | READ_MANAGERS };
	AUTO(fabric) struct fabric *fabric = context_sweep(context, sweep, error);
	AUTO(findings) struct findings findings = { 0 };

	if (!fabric)
		return -1;

	AUTO(route_survey) struct route_survey *routes = options->routes ? survey_routes(context, fabric, error) : NULL;

	if (options->routes && !routes)
		return -1;

	struct diagnosis diagnosis = { fabric, &findings, .has_window = options->window > 0 && !fabric->is_file,
				       .routes = routes };

	if (diagnosis.has_window && watch_errors(context, fabric, options->window, error))
		return -1;
	diagnose(&diagnosis);
	print_check(context, options, &diagnosis);
	return findings_verdict(&findings);
}

static void describe_check(struct out *out)
{
	out_str(out, "It changes and clears nothing. Exit status: 0 healthy, 1 warnings, 2 errors, 3 could not "
		     "look.\n\nRules:\n");
	for (const struct rule_family *const *family = rule_families; *family; family++)
		for (const struct rule *rule = (*family)->rules; rule < (*family)->rules + (*family)->count; rule++)
			out_printf(out, "  %-22s %-8s %s\n", rule->name, severity_name(rule->severity), rule->summary);
}

const struct command check_command = {
	.name = "check",
	.family = NATIVE_FABRIC,
	.summary = "find what is wrong with the fabric",
	.example = "--window 2",
	.describe = describe_check,
	OPTIONS(check_options, struct check_options),
	.defaults = &(struct check_options){ .window = 1 },
	.run = run_check,
};
