#include "commands/watching.h"

#include <errno.h>
#include <libgen.h>
#include <unistd.h>

#include "base/file.h"
#include "context/sweep.h"

#define OPTION(member) INTO(struct watching_options, member)

enum { DAY_SECONDS = 86400, REDISCOVER_SECONDS = 300 };

/* clang-format off */
#define SUBJECT_ROWS \
	{ "host", OPTION(monitor.host), .help = "Watch this machine's devices (default: and the fabric, if there is one)" }, \
	{ "fabric", OPTION(monitor.fabric), .help = "Watch the fabric" }, \
	{ "exclude", 0, "PATTERN", OPTION(monitor.exclude), .help = "Do not read these devices: 'mlx5_[45],irdma*'" }, \
	{ "skip", 0, "RULE[,RULE]", OPTION(monitor.check.skip), .help = "Leave out the findings of these fabric rules" }, \
	{ "accept", 0, "FILE", OPTION(monitor.check.accept), .help = "Leave out the fabric's findings that this file lists" }, \
	{ "threshold", 0, "NAME=VALUE", OPTION(monitor.check.thresholds), .help = "Change a limit, as 'check' does" }

#define EXPORT_ROWS \
	{ "expect", 0, "PORTS", OPTION(monitor.expect), .help = "Check the host for these too, as 'host --expect' does" }, \
	{ "processes", OPTION(monitor.processes), .help = "Export each process's resources, and QP counters" }, \
	{ "error-details", OPTION(monitor.error_details), .help = "Export PortRcvErrorDetails, at one more request a port" }

#define PACE_ROWS(default_interval) \
	{ "interval", 0, "SECONDS", OPTION(interval_seconds), .maximum = DAY_SECONDS, \
	  .help = "Start a sweep this often (default " default_interval ")" }, \
	{ "rediscover", 0, "SECONDS", OPTION(monitor.rediscover_seconds), .maximum = DAY_SECONDS, \
	  .help = "Find the cabling anew this often, even if no change shows (default 300)" }
/* clang-format on */

static const struct option_row metrics_rows[] = { SUBJECT_ROWS, EXPORT_ROWS, { 0 } };

static const struct option_row serve_rows[] = {
	{ "listen", 0, "ADDRESS:PORT", OPTION(listen),
	  .help = "Listen here (default 127.0.0.1:9315); :9315 is every IPv4 address" },
	PACE_ROWS("15"),
	SUBJECT_ROWS,
	EXPORT_ROWS,
	{ 0 },
};

static const struct option_row top_rows[] = {
	{ "view", 0, "VIEW", OPTION(view), .help = "Start with ports, processes, qps or links" },
	{ "sort", 0, "COLUMN", OPTION(sort), .help = "Sort by this column, or by traffic, waiting or errors" },
	{ "filter", 0, "WORDS", OPTION(filter), .help = "Show only the rows that have all these words" },
	{ "count", 'n', "SAMPLES", OPTION(count), .minimum = 1, .maximum = UINT32_MAX, .help = "Stop after so many" },
	{ "limit", 0, "ROWS", OPTION(limit), .maximum = UINT32_MAX,
	  .help = "Print so many rows of a plain table (default 20; 0 and JSON print all)" },
	PACE_ROWS("1"),
	SUBJECT_ROWS,
	{ 0 },
};

/* The helper is in libexec if this program was installed, at whatever prefix, and else beside it. */
static int run_helper(const struct context *context, const char *command, struct error *error)
{
	AUTO(memory) char *self = realpath("/proc/self/exe", NULL);

	if (!self)
		return fail(error, "cannot find this program's folder: /proc/self/exe: %s", strerror(errno));

	const char *folder = dirname(self);
	AUTO(memory) char *beside = format_text("%s/rdmascope-%s", folder, command);
	AUTO(memory) char *installed = format_text("%s/" RDMASCOPE_LIBEXEC_FROM_BIN "/rdmascope-%s", folder, command);
	const char *path = access(beside, F_OK) == 0 ? beside : installed;

	execv(path, context->argv);
	return fail(error, "cannot run %s: %s", path, strerror(errno));
}

static int run_top(struct context *context, UNUSED const void *options, struct error *error)
{
	return run_helper(context, top_command.name, error);
}

static int run_serve(struct context *context, UNUSED const void *options, struct error *error)
{
	return run_helper(context, serve_command.name, error);
}

static int warn_of_what_is_missing(struct context *context, const struct monitor *monitor)
{
	if (monitor->host)
		context_warn_of_host_gaps(context, monitor->host);
	if (monitor->watch.fabric)
		context_warn_gaps(context, monitor->watch.fabric);
	if (monitor->host_part.has_failed)
		context_warn(context, "no metrics of the host: %s", monitor->host_part.error.message);
	if (monitor->fabric_part.has_failed)
		context_warn(context, "no metrics of the fabric: %s", monitor->fabric_part.error.message);
	return monitor->host_part.has_failed || monitor->fabric_part.has_failed ? EXIT_WARNINGS : EXIT_HEALTHY;
}

/* A file is replaced even if nothing could be read, or its reader would go on seeing the old values. */
static int run_metrics(struct context *context, const void *given, struct error *error)
{
	const struct watching_options *options = given;
	const char *path = context->operand_count ? context->operands[0] : NULL;
	AUTO(monitor) struct monitor monitor = { 0 };
	AUTO(out) struct out text = { 0 };

	if (monitor_open(&monitor, context, &options->monitor, error))
		return -1;
	monitor_read(&monitor);
	if (!path && monitor_require_anything(&monitor, error))
		return -1;

	struct metrics metrics = metrics_begin(path ? &text : context->out, context->global.json);

	monitor_put_metrics(&monitor, &metrics);
	metrics_end(&metrics);
	if (path && (file_replace(path, text.data, text.used, error) || monitor_require_anything(&monitor, error)))
		return -1;
	return warn_of_what_is_missing(context, &monitor);
}

static void describe_metrics(struct out *out)
{
	out_str(out, "A FILE is replaced atomically, for node_exporter's textfile collector.\n"
		     "Exit status: 0 read, 1 the host or the fabric could not be read, 3 neither could.\n");
}

static void describe_serve(struct out *out)
{
	out_str(out, "It sweeps on its own clock, and a scrape of /metrics gets the last result.\n"
		     "In a fleet, run it with --host on each machine and with --fabric on one.\n");
}

static void describe_top(struct out *out)
{
	out_str(out, "Press ? for the keys. If the output is not a terminal, it prints one sample after another.\n");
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

const struct command metrics_command = {
	.name = "metrics",
	.family = NATIVE_FABRIC,
	.operands = "[FILE]",
	.max_operands = 1,
	.summary = "print Prometheus metrics once",
	.example = "--host",
	.describe = describe_metrics,
	OPTIONS(metrics_rows, struct watching_options),
	.run = run_metrics,
};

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
