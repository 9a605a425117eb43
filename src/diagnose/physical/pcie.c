/* An adapter's PCIe link, as the adapter tells it over the fabric. */
#include "diagnose/physical/physical.h"
#include "fabric/utilisation.h"

enum { PCIE_DEGRADED };

static const struct rule rules[] = {
	[PCIE_DEGRADED] = { "pcie-degraded", SEVERITY_WARNING, "An adapter's PCIe link runs below what it could",
			    .is_physical = true },
};

const char *pcie_shortfall(struct findings *findings, const struct node *node)
{
	struct pcie_link link = node_pcie_link(node);
	unsigned possible = MIN(link.enabled_generation, link.slot_generation ?: link.enabled_generation);

	if (link.generation < possible || link.lanes < link.enabled_lanes)
		return findings_text(findings,
				     "Its PCIe link, at %s, runs at Gen%u x%u, where it could run at Gen%u x%u.",
				     link.address, link.generation, link.lanes, MAX(possible, link.generation),
				     MAX(link.enabled_lanes, link.lanes));
	return link.lacks_power
		       ? findings_text(findings, "Its PCIe slot, at %s, gives it too little power.", link.address)
		       : NULL;
}

bool pcie_holds_back(const struct node *node)
{
	static const double lane_gbps[] = { 0, 2, 4, 7.877, 15.754, 31.508, 60.5 };
	struct pcie_link link = node_pcie_link(node);
	bool is_too_slow = link.lacks_power;

	FOR_EACH_PORT(port, node)
		is_too_slow |=
			link.lanes * lane_gbps[MIN(link.generation, COUNT_OF(lane_gbps) - 1)] < port_data_gbps(port);
	return link.state == VALUE_READ && is_too_slow;
}

static void run(const struct diagnosis *diagnosis)
{
	size_t unjudged = 0;

	if (!needs_physical(diagnosis, rules, COUNT_OF(rules)))
		return;
	FOR_EACH_NODE(node, diagnosis->fabric) {
		const char *shortfall = pcie_shortfall(diagnosis->findings, node);
		bool matters = shortfall && pcie_holds_back(node);

		unjudged += node->kind == NODE_ADAPTER && !node->ports[0].is_left_out &&
			    node_pcie_link(node).state != VALUE_READ;
		if (shortfall)
			at_node(diagnosis, node,
				findings_add(diagnosis->findings, &rules[PCIE_DEGRADED],
					     "Reseat the card, or move it to a better slot.", "%s%s", shortfall,
					     matters ? "" : " That still carries all that its port can."))
				->severity = matters ? SEVERITY_WARNING : SEVERITY_INFO;
	}
	note_unjudged(diagnosis, &rules[PCIE_DEGRADED], unjudged);
}

RULE_FAMILY(pcie, rules, run);
