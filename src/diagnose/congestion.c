/*
 * A port waits when the buffer at its far end is full, and that is full when a port further on cannot keep up. So
 * waiting spreads upstream as a tree, and only its root is worth naming.
 */
#include "diagnose/physical/physical.h"
#include "fabric/utilisation.h"

enum { CONGESTION };

static const struct rule rules[] = {
	[CONGESTION] = { "congestion", SEVERITY_WARNING, "A port is the root of a congestion tree" },
};

struct jam {
	const struct diagnosis *diagnosis;
	double *waiting; /* for each port: its share, or 0 if that is under the threshold */
	bool *is_explained;
};

static bool has_tick(const struct port *port)
{
	return value_known(port_value(port, &samples_control.tick));
}

/* Whether what the sender sends can go on by this port of the next switch. In a tree, what went down stays down. */
static bool feeds(const struct jam *jam, const struct port *sender, const struct port *next)
{
	const struct shape *shape = jam->diagnosis->shape;

	return next->peer && next->peer->node != sender->node &&
	       !(shape->tier_count && leads_down(shape, sender) && leads_up(shape, next));
}

static bool is_held_up_further_on(const struct jam *jam, const struct port *port)
{
	if (leads_to_switch(port))
		FOR_EACH_PORT(next, port->peer->node)
			if (jam->waiting[next->index] > 0 && feeds(jam, port, next))
				return true;
	return false;
}

/* Marks the port and all that wait because of it, and counts those that were not marked. */
static size_t explain(struct jam *jam, const struct port *first)
{
	AUTO(vector) VECTOR(const struct port *) tree = { 0 };

	jam->is_explained[first->index] = true;
	PUSH(&tree, first);
	for (size_t at = 0; at < tree.count; at++) {
		const struct port *port = tree.items[at];

		FOR_EACH_PORT(entrance, port->node) {
			const struct port *sender = node_is_switch(port->node) ? entrance->peer : NULL;

			if (sender && jam->waiting[sender->index] > 0 && !jam->is_explained[sender->index] &&
			    feeds(jam, sender, port)) {
				jam->is_explained[sender->index] = true;
				PUSH(&tree, sender);
			}
		}
	}
	return tree.count;
}

static const char *evidence(const struct jam *jam, const struct port *port, size_t others)
{
	struct findings *findings = jam->diagnosis->findings;

	return findings_text(findings, "%s port %u waits %.0f%% of the time%s%s", port->node->name, port->number,
			     100 * jam->waiting[port->index], has_tick(port) ? "" : " (with the usual tick)",
			     others ? findings_text(findings, ", and %zu more port%s with it", others,
						    others == 1 ? " waits" : "s wait")
				    : "");
}

static void report(const struct jam *jam, const struct port *root, size_t size, const char *cause,
		   const struct port *waiter, const char *advice)
{
	const struct diagnosis *diagnosis = jam->diagnosis;

	at_link(diagnosis, root,
		findings_add(diagnosis->findings, &rules[CONGESTION], advice, "%s: %s.", cause,
			     evidence(jam, waiter, size - 1)))
		->weight = size * jam->waiting[waiter->index];
}

static void check_slow_receiver(struct jam *jam, const struct port *port)
{
	const struct node *receiver = port->peer->node;
	size_t size = explain(jam, port);

	/* That is the cause, and has the finding of pcie-degraded. */
	if (jam->diagnosis->is_physical && pcie_shortfall(jam->diagnosis->findings, receiver) &&
	    pcie_holds_back(receiver))
		return;
	report(jam, port, size, "The receiver does not keep up", port,
	       "Check its PCIe link and its load, with 'rdmascope host --check' there.");
}

/* All the ports that wait for a switch which itself does not wait have one root: its busiest port. */
static void check_switch(struct jam *jam, const struct node *node)
{
	const struct port *worst = NULL, *busiest = NULL;
	size_t size = 0;

	FOR_EACH_PORT(entrance, node) {
		const struct port *sender = entrance->peer;

		if (!sender || jam->waiting[sender->index] == 0 || is_held_up_further_on(jam, sender))
			continue;
		size += explain(jam, sender);
		if (!worst || jam->waiting[sender->index] > jam->waiting[worst->index])
			worst = sender;
	}
	if (!worst)
		return;
	FOR_EACH_PORT(next, node)
		if (feeds(jam, worst, next) &&
		    port_busy_share(next) >= (busiest ? port_busy_share(busiest) : NEARLY_FULL))
			busiest = next;
	if (busiest)
		report(jam, busiest, size,
		       findings_text(jam->diagnosis->findings, "It is %.0f%% full, and more is sent its way",
				     100 * port_busy_share(busiest)),
		       worst, "Spread that traffic over more links or more receivers.");
	else
		report(jam, worst, size, "The next switch does not drain it", worst,
		       "See which of that switch's ports are busy, with 'rdmascope top'.");
}

/* XmitWait stays at its maximum once it is there, and the 32-bit one of a busy port soon is. */
static void note_blind_ports(const struct diagnosis *diagnosis)
{
	size_t blind = 0;

	FOR_EACH_NODE(node, diagnosis->fabric) {
		FOR_EACH_PORT(port, node) {
			enum value_state state = port_counter(port, COUNTER_XMIT_WAIT).state;

			blind += port->peer && !port->is_left_out && node->kind != NODE_AGGREGATION &&
				 (state == VALUE_SATURATED || state == VALUE_UNSUPPORTED);
		}
	}
	if (blind)
		findings_not_run(
			diagnosis->findings, &rules[CONGESTION],
			findings_text(diagnosis->findings,
				      "on %zu of the ports, whose XmitWait is stuck at its maximum or not supported",
				      blind));
}

static void run(const struct diagnosis *diagnosis)
{
	const struct fabric *fabric = diagnosis->fabric;
	AUTO(memory) double *waiting = allocate(fabric->port_count, sizeof(*waiting));
	AUTO(memory) bool *is_explained = allocate(fabric->port_count, sizeof(*is_explained));
	struct jam jam = { diagnosis, waiting, is_explained };

	if (!needs_window(diagnosis, &rules[CONGESTION]))
		return;
	note_blind_ports(diagnosis);
	FOR_EACH_NODE(node, fabric)
		FOR_EACH_PORT(port, node)
			if (port->peer && port_likely_wait_share(port) >= diagnosis->thresholds->congestion)
				waiting[port->index] = port_likely_wait_share(port);
	FOR_EACH_NODE(node, fabric) {
		if (node_is_switch(node))
			check_switch(&jam, node);
		FOR_EACH_PORT(port, node)
			if (waiting[port->index] > 0 && !leads_to_switch(port))
				check_slow_receiver(&jam, port);
	}
	FOR_EACH_NODE(node, fabric)
		FOR_EACH_PORT(port, node)
			if (waiting[port->index] > 0 && !is_explained[port->index] && node_is_switch(node))
				report(&jam, port, explain(&jam, port), "Switches wait for each other in a circle",
				       port, "Look for a credit loop, with --routes.");
}

RULE_FAMILY(congestion, rules, run);
