#include "commands/libexec.h"
#include "commands/monitor_options.h"

static const struct option_row serve_rows[] = {
	{ "listen", 0, "ADDRESS:PORT", WATCHING(listen),
	  .help = "Listen here (default 127.0.0.1:9315); :9315 is every IPv4 address" },
	{ "keep", 0, "SPAN", WATCHING(keep), .help = "With --history: forget what is older than this (default 90d)" },
	{ "plan", 0, "FILE", WATCHING(monitor.check.plans),
	  .help = "Compare the cabling with this plan; may be repeated" },
	PACE_ROWS("15"),
	SUBJECT_ROWS,
	EXPORT_ROWS,
	{ 0 },
};

static void describe_serve(struct out *out)
{
	out_str(out,
		"It sweeps on its own clock, and a scrape of /metrics gets the last result. The report of the\n"
		"fabric is at /, and its findings at /check.json. With --history FILE it records the fabric there,\n"
		"judges the last 24 hours, and has /events.json.\n"
		"In a fleet, run it with --host on each machine and with --fabric on one.\n");
}

static int run_serve(struct context *context, UNUSED const void *options, struct error *error)
{
	return run_in_libexec(context, &serve_command, error);
}

const struct command serve_command = {
	.name = "serve",
	.family = NATIVE_FABRIC,
	.summary = "serve metrics and the report over HTTP, and keep the history",
	.example = "--listen 127.0.0.1:9315",
	.describe = describe_serve,
	OPTIONS(serve_rows, struct watching_options),
	.defaults = &(const struct watching_options){ .monitor.rediscover_seconds = REDISCOVER_SECONDS,
						      .interval_seconds = 15,
						      .listen = "127.0.0.1:9315" },
	.run = run_serve,
};
