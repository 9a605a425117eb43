/*
 * From the links that are not as planned to work with plugs.
 *
 * A wrong cable has a plug in two ports, and the plan may want either port for another link. So wrong cables and unmet
 * links alternate in chains and rings. Along one, each link keeps the cable at its near end and moves the other plug,
 * which frees the port that the next link needs. A ring of two is a swap.
 */
#include "diagnose/plan/comparison.h"

static struct finding *finding_of(const struct comparison *comparison, const struct plan_link *link)
{
	return link ? comparison->unmet[link_place(comparison, link)] : NULL;
}

/* The unmet link that wants this port; NULL if there is none. */
static const struct plan_link *link_wanting(const struct comparison *comparison, const struct port *port)
{
	const struct plan_link *link = port ? comparison->planned[port->index] : NULL;

	return finding_of(comparison, link) ? link : NULL;
}

static bool needs_repair(const struct comparison *comparison, const struct plan_link *link)
{
	return finding_of(comparison, link) && !finding_of(comparison, link)->repair;
}

static const char *rack_of(const struct comparison *comparison, const struct plan_end *end)
{
	if (end->node_count == 1 && comparison->racks[end->nodes[0]->index])
		return comparison->racks[end->nodes[0]->index];
	return end->rack ? findings_text(comparison->diagnosis->findings, "%s", end->rack) : NULL;
}

static struct repair *add_repair(const struct comparison *comparison, struct finding *finding, const char *action,
				 const struct plan_end *first, const struct plan_end *second)
{
	const struct diagnosis *diagnosis = comparison->diagnosis;
	struct repair *repair = arena_allocate(&diagnosis->findings->arena, sizeof(*repair));
	struct finding ends = { 0 };
	bool is_move = strcmp(action, "move") == 0;

	at_planned_end(diagnosis, first, &ends);
	at_planned_end(diagnosis, second, &ends);

	bool is_work_at_second = ends.ports.items[1].is_switch && (is_move || !ends.ports.items[0].is_switch);

	*repair = (struct repair){ action, .ends = { ends.ports.items[0], ends.ports.items[1] },
				   .rack = rack_of(comparison, is_work_at_second ? second : first) };
	free(ends.ports.items);
	finding->repair = repair;
	return repair;
}

static struct plan_end end_of(const struct port *port)
{
	return (struct plan_end){ .nodes = (struct node **)&port->node, .node_count = 1, .number = port->number };
}

static bool plan_swap(const struct comparison *comparison, const struct plan_link *link)
{
	const struct diagnosis *diagnosis = comparison->diagnosis;
	const struct port *a = planned_port(&link->ends[0]), *b = planned_port(&link->ends[1]);
	const struct plan_link *other = a && b ? link_wanting(comparison, a->peer) : NULL;

	if (!other || other == link || other != link_wanting(comparison, b->peer))
		return false;

	/* Either pair of plugs will do; two in one switch are the nearest. */
	bool at_a = a->node == b->peer->node || (b->node != a->peer->node && a->node->kind < b->node->kind);
	const struct port *one = at_a ? a : b, *its_mate = at_a ? b->peer : a->peer;
	const struct port *first = one->index < its_mate->index ? one : its_mate,
			  *second = first == one ? its_mate : one;
	struct plan_end ends[] = { end_of(first), end_of(second) };
	struct finding *finding = finding_of(comparison, link), *twin = finding_of(comparison, other);
	struct repair *repair = add_repair(comparison, finding, "swap", &ends[0], &ends[1]);

	repair->instruction =
		findings_text(diagnosis->findings, "Two cables are swapped: exchange the plugs in %s and %s.",
			      port_text(diagnosis, first), port_text(diagnosis, second));
	twin->repair = repair;
	finding->advice = twin->advice = repair->instruction;
	return true;
}

/* A cable that no link will move out of the way. */
static bool is_left_over(const struct comparison *comparison, const struct plan_end *end)
{
	return present_peer(end) && !link_wanting(comparison, present_peer(end));
}

static void plan_move(const struct comparison *comparison, const struct plan_link *link, bool kept_side,
		      bool must_clear)
{
	const struct diagnosis *diagnosis = comparison->diagnosis;
	const struct plan_end *kept = &link->ends[kept_side], *goal = &link->ends[!kept_side];
	struct finding *finding = finding_of(comparison, link);
	struct repair *repair = add_repair(comparison, finding, "move", kept, goal);
	const struct port *plug = present_peer(kept);
	const char *caution = "";

	repair->plug = (struct finding_port){ .guid = plug->node->guid, .number = plug->number };
	if (present_peer(goal))
		caution = must_clear ? " First take out the cable that is there: the plan has no use for it."
				     : " The plug that is there moves too.";
	repair->instruction = findings_text(diagnosis->findings, "Move the plug in %s to %s.%s",
					    port_text(diagnosis, plug), planned_end_text(diagnosis, goal), caution);
	finding->advice = findings_text(diagnosis->findings, "%s Or correct the plan.", repair->instruction);
}

static void plan_connection(const struct comparison *comparison, const struct plan_link *link)
{
	struct finding *finding = finding_of(comparison, link);
	struct repair *repair = add_repair(comparison, finding, "connect", &link->ends[0], &link->ends[1]);

	if (present_peer(&link->ends[0]) || present_peer(&link->ends[1]))
		finding->advice =
			"Lay a new cable, once the plug that is in the way has been moved. Or correct the plan.";
	repair->instruction = finding->advice;
}

static void follow_chain(const struct comparison *comparison, const struct plan_link *link, bool kept_side)
{
	bool must_clear = is_left_over(comparison, &link->ends[!kept_side]);

	while (needs_repair(comparison, link)) {
		const struct port *freed = present_peer(&link->ends[kept_side]);

		if (!freed) {
			plan_connection(comparison, link);
			return;
		}
		plan_move(comparison, link, kept_side, must_clear);
		must_clear = false;
		link = link_wanting(comparison, freed);
		kept_side = link && planned_port(&link->ends[0]) == freed;
	}
}

void plan_repairs(const struct comparison *comparison)
{
	const struct plan *plan = comparison->diagnosis->plan;

	/* A chain is followed from an end: from an empty port if it has one, as then no cable is left over. */
	FOR_EACH(link, &plan->links)
		if (needs_repair(comparison, link) && !(present_peer(&link->ends[0]) && present_peer(&link->ends[1])))
			follow_chain(comparison, link, !present_peer(&link->ends[0]));
	FOR_EACH(link, &plan->links) {
		bool is_first_left = is_left_over(comparison, &link->ends[0]),
		     is_second_left = is_left_over(comparison, &link->ends[1]);

		if (needs_repair(comparison, link) && is_first_left != is_second_left)
			follow_chain(comparison, link, is_first_left);
	}

	/* Where either way will do, the plugs move at the switches, which are nearer to each other than the hosts. */
	FOR_EACH(link, &plan->links)
		if (needs_repair(comparison, link) && !plan_swap(comparison, link))
			follow_chain(comparison, link, node_is_switch(link->ends[0].nodes[0]));
}
