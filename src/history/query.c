#include "history/query.h"

#include <strings.h>

#include "history/moment.h"

void history_require_sweep(struct history *history)
{
	struct error error;

	if (history_find_moment(history, STILL_OPEN, &(struct moment){ 0 }, &error))
		database_fail(history->database, &error);
}

int events_read(struct events *events, struct history *history, struct event_choice choice, size_t most,
		struct error *error)
{
	choice.joins_runs = true;
	database_begin(history->database, false);
	history_require_sweep(history);
	events_load_newest(events, history, choice, most);
	return database_end(history->database, error);
}

void events_keep(struct events *events, event_test *passes, const void *owner)
{
	size_t kept = 0;

	FOR_EACH(event, &events->list)
		if (passes(*event, owner))
			events->list.items[kept++] = *event;
		else
			event_cleanup(*event);
	events->list.count = kept;
}

bool event_has_port(const struct event *event, port_test *passes, const void *owner)
{
	const event_ports *lists[] = { &event->ports, &event->old_ports, &event->links };

	for (size_t at = 0; at < COUNT_OF(lists); at++)
		if (ANY(port, lists[at], passes(port, owner)))
			return true;
	return false;
}

bool event_concerns_all(const struct event *event)
{
	return strncmp(event->name, "sm-", strlen("sm-")) == 0 || !event_ends(event)->count;
}

static bool is_serial(const char *text, const char *serial)
{
	return text && strcasecmp(text, serial) == 0;
}

static bool has_module(const struct event_port *port, const void *serial)
{
	return is_serial(port->module_serial, serial);
}

static bool concerns_module(const struct event *event, const void *serial)
{
	return is_serial(event->old.text, serial) || is_serial(event->new.text, serial) ||
	       event_has_port(event, has_module, serial);
}

void events_keep_of_module(struct events *events, const char *serial)
{
	events_keep(events, concerns_module, serial);
}

static int compare_ports(const struct event_port *a, const struct event_port *b)
{
	return COMPARE(a->guid, b->guid) ?: COMPARE(a->number, b->number);
}

static const struct event_port *lesser_end(const struct trouble *trouble, bool is_wanted)
{
	return &trouble->ends[(compare_ports(&trouble->ends[0], &trouble->ends[1]) > 0) == is_wanted];
}

static int compare_links(const struct trouble *a, const struct trouble *b)
{
	return compare_ports(lesser_end(a, true), lesser_end(b, true))
		       ?: compare_ports(lesser_end(a, false), lesser_end(b, false));
}

static int compare_troubles(const void *left, const void *right)
{
	const struct trouble *a = left, *b = right;

	return COMPARE(b->link_downs, a->link_downs) ?: COMPARE(b->errors, a->errors) ?: COMPARE(b->events, a->events) ?: compare_links(a, b);
}

struct ranked_link {
	uint64_t key[4]; /* the GUID and the port of each end, the lesser first */
	struct trouble trouble;
	UT_hash_handle hh;
};

static struct trouble *trouble_like(struct ranking *ranking, const struct trouble *trouble)
{
	const struct event_port *lesser = lesser_end(trouble, true), *greater = lesser_end(trouble, false);
	struct ranked_link *link;
	uint64_t key[COUNT_OF(link->key)];

	/* uthash reads it as bytes. */
	memcpy(key, (uint64_t[]){ lesser->guid, lesser->number, greater->guid, greater->number }, sizeof(key));
	HASH_FIND(hh, ranking->links, key, sizeof(key), link);
	if (!link) {
		link = arena_allocate(&ranking->arena, sizeof(*link));
		memcpy(link->key, key, sizeof(key));
		HASH_ADD(hh, ranking->links, key, sizeof(key), link);
	}
	return &link->trouble;
}

static void add_trouble(struct ranking *ranking, const struct event *event)
{
	struct trouble own = { { event->ports.items[0],
				 event->is_link ? event->ports.items[1] : (struct event_port){ 0 } },
			       .last = event->until == STILL_OPEN ? event->time : event->until };
	struct trouble *sum = trouble_like(ranking, &own);

	if (own.last >= sum->last) {
		memcpy(sum->ends, own.ends, sizeof(own.ends));
		sum->last = own.last;
	}
	sum->link_downs += event_link_downs(event);
	sum->errors += event_link_errors(event);
	sum->events++;
}

void ranking_add(struct ranking *ranking, const struct events *events)
{
	FOR_EACH(event, &events->list)
		if ((*event)->is_link || ((*event)->ports.count == 1 && (*event)->ports.items[0].number))
			add_trouble(ranking, *event);
}

trouble_list ranking_list(const struct ranking *ranking)
{
	trouble_list troubles = { 0 };

	for (const struct ranked_link *link = ranking->links; link; link = link->hh.next)
		if (link->trouble.link_downs || link->trouble.errors)
			PUSH(&troubles, link->trouble);
	SORT(&troubles, compare_troubles);
	return troubles;
}

void ranking_cleanup(struct ranking *ranking)
{
	HASH_CLEAR(hh, ranking->links);
	arena_cleanup(&ranking->arena);
}
