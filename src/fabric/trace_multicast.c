/* Spreads over a multicast tree as a packet does, asking all the switches at one distance together. */
#include "fabric/multicast.h"
#include "fabric/trace.h"

/* A port that the packet has come to, or starts from. */
struct arrival {
	struct port *port;
	size_t before; /* the arrival at the node that sent it here */
	unsigned hops;
};

struct spread {
	struct explorer *explorer;
	unsigned mlid;
	VECTOR(struct arrival) arrivals;
	VECTOR(bool) is_reached; /* for each node */
	struct trace *trace;
};

static struct value forwards_to(const struct spread *spread, const struct arrival *arrival, const struct port *exit)
{
	struct node *node = arrival->port->node;

	if (!node_is_switch(node))
		return value_of(!arrival->hops && exit == arrival->port);

	const struct reading *block = readings_find(node->ports[0].readings, &multicast_forwarding_table.record,
						    multicast_modifier(spread->mlid, exit->number / PORTS_IN_MASK));

	if (!reading_ok(block))
		return (struct value){ reading_state(block) };
	return value_of(exit != arrival->port &&
			multicast_mask(block->bytes, spread->mlid) >> exit->number % PORTS_IN_MASK & 1);
}

static void ask_masks(const struct spread *spread, const struct arrival *arrival)
{
	struct node *node = arrival->port->node;

	for (unsigned group = 0; node_is_switch(node) && group < multicast_port_groups(node->port_count); group++)
		explore_attribute(spread->explorer, node->ports, &multicast_forwarding_table.record,
				  multicast_modifier(spread->mlid, group));
}

static void ask_peers(const struct spread *spread, const struct arrival *arrival)
{
	FOR_EACH_PORT(exit, arrival->port->node)
		if (forwards_to(spread, arrival, exit).number)
			explore_peer(spread->explorer, exit);
}

static int ask_each(struct spread *spread, size_t first, void (*ask)(const struct spread *, const struct arrival *),
		    struct error *error)
{
	for (size_t at = first; at < spread->arrivals.count; at++)
		ask(spread, &spread->arrivals.items[at]);
	return engine_run(spread->explorer->engine, error);
}

static void reach(struct spread *spread, struct arrival arrival)
{
	const struct node *node = arrival.port->node;

	while (spread->is_reached.count <= node->index)
		PUSH(&spread->is_reached, false);
	if (!node_is_switch(node) || !spread->is_reached.items[node->index])
		PUSH(&spread->arrivals, arrival);
	spread->is_reached.items[node->index] = true;
}

/* What could not be read may hide the destination, so it is what a trace that does not arrive blames. */
static void go_on_from(struct spread *spread, size_t at)
{
	struct arrival arrival = spread->arrivals.items[at];

	FOR_EACH_PORT(exit, arrival.port->node) {
		struct value forwards = forwards_to(spread, &arrival, exit);

		if (forwards.number && exit->peer) {
			reach(spread, (struct arrival){ exit->peer, at, arrival.hops + 1 });
		} else if (forwards.number || !value_known(forwards)) {
			spread->trace->end = forwards.number ? TRACE_SILENT_PEER : TRACE_TABLE_UNREAD;
			spread->trace->last = exit;
		}
	}
}

static void trace_back(const struct spread *spread, const struct arrival *arrival)
{
	struct trace *trace = spread->trace;

	trace->end = TRACE_ARRIVED;
	trace->last = end_port(arrival->port);
	trace->hops = arrival->hops;
	for (; arrival->hops; arrival = &spread->arrivals.items[arrival->before])
		trace->exits[arrival->hops - 1] = arrival->port->peer;
}

static int spread_to(struct spread *spread, const struct port *to, struct error *error)
{
	for (size_t first = 0, end, hops = 0; first < spread->arrivals.count && hops <= MAX_HOPS; first = end, hops++) {
		end = spread->arrivals.count;
		for (size_t at = first; at < end; at++) {
			if (end_port(spread->arrivals.items[at].port) == to) {
				trace_back(spread, &spread->arrivals.items[at]);
				return 0;
			}
		}
		if (ask_each(spread, first, ask_masks, error) || ask_each(spread, first, ask_peers, error))
			return -1;
		for (size_t at = first; at < end; at++)
			go_on_from(spread, at);
	}
	return 0;
}

int trace_multicast(struct explorer *explorer, struct port *from, unsigned mlid, const struct port *to,
		    struct trace *trace, struct error *error)
{
	struct spread spread = { explorer, mlid, .trace = trace };

	*trace = (struct trace){ .from = end_port(from), .lid = mlid, .last = end_port(to), .end = TRACE_NO_BRANCH };
	reach(&spread, (struct arrival){ trace->from });

	int result = spread_to(&spread, end_port(to), error);

	free(spread.arrivals.items);
	free(spread.is_reached.items);
	return result;
}
