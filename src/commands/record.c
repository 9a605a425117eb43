#include "access/history.h"
#include "base/times.h"
#include "check/fabric.h"
#include "context/command.h"

struct record_options {
	struct fabric_check_options check;
	const char *keep;
};

#define OPTION(member) INTO(struct record_options, member)

static const struct option_row record_options[] = {
	{ "keep", 0, "SPAN", OPTION(keep), .help = "Forget what is older than this (default 90d)" },
	{ "window", 0, "SECONDS", OPTION(check.window), .maximum = 86400,
	  .help = "Read the counters again this much later, to find congestion (default 1)" },
	{ "physical", OPTION(check.physical), .help = "Read every module and chassis, and record their findings too" },
	{ "plan", 0, "FILE", OPTION(check.plans), .help = "Record findings against this plan too; may be repeated" },
	{ "skip", 0, "RULE[,RULE]", OPTION(check.skip), .help = "Record no findings of these rules" },
	{ "accept", 0, "FILE", OPTION(check.accept), .help = "Record none of the findings that this file lists" },
	{ "threshold", 0, "NAME=VALUE", OPTION(check.thresholds), .help = "Change a limit, as 'check' does" },
	{ 0 },
};

static void announce(struct context *context, const struct history *history, const struct recording *recording)
{
	if (context->global.json) {
		struct json json = json_begin_document(context->out);

		json_put_string(&json, "file", history->name);
		json_put_bool(&json, "recorded", !recording->is_overtaken);
		json_put_time(&json, "time", recording->moment.time);
		json_put_uint(&json, "changes", recording->events);
		json_end_document(&json);
	} else if (context->err->is_terminal && recording->is_overtaken) {
		context_warn(context, "another writer added a sweep to %s during this one, which was not needed",
			     history->name);
	} else if (context->err->is_terminal && recording->is_first) {
		context_warn(context, "started the history %s", history->name);
	} else if (context->err->is_terminal) {
		context_warn(context, "added %zu change%s to %s", recording->events, plural(recording->events),
			     history->name);
	}
}

static int check_sources(const struct global_options *global, struct error *error)
{
	if (global->at)
		return fail_usage(error, "--at names the past, which is recorded already");
	if ((global->demo || global->from) && !global->history)
		return fail_usage(error, "%s is not this machine's fabric: name a history for it with --history",
				  global->from ?: "the demo");
	return 0;
}

static int run_record(struct context *context, const void *given, struct error *error)
{
	const struct record_options *options = given;
	AUTO(recorder) struct recorder recorder = { 0 };
	struct recording recording;
	AUTO(fabric_check) struct fabric_check check = { .recorder = &recorder, .recording = &recording };

	if (check_sources(&context->global, error) || parse_keep(options->keep, &recorder.keep, error) ||
	    fabric_check_run(&check, context, &options->check, error))
		return -1;

	if (recording.is_overtaken && check.fabric->is_file)
		return fail(error,
			    "%s is not newer than the last sweep in %s: record files in the order of their times",
			    context->global.from, recorder.history->name);
	/* A server's options say which findings are wanted. */
	if (!recording.is_overtaken && !recording.other_goes_on &&
	    recorder_add_findings(&recorder, &check.findings, options->check.window > 0 && !check.fabric->is_file,
				  error))
		return -1;
	announce(context, recorder.history, &recording);
	return 0;
}

static void describe_record(struct out *out)
{
	out_str(out, "The history is " DEFAULT_HISTORY ", or the file of --history. It is for cron, and says\n"
		     "nothing there unless it fails. Exit status: 0 if it was recorded, whatever it found; else 3.\n");
}

const struct command record_command = {
	.name = "record",
	.family = NATIVE_FABRIC,
	.summary = "sweep once, and add what changed to the history",
	.example = "--history fabric.db",
	.describe = describe_record,
	OPTIONS(record_options, struct record_options),
	.defaults = &(const struct record_options){ .check.window = 1 },
	.run = run_record,
};
