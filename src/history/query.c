#include "history/query.h"

#include "history/moment.h"
#include <strings.h>

int events_read(struct events *events, struct history *history, int64_t since, int64_t until, struct error *error)
{
	database_begin(history->database, false);
	events_load(events, history, NULL, since, until);
	events_join_runs(events);
	if (history_find_moment(history, STILL_OPEN, &(struct moment){ 0 }, error))
		database_fail(history->database, error);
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

static int compare_links_and_times(const void *left, const void *right)
{
	const struct trouble *a = left, *b = right;

	return compare_links(a, b) ?: COMPARE(a->last, b->last);
}

static int compare_troubles(const void *left, const void *right)
{
	const struct trouble *a = left, *b = right;

	return COMPARE(b->link_downs, a->link_downs) ?: COMPARE(b->errors, a->errors) ?: COMPARE(b->events, a->events) ?: compare_links(a, b);
}

static struct trouble trouble_in(const struct event *event)
{
	struct trouble trouble = { { event->ports.items[0] }, .events = 1 };

	if (event->is_link)
		trouble.ends[1] = event->ports.items[1];
	trouble.last = event->until == STILL_OPEN ? event->time : event->until;
	trouble.link_downs = event_link_downs(event);
	trouble.errors = event_link_errors(event);
	return trouble;
}

trouble_list events_rank_links(const struct events *events)
{
	trouble_list troubles = { 0 };
	size_t kept = 0;

	FOR_EACH(event, &events->list)
		if ((*event)->is_link || ((*event)->ports.count == 1 && (*event)->ports.items[0].number))
			PUSH(&troubles, trouble_in(*event));
	SORT(&troubles, compare_links_and_times);
	FOR_EACH(trouble, &troubles) {
		struct trouble sum = *trouble;

		if (kept && compare_links(&troubles.items[kept - 1], trouble) == 0) {
			sum.link_downs += troubles.items[--kept].link_downs;
			sum.errors += troubles.items[kept].errors;
			sum.events += troubles.items[kept].events;
		}
		troubles.items[kept++] = sum;
	}
	troubles.count = kept;
	SORT(&troubles, compare_troubles);
	while (troubles.count && !troubles.items[troubles.count - 1].link_downs &&
	       !troubles.items[troubles.count - 1].errors)
		troubles.count--;
	return troubles;
}
