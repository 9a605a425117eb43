/* What came and went. A switch or a host is one event with all its links, also where they take some sweeps to follow.
 */
#include "base/times.h"
#include "diagnose/absence/losses.h"
#include "fabric/naming.h"
#include "history/changes.h"

struct cabling {
	struct telling *telling;
	struct losses gone, come;
	struct event **of_gone, **of_come; /* for each loss */
	struct link_past *pasts;	   /* for each port */
	change_list others;
};

static const char *name_of(enum change_kind kind)
{
	return change_name(&(struct change){ kind });
}

/* Gives where the first of its ends is in the event. */
static unsigned add_link(struct cabling *cabling, struct event *event, const struct port *port)
{
	PUSH(&event->links, event_port_of(cabling->telling->events, port));
	PUSH(&event->links, event_port_of(cabling->telling->events, port->peer));
	return event->links.count - 2;
}

/* The link of a lone adapter is the link's event: nothing shows that its host has stopped. */
static bool is_of_a_node(const struct loss *loss)
{
	return loss && loss->nodes.count && (loss->links.count > 1 || node_is_switch(loss->nodes.items[0]));
}

static struct event *event_of_loss(struct cabling *cabling, const struct loss *loss, bool has_come)
{
	struct events *events = cabling->telling->events;
	struct event **event = has_come ? &cabling->of_come[loss - cabling->come.list.items]
					: &cabling->of_gone[loss - cabling->gone.list.items];
	enum change_kind of_links = has_come ? CHANGE_LINK_ADDED : CHANGE_LINK_REMOVED;
	enum change_kind of_nodes = has_come ? CHANGE_NODE_ADDED : CHANGE_NODE_REMOVED;

	if (*event)
		return *event;
	*event = events_add(events, name_of(loss->kind == LOSS_LINK ? of_links : of_nodes));
	FOR_EACH(node, &loss->nodes)
		PUSH(&(*event)->ports, event_port_of(events, (*node)->ports));
	if (loss->behind.count)
		(*event)->message = arena_format(&events->arena, "%zu node%s behind it", loss->behind.count,
						 plural(loss->behind.count));
	return *event;
}

static void tell_of_link_removed(struct cabling *cabling, const struct change *change)
{
	const struct loss *loss = loss_of_link(&cabling->gone, change->ports[0]);
	bool is_alone = !is_of_a_node(loss);
	struct event *event = is_alone ? tell_of_change(cabling->telling, change) : event_of_loss(cabling, loss, false);
	unsigned first = is_alone ? 0 : add_link(cabling, event, change->ports[0]);

	for (unsigned end = 0; end < 2; end++) {
		const struct port *port = partner_port(&cabling->gone.pairing.old, change->ports[end]);

		if (port)
			cabling->telling->claims[port->index] =
				(struct claim){ event, first + end, .fell = true, .is_alone = is_alone };
	}
}

static struct event *return_in(const struct events *events, const struct event *departure)
{
	FOR_EACH(event, &events->list)
		if ((*event)->continues == departure->id && event_is_arrival(*event))
			return *event;
	return NULL;
}

/* The event of a departure's return, which may be stored already; NULL if that was too long ago to add to. */
static struct event *return_of(struct cabling *cabling, const struct event *departure)
{
	struct events *events = cabling->telling->events;
	struct event *event = return_in(events, departure);

	if (event)
		return event;

	const struct event *stored = return_in(&cabling->telling->pasts.events, departure);
	bool is_of_links = event_is(departure, name_of(CHANGE_LINK_REMOVED));

	if (stored && !arrival_is_settling(stored, cabling->telling->comparison->now))
		return NULL;
	event = events_add(events, name_of(is_of_links ? CHANGE_LINK_ADDED : CHANGE_NODE_ADDED));
	event->continues = departure->id;
	event->id = stored ? stored->id : 0;
	event->time = stored ? stored->time : cabling->telling->comparison->now.time;
	FOR_EACH(port, &departure->ports)
		PUSH(&event->ports, event_port_copy(events, port));
	for (size_t at = 0; stored && at < stored->links.count; at++)
		PUSH(&event->links, event_port_copy(events, &stored->links.items[at]));
	return event;
}

/* Gives whether the link is one of those that left together. */
static bool tell_of_return(struct cabling *cabling, const struct port *port)
{
	const struct link_past *past = &cabling->pasts[port->index];
	bool is_same_link = past->departure && event_port_is(past->far_end, port->peer->node->guid, port->peer->number);
	struct event *event = is_same_link ? return_of(cabling, past->departure) : NULL;
	AUTO(out) struct out text = { 0 };

	if (!event)
		return false;

	const struct event *departure = past->departure;
	unsigned first = add_link(cabling, event, port);

	out_str(&text, "back after ");
	out_span(&text, MAX(event->time - departure->time, 0));
	if (event->links.count < departure->links.count)
		out_printf(&text, ", without %zu of its links", (departure->links.count - event->links.count) / 2);
	event->message = arena_copy(&cabling->telling->events->arena, out_string(&text));
	cabling->telling->claims[port->index] = (struct claim){ event, first };
	cabling->telling->claims[port->peer->index] = (struct claim){ event, first + 1 };
	cabling->pasts[port->index] = cabling->pasts[port->peer->index] = (struct link_past){ .is_settling = true };
	return true;
}

static void tell_of_link_added(struct cabling *cabling, const struct change *change)
{
	if (tell_of_return(cabling, change->ports[0]))
		return;

	const struct loss *loss = loss_of_link(&cabling->come, change->ports[0]);
	bool is_alone = !is_of_a_node(loss);
	struct event *event = is_alone ? tell_of_change(cabling->telling, change) : event_of_loss(cabling, loss, true);
	unsigned first = is_alone ? 0 : add_link(cabling, event, change->ports[0]);

	for (unsigned end = 0; end < 2; end++) {
		const struct port *port = change->ports[end];
		bool was_away = is_alone && !node_is_switch(port->node);

		/* One that went with its link while the rest of its host ran on did not restart. */
		cabling->telling->claims[port->index] =
			(struct claim){ event, first + end, .is_alone = is_alone, .was_away = was_away,
					.fell = was_away && loss && loss->kind == LOSS_ADAPTER &&
						cabling->pasts[port->index].far_end };
		cabling->pasts[port->index].is_settling = true;
	}
}

static void tell_of_move(struct cabling *cabling, const struct change *change)
{
	struct event *event = tell_of_change(cabling->telling, change);
	const struct port *left = partner_port(&cabling->gone.pairing.old, change->old_ports[1]);

	if (left && !left->peer)
		cabling->telling->claims[left->index] = (struct claim){ .is_silent = true };
	for (unsigned end = 0; end < 2; end++) {
		cabling->telling->claims[change->ports[end]->index] = (struct claim){ event, end };
		cabling->pasts[change->ports[end]->index].is_settling = true;
	}
}

/* A node that boots has a link before it answers, so it comes into sight rather than being added. */
static bool has_returned(struct cabling *cabling, const struct node *node)
{
	bool any = false;

	FOR_EACH_PORT(port, node)
		any |= port->peer && (cabling->telling->claims[port->index].event || tell_of_return(cabling, port));
	return any;
}

static bool is_settling_port(const struct cabling *cabling, const struct port *port)
{
	return cabling->pasts[port->index].is_settling || port_is_waiting(&cabling->telling->pasts, port);
}

static bool is_settling_end(const struct cabling *cabling, const struct port *end)
{
	for (const struct port *port = end + !end->number; port <= last_port_of(end); port++)
		if (!is_settling_port(cabling, port) && port->peer)
			return false;
	return true;
}

static bool is_default_name(const struct node *node, const char *description)
{
	struct node named = *node;

	named.name = named.description = description;
	return has_default_name(&named);
}

/* A node that boots has no LID and its factory's name at first, and its links become active step by step. A subnet
 * manager that starts is discovering at first. */
static bool is_part_of_a_start(const struct cabling *cabling, const struct change *change)
{
	const struct port *port = change->ports[0];
	bool has_just_come = cabling->telling->claims[port->index].event;

	switch (change->kind) {
	case CHANGE_STATE:
		return is_settling_port(cabling, port) && strcmp(change->new.text, "Disabled") != 0 &&
		       (!port->peer || has_just_come || strcmp(change->old.text, "Active") != 0);
	case CHANGE_LID:
		return (!change->old.number || !change->new.number) && is_settling_end(cabling, port);
	case CHANGE_MANAGER:
		return !change->old_ports[0] && change->new.text &&strcmp(change->new.text, "discovering") == 0;
	case CHANGE_NAME:
		return is_default_name(port->node, change->old.text) || is_default_name(port->node, change->new.text);
	default:
		return false;
	}
}

/* Gives whether the change has its event, or needs none. */
static bool is_told(struct cabling *cabling, const struct change *change)
{
	const struct node *node = change->ports[0]->node;

	switch (change->kind) {
	case CHANGE_LINK_REMOVED:
	case CHANGE_LINK_ADDED:
	case CHANGE_LINK_MOVED:
	case CHANGE_ERRORS:
		return true;
	case CHANGE_NODE_REMOVED:
		return loss_of_node(&cabling->gone, node) || node->kind == NODE_AGGREGATION;
	case CHANGE_NODE_ADDED:
	case CHANGE_NODE_SEEN:
		return has_returned(cabling, node);
	default:
		return is_part_of_a_start(cabling, change);
	}
}

static bool is_of_the_device(const struct change *change)
{
	return change->kind == CHANGE_LID || change->kind == CHANGE_NAME || change->kind == CHANGE_PROPERTY;
}

void tell_of_cabling(struct telling *telling, const struct fabric *old, const struct diff *diff,
		     const struct diff *of_returned)
{
	struct cabling cabling = { telling, losses_between(old, telling->fabric),
				   losses_between(telling->fabric, old) };
	AUTO(memory) struct event **of_gone = cabling.of_gone = allocate(cabling.gone.list.count, sizeof(*of_gone));
	AUTO(memory) struct event **of_come = cabling.of_come = allocate(cabling.come.list.count, sizeof(*of_come));

	pasts_load(&telling->pasts, telling->comparison->history, telling->fabric, telling->comparison->now);
	cabling.pasts = telling->pasts.of_port;
	FOR_EACH(change, &diff->changes) {
		if (change->kind == CHANGE_LINK_REMOVED)
			tell_of_link_removed(&cabling, change);
		else if (change->kind == CHANGE_LINK_ADDED)
			tell_of_link_added(&cabling, change);
		else if (change->kind == CHANGE_LINK_MOVED)
			tell_of_move(&cabling, change);
	}
	FOR_EACH(change, &diff->changes)
		if (!is_told(&cabling, change))
			PUSH(&cabling.others, change);
	FOR_EACH(change, &of_returned->changes)
		if (is_of_the_device(change) && !is_told(&cabling, change))
			PUSH(&cabling.others, change);
	tell_of_changes(telling, &cabling.others);
	free(cabling.others.items);
	losses_cleanup(&cabling.gone);
	losses_cleanup(&cabling.come);
}
