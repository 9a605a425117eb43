/* Questions to a list of events: which concern this module, and which links gave most trouble. */
#pragma once

#include "history/event.h"

/* In a transaction of its own, with each run of errors as one event. */
int events_read(struct events *events, struct history *history, int64_t since, int64_t until, struct error *error);

typedef bool event_test(const struct event *event, const void *owner);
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

/* The worst first. The caller frees the items. */
trouble_list events_rank_links(const struct events *events);
