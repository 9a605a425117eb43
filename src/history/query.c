#include "history/query.h"

#include <strings.h>

#include "fabric/naming.h"
#include "history/moment.h"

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

typedef bool port_test(const struct event_port *port, const void *owner);

static bool has_port(const struct event *event, port_test *passes, const void *owner)
{
	const event_ports *lists[] = { &event->ports, &event->old_ports, &event->links };

	for (size_t at = 0; at < COUNT_OF(lists); at++)
		FOR_EACH(port, lists[at])
			if (passes(port, owner))
				return true;
	return false;
}

/* Without their domains, and whatever follows a space. */
static int compare_hosts(const void *left, const void *right)
{
	const char *a = *(const char *const *)left, *b = *(const char *const *)right;
	size_t a_length = strcspn(a, ". :"), b_length = strcspn(b, ". :");

	return COMPARE(a_length, b_length) ?: strncasecmp(a, b, a_length);
}

struct host_set host_set_of(const struct hostlist *hosts)
{
	struct host_set set = { 0 };

	FOR_EACH(name, &hosts->names)
		PUSH(&set, *name);
	SORT(&set, compare_hosts);
	return set;
}

bool host_set_has(const struct host_set *set, const char *node_name)
{
	const char *name = node_short_name(&(struct node){ .name = node_name }).text;

	return set->count && bsearch(&name, set->items, set->count, sizeof(name), compare_hosts);
}

static bool is_of_hosts(const struct event_port *port, const void *set)
{
	return host_set_has(set, port->name);
}

static bool concerns_hosts(const struct event *event, const void *sorted)
{
	bool is_of_manager = strncmp(event->name, "sm-", strlen("sm-")) == 0;

	return is_of_manager || !event_ends(event)->count || has_port(event, is_of_hosts, sorted);
}

void events_keep_of_hosts(struct events *events, const struct hostlist *hosts)
{
	AUTO(vector) struct host_set sorted = host_set_of(hosts);

	if (sorted.count)
		events_keep(events, concerns_hosts, &sorted);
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
	       has_port(event, has_module, serial);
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
