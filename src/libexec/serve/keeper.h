/* Keeps the server's history. Whatever happens to the file, the sweeps go on, and it is tried again. */
#pragma once

#include <sys/stat.h>

#include "history/recorder.h"
#include "history/span.h"
#include "monitor/monitor.h"

/* Only the sampler's thread uses it. The caller sets the monitor, and the recorder's keep and interval. */
struct keeper {
	struct monitor *monitor;
	struct recorder recorder;

	struct stat file; /* as it was opened */
	int64_t next_try;
	struct span span; /* the last day, which the monitor's rules look back over */
	uint64_t discoveries;
	bool has_baseline, has_recorded;
	struct monitor_part part;
};

/* After the monitor has read, and then with what the rules found in that. */
void keeper_add_sweep(struct keeper *keeper);
void keeper_add_findings(struct keeper *keeper, struct findings *findings);

void keeper_put_metrics(const struct keeper *keeper, struct metrics *metrics);
void keeper_cleanup(struct keeper *keeper);
