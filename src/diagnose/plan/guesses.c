/* Without a plan, rules guess from a node's like what it lacks. Where the plan says the same, it says it better. */
#include "diagnose/plan/comparison.h"
#include "diagnose/plan/names.h"

static bool *hosts_short_of_plan(const struct comparison *comparison)
{
	const struct hosts *hosts = comparison->diagnosis->hosts;
	bool *is_short = allocate(hosts->list.count, sizeof(*is_short));

	FOR_EACH(link, &comparison->diagnosis->plan->links) {
		FOR_EACH_END(end, link) {
			if ((end->node_count == 1 && !end->is_used_up) || planned_cable(link))
				continue;

			const struct fabric_host *host =
				host_named(hosts, end->host ?: end->name) ?: host_in(hosts, end->name);

			if (host)
				is_short[host->index] = true;
		}
	}
	return is_short;
}

static size_t count_unmet_trunks(const struct comparison *comparison, const struct node *node)
{
	size_t count = 0;

	FOR_EACH_PORT(port, node) {
		const struct plan_link *link = comparison->planned[port->index];
		const struct plan_end *far = link ? &link->ends[planned_port(&link->ends[0]) == port] : NULL;

		count += far && !planned_cable(link) && far->node_count && node_is_switch(far->nodes[0]);
	}
	return count;
}

/* At which of its ports a switch lacks uplinks is a guess too, so only their number is held against the plan. */
static bool is_switch_explained(const struct comparison *comparison, const struct finding *finding)
{
	const struct finding_port *first = finding->ports.items;
	const struct node *node = fabric_node_of_guid(comparison->diagnosis->fabric, first->guid);

	return node && first->is_switch && EVERY(port, &finding->ports, port->guid == first->guid) &&
	       count_unmet_trunks(comparison, node) >= MAX(finding->ports.count - !first->number, 1);
}

static bool is_explained(const struct comparison *comparison, const bool *is_host_short, const struct finding *finding)
{
	const struct diagnosis *diagnosis = comparison->diagnosis;
	size_t explained = 0;

	FOR_EACH(port, &finding->ports) {
		const struct node *node = fabric_node_of_guid(diagnosis->fabric, port->guid);
		const struct fabric_host *host = node ? host_of(diagnosis->hosts, node) : NULL;

		if (!node || (!host && !port->number) || port->number > node->port_count)
			continue;

		const struct plan_link *link = comparison->planned[node->ports[port->number].index];

		if (host ? !is_host_short[host->index] : !link || planned_cable(link))
			return false;
		explained++;
	}
	return explained;
}

void plan_drop_guesses(const struct comparison *comparison)
{
	const struct rule *adapter = rule_named("adapter-missing", OF_FABRIC),
			  *uplink = rule_named("uplink-missing", OF_FABRIC);
	AUTO(memory) bool *is_host_short = hosts_short_of_plan(comparison);
	struct findings *findings = comparison->diagnosis->findings;
	size_t kept = 0;

	FOR_EACH(finding, &findings->list) {
		bool is_guess = (*finding)->rule == adapter || (*finding)->rule == uplink;

		if (is_guess &&
		    (is_explained(comparison, is_host_short, *finding) || is_switch_explained(comparison, *finding)))
			free((*finding)->ports.items);
		else
			findings->list.items[kept++] = *finding;
	}
	findings->list.count = kept;
}
