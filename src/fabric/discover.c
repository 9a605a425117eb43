/*
 * Finds the cabling. A probe asks for the NodeInfo behind a port, and each link needs only one. But a probe that comes
 * to a known GUID cannot tell that switch from another with the same GUID. So when two probes contradict each other,
 * the GUID becomes a suspect and the sweep starts again, checking each link to a suspect from both ends.
 */
#include "fabric/ask.h"
#include "fabric/discovery.h"
#include "fabric/gaps.h"
#include "mad/query.h"

/* A small fabric has too few links for twins to be sure to contradict each other, so its links are probed twice. */
enum { LINKS_PROBED_TWICE = 128, MOST_ATTEMPTS = 4 };

/* Other ports wait their turn here, by when a probe from the far end has often made theirs needless. */
enum { PROBES_AT_ONCE = 96 };

/*
 * At 5% loss, three tries fail once in 8,000 probes, and a large fabric takes more than that. So the silent are asked
 * again: once if no other request was lost, and else so often that a live node is all but sure to be heard.
 */
enum { RECHECKS = 1, RECHECKS_UNDER_LOSS = 6 };

/* A probe that came to a suspect, while we find out which of the switches with that GUID it was. */
struct arrival {
	struct port *from;
	struct reading info;
	struct node *candidate;
};

static void probe_answered(void *discovery, void *from, const struct mad_reply *reply);

static bool is_suspect(const struct discovery *discovery, uint64_t guid, size_t among_first)
{
	for (size_t at = 0; at < among_first; at++)
		if (discovery->suspects->items[at] == guid)
			return true;
	return false;
}

static void suspect(struct discovery *discovery, const struct node *node)
{
	if (node_is_switch(node) && !is_suspect(discovery, node->guid, discovery->suspects->count))
		PUSH(discovery->suspects, node->guid);
}

static uint8_t arrival_port(const struct reading *info)
{
	return field_get(&node_info.local_port, info->bytes);
}

/*
 * Whether a NodeInfo could be this node's, coming by the cable from that port. A port that was read as down may have
 * come up since. To take it for a twin's would copy the whole fabric behind it, and again for as long as it reads so.
 */
static bool could_be(const struct node *node, const struct reading *info, const struct port *from)
{
	static const struct field *const identity[] = { &node_info.node_guid, &node_info.node_type,
							&node_info.port_count, &node_info.system_guid,
							&node_info.device_id };
	const uint8_t *known = port_reading(node->ports, &node_info.record)->bytes;

	for (size_t at = 0; at < COUNT_OF(identity); at++)
		if (field_get(identity[at], known) != field_get(identity[at], info->bytes))
			return false;

	const struct port *port = &node->ports[arrival_port(info)];

	return port != from && (!port->peer || port->peer == from);
}

/* The request for what is behind a port; false if no route is long enough. */
static bool aim_probe(struct discovery *discovery, const struct port *port, struct mad_request *request)
{
	struct route route = port_route(discovery->fabric, port);
	bool fits = route_append(&route, port->number);

	*request = (struct mad_request){ .record = &node_info.record,
					 .target = target_of_route(&route),
					 .owner = discovery };
	return fits;
}

/* Also where the port's own state was lost: the node behind it would pass for absent. */
static bool probe_was_lost(const struct port *port)
{
	return !port->peer && port->far_end == VALUE_TIMED_OUT;
}

void discovery_probe(struct discovery *discovery, struct port *port, bool may_cross)
{
	struct mad_request request;

	if (port->peer && (port == port->node->entrance || discovery->second_probes++ >= LINKS_PROBED_TWICE))
		return;
	if (!aim_probe(discovery, port, &request)) {
		port->is_too_far = !port->peer;
		port->far_end = port->peer ? VALUE_READ : VALUE_FAILED;
		return;
	}
	port->is_too_far = false;
	request.is_brief = request.is_recheck = probe_was_lost(port);
	request.done = probe_answered;
	request.subject = port;
	if (may_cross)
		crossing_replace_probe(discovery, port, &request);
	discovery->probes_out++;
	engine_submit(discovery->engine, &request);
}

static void probe_more(struct discovery *discovery)
{
	while (discovery->probes_out < PROBES_AT_ONCE && discovery->next_to_probe < discovery->to_probe.count)
		discovery_probe(discovery, discovery->to_probe.items[discovery->next_to_probe++], true);
}

static bool is_within_reach(const struct discovery *discovery, const struct port *port)
{
	const struct fabric *fabric = discovery->fabric;

	if (discovery->options->has_hop_limit && port->node->hops >= discovery->options->hop_limit)
		return false;
	return node_is_switch(port->node) || port->island || (port == fabric->origin && !fabric->origin_route.hops);
}

/* A port whose state could not be read is probed too: one lost reply must not hide all that is behind it. */
static void port_described(struct describer *describer, struct port *port)
{
	struct discovery *discovery = (struct discovery *)describer;

	if (port->peer && value_is(port_value(port, &port_info.state), PORT_DOWN))
		suspect(discovery, port->node);
	if (port_is_down(port) || !is_within_reach(discovery, port))
		return;
	PUSH(&discovery->to_probe, port);
	probe_more(discovery);
}

void discovery_join(struct port *from, struct port *far)
{
	from->peer = far;
	far->peer = from;
	from->far_end = far->far_end = VALUE_READ;
	from->is_too_far = far->is_too_far = false;
}

/* The node is new if it is NULL. Without a port to come from, this is the origin or the start of an island. */
static void arrive(struct discovery *discovery, struct port *from, struct node *node, const struct reading *info)
{
	bool is_new = !node;

	node = node ?: fabric_add_node(discovery->fabric, info);

	struct port *port = &node->ports[arrival_port(info)];

	if (from) {
		discovery_join(from, port);
		if (port->is_awaited)
			describe_awaited_port(&discovery->describer, port, NULL);
	} else if (discovery->islands_entered) {
		port->island = discovery->islands_entered;
		PUSH(&discovery->fabric->islands, port);
	} else {
		discovery->fabric->origin = port;
	}
	if (is_new) {
		node->entrance = port;
		node->hops = from ? MIN(from->node->hops + 1, UINT8_MAX) : 0;
		describe_node(&discovery->describer, node);
		crossing_prepare(discovery);
		if (discovery->options->progress)
			discovery->options->progress(discovery->options->watcher, discovery->fabric);
	}
	if (!node_is_switch(node) && (is_new || port != discovery->fabric->origin)) {
		port->guid = field_get(&node_info.port_guid, info->bytes);
		describe_port(&discovery->describer, port);
	}
}

static void try_candidates(struct discovery *discovery, struct arrival *arrival);

static void candidate_answered(void *discovery, void *subject, const struct mad_reply *reply)
{
	struct arrival *arrival = subject;
	const struct reading *back = &reply->reading;

	if (arrival->from->peer)
		return;
	if (reading_ok(back) && field_get(&node_info.node_guid, back->bytes) == arrival->from->node->guid &&
	    arrival_port(back) == arrival->from->number &&
	    could_be(arrival->candidate, &arrival->info, arrival->from)) {
		arrive(discovery, arrival->from, arrival->candidate, &arrival->info);
		return;
	}
	arrival->candidate = arrival->candidate->twin;
	try_candidates(discovery, arrival);
}

/* The right candidate is the one whose port leads back to where the probe came from. */
static void try_candidates(struct discovery *discovery, struct arrival *arrival)
{
	for (; arrival->candidate; arrival->candidate = arrival->candidate->twin) {
		const struct port *back = node_port(arrival->candidate, arrival_port(&arrival->info));
		struct mad_request request;

		if (!could_be(arrival->candidate, &arrival->info, arrival->from) ||
		    !aim_probe(discovery, back, &request))
			continue;
		request.is_brief = request.optional = port_is_down(back);
		request.done = candidate_answered;
		request.subject = arrival;
		engine_submit(discovery->engine, &request);
		return;
	}
	arrive(discovery, arrival->from, NULL, &arrival->info);
}

static void arrive_at_suspect(struct discovery *discovery, struct port *from, struct node *first,
			      const struct reading *info)
{
	struct arena *arena = &discovery->fabric->arena;
	struct arrival *arrival = arena_allocate(arena, sizeof(*arrival));
	struct stored_reading *copy = NULL;

	*arrival = (struct arrival){ from, *readings_store(&copy, arena, info), first };
	try_candidates(discovery, arrival);
}

static void identify(struct discovery *discovery, struct port *from, const struct reading *info)
{
	if (!reading_ok(info) || !node_info_is_sane(info, true)) {
		if (!from->peer)
			from->far_end = reading_ok(info) ? VALUE_FAILED : info->state;
		/* The sweep that made the file could go no further. */
		from->is_too_far =
			discovery->fabric->is_file && from->node->hops >= MAX_HOPS && port_has_silent_peer(from);
		return;
	}
	if (from->peer) {
		if (!could_be(from->peer->node, info, from) || arrival_port(info) != from->peer->number)
			suspect(discovery, from->node);
		return;
	}

	struct node *first = fabric_node_of_guid(discovery->fabric, field_get(&node_info.node_guid, info->bytes));
	struct node *node = first;

	if (first && is_suspect(discovery, first->guid, discovery->suspects_at_start)) {
		arrive_at_suspect(discovery, from, first, info);
		return;
	}
	while (node && !could_be(node, info, from))
		node = node->twin;
	if (first && (!node || port_is_down(&node->ports[arrival_port(info)]))) {
		suspect(discovery, first);
		suspect(discovery, from->node);
	}
	arrive(discovery, from, node, info);
}

void discovery_end_probe(struct discovery *discovery)
{
	discovery->probes_out--;
	probe_more(discovery);
}

static void probe_answered(void *discovery, void *from, const struct mad_reply *reply)
{
	identify(discovery, from, &reply->reading);
	discovery_end_probe(discovery);
}

/* The route by which a switch was first found may be longer than its shortest. */
static bool probe_what_came_into_reach(struct discovery *discovery)
{
	bool any = false;

	FOR_EACH_NODE(node, discovery->fabric) {
		FOR_EACH_PORT(port, node) {
			if (!port->is_too_far || discovery->fabric->is_file)
				continue;
			discovery_probe(discovery, port, false);
			any |= !port->is_too_far;
		}
	}
	return any;
}

static bool recheck_manager(struct discovery *discovery, struct port *end)
{
	if (reading_state(port_reading(end, &sm_info.record)) != VALUE_TIMED_OUT)
		return false;

	struct mad_request request = port_request(discovery->fabric, end, &sm_info.record, 0);

	request.optional = request.is_brief = request.is_recheck = true;
	request.done = port_store_reply;
	request.owner = discovery->fabric;
	engine_submit(discovery->engine, &request);
	return true;
}

/* Asks again where silence would be an error: far ends, and subnet managers. Gives whether it asked any. */
static bool recheck_silence(struct discovery *discovery)
{
	bool is_lossy = engine_losses(discovery->engine) > discovery->losses_at_start, any = false;

	if (!discovery->options->rechecks_silence || discovery->fabric->is_file ||
	    discovery->rechecks++ >= (is_lossy ? RECHECKS_UNDER_LOSS : RECHECKS))
		return false;
	FOR_EACH_NODE(node, discovery->fabric) {
		FOR_EACH_END_PORT(end, node)
			any |= recheck_manager(discovery, end);
		FOR_EACH_PORT(port, node) {
			if (probe_was_lost(port)) {
				PUSH(&discovery->to_probe, port);
				any = true;
			}
		}
	}
	probe_more(discovery);
	return any;
}

static void island_answered(void *owner, UNUSED void *subject, const struct mad_reply *reply)
{
	struct discovery *discovery = owner;
	const struct reading *info = &reply->reading;

	if (!reading_ok(info) || !node_info_is_sane(info, false))
		return;

	struct node *node = fabric_node_of_guid(discovery->fabric, field_get(&node_info.node_guid, info->bytes));

	while (node && (node_is_switch(node) || !could_be(node, info, NULL)))
		node = node->twin;
	arrive(discovery, NULL, node, info);
}

static int explore_islands(struct discovery *discovery, struct error *error)
{
	if (discovery->options->has_hop_limit || discovery->fabric->origin_route.hops)
		return 0;
	while (discovery->islands_entered < engine_source(discovery->engine)->island_count) {
		struct route route = island_route(++discovery->islands_entered);

		engine_submit(discovery->engine, &(struct mad_request){ .record = &node_info.record,
									.target = target_of_route(&route),
									.done = island_answered,
									.owner = discovery });
		if (engine_run(discovery->engine, error))
			return -1;
	}
	return 0;
}

static int explore(struct discovery *discovery, struct error *error)
{
	struct fabric *fabric = discovery->fabric;
	struct mad_request request = { .record = &node_info.record, .target = target_of_route(&fabric->origin_route) };
	AUTO(mad_reply) struct mad_reply first;

	if (mad_query(discovery->engine, &request, &first, error))
		return -1;
	if (!node_info_is_sane(&first.reading, false))
		return fail(error, "NodeInfo of %s names a port that the node does not have",
			    target_text(&request.target).text);
	fabric->started = first.reading.time;
	arrive(discovery, NULL, NULL, &first.reading);
	do {
		if (engine_run(discovery->engine, error) || explore_islands(discovery, error))
			return -1;
		fabric_arrange(fabric);
	} while (crossing_ask_for_rest(discovery) || probe_what_came_into_reach(discovery) ||
		 recheck_silence(discovery));
	fabric->finished = fabric->is_file ? fabric->started : engine_now(discovery->engine);
	return 0;
}

/* PortInfo; the counters; the FEC mode and its counters. */
static uint8_t usual_readings(unsigned reads)
{
	return 1 + (reads & (READ_ERRORS | READ_TRAFFIC) ? 1 : 0) + (reads & READ_FEC ? 2 : 0);
}

struct fabric *fabric_discover(struct engine *engine, const struct sweep_options *options, struct error *error)
{
	AUTO(vector) guid_list suspects = { 0 };

	for (unsigned attempt = 1;; attempt++) {
		struct fabric *fabric = fabric_new();
		struct discovery discovery = {
			.describer = { { fabric, engine, options->reads },
				       options,
				       port_described,
				       { fabric, engine, options->reads },
				       crossing_will_come },
			.fabric = fabric,
			.engine = engine,
			.options = options,
			.suspects = &suspects,
			.suspects_at_start = suspects.count,
			.losses_at_start = engine_losses(engine),
			.takes_hearsay = options->takes_hearsay && attempt == 1 && !engine_source(engine)->is_file,
		};

		fabric->origin_route = options->start;
		fabric->service_levels = options->service_levels;
		fabric->usual_readings = usual_readings(options->reads);
		fabric->is_file = engine_source(engine)->is_file;
		fabric->damage = engine_source(engine)->damage;
		fabric->damage_count = engine_source(engine)->damage_count;

		int result = explore(&discovery, error);
		bool was_misled = !result && !hearsay_fits(&discovery.hearsay, fabric);

		hearsay_cleanup(&discovery.hearsay);
		free(discovery.to_probe.items);
		physical_reader_finish(&discovery.describer.physical);
		if (result) {
			fabric_free(fabric);
			return NULL;
		}
		counter_reader_finish(&discovery.describer.counters);
		if ((suspects.count == discovery.suspects_at_start && !was_misled) || attempt == MOST_ATTEMPTS)
			return fabric;
		fabric_free(fabric);
	}
}
