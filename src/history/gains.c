/* What the error counters gained since each was last read, which may be several sweeps ago. */
#include "fabric/hosts.h"
#include "history/changes.h"
#include "history/hardware.h"

/* With fewer links, a node has restarted only if it did not count their fall itself. */
enum { LINKS_THAT_NEVER_FALL_TOGETHER = 4 };

static struct rise rise_at(const struct telling *telling, const struct port *port, enum counter counter)
{
	const struct known_port *known = update_known_port(telling->comparison->update, port);
	struct port before = *port;

	before.readings = known ? known->facts : NULL;
	return counter_rise_between(&before, port, counter);
}

static uint64_t downs_at(const struct telling *telling, const struct port *port)
{
	return rise_at(telling, port, COUNTER_LINK_DOWNED).gain.number;
}

/* An event of a link's going or coming stands for one link-down, which is credited to each end once. */
static uint64_t downs_to_credit(const struct claim *claim, struct rise rise)
{
	uint64_t further = claim->is_alone && rise.gain.number ? rise.gain.number - 1 : 0;

	if (claim->was_away)
		return further + (!rise.was_cleared && (claim->fell || rise.gain.number));
	return further + claim->fell;
}

static void add_gains(const struct telling *telling, const struct port *port, const struct claim *claim, bool is_cause)
{
	FOR_EACH_COUNTER_IN(counter, counters_with(is_cause ? ROLES_OF_LINK_ERRORS : ROLES_OF_ERRORS)) {
		struct rise rise = rise_at(telling, port, counter);
		struct event_gain gain = { claim->end, counter_field(counter)->key, rise.gain.number, rise.was_cleared,
					   rise.gain.state == VALUE_SATURATED };

		if (is_cause && counter == COUNTER_LINK_DOWNED)
			gain = (struct event_gain){ claim->end, gain.counter, downs_to_credit(claim, rise) };
		if (gain.gain)
			event_add_gain(claim->event, gain);
		if (gain.gain && counter == COUNTER_LINK_DOWNED && claim->event->is_link && !claim->was_away)
			claim->event->reason = claim->event->reason ?: hardware_down_reason(port);
	}
}

static bool has_gained(const struct telling *telling, const struct port *port, unsigned roles)
{
	FOR_EACH_COUNTER_IN(counter, counters_with(roles))
		if (rise_at(telling, port, counter).gain.number)
			return true;
	return false;
}

static bool is_free(const struct telling *telling, const struct port *port)
{
	return !telling->claims[port->index].event && !telling->claims[port->index].is_silent;
}

static bool has_fallen(const struct telling *telling, const struct port *port)
{
	return port->peer && is_free(telling, port) && downs_at(telling, port->peer);
}

/* A switch's own adapters, which may be off or restart with it, need not have counted. */
static bool has_restarted(const struct telling *telling, struct node *const *nodes, size_t count)
{
	size_t fallen = 0;
	bool has_counted = false;

	for (size_t at = 0; at < count; at++) {
		FOR_EACH_PORT(port, nodes[at]) {
			if (leads_to_switch(port) && !has_fallen(telling, port))
				return false;
			fallen += has_fallen(telling, port);
			has_counted |=
				downs_at(telling, port) && !rise_at(telling, port, COUNTER_LINK_DOWNED).was_cleared;
		}
	}
	return fallen >= (has_counted ? LINKS_THAT_NEVER_FALL_TOGETHER : 2);
}

static void tell_of_restart(struct telling *telling, struct node *const *nodes, size_t count)
{
	struct event *event = events_add(telling->events, EVENT_RESTARTED);

	event->message = "they went down and came back between two sweeps";
	for (size_t at = 0; at < count; at++) {
		PUSH(&event->ports, event_port_of(telling->events, nodes[at]->ports));
		FOR_EACH_PORT(port, nodes[at]) {
			if (!has_fallen(telling, port))
				continue;
			telling->claims[port->peer->index] = (struct claim){ event, event->links.count, .fell = true };
			telling->claims[port->index] = (struct claim){ event, event->links.count + 1 };
			PUSH(&event->links, event_port_of(telling->events, port->peer));
			PUSH(&event->links, event_port_of(telling->events, port));
		}
	}
}

/* Switches first: the links of hosts fall with them. */
static int compare_suspects(const void *left, const void *right)
{
	const struct node *a = (*(const struct port *const *)left)->peer->node;
	const struct node *b = (*(const struct port *const *)right)->peer->node;

	return COMPARE(node_is_switch(b), node_is_switch(a)) ?: COMPARE(a->index, b->index);
}

static void tell_of_restarts(struct telling *telling, const const_port_list *counted)
{
	AUTO(vector) const_port_list witnesses = { 0 };

	FOR_EACH(port, counted)
		if ((*port)->peer && has_fallen(telling, (*port)->peer))
			PUSH(&witnesses, *port);
	if (witnesses.count < 2)
		return;
	SORT(&witnesses, compare_suspects);

	AUTO(hosts) struct hosts hosts = hosts_of(telling->fabric);

	FOR_EACH(witness, &witnesses) {
		struct node *node = (*witness)->peer->node;
		const struct fabric_host *host = host_of(&hosts, node);
		struct node *const *nodes = host ? host->adapters.items : &node;
		size_t count = host ? host->adapters.count : 1;

		if (is_free(telling, *witness) && has_restarted(telling, nodes, count))
			tell_of_restart(telling, nodes, count);
	}
}

/* Both ends of a link share one event. */
static void tell_of_errors(struct telling *telling, const struct port *port)
{
	struct event *event = events_add(telling->events, EVENT_ERRORS);
	const struct port *ends[] = { port, port->peer };

	event->is_link = port->peer;
	for (unsigned end = 0; end < 2 && ends[end]; end++) {
		PUSH(&event->ports, event_port_of(telling->events, ends[end]));
		add_gains(telling, ends[end], &(struct claim){ event, end }, false);
		telling->claims[ends[end]->index].is_silent = true;
	}
}

/* Until the subnet manager has mended the routes, packets are dropped all over the fabric, for that one cause. */
static bool routes_are_in_flux(const struct telling *telling)
{
	return ANY(event, &telling->events->list,
		   event_is_departure(*event) || event_is_arrival(*event) || event_is(*event, EVENT_RESTARTED)) ||
	       routes_were_in_flux(telling->comparison->history, telling->comparison->state->moment);
}

/* A node that boots brings its link up and down several times before it answers. */
static bool is_waiting(struct telling *telling, const struct port *port)
{
	if (port->peer)
		return false;
	pasts_load(&telling->pasts, telling->comparison->history, telling->fabric, telling->comparison->now);
	return port_is_waiting(&telling->pasts, port);
}

void tell_of_counters(struct telling *telling)
{
	AUTO(vector) const_port_list counted = { 0 };
	const struct port *last = NULL;

	FOR_EACH(changed, &telling->comparison->update->readings) {
		if (changed->port != last && has_gained(telling, changed->port, ROLES_OF_ERRORS))
			PUSH(&counted, changed->port);
		last = changed->port;
	}
	tell_of_restarts(telling, &counted);
	FOR_EACH_NODE(node, telling->fabric)
		FOR_EACH_PORT(port, node)
			if (telling->claims[port->index].event)
				add_gains(telling, port, &telling->claims[port->index], true);

	unsigned roles_of_news = counted.count && routes_are_in_flux(telling) ? ROLES_OF_LINK_ERRORS : ROLES_OF_ERRORS;

	FOR_EACH(port, &counted)
		if (is_free(telling, *port) && has_gained(telling, *port, roles_of_news) && !is_waiting(telling, *port))
			tell_of_errors(telling, *port);
}
