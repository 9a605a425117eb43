/* Routes that lose traffic or can deadlock. */
#include "diagnose/routes/rules.h"

#include <inttypes.h>

#include "base/out.h"

enum { ROUTE_UNREACHABLE, ROUTE_LOOP, ROUTE_DEAD_PORT, CREDIT_LOOP };

static const struct rule rules[] = {
	[ROUTE_UNREACHABLE] = { "route-unreachable", SEVERITY_ERROR, "Hosts have no route to each other (--routes)" },
	[ROUTE_LOOP] = { "route-loop", SEVERITY_ERROR, "Switches pass packets round in a circle (--routes)" },
	[ROUTE_DEAD_PORT] = { "route-dead-port", SEVERITY_ERROR, "Routes lead into a port that is down (--routes)" },
	[CREDIT_LOOP] = { "credit-loop", SEVERITY_ERROR, "The routes can deadlock the fabric (--routes)" },
};

static const char reroute[] =
	"Make the subnet manager route again (OpenSM: kill -HUP). If that does not help, read its "
	"log.";

static const char *lid_text(const struct diagnosis *diagnosis, unsigned lid)
{
	const struct port *owner = fabric_port_of_lid(diagnosis->fabric, lid);

	return findings_text(diagnosis->findings, "LID %u (%s)", lid, owner ? owner->node->name : "no port has it");
}

static const char *lids_text(const struct diagnosis *diagnosis, const struct loss *loss)
{
	unsigned count = loss->host_lids ?: loss->other_lids;
	const char *example = lid_text(diagnosis, loss->example_lid);

	return count == 1 ? example : findings_text(diagnosis->findings, "%s and %u more", example, count - 1);
}

static const char *cost_text(const struct diagnosis *diagnosis, const struct loss *loss)
{
	return findings_text(diagnosis->findings, "That breaks %" PRIu64 " of the %" PRIu64 " routes between hosts.",
			     loss->routes, diagnosis->routes->routes);
}

static const struct loss *loss_at(const struct diagnosis *diagnosis, const struct port *port, enum fate fate)
{
	return &diagnosis->routes->ports[port->index].losses[fate];
}

static void check_stranded(const struct diagnosis *diagnosis)
{
	const struct route_survey *survey = diagnosis->routes;

	if (!survey->stranded.count)
		return;

	struct finding *finding = findings_add(
		diagnosis->findings, &rules[ROUTE_UNREACHABLE], reroute, "No other leaf has a route to %s. %s",
		lids_text(diagnosis, &survey->stranded_loss), cost_text(diagnosis, &survey->stranded_loss));

	finding->weight = (double)survey->stranded_loss.routes;
	FOR_EACH(host, &survey->stranded)
		at_port(diagnosis, *host, finding);
}

static void check_entries(const struct diagnosis *diagnosis, const struct node *node)
{
	const struct loss *loss = loss_at(diagnosis, node->ports, FATE_UNREACHABLE);
	const char *detail = "";

	if (!loss->routes)
		return;

	unsigned exit = forwarding_port(node->forwarding, loss->example_lid).number;

	if (exit <= node->port_count)
		detail = findings_text(diagnosis->findings, ": it hands LID %u to %s, at port %u", loss->example_lid,
				       exit ? node->ports[exit].peer->node->name : "itself", exit);
	at_node(diagnosis, node,
		findings_add(diagnosis->findings, &rules[ROUTE_UNREACHABLE], reroute, "It has no route to %s%s. %s",
			     lids_text(diagnosis, loss), detail, cost_text(diagnosis, loss)))
		->weight = (double)loss->routes;
}

static void add_to_circle(const struct diagnosis *diagnosis, struct finding *finding, struct out *circle,
			  const struct port *exit)
{
	at_port(diagnosis, exit, finding);
	out_printf(circle, "%s port %u -> ", exit->node->name, exit->number);
}

static void check_loop(const struct diagnosis *diagnosis, const struct port *first)
{
	const struct loss *loss = loss_at(diagnosis, first, FATE_LOOP);
	const struct port *exit = first;
	AUTO(out) struct out circle = { 0 };

	if (!loss->routes)
		return;

	struct finding *finding = findings_add(diagnosis->findings, &rules[ROUTE_LOOP], reroute, "%s", "");

	do {
		const struct node *next = exit->peer->node;

		add_to_circle(diagnosis, finding, &circle, exit);
		exit = &next->ports[forwarding_port(next->forwarding, loss->example_lid).number];
	} while (exit != first);
	finding->weight = (double)loss->routes;
	finding->message = findings_text(diagnosis->findings, "Packets for %s go round in a circle: %s%s. %s",
					 lids_text(diagnosis, loss), out_string(&circle), first->node->name,
					 cost_text(diagnosis, loss));
}

/* However many ports they are, the cause is one: the subnet manager has not caught up. */
static void check_dead_ports(const struct diagnosis *diagnosis)
{
	struct findings *findings = diagnosis->findings;
	struct finding *finding = NULL;
	struct loss all = { 0 };

	FOR_EACH_NODE(node, diagnosis->fabric) {
		FOR_EACH_PORT(port, node) {
			const struct loss *loss = loss_at(diagnosis, port, FATE_DEAD_PORT);

			if (!loss->example_lid)
				continue;
			finding =
				at_port(diagnosis, port,
					finding ?: findings_add(findings, &rules[ROUTE_DEAD_PORT], reroute, "%s", ""));
			if (!all.example_lid || (loss->routes && !all.routes))
				all.example_lid = loss->example_lid;
			all.routes += loss->routes;
		}
	}
	if (!finding)
		return;
	if (!all.routes)
		finding->severity = SEVERITY_WARNING;
	finding->message = findings_text(
		findings, "Routes still lead into %zu port%s with no active link, such as those to %s. %s",
		finding->ports.count, plural(finding->ports.count), lid_text(diagnosis, all.example_lid),
		all.routes ? cost_text(diagnosis, &all) : "None of them is between hosts that are up.");
}

static void check_credit_loop(const struct diagnosis *diagnosis)
{
	const struct credit_loop *loop = &diagnosis->routes->credit_loop;
	struct findings *findings = diagnosis->findings;
	AUTO(out) struct out circle = { 0 };

	if (!loop->cycle.count)
		return;

	struct finding *finding = findings_add(findings, &rules[CREDIT_LOOP],
					       "Use a routing engine that is free of deadlock on this cabling (OpenSM: "
					       "updn, ftree or nue), and see in "
					       "its log that it has not fallen back to minhop.",
					       "%s", "");
	struct channel first = loop->cycle.items->channel;

	FOR_EACH(link, &loop->cycle)
		add_to_circle(diagnosis, finding, &circle, link->channel.port);
	finding->message = findings_text(
		findings, "Under load these %zu links can each wait for the next, and all stop: %s%s. %s",
		loop->cycle.count, out_string(&circle), first.port->node->name,
		loop->is_assumed ? "The routes' lanes are not known, and were taken to be one: LASH, DFSSSP, nue and "
				   "torus-2QoS use several, and may be safe."
				 : findings_text(findings, "The cycle starts on VL %u.", first.lane));
}

static const char *why_not_run(const struct route_survey *survey)
{
	if (survey->routes > survey->routes_unknown)
		return NULL;
	if (survey->walker.fabric->is_file && (survey->routes || !survey->walker.leaves.count))
		return "no routes in the file: 'snapshot --routes' saves them";
	return survey->routes ? "no forwarding table could be read" : "no two active hosts are joined by a switch";
}

bool route_rules_can_run(const struct diagnosis *diagnosis, const struct rule *family, size_t count)
{
	const char *reason = diagnosis->routes ? why_not_run(diagnosis->routes) : NULL;

	for (size_t at = 0; reason && at < count; at++)
		findings_not_run(diagnosis->findings, &family[at], reason);
	return diagnosis->routes && !reason;
}

static void run(const struct diagnosis *diagnosis)
{
	if (!route_rules_can_run(diagnosis, rules, COUNT_OF(rules)))
		return;
	check_stranded(diagnosis);
	check_dead_ports(diagnosis);
	check_credit_loop(diagnosis);
	FOR_EACH_NODE(node, diagnosis->fabric) {
		if (!node_is_switch(node))
			continue;
		check_entries(diagnosis, node);
		FOR_EACH_PORT(port, node)
			check_loop(diagnosis, port);
	}
}

RULE_FAMILY(routes, rules, run);
