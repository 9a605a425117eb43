/* Questions to a list of events: which concern these hosts or this module, and which links gave most trouble. */
#pragma once

#include "base/hostlist.h"
#include "history/event.h"

/* In a transaction of its own, with each run of errors as one event. */
int events_read(struct events *events, struct history *history, int64_t since, int64_t until, struct error *error);

typedef bool event_test(const struct event *event, const void *owner);
void events_keep(struct events *events, event_test *passes, const void *owner);

/* Host names, to look the names of nodes up in. The caller frees the items, which point into the list. */
struct host_set {
	const char **items;
	size_t count, capacity;
};

struct host_set host_set_of(const struct hostlist *hosts);
bool host_set_has(const struct host_set *set, const char *node_name); /* by short or full name */

/* An empty list keeps all. What concerns the whole fabric, such as a time when nobody watched, is kept too. */
void events_keep_of_hosts(struct events *events, const struct hostlist *hosts);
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
