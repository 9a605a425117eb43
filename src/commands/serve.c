#include "commands/libexec.h"
#include "commands/monitor_options.h"

static const struct option_row serve_rows[] = {
	{ "listen", 0, "ADDRESS:PORT", WATCHING(listen),
	  .help = "Listen here (default 127.0.0.1:9315); :9315 is every IPv4 address" },
	PACE_ROWS("15"),
	SUBJECT_ROWS,
	EXPORT_ROWS,
	{ 0 },
};

static void describe_serve(struct out *out)
{
	out_str(out, "It sweeps on its own clock, and a scrape of /metrics gets the last result.\n"
		     "In a fleet, run it with --host on each machine and with --fabric on one.\n");
}

static int run_serve(struct context *context, UNUSED const void *options, struct error *error)
{
	return run_in_libexec(context, &serve_command, error);
}

const struct command serve_command = {
	.name = "serve",
	.family = NATIVE_FABRIC,
	.summary = "serve Prometheus metrics over HTTP",
	.example = "--listen 127.0.0.1:9315",
	.describe = describe_serve,
	OPTIONS(serve_rows, struct watching_options),
	.defaults = &(const struct watching_options){ .monitor.rediscover_seconds = REDISCOVER_SECONDS,
						      .interval_seconds = 15,
						      .listen = "127.0.0.1:9315" },
	.run = run_serve,
};
