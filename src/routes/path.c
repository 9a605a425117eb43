#include "routes/path.h"

#include <math.h>

#include "fabric/counter_reader.h"
#include "fabric/utilisation.h"

typedef VECTOR(struct port *) port_list;

static void add_once(port_list *ports, struct port *port)
{
	FOR_EACH(known, ports)
		if (*known == port)
			return;
	PUSH(ports, port);
}

static int read_counters(const struct explorer *explorer, const port_list *ports, struct error *error)
{
	struct counter_reader reader = { explorer->fabric, explorer->engine, READ_ERRORS | READ_TRAFFIC };

	FOR_EACH(port, ports)
		counter_reader_add(&reader, *port);
	if (engine_run(explorer->engine, error))
		return -1;
	counter_reader_finish(&reader);
	return 0;
}

static int watch(const struct path *path, const struct explorer *explorer, struct error *error)
{
	AUTO(vector) port_list ports = { 0 };

	for (const struct path_way *way = path->ways; way < path->ways + COUNT_OF(path->ways); way++) {
		for (unsigned hop = 0; hop < way->trace.hops; hop++) {
			add_once(&ports, end_port(way->trace.exits[hop]));
			add_once(&ports, end_port(way->trace.exits[hop]->peer));
		}
	}
	if (read_counters(explorer, &ports, error))
		return -1;
	if (!path->window || !ports.count)
		return 0;
	engine_sleep(explorer->engine, path->window);
	if (read_counters(explorer, &ports, error))
		return -1;
	for (const struct path_way *way = path->ways; way < path->ways + COUNT_OF(path->ways); way++)
		for (unsigned hop = 0; hop < way->trace.hops; hop++)
			port_ask_tick(explorer->fabric, explorer->engine, way->trace.exits[hop]);
	return engine_run(explorer->engine, error);
}

static struct value sum_of(struct value a, struct value b)
{
	if (!value_known(a) || !value_known(b))
		return value_known(a) ? b : a;
	return (struct value){ a.state == VALUE_READ ? b.state : a.state, a.number + b.number };
}

static struct path_hop measure_hop(const struct port *exit)
{
	struct path_hop hop = { exit,
				port_data_gbps(exit),
				port_sent_gbps(exit),
				port_wait_share(exit),
				.errors = port_counter(exit, COUNTER_XMIT_DISCARDS),
				.new_errors = port_counter_rise(exit, COUNTER_XMIT_DISCARDS).gain };

	FOR_EACH_COUNTER_IN(counter, counters_with(ROLE_DAMAGE)) {
		hop.errors = sum_of(hop.errors, port_counter(exit->peer, counter));
		hop.new_errors = sum_of(hop.new_errors, port_counter_rise(exit->peer, counter).gain);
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

int path_measure(struct path *path, struct explorer *explorer, struct port *from, struct port *to, int64_t window,
		 double congested_share, struct error *error)
{
	*path = (struct path){ { { to }, { from } }, explorer->fabric->is_file ? 0 : window };
	if (trace_data(explorer, from, port_lid(to).number, &path->ways[0].trace, error) ||
	    trace_data(explorer, to, port_lid(from).number, &path->ways[1].trace, error) ||
	    watch(path, explorer, error))
		return -1;
	for (struct path_way *way = path->ways; way < path->ways + COUNT_OF(path->ways); way++) {
		for (unsigned hop = 0; hop < way->trace.hops; hop++)
			way->hops[hop] = measure_hop(way->trace.exits[hop]);
		mark_bottleneck(way->hops, way->trace.hops, congested_share);
	}
	return 0;
}
