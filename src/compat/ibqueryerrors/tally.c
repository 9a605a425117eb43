/* Which ports are to be reported. */
#include "compat/ibqueryerrors/ibqueryerrors.h"

enum value_state query_port_state(const struct query *query, const struct port *port)
{
	enum value_state state =
		port_counter(port, query->traffic_only ? COUNTER_XMIT_DATA : COUNTER_SYMBOL_ERRORS).state;

	return state == VALUE_SATURATED ? VALUE_READ : state;
}

const struct record *details_of(enum counter counter)
{
	if (counter == COUNTER_RCV_ERRORS)
		return &rcv_error_details.record;
	return counter == COUNTER_XMIT_DISCARDS ? &xmit_discard_details.record : NULL;
}

/* A sum with an unknown part is unknown, and one with a saturated part is saturated. */
static struct value sum_of(struct value a, struct value b)
{
	uint64_t sum;

	if (!value_known(a) || !value_known(b))
		return value_known(a) ? b : a;
	if (__builtin_add_overflow(a.number, b.number, &sum))
		return (struct value){ VALUE_SATURATED, UINT64_MAX };
	return (struct value){ a.state == VALUE_SATURATED ? a.state : b.state, sum };
}

struct value tally_detail(const struct tally *tally, const struct field *field)
{
	struct value sum = value_of(0);

	if (!tally->is_sum)
		return port_value(tally->port, field);
	FOR_EACH_PORT(port, tally->port->node)
		sum = sum_of(sum, port_value(port, field));
	return sum;
}

static void judge(const struct query *query, struct tally *tally)
{
	FOR_EACH_COUNTER_IN(counter, ERROR_COUNTERS & ~query->limits.suppressed)
		if (limits_exceeded(&query->limits, counter, tally->values[counter]))
			tally->exceeded |= BIT(counter);
}

static struct tally tally_of(const struct query *query, const struct port *port, uint64_t counters)
{
	struct tally tally = { port };

	FOR_EACH_COUNTER_IN(counter, counters)
		tally.values[counter] = port_counter(port, counter);
	judge(query, &tally);
	return tally;
}

/* The old tool shows the sums wherever a switch can give them. We add them up, from the ports that we read anyway. */
static bool has_sums(const struct query *query, const struct node *node)
{
	return !query->traffic_only && node_is_switch(node) && port_agent_capabilities(node->ports) & PMA_HAS_ALL_PORTS;
}

static void add_sums(const struct query *query, struct tally *sums, tally_list *lines)
{
	judge(query, sums);
	if (!sums->exceeded)
		return;
	PUSH(lines, *sums);
	memmove(lines->items + 1, lines->items, (lines->count - 1) * sizeof(*lines->items));
	lines->items[0] = *sums;
}

void query_tally_node(const struct query *query, const struct node *node, tally_list *lines, struct summary *summary)
{
	uint64_t counters = query_counters(query);
	struct tally sums = { node->ports, .is_sum = true };
	size_t read = 0;

	lines->count = 0;
	FOR_EACH_COUNTER_IN(counter, counters)
		sums.values[counter] = value_of(0);
	for (const struct port *port = node->ports; port <= node->ports + node->port_count; port++) {
		enum value_state state = query_port_state(query, port);
		struct tally tally = tally_of(query, port, counters);

		FOR_EACH_COUNTER_IN(counter, port->number ? counters : 0)
			sums.values[counter] = sum_of(sums.values[counter], tally.values[counter]);
		read += state == VALUE_READ;
		summary->unread_ports += state_is_gap(state);
		summary->bad_ports += tally.exceeded != 0;
		if (tally.exceeded || (query->traffic_only && state == VALUE_READ))
			PUSH(lines, tally);
	}
	if (has_sums(query, node))
		add_sums(query, &sums, lines);
	/* The old tool does not count port 0 of a switch whose sums are clean. */
	summary->ports += has_sums(query, node) && !lines->count ? MIN(read, node->port_count) : read;
	summary->nodes += read != 0;
	summary->bad_nodes += lines->count && !query->traffic_only;
}
