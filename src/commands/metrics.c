#include "access/hardware.h"
#include "access/sweep.h"
#include "commands/monitor_options.h"
#include "context/output.h"

static const struct option_row metrics_rows[] = { SUBJECT_ROWS, EXPORT_ROWS, { 0 } };

static int warn_of_what_is_missing(struct context *context, const struct monitor *monitor)
{
	if (monitor->host)
		context_warn_of_host_gaps(context, monitor->host);
	if (monitor->watch.fabric) {
		context_warn_gaps(context, monitor->watch.fabric);
		context_warn_of_hardware(context, monitor->watch.fabric, monitor->watch.physical_reads);
	}
	if (monitor->host_part.has_failed)
		context_warn(context, "no metrics of the host: %s", monitor->host_part.error.message);
	if (monitor->fabric_part.has_failed)
		context_warn(context, "no metrics of the fabric: %s", monitor->fabric_part.error.message);
	return monitor->host_part.has_failed || monitor->fabric_part.has_failed ? EXIT_WARNINGS : EXIT_HEALTHY;
}

static const struct file_kind metrics_file = {
	"metrics of rdmascope", "^# HELP (rdma|infiniband)_sweep_|^\\{\"schema\":[0-9]+,.*\"metrics\":\\["
};

struct results {
	struct monitor *monitor;
	const struct findings *findings;
};

static void print_metrics(struct out *out, const void *owner)
{
	const struct results *results = owner;
	struct metrics metrics = metrics_begin(out, results->monitor->context->global.json);

	monitor_put_metrics(results->monitor, results->findings, &metrics);
	metrics_end(&metrics);
}

/* A file is replaced even if nothing could be read, or its reader would go on seeing the old values. */
static int run_metrics(struct context *context, const void *given, struct error *error)
{
	const struct watching_options *options = given;
	const char *path = context->operand_count ? context->operands[0] : NULL;
	AUTO(monitor) struct monitor monitor = { 0 };
	AUTO(findings) struct findings findings = { 0 };
	const struct results results = { &monitor, &findings };

	if (context_may_write(context, path, &metrics_file, error) ||
	    monitor_open(&monitor, context, &options->monitor, error))
		return -1;
	monitor.reads_once = true;
	monitor_read(&monitor);
	if (!path && monitor_require_anything(&monitor, error))
		return -1;
	if (monitor.watch.fabric)
		monitor_check_fabric(&monitor, &findings);
	if (!path)
		print_metrics(context->out, &results);
	else if (file_replace_with(path, &metrics_file, &(struct file_content){ print_metrics, &results }, error) ||
		 monitor_require_anything(&monitor, error))
		return -1;
	return warn_of_what_is_missing(context, &monitor);
}

static void describe_metrics(struct out *out)
{
	out_str(out, "A FILE is replaced atomically, for node_exporter's textfile collector.\n"
		     "Exit status: 0 read, 1 the host or the fabric could not be read, 3 neither could.\n");
}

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
