#include "libexec/serve/keeper.h"

#include "access/history.h"
#include "check/history.h"
#include "diagnose/absence/remember.h"
#include "history/verdict.h"

/* To open a large file is to check it, so one that is refused gets at most this share of the time. */
enum { TIMES_AS_LONG_TO_WAIT = 20 };

static bool is_still_there(const struct keeper *keeper, const char *path)
{
	struct stat now;

	return !stat(path, &now) && now.st_dev == keeper->file.st_dev && now.st_ino == keeper->file.st_ino;
}

/* A file that was moved away is not written on: a new one takes its place. */
static int open_history(struct keeper *keeper, struct error *error)
{
	struct context *context = keeper->monitor->context;
	int64_t start = clock_read(CLOCK_MONOTONIC);

	if (keeper->recorder.history && is_still_there(keeper, context->global.history))
		return 0;
	if (start < keeper->next_try)
		return -1;
	recorder_cleanup(&keeper->recorder);
	keeper->recorder.history = context_open_history_to_write(context, error);
	if (keeper->recorder.history && !stat(context->global.history, &keeper->file))
		return 0;
	keeper->next_try = start + TIMES_AS_LONG_TO_WAIT * (clock_read(CLOCK_MONOTONIC) - start);
	return -1;
}

/* Between discoveries the counters go on from those of the span, so it need not move. */
static int move_span(struct keeper *keeper, struct error *error)
{
	struct monitor *monitor = keeper->monitor;
	AUTO(span) struct span span = { 0 };

	if (check_span_of_writer(&span, monitor->context, &keeper->recorder, error))
		return -1;
	/* What was lost before this program started is still missed. */
	if (!keeper->has_baseline) {
		fabric_cleanup(&monitor->remembered);
		monitor->remembered = remember_cabling(span.baseline, monitor->watch.fabric);
		keeper->has_baseline = true;
	}
	if (span.last.id != keeper->recorder.last_own)
		return 0;
	span_cleanup(&keeper->span);
	state_cleanup(&span.state);
	events_cleanup(&span.findings);
	keeper->span = span;
	monitor->since = span.baseline;
	span = (struct span){ 0 };
	return 0;
}

/* What was read for the history alone would be taken for the whole fabric's by rules and metrics. */
static void forget_hardware(struct fabric *fabric)
{
	FOR_EACH_NODE(node, fabric) {
		for (struct port *port = node->ports; port <= node->ports + node->port_count; port++) {
			for (struct stored_reading **stored = &port->readings; *stored;)
				if ((*stored)->reading.record->class == CLASS_VENDOR)
					*stored = (*stored)->next;
				else
					stored = &(*stored)->next;
		}
	}
}

static int add_sweep(struct keeper *keeper, struct error *error)
{
	struct monitor *monitor = keeper->monitor;
	struct fabric_watch *watch = &monitor->watch;
	bool is_discovery = keeper->discoveries != watch->discoveries;
	struct recording recording;

	if (open_history(keeper, error))
		return -1;

	int result =
		context_record(monitor->context, &keeper->recorder, watch->fabric, is_discovery, &recording, error);

	if (is_discovery && !watch->physical_reads)
		forget_hardware(watch->fabric);
	if (result)
		return -1;
	/* Beside another server it stands by. After `record`, or that server's end, it looks afresh and goes on. */
	if (recording.is_overtaken || recording.is_in_doubt) {
		watch->is_stale |= recording.is_in_doubt || !recording.other_goes_on;
		return 0;
	}
	/* Only a discovery reads the ports that are down, and this one may have come before the routes were mended. */
	watch->is_stale |= recording.is_in_flux;
	keeper->has_recorded = true;
	keeper->part.finished = recording.moment.time;
	if (is_discovery && move_span(keeper, error))
		return -1;
	keeper->discoveries = watch->discoveries;
	return 0;
}

void keeper_add_sweep(struct keeper *keeper)
{
	const struct fabric *fabric = keeper->monitor->watch.fabric;
	int64_t start = clock_read(CLOCK_MONOTONIC);

	keeper->has_recorded = false;
	keeper->recorder.was_interrupted |= !fabric || keeper->part.has_failed;
	if (!keeper->part.is_watched || !fabric || (fabric->is_file && keeper->recorder.last_own))
		return;
	keeper->part.has_failed = add_sweep(keeper, &keeper->part.error) != 0;
	keeper->part.duration = clock_read(CLOCK_MONOTONIC) - start;
}

void keeper_add_findings(struct keeper *keeper, struct findings *findings)
{
	int64_t start = clock_read(CLOCK_MONOTONIC);

	span_note(&keeper->span, findings);
	if (!keeper->has_recorded)
		return;
	if (recorder_add_findings(&keeper->recorder, findings, keeper->monitor->watch.has_window, &keeper->part.error))
		keeper->part.has_failed = true;
	keeper->part.duration += clock_read(CLOCK_MONOTONIC) - start;
}

void keeper_put_metrics(const struct keeper *keeper, struct metrics *metrics)
{
	if (!keeper->part.is_watched)
		return;
	metrics_put_gauge(metrics, FABRIC_METRICS "_history_success",
			  "Whether the history could be written at the last try", !keeper->part.has_failed);
	metrics_put_gauge(metrics, FABRIC_METRICS "_history_duration_seconds",
			  "Time that the history added to the last sweep", in_seconds(keeper->part.duration));
	if (keeper->part.finished)
		metrics_put_gauge(metrics, FABRIC_METRICS "_history_timestamp_seconds",
				  "When this server last added a sweep to the history",
				  in_seconds(keeper->part.finished));
}

void keeper_cleanup(struct keeper *keeper)
{
	span_cleanup(&keeper->span);
	recorder_cleanup(&keeper->recorder);
}
