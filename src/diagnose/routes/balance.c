/* Uplinks that carry more than their share of the hosts' LIDs. */
#include "diagnose/routes/rules.h"
#include "fabric/forwarding.h"

enum { ROUTE_IMBALANCE, ROUTE_POLARISED };

static const struct rule rules[] = {
	[ROUTE_IMBALANCE] = { "route-imbalance", SEVERITY_WARNING, "An uplink has over twice its share (--routes)" },
	[ROUTE_POLARISED] = { "route-polarised", SEVERITY_INFO, "Even tables leave upper links idle (--routes)" },
};

/* Below this many LIDs beyond its share, an uplink is only where the remainder fell. */
enum { LEAST_EXCESS_LIDS = 3 };

/* The busiest uplink of a switch, and the mean of the others. */
struct spread {
	const struct port *busiest;
	unsigned lids;
	double share;
};

static bool has_whole_table(const struct node *node)
{
	for (unsigned block = 0; node->forwarding && block < node->forwarding->blocks; block++)
		if (node->forwarding->states[block] != VALUE_READ)
			return false;
	return node->forwarding;
}

static struct spread spread_of(const struct diagnosis *diagnosis, const struct node *node, const unsigned *lids)
{
	struct spread spread = { 0 };
	unsigned uplinks = 0, total = 0;

	FOR_EACH_PORT(port, node) {
		if (!leads_up(diagnosis->shape, port) || link_is_dead(port))
			continue;
		uplinks++;
		total += lids[port->number];
		if (lids[port->number] > spread.lids)
			spread = (struct spread){ port, lids[port->number] };
	}
	if (uplinks < 2)
		return (struct spread){ 0 };
	spread.share = (double)(total - spread.lids) / (uplinks - 1);
	return spread;
}

/* The busiest uplink has over twice the mean of the others. */
static bool is_uneven(struct spread spread)
{
	return spread.busiest && spread.lids > 2 * spread.share && spread.lids >= spread.share + LEAST_EXCESS_LIDS;
}

/* Of the LIDs that some host's route brings to the switch. */
static struct spread spread_in_use(const struct diagnosis *diagnosis, const struct node *node)
{
	unsigned lids[NO_ROUTE + 1] = { 0 };

	FOR_EACH_PORT(port, node)
		lids[port->number] = diagnosis->routes->ports[port->index].host_lids;
	return spread_of(diagnosis, node, lids);
}

static struct spread spread_in_table(const struct diagnosis *diagnosis, const struct node *node)
{
	const struct walker *walker = &diagnosis->routes->walker;
	unsigned lids[NO_ROUTE + 1] = { 0 };

	for (unsigned lid = 1; lid <= walker->top_lid; lid++)
		lids[forwarding_port(node->forwarding, lid).number] += walker_host(walker, lid) != NULL;
	return spread_of(diagnosis, node, lids);
}

static void report_imbalance(const struct diagnosis *diagnosis, struct spread spread)
{
	at_link(diagnosis, spread.busiest,
		findings_add(
			diagnosis->findings, &rules[ROUTE_IMBALANCE],
			"Without adaptive routing it will fill up first. Make the subnet manager route from scratch.",
			"It carries the routes to %u host LIDs, against %.1f for each other uplink of that switch.",
			spread.lids, spread.share))
		->weight = spread.lids - spread.share;
}

static void report_polarisation(const struct diagnosis *diagnosis, struct spread worst, unsigned switches)
{
	at_link(diagnosis, worst.busiest,
		findings_add(
			diagnosis->findings, &rules[ROUTE_POLARISED],
			"Without adaptive routing that costs bandwidth. OpenSM's ftree, or its scatter_ports, "
			"spreads them.",
			"The LIDs that reach a switch from below crowd one uplink, though its table is even, on %u "
			"switch%s. At worst, here, %u against %.1f for each other uplink.",
			switches, switches == 1 ? "" : "es", worst.lids, worst.share));
}

/* Polarisation has one cause, the routing engine, and so one finding. */
static void run(const struct diagnosis *diagnosis)
{
	if (!route_rules_can_run(diagnosis, rules, COUNT_OF(rules)))
		return;

	struct spread worst = { 0 };
	unsigned polarised = 0;

	FOR_EACH_NODE(node, diagnosis->fabric) {
		struct spread spread = has_whole_table(node) ? spread_in_use(diagnosis, node) : (struct spread){ 0 };

		if (!is_uneven(spread))
			continue;
		if (is_uneven(spread_in_table(diagnosis, node))) {
			report_imbalance(diagnosis, spread);
			continue;
		}
		polarised++;
		if (spread.lids - spread.share > worst.lids - worst.share)
			worst = spread;
	}
	if (worst.busiest)
		report_polarisation(diagnosis, worst, polarised);
}

RULE_FAMILY(route_balance, rules, run);
