/*
 * Counters are asked for by LID, and the reply does not say who gave it. They are a port's own if that port held the
 * LID before the read and after it. So once a node's counters are in, its directed route must still lead to its GUID,
 * and its PortInfo must still show its LID. Each link is looked at from one end, and so is each port without one.
 */
#include "fabric/confirm.h"

#include "fabric/ask.h"
#include "fabric/counter_reader.h"
#include "fabric/counters.h"
#include "fabric/gaps.h"

/* Enough to keep the window full. After a change the rest are not asked, as many routes may then lead nowhere. */
enum { QUESTIONS_AT_ONCE = 128 };

/*
 * In a large fabric the switches take turns to have their ports looked at. No counter can go to the wrong port for it,
 * and a link that fails still shows at once, in its link-down counter.
 */
enum { PORTS_IN_TURN = 8192, MOST_TURNS = 4 };

struct confirmation {
	struct counter_reader reader;
	bool is_of_lids_only, has_changed;
	uint64_t sweep;
	VECTOR(struct port *) ends; /* those whose counters are in */
	size_t next_end;
	unsigned questions_out;
};

typedef void handler(void *confirmation, void *port, const struct mad_reply *reply);

static void ask_more(struct confirmation *confirmation);

static void ask(struct confirmation *confirmation, struct mad_request request, handler *done)
{
	request.done = done;
	request.owner = confirmation;
	confirmation->questions_out++;
	engine_submit(confirmation->reader.engine, &request);
}

static void ask_port(struct confirmation *confirmation, struct port *port, const struct record *record, handler *done)
{
	struct mad_request request = port_request(confirmation->reader.fabric, port, record, 0);

	request.optional = record == &sm_info.record;
	ask(confirmation, request, done);
}

static void conclude(struct confirmation *confirmation, bool is_same)
{
	confirmation->has_changed |= !is_same;
	confirmation->questions_out--;
	ask_more(confirmation);
}

static bool agree_on(const struct field *field, const struct reading *a, const struct reading *b)
{
	return field_get(field, a->bytes) == field_get(field, b->bytes);
}

static void identity_answered(void *confirmation, void *subject, const struct mad_reply *reply)
{
	struct port *end = subject, *entrance = node_is_switch(end->node) ? end->node->entrance : end;
	const struct reading *info = &reply->reading;
	bool is_same = reading_ok(info) && field_get(&node_info.node_guid, info->bytes) == end->node->guid &&
		       field_get(&node_info.local_port, info->bytes) == entrance->number;

	if (!is_same && ((struct confirmation *)confirmation)->is_of_lids_only)
		disown_counters(end);
	conclude(confirmation, is_same);
}

static bool is_same_port_info(const struct port *port, const struct reading *now)
{
	static const struct field *const of_address[] = { &port_info.lid, &port_info.lmc, &port_info.sm_lid,
							  &port_info.capability_mask };
	static const struct field *const of_link[] = { &port_info.width_active, &port_info.speed_active,
						       &port_info.speed_ext_active, &port_info.speed_ext2_active };
	const struct reading *before = port_reading(port, &port_info.record);

	if (!reading_ok(before) || !reading_ok(now))
		return reading_ok(before) == reading_ok(now);

	bool is_same = agree_on(&port_info.state, before, now);

	for (size_t at = 0; port == end_port(port) && at < COUNT_OF(of_address); at++)
		is_same &= agree_on(of_address[at], before, now);
	for (size_t at = 0; !port_is_down(port) && at < COUNT_OF(of_link); at++)
		is_same &= agree_on(of_link[at], before, now);
	return is_same;
}

/* A port that has left its LID may also have answered for the one whose LID it took. */
static void disown_if_moved(const struct fabric *fabric, struct port *end, const struct reading *now)
{
	struct value lid = field_read(&port_info.lid, now, 0);
	struct port *other = fabric_port_of_lid(fabric, lid.number);

	if (value_is(lid, port_lid(end).number))
		return;
	disown_counters(end);
	if (other)
		disown_counters(other);
}

static void port_info_answered(void *owner, void *port, const struct mad_reply *reply)
{
	struct confirmation *confirmation = owner;
	bool is_same = is_same_port_info(port, &reply->reading);

	if (is_same)
		port_store(confirmation->reader.fabric, port, &reply->reading);
	else if (confirmation->is_of_lids_only)
		disown_if_moved(confirmation->reader.fabric, port, &reply->reading);
	conclude(confirmation, is_same);
}

/* A subnet manager that starts again counts its activity from zero. */
static void manager_answered(void *owner, void *end, const struct mad_reply *reply)
{
	struct confirmation *confirmation = owner;
	struct value state = port_value(end, &sm_info.state), activity = port_value(end, &sm_info.activity_count);

	port_store(confirmation->reader.fabric, end, &reply->reading);
	conclude(confirmation, port_value(end, &sm_info.state).number == state.number &&
				       port_value(end, &sm_info.activity_count).number >= activity.number);
}

static void silent_peer_answered(void *confirmation, UNUSED void *port, const struct mad_reply *reply)
{
	conclude(confirmation, !reading_ok(&reply->reading) || !node_info_is_sane(&reply->reading, true));
}

static void ask_silent_peer(struct confirmation *confirmation, const struct port *port)
{
	struct route route = port_route(confirmation->reader.fabric, port);

	if (route_append(&route, port->number))
		ask(confirmation,
		    (struct mad_request){ .record = &node_info.record, .target = target_of_route(&route) },
		    silent_peer_answered);
}

/* An adapter's end is asked for its LID anyway. The ends of a link that is not yet active may differ. */
static bool far_end_speaks_for(const struct port *port)
{
	return port->peer && value_is(port_value(port, &port_info.state), PORT_ACTIVE) &&
	       (!node_is_switch(port->peer->node) || !port_leads_link(port));
}

static bool has_turn(const struct confirmation *confirmation, const struct node *node)
{
	size_t turns = MIN(howmany(confirmation->reader.fabric->port_count, PORTS_IN_TURN), MOST_TURNS);

	return confirmation->sweep == EVERY_TURN || (node->index + confirmation->sweep) % turns == 0;
}

static void confirm_link(struct confirmation *confirmation, struct port *port)
{
	/* Its counters were not read, so their last rise is over. */
	if (port_is_down(port))
		port->earlier = NULL;

	struct rise downs = port_counter_rise(port, COUNTER_LINK_DOWNED);
	bool could_fail_unseen = !port_is_down(port) && downs.gain.state != VALUE_READ;

	/* It may have come back with another far end. */
	confirmation->has_changed |= downs.gain.number || downs.was_cleared;
	if (port != end_port(port) && !far_end_speaks_for(port) &&
	    (could_fail_unseen || has_turn(confirmation, port->node)))
		ask_port(confirmation, port, &port_info.record, port_info_answered);
	if (port_has_silent_peer(port))
		ask_silent_peer(confirmation, port);
}

static void confirm_end(struct confirmation *confirmation, struct port *end)
{
	ask_port(confirmation, end, &node_info.record, identity_answered);
	ask_port(confirmation, end, &port_info.record, port_info_answered);
	if (confirmation->is_of_lids_only)
		return;
	if (port_reading(end, &sm_info.record))
		ask_port(confirmation, end, &sm_info.record, manager_answered);
	for (struct port *port = end + !end->number; port <= last_port_of(end); port++)
		if (!port->is_left_out)
			confirm_link(confirmation, port);
}

static void ask_more(struct confirmation *confirmation)
{
	while (confirmation->questions_out < QUESTIONS_AT_ONCE && confirmation->next_end < confirmation->ends.count &&
	       (confirmation->is_of_lids_only || !confirmation->has_changed))
		confirm_end(confirmation, confirmation->ends.items[confirmation->next_end++]);
}

static void add_end(struct counter_reader *reader, struct port *end)
{
	struct confirmation *confirmation = (struct confirmation *)reader;

	PUSH(&confirmation->ends, end);
	ask_more(confirmation);
}

static int finish(struct confirmation *confirmation, bool *has_changed, struct error *error)
{
	int result = engine_run(confirmation->reader.engine, error);

	free(confirmation->ends.items);
	*has_changed = confirmation->has_changed;
	return result;
}

int fabric_read_and_confirm(struct fabric *fabric, struct engine *engine, unsigned reads, uint64_t sweep,
			    bool *has_changed, struct error *error)
{
	struct confirmation confirmation = { .reader = { fabric, engine, reads & ~READ_IDLE_PORTS, add_end },
					     .sweep = sweep };

	/* Without the local link, every request would have to time out. */
	ask_port(&confirmation, end_port(fabric->origin), &port_info.record, port_info_answered);
	if (engine_run(engine, error))
		return -1;
	FOR_EACH_NODE(node, fabric)
		FOR_EACH_END_PORT(end, node)
			if (!confirmation.has_changed)
				counter_reader_add(&confirmation.reader, end);
	if (finish(&confirmation, has_changed, error))
		return -1;
	counter_reader_finish(&confirmation.reader);
	fabric->finished = engine_now(engine);
	return 0;
}

int fabric_confirm_lids(struct fabric *fabric, struct engine *engine, bool *has_changed, struct error *error)
{
	struct confirmation confirmation = { .reader = { fabric, engine }, .is_of_lids_only = true };

	FOR_EACH_NODE(node, fabric)
		FOR_EACH_END_PORT(end, node)
			if (port_lid(end).number)
				add_end(&confirmation.reader, end);
	return finish(&confirmation, has_changed, error);
}
