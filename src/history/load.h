/* Reads stored events back. A span may have a million, so they are listed first, and then loaded a few at a time. */
#pragma once

#include "history/event.h"

typedef bool event_test(const struct event *event, const void *owner);

/* The events that touch a span. */
struct event_choice {
	int64_t since, until;
	const char *name;     /* NULL for all */
	bool has_gains;	      /* only those with any */
	bool joins_runs;      /* each unbroken run of errors is one event */
	event_test *concerns; /* may be NULL. It sees only an event's times, name, rule and ports */
	const void *owner;
};

/* Zeroed, it is empty. AUTO(event_list) frees a local one. */
struct event_list {
	struct event_choice choice;
	struct database *database;
	VECTOR(struct listed_event) rows;
	size_t done;

	struct arena *names; /* of the ports, which many events share */
	struct known_place *places;
};

/* Within a transaction, as all that follows. They may be different ones: what is pruned in between is passed over. */
void event_list_open(struct event_list *list, struct history *history, struct event_choice choice, struct arena *names);
void event_list_cleanup(struct event_list *list);

/* Replaces the events with the next few, in the order in which they were recorded; false if none were left. */
bool event_list_next(struct event_list *list, struct events *events);

/* Adds the newest, in the same order, and counts the others as left out. Those of many ports count as several. */
void events_load_newest(struct events *events, struct history *history, struct event_choice choice, size_t most);

/* Adds all, of a span that is short. The name may be NULL for any. */
void events_load(struct events *events, struct history *history, const char *name, int64_t since, int64_t until);
