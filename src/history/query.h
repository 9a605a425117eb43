/* Questions to a list of events: which concern this module, and which links gave most trouble. */
#pragma once

#include "history/load.h"

/* Within a transaction, which fails if nothing has been recorded. */
void history_require_sweep(struct history *history);

/* As events_load_newest(), in a transaction of its own, with each run of errors as one event. */
int events_read(struct events *events, struct history *history, struct event_choice choice, size_t most,
		struct error *error);

void events_keep(struct events *events, event_test *passes, const void *owner);

typedef bool port_test(const struct event_port *port, const void *owner);
bool event_has_port(const struct event *event, port_test *passes, const void *owner);

/* It is of the whole fabric, as is a time when nobody watched. */
bool event_concerns_all(const struct event *event);

void events_keep_of_module(struct events *events, const char *serial);

/* A link's own trouble: not the times that it fell with a switch or a host. */
struct trouble {
	struct event_port ends[2]; /* as last named. The second is zeroed for a port that had no link */
	uint64_t link_downs, errors, events;
	int64_t last;
};

typedef VECTOR(struct trouble) trouble_list;

/* Zeroed, it is empty. AUTO(ranking) frees a local one. The names of its ports are those that the events had. */
struct ranking {
	struct ranked_link *links;
	struct arena arena;
};

void ranking_add(struct ranking *ranking, const struct events *events);
trouble_list ranking_list(const struct ranking *ranking); /* the worst first. The caller frees the items */
void ranking_cleanup(struct ranking *ranking);
