/* What the events of the last day say of the link that is, or last was, at each port. */
#pragma once

#include "history/event.h"

struct link_past {
	const struct event *departure; /* with other links, if it has not come back since */
	const struct event_port *far_end;
	bool is_settling;
};

/* Zeroed, nothing is loaded. */
struct pasts {
	struct events events;
	struct link_past *of_port;
};

/* Within a transaction. It does nothing the second time. */
void pasts_load(struct pasts *pasts, struct history *history, const struct fabric *fabric, struct moment now);
void pasts_cleanup(struct pasts *pasts);

/* Whether the port's link left with a node that is still gone. */
static inline bool port_is_waiting(const struct pasts *pasts, const struct port *port)
{
	return !port->peer && pasts->of_port[port->index].departure;
}

bool event_is_departure(const struct event *event);
bool event_is_arrival(const struct event *event);

/* Whether more links may still follow it, and a subnet manager may still be setting them up. */
bool arrival_is_settling(const struct event *arrival, struct moment now);

/* Whether the stored cabling changed within seconds of that sweep: the subnet manager may still be mending routes. */
bool routes_were_in_flux(struct history *history, struct moment sweep);
