/* The fabric against its cabling plan: one finding for each link, or for each node that is absent. */
#include "diagnose/absence/absence.h"
#include "diagnose/diff/pairing.h"
#include "diagnose/plan/comparison.h"
#include "fabric/gaps.h"
#include "fabric/naming.h"

enum { MISMATCH, MISSING, EXTRA, NAME, RATE };

static const struct rule rules[] = {
	[MISMATCH] = { "plan-mismatch", SEVERITY_ERROR, "A cable leads elsewhere than --plan says",
		       .is_cabling = true },
	[MISSING] = { "plan-missing", SEVERITY_WARNING, "A link or a node of --plan is not there", .is_cabling = true },
	[EXTRA] = { "plan-extra", SEVERITY_INFO, "A cable is not in --plan", .is_cabling = true },
	[NAME] = { "plan-name", SEVERITY_INFO, "A switch is cabled as --plan says, but has another name" },
	[RATE] = { "plan-rate", SEVERITY_WARNING, "A link is slower or narrower than --plan says" },
};

static void describe_end(const struct diagnosis *diagnosis, struct out *text, const struct plan_end *end)
{
	const struct port *port = planned_port(end);

	if (!end->node_count)
		out_printf(text, " %s was not found.", end->name);
	else if (end->is_used_up)
		out_printf(text, " %s has no link but those of other rows.", end->name);
	else if (end->node_count == 1 && end->number && !port)
		out_printf(text, " %s has no port %u.", label_of(diagnosis, end->nodes[0]), end->number);
	if (!port)
		return;
	out_printf(text, " %s ", port_text(diagnosis, port));
	if (port->peer)
		out_printf(text, "leads to %s.", port_text(diagnosis, port->peer));
	else if (port_has_silent_peer(port))
		out_str(text, "is up, but its far end does not answer.");
	else
		out_str(text, port_is_down(port) ? "is down." : "shows no link.");
}

static bool is_cabled(const struct plan_link *link)
{
	return present_peer(&link->ends[0]) || present_peer(&link->ends[1]);
}

/* No plug can mend a plan that has two cables for one port. */
static bool blame_plan(const struct comparison *comparison, const struct plan_link *link, struct finding *finding)
{
	const struct diagnosis *diagnosis = comparison->diagnosis;

	FOR_EACH_END(end, link) {
		const struct port *port = planned_port(end);
		const struct plan_link *rival = port && end->number ? comparison->planned[port->index] : link;

		if (rival == link)
			continue;
		finding->advice = findings_text(diagnosis->findings, "Correct the plan: %s has another cable %s.",
						port_text(diagnosis, port), place_in_plan(diagnosis, rival));
		return true;
	}
	return false;
}

static void report_link(const struct comparison *comparison, const struct plan_link *link)
{
	const struct diagnosis *diagnosis = comparison->diagnosis;
	AUTO(out) struct out text = { 0 };

	FOR_EACH_END(end, link)
		describe_end(diagnosis, &text, end);

	struct finding *finding = findings_add(diagnosis->findings, &rules[is_cabled(link) ? MISMATCH : MISSING],
					       "Check that the cable is in, and that both ends have power.",
					       "Planned %s.%s", place_in_plan(diagnosis, link), out_string(&text));

	FOR_EACH_END(end, link)
		at_planned_end(diagnosis, end, finding);
	finding->is_link = true;
	finding->is = findings_text(diagnosis->findings, "%s", trim((char *)out_string(&text)));
	finding->should_be =
		findings_text(diagnosis->findings, "%s leads to %s.", planned_end_text(diagnosis, &link->ends[0]),
			      planned_end_text(diagnosis, &link->ends[1]));
	if (!blame_plan(comparison, link, finding))
		comparison->unmet[link_place(comparison, link)] = finding;
}

/* Whether the link may be there after all: behind a node that is silent, or in what a damaged file has lost. */
static bool is_out_of_sight(const struct fabric *fabric, const struct plan_link *link, bool may_lack_nodes)
{
	FOR_EACH_END(end, link)
		if (planned_port(end) && !port_is_blind(fabric, planned_port(end)))
			return false;
	return may_lack_nodes && (planned_port(&link->ends[0]) || planned_port(&link->ends[1]) ||
				  fabric->damage_count || !(link->ends[0].node_count || link->ends[1].node_count));
}

/* Whether the cable is in its port, but the plane that the plan stands for is down. */
static bool is_up_in_other_plane(const struct diagnosis *diagnosis, const struct plan_link *link)
{
	FOR_EACH_END(end, link) {
		const struct port *found = present_peer(&link->ends[end == link->ends]);

		if (found && first_plane(diagnosis->boxes, found) == planned_port(end))
			return true;
	}
	return false;
}

/* Whether a rule on absence has named the cause. */
static bool is_told_absent(const struct diagnosis *diagnosis, const struct plan_link *link)
{
	bool is_told = false;

	FOR_EACH_END(end, link)
		is_told |= link_is_told_absent(diagnosis, planned_port(end)) ||
			   (!end->node_count && node_is_told_lost(diagnosis, end->guid, end->name));
	return is_told && (!is_cabled(link) || is_up_in_other_plane(diagnosis, link));
}

static void check_links(const struct comparison *comparison)
{
	const struct diagnosis *diagnosis = comparison->diagnosis;
	bool may_lack_nodes = diagnosis->fabric->damage_count || fabric_has_silent_peer(diagnosis->fabric);
	AUTO(vector) plan_link_list missing = { 0 }, usurped = { 0 };
	size_t unseen = 0;

	FOR_EACH(link, &diagnosis->plan->links) {
		if (planned_cable(link) || is_told_absent(diagnosis, link) || is_later_plane(diagnosis, link))
			continue;
		if (is_out_of_sight(diagnosis->fabric, link, may_lack_nodes))
			unseen++;
		else if (host_in_place(comparison, link))
			PUSH(&usurped, link);
		else if (is_cabled(link))
			report_link(comparison, link);
		else
			PUSH(&missing, link);
	}
	plan_report_absent_nodes(comparison, &rules[MISSING], &missing);
	plan_report_absent_nodes(comparison, &rules[MISMATCH], &usurped);
	FOR_EACH(link, &usurped)
		report_link(comparison, *link);
	FOR_EACH(link, &missing)
		report_link(comparison, *link);
	if (unseen)
		findings_not_run(diagnosis->findings, &rules[MISSING],
				 findings_text(diagnosis->findings,
					       "for %zu of the planned links, which may be in what was not read",
					       unseen));
}

/* Where most switches have factory names, that is how the pod came, and no fault of one. */
static void report_names(const struct diagnosis *diagnosis)
{
	struct findings *findings = diagnosis->findings;
	size_t adapters = diagnosis->plan->adapters_unmatched;

	FOR_EACH(known, &diagnosis->plan->recognised) {
		findings->summary.switches_recognised += node_is_switch(known->node) && known->was_unnamed;
		adapters += !node_is_switch(known->node);
	}
	FOR_EACH(known, &diagnosis->plan->recognised) {
		bool is_of_new_pod = known->was_unnamed && findings->summary.switches_recognised > 1 &&
				     2 * findings->summary.switches_recognised > findings->summary.switches;

		if (!node_is_switch(known->node) || is_of_new_pod)
			continue;

		struct finding *finding = findings_add(
			findings, &rules[NAME],
			known->was_unnamed ? "If it was replaced, give it the name."
					   : "Rename it, or correct the plan.",
			"It is cabled as the plan's %s, by %zu cable%s, but calls itself '%s'.", known->planned_name,
			known->cables, plural(known->cables), known->node->description ?: known->node->name);

		finding->severity = known->was_unnamed ? SEVERITY_INFO : SEVERITY_WARNING;
		at_node(diagnosis, known->node, finding)->ports.items[0].is_name_vague = true;
	}
	if (adapters)
		findings_not_run(findings, &rules[MISMATCH],
				 findings_text(findings,
					       "for which adapter is on %zu of the cables: they have factory "
					       "names, or others than the plan's",
					       adapters));
}

static void mark(const struct comparison *comparison, const struct plan_link *link, bool is_met)
{
	const struct port *cable = planned_cable(link);
	const struct port *ports[] = { cable ?: planned_port(&link->ends[0]),
				       cable ? cable->peer : planned_port(&link->ends[1]) };

	if ((cable != NULL) != is_met)
		return;
	for (size_t side = 0; side < COUNT_OF(ports); side++)
		if (ports[side])
			comparison->planned[ports[side]->index] = link;
	FOR_EACH_END(end, link)
		if (end->rack && end->node_count == 1 && !comparison->racks[end->nodes[0]->index])
			comparison->racks[end->nodes[0]->index] =
				findings_text(comparison->diagnosis->findings, "%s", end->rack);
}

/* A plan may name an XDR cable by its first plane alone, and never names the links within a box. */
static bool needs_no_row(const struct comparison *comparison, const struct port *port)
{
	const struct boxes *boxes = comparison->diagnosis->boxes;

	return comparison->planned[first_plane(boxes, port)->index] || link_is_internal(port) ||
	       (box_of(boxes, port->node) && box_of(boxes, port->node) == box_of(boxes, port->peer->node));
}

static void report_extras(const struct comparison *comparison)
{
	const struct diagnosis *diagnosis = comparison->diagnosis;

	FOR_EACH_LINK(port, diagnosis->fabric)
		if (!comparison->planned[port->index] && !comparison->planned[port->peer->index] &&
		    !needs_no_row(comparison, port))
			at_link(diagnosis, port,
				findings_add(diagnosis->findings, &rules[EXTRA], "Add it to the plan, or take it out.",
					     "This cable is not in the plan."));
}

static bool names_nothing_here(const struct plan *plan)
{
	return !ANY(link, &plan->links, link->ends[0].node_count || link->ends[1].node_count);
}

static void run(const struct diagnosis *diagnosis)
{
	const struct plan *plan = diagnosis->plan;

	if (!plan)
		return;
	if (plan->is_damaged) {
		diagnosis->findings->incomplete = true;
		findings_not_run(diagnosis->findings, &rules[MISSING], "for the damaged lines of the plan");
	}
	if (names_nothing_here(plan)) {
		findings_add(
			diagnosis->findings, &rules[MISSING],
			"Check that the plan is this fabric's. If so, name the hosts with rdma-ndd, or some nodes with "
			"--node-name-map: the switches are then found by their cables.",
			"None of the nodes in the plan's %zu links was found.", plan->links.count);
		return;
	}

	AUTO(memory) const struct plan_link **planned = allocate(diagnosis->fabric->port_count, sizeof(*planned));
	AUTO(memory) const char **racks = allocate(diagnosis->fabric->nodes.count, sizeof(*racks));
	AUTO(memory) struct finding **unmet = allocate(plan->links.count, sizeof(*unmet));
	const struct comparison comparison = { diagnosis, planned, racks, unmet };

	/* Where two rows want one port, the one that is met has it. */
	FOR_EACH(link, &plan->links)
		mark(&comparison, link, false);
	FOR_EACH(link, &plan->links)
		mark(&comparison, link, true);
	plan_drop_guesses(&comparison);
	check_links(&comparison);
	plan_repairs(&comparison);
	plan_check_rates(diagnosis, &rules[RATE]);
	report_names(diagnosis);
	plan_annotate(&comparison);
	report_extras(&comparison);
}

RULE_FAMILY(plan, rules, run);
