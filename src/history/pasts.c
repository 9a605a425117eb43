#include "history/pasts.h"

#include "history/load.h"

#define SETTLING (10 * MINUTE)
#define REROUTING (10 * SECOND)

bool event_is_departure(const struct event *event)
{
	return event_is(event, "node-removed") || event_is(event, "link-removed");
}

bool event_is_arrival(const struct event *event)
{
	return event_is(event, "node-added") || event_is(event, "link-added") || event_is(event, "link-moved");
}

bool arrival_is_settling(const struct event *arrival, struct moment now)
{
	return now.id - arrival->sweep <= SETTLING / MILLISECOND;
}

bool routes_were_in_flux(struct history *history, struct moment sweep)
{
	return SELECT_NUMBER(history->database,
			     "SELECT count(*) FROM events WHERE until >= ? AND sweep >= ? AND event IN ('node-removed',"
			     " 'node-added', 'link-removed', 'link-added', 'link-moved', 'node-restarted')",
			     SQL_TIME(sweep.time - REROUTING), SQL_NUMBER(sweep.id - REROUTING / MILLISECOND));
}

static void note_event(struct pasts *pasts, const struct fabric *fabric, const struct event *event, struct moment now)
{
	const event_ports *ends = event->is_link ? &event->ports : &event->links;
	const struct event *departure = event_is_departure(event) && !event->is_link ? event : NULL;
	bool is_settling = event_is_arrival(event) && arrival_is_settling(event, now);

	for (size_t end = 0; end < ends->count; end++) {
		const struct port *port = fabric_port_of_event(fabric, &ends->items[end]);

		if (port)
			pasts->of_port[port->index] =
				(struct link_past){ departure, &ends->items[end ^ 1], is_settling };
	}
}

void pasts_load(struct pasts *pasts, struct history *history, const struct fabric *fabric, struct moment now)
{
	if (pasts->of_port)
		return;
	pasts->of_port = allocate(fabric->port_count, sizeof(*pasts->of_port));
	events_load(&pasts->events, history, NULL, MIN(now.time, history_last(history).time) - DAY, STILL_OPEN);
	FOR_EACH(event, &pasts->events.list)
		if (event_is_departure(*event) || event_is_arrival(*event))
			note_event(pasts, fabric, *event, now);
}

void pasts_cleanup(struct pasts *pasts)
{
	events_cleanup(&pasts->events);
	free(pasts->of_port);
}
