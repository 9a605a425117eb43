/* Adds sweeps to a history. Each is one transaction, so a kill or a full disk costs that sweep at most. */
#pragma once

#include "fabric/name_map.h"
#include "history/clocks.h"
#include "history/episodes.h"
#include "history/state.h"
#include "mad/engine.h"

/* The caller sets the first three members and zeroes the rest. AUTO(recorder) frees a local one, and its history. */
struct recorder {
	struct history *history;
	int64_t keep;	  /* see history_prune() */
	int64_t interval; /* at which this writer sweeps; 0 if it does so once */

	bool was_interrupted;	     /* the caller sets it when a sweep has failed */
	bool has_doubted;	     /* of the sweep before; the next is believed */
	bool is_in_step;	     /* the state and the episodes are as in the file, at the state's moment */
	int64_t last_own;	     /* the last sweep that it added */
	const struct fabric *fabric; /* that sweep's, which must last until its findings are added */
	struct state state;
	struct episodes episodes;
};

/* One sweep on its way into the history. The caller sets the first four members. */
struct recording {
	const struct fabric *fabric;
	const struct name_map *names;
	struct clocks clocks;
	int64_t age; /* of the oldest answer that the sweep relies on */

	bool is_in_doubt;   /* it has lost sight of nodes, as one does that a change cuts in two, and is left out */
	bool is_overtaken;  /* another writer has added something newer than that, so the sweep is left out */
	bool other_goes_on; /* another writer is a server, and is taken to be running */
	struct moment moment;
	bool is_first;
	bool is_in_flux;    /* the cabling has just changed */
	int64_t clock_step; /* by which the machine's clock has stepped since the sweep before */
	size_t events;
};

/* After a discovery: asks for modules, firmware and reasons where a link has changed (history/hardware.h). */
int recorder_read_hardware(struct recorder *recorder, struct fabric *fabric, struct engine *engine,
			   struct error *error);

int recorder_add_sweep(struct recorder *recorder, struct recording *recording, struct error *error);

/* What a check found in the sweep that was just recorded. */
int recorder_add_findings(struct recorder *recorder, const struct findings *findings, bool has_window,
			  struct error *error);

void recorder_cleanup(struct recorder *recorder);

int refuse_other_fabric(const char *name, struct error *error);
