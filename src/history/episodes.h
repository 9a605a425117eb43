/* The events that last: findings, and runs of errors. Each goes on from sweep to sweep, within its allowance. */
#pragma once

#include "diagnose/findings.h"
#include "history/event.h"
#include "history/state.h"

/* Zeroed, there are none. */
struct episodes {
	struct episode *by_key;
};

/* Within a transaction, as all that follows. */
void episodes_load(struct episodes *episodes, struct history *history, struct moment last);
void episodes_cleanup(struct episodes *episodes);

/* Stores the errors that a link gained since the sweep before, which is zeroed if nobody watched in between. */
void episodes_add_errors(struct episodes *episodes, struct history *history, struct event *errors,
			 struct moment before);

/* A check of the sweep that the state is at. */
struct verdict {
	const struct state *state;
	const struct fabric *fabric;
	const struct findings *findings;
	bool has_window;
};

/* Starts those that are new, and ends those that are gone. */
void episodes_add_findings(struct episodes *episodes, struct history *history, const struct verdict *verdict);
