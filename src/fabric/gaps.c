#include "fabric/gaps.h"

#include <inttypes.h>

#include "mad/query.h"

bool port_has_silent_peer(const struct port *port)
{
	return !port->peer && state_is_gap(port->far_end) && port_is_up(port);
}

static bool is_same_gap(const struct gap *a, const struct gap *b)
{
	if (!a->reading || !b->reading)
		return a->reading == b->reading && a->is_too_far == b->is_too_far;
	return a->reading->record == b->reading->record && strcmp(a->cause, b->cause) == 0;
}

static const char *cause_of(const struct port *port, const struct reading *reading)
{
	if (reading->status == STATUS_NO_LID && state_is_gap(port_lid(port).state))
		return "not asked, as the LID was not read";
	return mad_cause(reading);
}

/* The node's gaps start at first. */
static void add_gap(gap_list *gaps, size_t first, const struct port *port, const struct reading *reading)
{
	struct gap gap = { port->node, reading, reading ? cause_of(port, reading) : NULL,
			   .is_too_far = !reading && port->is_too_far };
	size_t at = first;

	while (at < gaps->count && !is_same_gap(&gaps->items[at], &gap))
		at++;
	if (at == gaps->count)
		PUSH(gaps, gap);
	setbit(gaps->items[at].ports, port->number);
}

/* ClassPortInfo is only a means to the counters. Many fabrics ignore vendor MADs: see fabric/physical/read.h. */
static bool is_gap(const struct reading *reading)
{
	return state_is_gap(reading->state) && reading->record != &class_port_info.record &&
	       reading->record->class != CLASS_VENDOR;
}

static void add_port_gaps(gap_list *gaps, size_t first, const struct port *port)
{
	if (port_has_silent_peer(port))
		add_gap(gaps, first, port, NULL);
	for (const struct stored_reading *stored = port->readings; stored; stored = stored->next)
		if (is_gap(&stored->reading))
			add_gap(gaps, first, port, &stored->reading);
}

gap_list fabric_gaps(const struct fabric *fabric)
{
	gap_list gaps = { 0 };

	FOR_EACH_NODE(node, fabric) {
		size_t first = gaps.count;

		for (unsigned number = 0; number <= node->port_count; number++)
			if (!node->ports[number].is_left_out)
				add_port_gaps(&gaps, first, &node->ports[number]);
	}
	return gaps;
}

static void describe_ports(struct out *text, const struct gap *gap)
{
	unsigned count = 0, runs = 0;

	for (unsigned number = 0; number < ALL_PORTS; number++)
		count += isset(gap->ports, number) != 0;
	if (count == 1 && isset(gap->ports, 0) && !(gap->reading && gap->reading->record == &port_info.record))
		return;
	out_str(text, count == 1 ? " port " : " ports ");
	for (unsigned first = 0, last; first < ALL_PORTS; first = last + 1) {
		last = first;
		if (!isset(gap->ports, first))
			continue;
		while (last + 1 < ALL_PORTS && isset(gap->ports, last + 1))
			last++;
		out_printf(text, "%s%u", runs++ ? "," : "", first);
		if (last > first)
			out_printf(text, "-%u", last);
	}
}

void gap_describe(struct out *text, const struct gap *gap)
{
	out_str(text, gap->node->name);
	if (!gap->node->is_nameless)
		out_printf(text, " (0x%016" PRIx64 ")", gap->node->guid);
	describe_ports(text, gap);
	if (gap->reading)
		out_printf(text, ": %s: %s", gap->reading->record->name, gap->cause);
	else if (gap->is_too_far)
		out_printf(text, ": the far end is beyond the %d hops of a directed route", MAX_HOPS);
	else
		out_str(text, ": the link is up, but its far end does not answer");
}
