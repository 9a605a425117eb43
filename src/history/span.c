#include "history/span.h"

#include "diagnose/registry.h"
#include "fabric/counters.h"
#include "history/clocks.h"
#include "history/hardware.h"
#include "history/load.h"
#include "history/moment.h"
#include "history/rule_places.h"

typedef VECTOR(struct known_node *) known_nodes;

struct lost_cable {
	struct known_port *port;
	int64_t last_seen;
};

static void bring_back_behind(struct known_node *start)
{
	AUTO(vector) known_nodes pending = { 0 };

	PUSH(&pending, start);
	while (pending.count) {
		struct known_node *node = pending.items[--pending.count];

		for (struct known_port *port = node->ports + 1; port <= node->ports + node->key.port_count; port++) {
			if (!port->peer || port->peer->peer != port || port->peer->node->is_present)
				continue;
			port->peer->node->is_present = true;
			PUSH(&pending, port->peer->node);
		}
	}
}

/*
 * A cable that was moved, or a node that was replaced, does not come back: the other end has a new partner. Gives
 * whether the state has changed.
 */
static bool bring_back_what_was_lost(struct state *state, struct history *history, struct moment since)
{
	AUTO(vector) VECTOR(struct lost_cable) lost = { 0 };

	FOR_EACH(node, &state->nodes) {
		for (struct known_port *port = (*node)->ports; port <= (*node)->ports + (*node)->key.port_count;
		     port++) {
			struct fact *cable = port->peer ? NULL : fact_of(port, &cable_record, 0);

			if (!cable || cable->sweep <= since.id)
				continue;
			PUSH(&lost, (struct lost_cable){ port, cable->sweep - 1 });
			state_roll_back(state, history, port, cable, cable->sweep - 1);
		}
	}
	FOR_EACH(cable, &lost)
		if (cable->port->node->is_present)
			bring_back_behind(cable->port->node);
	FOR_EACH(cable, &lost)
		FOR_EACH_FACT(fact, cable->port)
	if (known_port_has_link(cable->port) && fact->sweep > cable->last_seen &&
	    !fact->attribute->layout.counts_errors)
		state_roll_back(state, history, cable->port, fact, cable->last_seen);
	return lost.count;
}

/* Errors that came for long are merged into events of an hour, which may reach over an end of the span. */
static double share_within(const struct event *event, const struct span *span)
{
	int64_t overlap = MIN(event->until, span->last.time) - MAX(event->time, span->first.time);

	if (event->sweep > span->last.id)
		return 0;
	if (event->until <= event->time || (event->sweep > span->first.id && event->until <= span->last.time))
		return event->sweep > span->first.id;
	return (double)MAX(overlap, 0) / (event->until - event->time);
}

static void carry(struct fabric *baseline, struct port *port, enum counter counter, uint64_t gain)
{
	if (counter == COUNTER_COUNT)
		return;
	port->carried = port->carried ?: arena_allocate(&baseline->arena, COUNTER_COUNT * sizeof(*port->carried));
	port->carried[counter] += gain;
}

/* What a port counted with another cable in it says nothing of this one. */
static void carry_gains(struct span *span, const struct event *event)
{
	double share = share_within(event, span);

	FOR_EACH(gain, &event->gains) {
		const struct event_port *ends = event_ends(event)->items;
		struct port *port = fabric_port_of_event(span->baseline, &ends[gain->end]);
		bool is_of_link = event->is_link || event->links.count;

		if (port && (!is_of_link || port->peer == fabric_port_of_event(span->baseline, &ends[gain->end ^ 1])))
			carry(span->baseline, port, gain_counter(gain),
			      share == 1 ? gain->gain : (uint64_t)(share * (double)gain->gain));
	}
}

static void carry_all_gains(struct span *span, struct history *history, struct event_choice choice)
{
	AUTO(arena) struct arena names = { 0 };
	AUTO(event_list) struct event_list list;
	AUTO(events) struct events events = { 0 };

	event_list_open(&list, history, choice, &names);
	while (event_list_next(&list, &events))
		FOR_EACH(event, &events.list)
			carry_gains(span, *event);
}

struct finding_search {
	struct moment last;
	struct rule_places *seen;
};

/* It is asked newest first. */
static bool is_last_or_holds(const struct event *event, const void *owner)
{
	const struct finding_search *search = owner;
	const struct rule *rule = event->rule ? rule_named(event->rule, OF_FABRIC) : NULL;
	struct event_port first = event->ports.count ? event->ports.items[0] : (struct event_port){ 0 };

	if (!rule || event->sweep > search->last.id)
		return false;

	struct rule_place *place = rule_place_of(search->seen, rule, first.guid, first.number);
	bool is_last = !place->is_seen;

	place->is_seen = true;
	return is_last || event->until > search->last.time;
}

static void read_events(struct span *span, struct history *history, const struct span_request *request)
{
	int64_t since = MIN(span->first.time, request->since);
	int64_t until = request->until == STILL_OPEN ? STILL_OPEN : span->last.time;
	AUTO(rule_places) struct rule_places seen = { 0 };
	struct finding_search search = { span->last, &seen };

	carry_all_gains(span, history, (struct event_choice){ since, until, .has_gains = true });
	events_load_newest(
		&span->findings, history,
		(struct event_choice){ since, until, EVENT_FINDING, .concerns = is_last_or_holds, .owner = &search },
		SIZE_MAX);
}

/* Gives when the last sweep was, by the clock of the request. */
static int64_t time_of_last(const struct span *span, struct history *history, const struct span_request *request)
{
	struct clocks clocks = clocks_now();
	int64_t elapsed;

	if (request->until == STILL_OPEN && request->now && clocks_since_last_sweep(&clocks, history, &elapsed))
		return request->now - elapsed;
	return span->last.time;
}

/* Where the machine's clock and the steady one disagree, the longer span is taken. */
static struct moment first_of(const struct span *span, struct history *history, int64_t since, int64_t last_time)
{
	struct moment by_time = history_moment_at(history, since);
	struct moment by_age =
		history_moment_before(history, span->last.id - (last_time - since - 2 * SECOND) / MILLISECOND);
	struct moment first = by_age.id < by_time.id ? by_age : by_time;

	return !first.id ? history_first(history) : first.id > span->last.id ? span->last : first;
}

/* After a long time with no sweeps, the flaps of a night would be spread over all those days. */
static bool reaches_too_far(const struct span *span, int64_t since, int64_t last_time)
{
	int64_t asked = last_time - since, length = (span->last.id - span->first.id) * MILLISECOND;

	return span->first.id < span->last.id && length - asked > MAX(asked, 2 * HOUR);
}

static int64_t start_of(const struct span *span, int64_t last_time)
{
	return last_time - (span->last.id - span->first.id) * MILLISECOND;
}

static int load_fabrics(struct span *span, struct history *history, const struct span_request *request,
			struct moment before, int64_t last_time, struct error *error)
{
	struct recorder *writer = request->writer;
	bool is_lent = writer && writer->is_in_step && writer->state.moment.id == span->last.id;
	struct state *state = is_lent ? &writer->state : &span->state;
	unsigned reads = READ_EVERYTHING | (request->wants_last ? HARDWARE_READS : 0);

	if (!is_lent)
		state_load(state, history, span->last, reads);
	if (database_check(history->database, error))
		return -1;
	if (request->wants_last) {
		span->at_last = image_fabric(state_image(state, (struct image_choice){ last_time }), reads,
					     request->names, error);
		if (!span->at_last)
			return fail_within(error, "%s", history->name);
	}
	if (bring_back_what_was_lost(state, history, writer ? history_first(history) : before) && is_lent)
		writer->is_in_step = false;
	if (database_check(history->database, error))
		return -1;

	struct image *image =
		state_image(state, (struct image_choice){ start_of(span, last_time), .bridges_gaps = true });

	state_forget_facts(&span->state);
	span->baseline = image_fabric(image, READ_EVERYTHING, request->names, error);
	return span->baseline ? 0 : fail_within(error, "%s", history->name);
}

static int read_span(struct span *span, struct history *history, const struct span_request *request,
		     struct error *error)
{
	if (history_find_moment(history, request->until, &span->last, error))
		return -1;
	if (request->until == STILL_OPEN)
		span->last = history_last(history);

	int64_t last_time = time_of_last(span, history, request);
	struct moment before = first_of(span, history, request->since, last_time);

	span->first = before;
	if (reaches_too_far(span, request->since, last_time))
		span->first = history_moment_after(history, span->first.id);
	span->unwatched = span->first.id != before.id ? start_of(span, last_time) - request->since : 0;
	span->idle = request->until == STILL_OPEN && request->now ? request->now - last_time : 0;
	if (load_fabrics(span, history, request, before, last_time, error))
		return -1;
	read_events(span, history, request);
	return 0;
}

int span_load(struct span *span, struct history *history, const struct span_request *request, struct error *error)
{
	span_cleanup(span);
	span->name = copy_text(history->name);
	database_begin(history->database, false);
	if (read_span(span, history, request, error))
		database_fail(history->database, error);
	return database_end(history->database, error);
}

void span_cleanup(struct span *span)
{
	fabric_cleanup(&span->baseline);
	fabric_cleanup(&span->at_last);
	events_cleanup(&span->findings);
	state_cleanup(&span->state);
	free(span->name);
	*span = (struct span){ 0 };
}
