#include "routes/path.h"

#include <math.h>

#include "fabric/ask.h"
#include "fabric/counter_reader.h"
#include "fabric/forwarding.h"
#include "fabric/utilisation.h"

static void add_once(port_list *ports, struct port *port)
{
	if (!ANY(known, ports, *known == port))
		PUSH(ports, port);
}

static int read_counters(const struct explorer *explorer, const port_list *ports, struct error *error)
{
	struct counter_reader reader = { explorer->fabric, explorer->engine, READ_ERRORS | READ_TRAFFIC | READ_FEC };

	FOR_EACH(port, ports)
		counter_reader_add(&reader, *port);
	if (engine_run(explorer->engine, error))
		return -1;
	counter_reader_finish(&reader);
	return 0;
}

/* Counters are read by LID, so those of a port whose LID has changed may be another's. */
static void port_info_answered(void *fabric, void *subject, const struct mad_reply *reply)
{
	struct port *port = subject;

	if (!reading_ok(&reply->reading))
		return;
	if (port == end_port(port) && field_get(&port_info.lid, reply->reading.bytes) != port_lid(port).number)
		disown_counters(port);
	else
		port_store(fabric, port, &reply->reading);
}

static void ask_port_info(const struct explorer *explorer, struct port *port)
{
	struct mad_request request = port_request(explorer->fabric, port, &port_info.record, 0);

	request.done = port_info_answered;
	request.owner = explorer->fabric;
	engine_submit(explorer->engine, &request);
}

static int watch(const port_list *exits, int64_t window, const struct explorer *explorer, struct error *error)
{
	AUTO(vector) port_list ends = { 0 };

	FOR_EACH_NODE(node, explorer->fabric)
		FOR_EACH_PORT(port, node)
			port->is_left_out = true;
	FOR_EACH(exit, exits) {
		(*exit)->is_left_out = (*exit)->peer->is_left_out = false;
		add_once(&ends, end_port(*exit));
		add_once(&ends, end_port((*exit)->peer));
		/* The FEC mode says which counters the receiver has. */
		if (port_capabilities((*exit)->peer) & PORT_HAS_INFO_EXTENDED)
			explore_attribute(explorer, (*exit)->peer, &port_info_extended.record, 0);
	}
	if (engine_run(explorer->engine, error) || read_counters(explorer, &ends, error))
		return -1;
	if (!window || !ends.count)
		return 0;
	engine_sleep(explorer->engine, window);
	if (read_counters(explorer, &ends, error))
		return -1;
	FOR_EACH(end, &ends)
		ask_port_info(explorer, *end);
	FOR_EACH(exit, exits) {
		port_ask_tick(explorer->fabric, explorer->engine, *exit);
		ask_port_info(explorer, *exit);
		ask_port_info(explorer, (*exit)->peer);
	}
	return engine_run(explorer->engine, error);
}

/* A link may have died in the window. */
static void end_at_dead_link(struct trace *trace)
{
	for (unsigned hop = 0; hop < trace->hops; hop++) {
		if (link_is_dead(trace->exits[hop])) {
			trace->last = trace->exits[hop];
			trace->end = TRACE_DEAD_PORT;
			trace->hops = hop;
		}
	}
}

static struct value sum_of(struct value a, struct value b)
{
	if (!value_known(a) || !value_known(b))
		return value_known(a) ? b : a;
	return (struct value){ a.state == VALUE_READ ? b.state : a.state, a.number + b.number };
}

static struct path_hop measure_hop(const struct port *exit, const struct path_limits *limits)
{
	struct path_hop hop = { exit,
				port_data_gbps(exit),
				port_sent_gbps(exit),
				port_wait_share(exit),
				.errors = port_counter(exit, COUNTER_XMIT_DISCARDS),
				.new_errors = port_counter_rise(exit, COUNTER_XMIT_DISCARDS).gain };

	FOR_EACH_COUNTER_IN(counter, counters_with(ROLES_OF_LINK_ERRORS)) {
		struct value errors = port_counter(exit->peer, counter);

		if (counter_is(counter, ROLES_OF_FEC) && !value_known(errors) && !state_is_gap(errors.state))
			continue;
		hop.errors = sum_of(hop.errors, errors);
		hop.new_errors = sum_of(hop.new_errors, limits->new_errors(exit->peer, counter));
	}
	return hop;
}

/* Waiting spreads backwards, so the last link that waits is the nearest to the cause. */
static void mark_bottleneck(struct path_hop *hops, unsigned count, double congested_share)
{
	double slowest = INFINITY, fastest = 0;

	for (struct path_hop *hop = hops + count; hop-- > hops;) {
		if (hop->wait_share >= congested_share) {
			hop->bottleneck = BOTTLENECK_CONGESTED;
			break;
		}
	}
	for (const struct path_hop *hop = hops; hop < hops + count; hop++) {
		slowest = hop->gbps < slowest ? hop->gbps : slowest;
		fastest = hop->gbps > fastest ? hop->gbps : fastest;
	}
	for (struct path_hop *hop = hops; hop < hops + count; hop++)
		if (hop->gbps <= slowest && slowest < fastest)
			hop->bottleneck = BOTTLENECK_SLOWEST;
}

static int trace_way(struct path_way *way, struct explorer *explorer, struct port *from, const struct port *to,
		     port_list *exits, struct error *error)
{
	way->to = to;
	if (trace_data(explorer, from, port_lid(to).number, &way->trace, error))
		return -1;
	for (unsigned hop = 0; hop < way->trace.hops; hop++)
		add_once(exits, way->trace.exits[hop]);
	return 0;
}

static void measure_way(struct path_way *way, const struct path_limits *limits)
{
	end_at_dead_link(&way->trace);
	for (unsigned hop = 0; hop < way->trace.hops; hop++)
		way->hops[hop] = measure_hop(way->trace.exits[hop], limits);
	mark_bottleneck(way->hops, way->trace.hops, limits->congested_share);
}

int path_measure(struct path *paths, struct explorer *explorer, const struct path_ends *ends, int64_t window,
		 const struct path_limits *limits, struct error *error)
{
	AUTO(vector) port_list exits = { 0 };

	window = explorer->fabric->is_file ? 0 : window;
	FOR_EACH(pair, &ends->pairs) {
		struct path *path = &paths[pair - ends->pairs.items];

		*path = (struct path){ .window = window };
		if (trace_way(&path->ways[0], explorer, pair->from, pair->to, &exits, error) ||
		    trace_way(&path->ways[1], explorer, pair->to, pair->from, &exits, error))
			return -1;
	}
	if (watch(&exits, window, explorer, error))
		return -1;
	for (struct path *path = paths; path < paths + ends->pairs.count; path++) {
		measure_way(&path->ways[0], limits);
		measure_way(&path->ways[1], limits);
	}
	return 0;
}
