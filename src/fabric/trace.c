#include "fabric/trace.h"

#include "fabric/forwarding.h"

enum { GOES_ON = 1 };

/* Each step gives GOES_ON, or 0 once the trace has ended, or -1 with an error. */
struct tracer {
	struct explorer *explorer;
	struct trace *trace;
	bool needs_active_links;
};

static int end_at(struct trace *trace, struct port *port, enum trace_end end)
{
	trace->last = port;
	trace->end = end;
	return 0;
}

static int read_port(const struct tracer *tracer, struct port *port, struct error *error)
{
	explore_attribute(tracer->explorer, port, &port_info.record, 0);
	return engine_run(tracer->explorer->engine, error);
}

static int deliver(const struct tracer *tracer, struct port *end, struct error *error)
{
	if (read_port(tracer, end, error))
		return -1;
	if (!value_known(port_lid(end)))
		return end_at(tracer->trace, end, TRACE_PORT_UNREAD);
	return end_at(tracer->trace, end, port_has_lid(end, tracer->trace->lid) ? TRACE_ARRIVED : TRACE_WRONG_PORT);
}

static int leave_by(const struct tracer *tracer, struct port *exit, struct error *error)
{
	struct trace *trace = tracer->trace;

	explore_peer(tracer->explorer, exit);
	if (read_port(tracer, exit, error))
		return -1;
	if (tracer->needs_active_links ? link_is_dead(exit) : port_is_down(exit))
		return end_at(trace, exit, TRACE_DEAD_PORT);
	if (exit->is_too_far || trace->hops == COUNT_OF(trace->exits))
		return end_at(trace, exit, TRACE_TOO_LONG);
	if (!exit->peer)
		return end_at(trace, exit, TRACE_SILENT_PEER);
	trace->exits[trace->hops++] = exit;
	trace->last = exit->peer;
	return GOES_ON;
}

static int pass_switch(const struct tracer *tracer, struct node *node, struct error *error)
{
	struct trace *trace = tracer->trace;

	for (unsigned hop = 0; hop < trace->hops; hop++)
		if (trace->exits[hop]->node == node)
			return end_at(trace, node->ports, TRACE_LOOP);
	if (switch_read_forwarding(tracer->explorer->fabric, tracer->explorer->engine, node, trace->lid, error))
		return -1;

	struct value exit = forwarding_port(node->forwarding, trace->lid);

	if (!value_known(exit))
		return end_at(trace, node->ports, TRACE_TABLE_UNREAD);
	if (exit.number > node->port_count)
		return end_at(trace, node->ports, TRACE_NO_ROUTE);
	return (exit.number ? leave_by : deliver)(tracer, &node->ports[exit.number], error);
}

static int step(const struct tracer *tracer, struct error *error)
{
	struct port *here = tracer->trace->last;

	if (node_is_switch(here->node))
		return pass_switch(tracer, here->node, error);
	if (read_port(tracer, here, error))
		return -1;
	return (tracer->trace->hops || port_has_lid(here, tracer->trace->lid) ? deliver : leave_by)(tracer, here,
												    error);
}

static int follow(const struct tracer *tracer, struct port *from, unsigned lid, struct error *error)
{
	int result;

	*tracer->trace = (struct trace){ .from = end_port(from), .lid = lid, .last = end_port(from) };
	do
		result = step(tracer, error);
	while (result == GOES_ON);
	return result;
}

int trace_data(struct explorer *explorer, struct port *from, unsigned lid, struct trace *trace, struct error *error)
{
	return follow(&(struct tracer){ explorer, trace, .needs_active_links = true }, from, lid, error);
}

int trace_management(struct explorer *explorer, unsigned lid, struct trace *trace, struct error *error)
{
	return follow(&(struct tracer){ explorer, trace }, explorer->fabric->origin, lid, error);
}

static void ask_name(struct explorer *explorer, struct port *port)
{
	explore_name(explorer, port->node);
	explore_attribute(explorer, end_port(port), &port_info.record, 0);
}

int trace_read_names(struct explorer *explorer, const struct trace *trace, struct error *error)
{
	ask_name(explorer, trace->from);
	ask_name(explorer, trace->last);
	for (unsigned hop = 0; hop < trace->hops; hop++)
		ask_name(explorer, trace->exits[hop]->peer);
	return engine_run(explorer->engine, error);
}

static enum value_state table_state(const struct node *node, unsigned lid)
{
	if (!node->forwarding)
		return node_value(node, &switch_info.linear_top).state;
	return forwarding_port(node->forwarding, lid).state;
}

void trace_explain(struct out *text, const struct trace *trace)
{
	const struct port *port = trace->last;
	const char *name = port->node->name;
	unsigned lid = trace->lid;

	switch (trace->end) {
	case TRACE_ARRIVED:
		break;
	case TRACE_NO_ROUTE:
		out_printf(text, "%s has no route to LID %u", name, lid);
		break;
	case TRACE_DEAD_PORT:
		out_printf(text, "%s sends LID %u out of port %u, which is %s", name, lid, port->number,
			   port_is_down(port) ? "down" : "not active");
		break;
	case TRACE_WRONG_PORT:
		out_printf(text, "LID %u is delivered to %s, which has LID %u", lid, name,
			   (unsigned)port_lid(port).number);
		break;
	case TRACE_LOOP:
		out_printf(text, "LID %u goes round in a loop, back to %s", lid, name);
		break;
	case TRACE_TOO_LONG:
		out_printf(text, "beyond %s, the route has more than %d hops", name, MAX_HOPS);
		break;
	case TRACE_NO_BRANCH:
		out_printf(text, "the tree of MLID 0x%x does not lead from %s to %s", lid, trace->from->node->name,
			   name);
		break;
	case TRACE_TABLE_UNREAD:
		out_printf(text, "the forwarding table of %s was not read", name);
		if (lid_is_unicast(lid))
			out_printf(text, " (%s)", state_name(table_state(port->node, lid)));
		break;
	case TRACE_PORT_UNREAD:
		out_printf(text, "the LID of %s was not read (%s)", name, state_name(port_lid(port).state));
		break;
	case TRACE_SILENT_PEER:
		out_printf(text, "the node behind %s port %u does not answer", name, port->number);
		break;
	}
}

int trace_require_arrival(struct explorer *explorer, const struct trace *trace, struct error *error)
{
	AUTO(out) struct out cause = { 0 };

	if (trace->end == TRACE_ARRIVED)
		return 0;
	if (trace_read_names(explorer, trace, error))
		return -1;
	trace_explain(&cause, trace);
	return fail(error, "%s", out_string(&cause));
}

int route_to_lid(struct engine *engine, unsigned lid, struct route *route, struct error *error)
{
	AUTO(fabric) struct fabric *fabric = explore_origin(engine, error);
	struct explorer explorer = { fabric, engine };
	struct trace trace;

	if (!fabric || trace_management(&explorer, lid, &trace, error) ||
	    trace_require_arrival(&explorer, &trace, error))
		return -1;
	*route = port_route(fabric, trace.last);
	return 0;
}
