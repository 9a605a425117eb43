/* Sweeps one fabric again and again. The cabling is kept, and found anew only when there is cause. */
#pragma once

#include "fabric/sweep.h"

/* With the options and the age set and the rest zeroed, nothing is known. AUTO(fabric_watch) frees a local one. */
struct fabric_watch {
	struct sweep_options options;
	int64_t oldest_cabling;	 /* it is found anew at this age, even without cause */
	double least_wait_share; /* a port that may wait so much is asked for the tick of its XmitWait */
	unsigned physical_reads; /* these are slow and change slowly, so they are read only every five minutes */

	struct fabric *fabric; /* each sweep may replace it */
	bool has_window;       /* its ports have the counters of the sweep before too */
	bool is_stale;
	uint64_t discoveries, repeats;
	int64_t physical_read_at; /* since the epoch; 0 if it was not */
};

/* After a failure there is no fabric. */
int fabric_watch_sweep(struct fabric_watch *watch, struct engine *engine, struct error *error);

void fabric_watch_cleanup(struct fabric_watch *watch);

/*
 * Closes the window that a discovery opened: reads the counters again, and confirms the whole fabric. If anything has
 * changed, *fabric is replaced by a new discovery with the same options, and *opening gets the old one. The caller
 * frees both, also after a failure.
 */
int fabric_close_window(struct fabric **fabric, struct fabric **opening, struct engine *engine,
			const struct sweep_options *options, struct error *error);
