/* What changed from the state to a sweep, as events: one for each cause. */
#pragma once

#include "diagnose/diff/diff.h"
#include "fabric/name_map.h"
#include "history/pasts.h"
#include "history/update.h"

struct comparison {
	struct history *history;
	const struct state *state; /* not yet updated */
	const struct update *update;
	const struct name_map *names;
	struct moment now;
};

/* Within a transaction. It also adds to stored events, as when the last links of a switch come back. */
int changes_find(struct events *events, const struct comparison *comparison, struct error *error);

/* The rest is what the parts of that share. */

/* An event of this sweep that tells of a port's link, and so of what the port has counted. */
struct claim {
	struct event *event;
	unsigned end;	/* as in a gain */
	bool fell;	/* the link is known to have gone down with this end running, whatever its counter says */
	bool is_alone;	/* the event is of this link only, so further link-downs are its own */
	bool was_away;	/* its node was out of sight: a link-down that it counted shows that it kept running */
	bool is_silent; /* what it counts is no news, or has been told */
};

struct telling {
	const struct comparison *comparison;
	const struct fabric *fabric;
	struct events *events;
	struct claim *claims; /* for each port */
	struct pasts pasts;
};

void tell_of_cabling(struct telling *telling, const struct fabric *old, const struct diff *diff,
		     const struct diff *of_returned);
void tell_of_counters(struct telling *telling);

typedef VECTOR(const struct change *) change_list;

/* Each is an event, unless many are alike. */
void tell_of_changes(struct telling *telling, change_list *changes);
struct event *tell_of_change(struct telling *telling, const struct change *change);
