#include "history/event.h"

enum { MOST_WORDS = 64 };

enum role { ROLE_OF_PORTS, ROLE_OF_OLD_PORTS, ROLE_OF_LINKS };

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

static void store_ports(struct database *database, const struct event *event, enum role role, const event_ports *ports)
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

struct known_place {
	int64_t id;
	struct event_port port;
	UT_hash_handle hh;
};

struct loader {
	struct events *events;
	struct database *database;
	struct known_place *places;
	VECTOR(const char *) words;
};

static struct event_port load_place(struct loader *loader, int64_t id)
{
	struct known_place *place;

	HASH_FIND(hh, loader->places, &id, sizeof(id), place);
	if (place)
		return place->port;

	struct events *events = loader->events;
	AUTO(rows)
	struct rows rows =
		QUERY(loader->database, "SELECT guid, port, name, label, module_serial FROM places WHERE id = ?",
		      SQL_NUMBER(id));

	if (!rows_next(&rows)) {
		database_damaged(loader->database, "an event is at no known port");
		return (struct event_port){ .name = "" };
	}
	place = arena_allocate(&events->arena, sizeof(*place));
	place->id = id;
	place->port = event_port_copy(events, &(struct event_port){ row_number(&rows, 0), row_number(&rows, 1),
								    row_text(&rows, 2), row_text(&rows, 3),
								    row_text(&rows, 4) });
	HASH_ADD(hh, loader->places, id, sizeof(id), place);
	return place->port;
}

/* A span may have a million events, and most have two ports and a few gains. */
#define TRIM(vector) \
	do { \
		if ((vector)->count) \
			(vector)->items = reallocate((vector)->items, (vector)->count, sizeof(*(vector)->items)); \
		(vector)->capacity = (vector)->count; \
	} while (0)

/* Of the few words that come again and again. */
static const char *keep_word(struct loader *loader, const char *text)
{
	FOR_EACH(word, &loader->words)
		if (text && strcmp(*word, text) == 0)
			return *word;

	const char *word = keep_text(loader->events, text);

	if (word && loader->words.count < MOST_WORDS)
		PUSH(&loader->words, word);
	return word;
}

static void load_ports(struct loader *loader, struct event *event)
{
	struct rows rows =
		QUERY(loader->database, "SELECT role, place FROM event_places WHERE event = ? ORDER BY role, position",
		      SQL_NUMBER(event->id));

	while (rows_next(&rows)) {
		int64_t role = row_number(&rows, 0);
		event_ports *ports = role == ROLE_OF_PORTS ? &event->ports : &event->old_ports;

		PUSH(role == ROLE_OF_LINKS ? &event->links : ports, load_place(loader, row_number(&rows, 1)));
	}
	if (event->links.count % 2 || (event->is_link && event->ports.count != 2))
		database_damaged(loader->database, "a link has one end");
}

static void load_gains(struct loader *loader, struct event *event)
{
	struct rows rows = QUERY(loader->database,
				 "SELECT position, counter, gain, cleared, saturated FROM event_gains WHERE event = ?",
				 SQL_NUMBER(event->id));

	while (rows_next(&rows)) {
		if ((uint64_t)row_number(&rows, 0) >= event_ends(event)->count)
			database_damaged(loader->database, "errors are counted at no port");
		else
			PUSH(&event->gains,
			     (struct event_gain){ row_number(&rows, 0), keep_word(loader, row_text(&rows, 1)) ?: "",
						  row_number(&rows, 2), row_number(&rows, 3), row_number(&rows, 4) });
	}
}

static struct event_value value_in(struct events *events, const struct rows *rows, int column)
{
	if (row_is_number(rows, column))
		return (struct event_value){ .number = value_of(row_number(rows, column)) };
	return (struct event_value){ keep_text(events, row_text(rows, column)) };
}

/* What is dated after the last sweep, by a clock that has gone back since, has its age from the steady one. */
void events_load(struct events *events, struct history *history, const char *name, int64_t since, int64_t until)
{
	struct loader loader = { events, history->database };
	struct moment last = history_last(history);
	struct rows rows = QUERY(
		history->database,
		"SELECT id, sweep, time, until, event, rule, severity, message, reason, old, new, is_link, continues,"
		" advice"
		" FROM events WHERE id IN (SELECT id FROM events INDEXED BY events_by_end WHERE until >= ?2)"
		" AND time <= ?3 AND (?1 IS NULL OR event = ?1)"
		" AND (time <= ?4 OR ?6 OR max(?4 - (?5 - sweep) + (until - time), 0) >= ?2) ORDER BY id",
		SQL_TEXT(name), SQL_TIME(since), SQL_TIME(until), SQL_TIME(last.time), SQL_NUMBER(last.id),
		SQL_NUMBER(until != STILL_OPEN));

	while (rows_next(&rows)) {
		struct event *event = events_add(events, NULL);

		*event = (struct event){ .id = row_number(&rows, 0),
					 .sweep = row_number(&rows, 1),
					 .time = row_time(&rows, 2),
					 .until = row_time(&rows, 3),
					 .name = keep_word(&loader, row_text(&rows, 4)) ?: "",
					 .rule = keep_word(&loader, row_text(&rows, 5)),
					 .severity = keep_word(&loader, row_text(&rows, 6)),
					 .message = keep_text(events, row_text(&rows, 7)),
					 .reason = keep_word(&loader, row_text(&rows, 8)),
					 .old = value_in(events, &rows, 9),
					 .new = value_in(events, &rows, 10),
					 .is_link = row_number(&rows, 11),
					 .continues = row_number(&rows, 12),
					 .advice = keep_word(&loader, row_text(&rows, 13)) };
		load_ports(&loader, event);
		load_gains(&loader, event);
		TRIM(&event->ports);
		TRIM(&event->gains);
	}
	free(loader.words.items);
	HASH_CLEAR(hh, loader.places);
}

struct run {
	int64_t id;
	struct event *first;
	UT_hash_handle hh;
};

/* The events of a run have their ports in one order. */
void events_join_runs(struct events *events)
{
	struct run *runs = NULL, *run;
	size_t kept = 0;

	FOR_EACH(at, &events->list) {
		struct event *event = *at;
		int64_t id = event->continues ?: event->id;

		HASH_FIND(hh, runs, &id, sizeof(id), run);
		if (run && run->first->ports.count == event_ends(event)->count) {
			run->first->until = MAX(run->first->until, event->until);
			run->first->reason = event->reason ?: run->first->reason;
			FOR_EACH(gain, &event->gains)
				event_add_gain(run->first, *gain);
			event_cleanup(event);
			continue;
		}
		events->list.items[kept++] = event;
		if (run || !event_is(event, EVENT_ERRORS) || event->links.count)
			continue;
		run = arena_allocate(&events->arena, sizeof(*run));
		*run = (struct run){ id, event };
		HASH_ADD(hh, runs, id, sizeof(id), run);
	}
	events->list.count = kept;
	HASH_CLEAR(hh, runs);
}
