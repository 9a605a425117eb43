/* A span of the history, as the older fabric that the rules judge a sweep against. */
#pragma once

#include "fabric/name_map.h"
#include "history/recorder.h"

#define DEFAULT_SPAN DAY

/* AUTO(span) frees a local one. */
struct span {
	char *name;		   /* the history's */
	struct moment first, last; /* its sweeps. The first is the last one before its start, if there is one */
	int64_t unwatched;	   /* the time that it lacks at its start, if the first had to be a later one */
	int64_t idle;		   /* the time since its last sweep */
	struct state state;	   /* only its nodes, by which a fabric is known; a writer's may have none */
	struct events findings;	   /* those that hold at its end, and the last of each rule at each port */

	/*
	 * Each link that was there at any time in the span, where it last was. Its counters are those of the last
	 * sweep, dated at the first, and each port carries what it gained in between: so clearing them hides nothing.
	 */
	struct fabric *baseline;
	struct fabric *at_last; /* the fabric at its last sweep, if that was asked for */
};

struct span_request {
	int64_t since;
	int64_t until; /* STILL_OPEN reaches to the last sweep, whatever the clock has done */
	int64_t now;   /* in that case: the time by the clock of the sweep that is to be judged */
	const struct name_map *names;
	bool wants_last;

	/* May be NULL. Its state spares a second one, and the baseline then also has what was lost before the span. */
	struct recorder *writer;
};

int span_load(struct span *span, struct history *history, const struct span_request *request, struct error *error);
void span_cleanup(struct span *span);
