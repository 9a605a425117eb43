/* Something that happened to the fabric, as it is stored and read back. */
#pragma once

#include "fabric/counters.h"
#include "history/store.h"

#define EVENT_ERRORS "errors-rose"

/* The events that `diff` does not name. */
#define EVENT_FINDING "finding"
#define EVENT_UNWATCHED "unwatched"
#define EVENT_RESTARTED "node-restarted"
#define EVENT_MANAGER_RESTARTED "sm-restarted"

#define STILL_OPEN (INT64_MAX / MILLISECOND * MILLISECOND)

/* A port as it was named then. Port 0 is a whole node. */
struct event_port {
	uint64_t guid;
	unsigned number;
	const char *name;
	const char *label, *module_serial; /* NULL if not known */
};

typedef VECTOR(struct event_port) event_ports;

/* As it is stored: which of an event's lists a port is in. */
enum port_role { ROLE_OF_PORTS, ROLE_OF_OLD_PORTS, ROLE_OF_LINKS };

struct event_gain {
	unsigned end; /* which of event_ends() counted it */
	const char *counter;
	uint64_t gain;
	bool was_cleared, is_saturated; /* either way it gained at least so much */
};

/* A width or a LID is a number; all else is text, or nothing. */
struct event_value {
	const char *text;
	struct value number;
};

struct event {
	int64_t id, sweep;
	int64_t time, until; /* the same, unless it lasted */
	const char *name;
	const char *rule, *severity, *advice; /* of a finding */
	const char *message;		      /* what the other members do not say, or NULL */
	const char *reason;		      /* why the link fell, if a device said so */
	struct event_value old, new;
	bool is_link;		      /* its two ports are the ends of one cable */
	int64_t continues;	      /* the first event of a run of errors, or the departure that this return ends */
	event_ports ports, old_ports; /* as in a change of `diff` */
	event_ports links;	      /* those that it takes in, end after end */
	VECTOR(struct event_gain) gains;
};

/* Zeroed, there are none. AUTO(events) frees a local one. */
struct events {
	struct arena arena;
	VECTOR(struct event *) list;
	size_t left_out; /* older ones, for which there was no room */
};

/* All text that is given to an event must outlive it, as that in their arena does. */
struct event *events_add(struct events *events, const char *name);
void events_cleanup(struct events *events);
void event_cleanup(struct event *event); /* of one that is taken out of the list */

struct event_port event_port_of(struct events *events, const struct port *port);
struct event_port event_port_copy(struct events *events, const struct event_port *port);
struct port *fabric_port_of_event(const struct fabric *fabric, const struct event_port *port); /* or NULL */
void event_add_gain(struct event *event, struct event_gain gain);

static inline const event_ports *event_ends(const struct event *event)
{
	return event->links.count ? &event->links : &event->ports;
}

static inline bool event_port_is(const struct event_port *port, uint64_t guid, unsigned number)
{
	return port->guid == guid && port->number == number;
}

static inline bool event_is(const struct event *event, const char *name)
{
	return strcmp(event->name, name) == 0;
}

static inline bool event_lasts(const struct event *event)
{
	return event->rule || event->until != event->time || event_is(event, EVENT_ERRORS);
}

static inline bool event_has_values(const struct event *event)
{
	return event->old.text || event->new.text || value_known(event->new.number);
}

enum counter gain_counter(const struct event_gain *gain); /* COUNTER_COUNT if only a later release knows it */

/* Of an event of one link or port: the falls that either end counted, and the other errors that blame the link. */
uint64_t event_link_downs(const struct event *event);
uint64_t event_link_errors(const struct event *event);

/* Within a transaction, as all that follows. The first sets the event's id. */
void event_store(struct history *history, struct event *event);

/* Of one that is stored. Both add its gains. The first moves its end; the second adds the links that it lacks. */
void event_store_more_gains(struct history *history, const struct event *event);
void event_store_more_links(struct history *history, const struct event *event);
