#include "history/event.h"

struct event *events_add(struct events *events, const char *name)
{
	struct event *event = arena_allocate(&events->arena, sizeof(*event));

	event->name = name;
	PUSH(&events->list, event);
	return event;
}

static const char *keep_text(struct events *events, const char *text)
{
	return text && *text ? arena_copy(&events->arena, text) : NULL;
}

void event_cleanup(struct event *event)
{
	free(event->ports.items);
	free(event->old_ports.items);
	free(event->links.items);
	free(event->gains.items);
}

void events_cleanup(struct events *events)
{
	FOR_EACH(event, &events->list)
		event_cleanup(*event);
	free(events->list.items);
	arena_cleanup(&events->arena);
	*events = (struct events){ 0 };
}

struct event_port event_port_of(struct events *events, const struct port *port)
{
	return (struct event_port){ port->node->guid, port->number, keep_text(events, port->node->name) ?: "" };
}

struct event_port event_port_copy(struct events *events, const struct event_port *port)
{
	return (struct event_port){ port->guid, port->number, keep_text(events, port->name) ?: "",
				    keep_text(events, port->label), keep_text(events, port->module_serial) };
}

struct port *fabric_port_of_event(const struct fabric *fabric, const struct event_port *port)
{
	return fabric_port_numbered(fabric, port->guid, port->number);
}

void event_add_gain(struct event *event, struct event_gain gain)
{
	FOR_EACH(known, &event->gains) {
		if (known->end != gain.end || strcmp(known->counter, gain.counter) != 0)
			continue;
		known->gain += gain.gain;
		known->was_cleared |= gain.was_cleared;
		known->is_saturated |= gain.is_saturated;
		return;
	}
	PUSH(&event->gains, gain);
}

enum counter gain_counter(const struct event_gain *gain)
{
	enum counter counter = 0;

	while (counter < COUNTER_COUNT && strcmp(counter_field(counter)->key, gain->counter) != 0)
		counter++;
	return counter;
}

uint64_t event_link_downs(const struct event *event)
{
	uint64_t most = 0;

	FOR_EACH(gain, &event->gains)
		if (gain_counter(gain) == COUNTER_LINK_DOWNED)
			most = MAX(most, gain->gain);
	/* An adapter's count of a fall shows only when it is back. */
	return most && event_is(event, "link-added") ? most - 1 : most;
}

uint64_t event_link_errors(const struct event *event)
{
	uint64_t total = 0;

	FOR_EACH(gain, &event->gains) {
		enum counter counter = gain_counter(gain);

		if (counter != COUNTER_COUNT && counter != COUNTER_LINK_DOWNED && counter_blames_link(counter))
			total += gain->gain;
	}
	return total;
}

static int64_t place_of(struct database *database, const struct event_port *port)
{
#define PLACE \
	SQL_NUMBER(port->guid), SQL_NUMBER(port->number), SQL_TEXT(port->name), SQL_TEXT(port->label ?: ""), \
		SQL_TEXT(port->module_serial ?: "")
	int64_t id = SELECT_NUMBER(
		database, "SELECT id FROM places WHERE (guid, port, name, label, module_serial) = (?, ?, ?, ?, ?)",
		PLACE);

	return id ?: EXECUTE(database, "INSERT INTO places VALUES (NULL, ?, ?, ?, ?, ?)", PLACE);
}

static void store_ports(struct database *database, const struct event *event, enum port_role role,
			const event_ports *ports)
{
	for (size_t at = 0; at < ports->count; at++)
		EXECUTE(database, "INSERT OR IGNORE INTO event_places VALUES (?, ?, ?, ?)", SQL_NUMBER(event->id),
			SQL_NUMBER(role), SQL_NUMBER(at), SQL_NUMBER(place_of(database, &ports->items[at])));
}

static void store_gains(struct database *database, const struct event *event)
{
	FOR_EACH(gain, &event->gains)
		EXECUTE(database,
			"INSERT INTO event_gains VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT (event, position, counter)"
			" DO UPDATE SET gain = gain + ?4, cleared = cleared | ?5, saturated = saturated | ?6",
			SQL_NUMBER(event->id), SQL_NUMBER(gain->end), SQL_TEXT(gain->counter),
			SQL_NUMBER(MIN(gain->gain, INT64_MAX)), SQL_NUMBER(gain->was_cleared),
			SQL_NUMBER(gain->is_saturated));
}

static struct parameter parameter_of(struct event_value value)
{
	return value_known(value.number) ? SQL_NUMBER(value.number.number) : SQL_TEXT(value.text);
}

void event_store(struct history *history, struct event *event)
{
	struct database *database = history->database;

	event->id = EXECUTE(database, "INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
			    SQL_NUMBER(event->sweep), SQL_TIME(event->time), SQL_TIME(event->until),
			    SQL_TEXT(event->name), SQL_TEXT(event->rule), SQL_TEXT(event->severity),
			    SQL_TEXT(event->message), SQL_TEXT(event->advice), parameter_of(event->old),
			    parameter_of(event->new), SQL_TEXT(event->reason), SQL_NUMBER(event->is_link),
			    event->continues ? SQL_NUMBER(event->continues) : SQL_NULL);
	store_ports(database, event, ROLE_OF_PORTS, &event->ports);
	store_ports(database, event, ROLE_OF_OLD_PORTS, &event->old_ports);
	store_ports(database, event, ROLE_OF_LINKS, &event->links);
	store_gains(database, event);
}

void event_store_more_gains(struct history *history, const struct event *event)
{
	EXECUTE(history->database, "UPDATE events SET until = max(time, ?), reason = coalesce(?, reason) WHERE id = ?",
		SQL_TIME(event->until), SQL_TEXT(event->reason), SQL_NUMBER(event->id));
	store_gains(history->database, event);
}

void event_store_more_links(struct history *history, const struct event *event)
{
	EXECUTE(history->database, "UPDATE events SET message = ? WHERE id = ?", SQL_TEXT(event->message),
		SQL_NUMBER(event->id));
	store_ports(history->database, event, ROLE_OF_LINKS, &event->links);
	store_gains(history->database, event);
}
