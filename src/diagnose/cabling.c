/* Cables that are out of place, judged by the shape alone. */
#include "diagnose/rules.h"

enum { LOOPED_CABLE, LINK_WITHIN_TIER };

static const struct rule rules[] = {
	[LOOPED_CABLE] = { "looped-cable", SEVERITY_INFO, "A cable joins two ports of one switch" },
	[LINK_WITHIN_TIER] = { "link-within-tier", SEVERITY_INFO, "A cable joins two switches of one tier of a tree" },
};

enum { FEWEST_IN_MESH = 6 };

/* As in Dragonfly+, where the spines join the groups. */
static bool has_meshed_top(const struct diagnosis *diagnosis)
{
	const struct shape *shape = diagnosis->shape;
	size_t meshed = 0;

	FOR_EACH_NODE(node, diagnosis->fabric) {
		bool is_meshed = false;

		FOR_EACH_PORT(port, node)
			is_meshed |= leads_to_switch(port) && tier_of(shape, port->peer->node) == shape->tier_count;
		meshed += is_meshed && tier_of(shape, node) == shape->tier_count;
	}
	return meshed >= FEWEST_IN_MESH && 4 * meshed >= 3 * shape->switches_in_tier[shape->tier_count];
}

static void check_link(const struct diagnosis *diagnosis, const struct port *port, unsigned meshed_tier)
{
	const struct shape *shape = diagnosis->shape;
	unsigned tier = tier_of(shape, port->node);

	if (port->peer->node == port->node) {
		at_link(diagnosis, port,
			findings_add(diagnosis->findings, &rules[LOOPED_CABLE],
				     "It carries nothing. Remove it, or move one end.",
				     "Both ends are in one switch."));
	} else if (shape->tier_count > 1 && tier && tier != meshed_tier && tier == tier_of(shape, port->peer->node) &&
		   is_first_link_to_peer(port)) {
		unsigned cables = links_between(port->node, port->peer->node);

		at_link(diagnosis, port,
			findings_add(diagnosis->findings, &rules[LINK_WITHIN_TIER],
				     "Fat-tree routing does not expect such links. Check that they are meant.",
				     "%u cable%s two switches of tier %u.", cables, cables == 1 ? " joins" : "s join",
				     tier));
	}
}

static void run(const struct diagnosis *whole)
{
	const struct diagnosis *diagnosis = whole->by_box;
	unsigned meshed_tier = has_meshed_top(diagnosis) ? diagnosis->shape->tier_count : 0;

	FOR_EACH_LINK(port, diagnosis->fabric)
		if (leads_to_switch(port))
			check_link(diagnosis, port, meshed_tier);
}

RULE_FAMILY(cabling, rules, run);
