#include "commands/libexec.h"
#include "commands/monitor_options.h"

static const struct option_row top_rows[] = {
	{ "view", 0, "VIEW", WATCHING(view), .help = "Start with ports, processes, qps or links" },
	{ "sort", 0, "COLUMN", WATCHING(sort), .help = "Sort by this column, or by traffic, waiting or errors" },
	{ "filter", 0, "WORDS", WATCHING(filter),
	  .help = "Show only the rows that have all these words, or a host of a hostlist" },
	JOB_ROWS(struct watching_options, monitor.check.job),
	{ "count", 'n', "SAMPLES", WATCHING(count), .minimum = 1, .maximum = UINT32_MAX, .help = "Stop after so many" },
	{ "limit", 0, "ROWS", WATCHING(limit), .maximum = UINT32_MAX,
	  .help = "Print so many rows of a plain table (default 20; 0 and JSON print all)" },
	PACE_ROWS("1"),
	SUBJECT_ROWS,
	{ 0 },
};

static void describe_top(struct out *out)
{
	out_str(out, "Press ? for the keys. If the output is not a terminal, it prints one sample after another.\n");
}

static int run_top(struct context *context, UNUSED const void *options, struct error *error)
{
	return run_in_libexec(context, &top_command, error);
}

const struct command top_command = {
	.name = "top",
	.family = NATIVE_FABRIC,
	.summary = "show the rates of ports and links as they change",
	.example = "--sort errors --count 2",
	.describe = describe_top,
	OPTIONS(top_rows, struct watching_options),
	.defaults = &(const struct watching_options){ .monitor.rediscover_seconds = REDISCOVER_SECONDS,
						      .interval_seconds = 1,
						      .limit.value = 20 },
	.run = run_top,
};
