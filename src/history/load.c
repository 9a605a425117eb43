#include "history/load.h"

/* What an event costs is mostly its ports, of which it has two, or the hundreds of a switch's links. */
enum { PORTS_IN_BATCH = 8192, PORTS_AS_ONE_EVENT = 20 };

struct listed_event {
	int64_t run; /* the id of its first event in the span */
	int64_t id;
};

struct known_place {
	int64_t id;
	struct event_port port;
	UT_hash_handle hh;
};

static int compare_listed(const void *left, const void *right)
{
	const struct listed_event *a = left, *b = right;

	return COMPARE(a->run, b->run) ?: COMPARE(a->id, b->id);
}

/* A run that began before the span takes the place of its first event in it. */
static void gather_runs(struct event_list *list)
{
	bool has_moved = false;

	SORT(&list->rows, compare_listed);
	FOR_EACH_RUN(first, end, &list->rows, first->run == end->run) {
		has_moved |= first->run != first->id;
		for (struct listed_event *row = first; row < end; row++)
			row->run = first->id;
	}
	if (has_moved)
		SORT(&list->rows, compare_listed);
}

/* What is dated after the last sweep, by a clock that has gone back since, has its age from the steady one. */
void event_list_open(struct event_list *list, struct history *history, struct event_choice choice, struct arena *names)
{
	struct moment last = history_last(history);
	struct rows rows = QUERY(
		history->database,
		"SELECT CASE WHEN event = ?7 AND continues THEN continues ELSE id END, id"
		" FROM events INDEXED BY events_by_end WHERE until >= ?2 AND time <= ?3 AND (?1 IS NULL OR event = ?1)"
		" AND (time <= ?4 OR ?6 OR max(?4 - (?5 - sweep) + (until - time), 0) >= ?2)"
		" AND (NOT ?8 OR EXISTS (SELECT 1 FROM event_gains WHERE event_gains.event = id))",
		SQL_TEXT(choice.name), SQL_TIME(choice.since), SQL_TIME(choice.until), SQL_TIME(last.time),
		SQL_NUMBER(last.id), SQL_NUMBER(choice.until != STILL_OPEN),
		SQL_TEXT(choice.joins_runs ? EVENT_ERRORS : NULL), SQL_NUMBER(choice.has_gains));

	*list = (struct event_list){ choice, history->database, .names = names };
	while (rows_next(&rows))
		PUSH(&list->rows, (struct listed_event){ row_number(&rows, 0), row_number(&rows, 1) });
	gather_runs(list);
}

void event_list_cleanup(struct event_list *list)
{
	HASH_CLEAR(hh, list->places);
	free(list->rows.items);
}

static const char *text_in(struct arena *arena, const struct rows *rows, int column)
{
	const char *text = row_text(rows, column);

	return text && *text ? arena_copy(arena, text) : NULL;
}

static struct event_port load_place(struct event_list *list, int64_t id)
{
	struct arena *arena = list->names;
	struct known_place *place;

	HASH_FIND(hh, list->places, &id, sizeof(id), place);
	if (place)
		return place->port;

	AUTO(rows)
	struct rows rows =
		QUERY(list->database, "SELECT guid, port, name, label, module_serial FROM places WHERE id = ?",
		      SQL_NUMBER(id));

	if (!rows_next(&rows)) {
		database_damaged(list->database, "an event is at no known port");
		return (struct event_port){ .name = "" };
	}
	place = arena_allocate(arena, sizeof(*place));
	place->id = id;
	place->port = (struct event_port){ row_number(&rows, 0), row_number(&rows, 1), text_in(arena, &rows, 2) ?: "",
					   text_in(arena, &rows, 3), text_in(arena, &rows, 4) };
	HASH_ADD(hh, list->places, id, sizeof(id), place);
	return place->port;
}

static void load_ports(struct event_list *list, struct event *event)
{
	struct rows rows =
		QUERY(list->database, "SELECT role, place FROM event_places WHERE event = ? ORDER BY role, position",
		      SQL_NUMBER(event->id));

	while (rows_next(&rows)) {
		int64_t role = row_number(&rows, 0);
		event_ports *ports = role == ROLE_OF_PORTS ? &event->ports : &event->old_ports;

		PUSH(role == ROLE_OF_LINKS ? &event->links : ports, load_place(list, row_number(&rows, 1)));
	}
}

/* The events of a run have their ports in one order, so the gains of each can be added to the first. */
static void load_gains(struct event_list *list, struct arena *arena, struct event *event, int64_t id)
{
	struct rows rows = QUERY(list->database,
				 "SELECT position, counter, gain, cleared, saturated FROM event_gains WHERE event = ?",
				 SQL_NUMBER(id));

	while (rows_next(&rows)) {
		struct event_gain gain = { row_number(&rows, 0), text_in(arena, &rows, 1) ?: "", row_number(&rows, 2),
					   row_number(&rows, 3), row_number(&rows, 4) };

		if ((uint64_t)row_number(&rows, 0) >= event_ends(event)->count)
			database_damaged(list->database, "errors are counted at no port");
		else if (id == event->id)
			PUSH(&event->gains, gain);
		else
			event_add_gain(event, gain);
	}
}

static struct event_value value_in(struct arena *arena, const struct rows *rows, int column)
{
	if (row_is_number(rows, column))
		return (struct event_value){ .number = value_of(row_number(rows, column)) };
	return (struct event_value){ text_in(arena, rows, column) };
}

static void load_rest_of_run(struct event_list *list, struct arena *arena, struct event *event, int64_t id)
{
	AUTO(rows)
	struct rows rows = QUERY(list->database, "SELECT until, reason FROM events WHERE id = ?", SQL_NUMBER(id));

	if (!rows_next(&rows))
		return;
	event->until = MAX(event->until, row_time(&rows, 0));
	event->reason = text_in(arena, &rows, 1) ?: event->reason;
	load_gains(list, arena, event, id);
}

/* Adds the run to the events, unless they are NULL. Gives 0 if it is gone or of no concern, and else what it costs. */
static size_t load_run(struct event_list *list, struct events *events, const struct listed_event *first,
		       const struct listed_event *end)
{
	AUTO(rows)
	struct rows rows = QUERY(list->database,
				 "SELECT event, sweep, time, until, rule, severity, message, reason, old, new, is_link,"
				 " continues, advice FROM events WHERE id = ?",
				 SQL_NUMBER(first->id));

	if (!rows_next(&rows))
		return 0;

	AUTO(event)
	struct event bare = { first->id,
			      row_number(&rows, 1),
			      row_time(&rows, 2),
			      row_time(&rows, 3),
			      .name = row_text(&rows, 0) ?: "",
			      .rule = row_text(&rows, 4),
			      .is_link = row_number(&rows, 10) };

	load_ports(list, &bare);
	if (bare.links.count % 2 || (bare.is_link && bare.ports.count != 2)) {
		database_damaged(list->database, "a link has one end");
		return 0;
	}
	if (list->choice.concerns && !list->choice.concerns(&bare, list->choice.owner))
		return 0;
	if (!events)
		return 1;

	struct arena *arena = &events->arena;
	struct event *event = events_add(events, NULL);

	*event = bare;
	bare = (struct event){ 0 };
	event->name = text_in(arena, &rows, 0) ?: "";
	event->rule = text_in(arena, &rows, 4);
	event->severity = text_in(arena, &rows, 5);
	event->message = text_in(arena, &rows, 6);
	event->reason = text_in(arena, &rows, 7);
	event->old = value_in(arena, &rows, 8);
	event->new = value_in(arena, &rows, 9);
	event->continues = row_number(&rows, 11);
	event->advice = text_in(arena, &rows, 12);
	load_gains(list, arena, event, event->id);
	while (++first < end)
		load_rest_of_run(list, arena, event, first->id);
	return 1 + event->ports.count + event->old_ports.count + event->links.count;
}

bool event_list_next(struct event_list *list, struct events *events)
{
	size_t cost = 0;

	events_cleanup(events);
	if (list->done == list->rows.count)
		return false;
	FOR_EACH_RUN_IN(first, end, list->rows.items + list->done, list->rows.count - list->done,
			first->run == end->run) {
		cost += load_run(list, events, first, end);
		if (cost >= PORTS_IN_BATCH) {
			list->done = end - list->rows.items;
			return true;
		}
	}
	list->done = list->rows.count;
	return true;
}

void events_load_newest(struct events *events, struct history *history, struct event_choice choice, size_t most)
{
	AUTO(event_list) struct event_list list;
	size_t start = events->list.count, cost = 0;

	event_list_open(&list, history, choice, &events->arena);
	for (size_t end = list.rows.count, first; end; end = first) {
		const struct listed_event *rows = list.rows.items;

		for (first = end - 1; first && rows[first - 1].run == rows[first].run;)
			first--;
		if (events->list.count - start < most && cost / PORTS_AS_ONE_EVENT < most)
			cost += load_run(&list, events, rows + first, rows + end);
		else
			events->left_out += !choice.concerns || load_run(&list, NULL, rows + first, rows + end);
	}
	for (size_t low = start, high = events->list.count; low + 1 < high; low++, high--) {
		struct event *event = events->list.items[low];

		events->list.items[low] = events->list.items[high - 1];
		events->list.items[high - 1] = event;
	}
}

void events_load(struct events *events, struct history *history, const char *name, int64_t since, int64_t until)
{
	events_load_newest(events, history, (struct event_choice){ since, until, name }, SIZE_MAX);
}
