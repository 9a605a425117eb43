/* The fabric against its cabling plan: one finding for each link. */
#include "diagnose/rules.h"

#include "diagnose/absence/absence.h"
#include "diagnose/diff/pairing.h"
#include "diagnose/plan/plan.h"
#include "fabric/gaps.h"
#include "fabric/naming.h"

enum { MISMATCH, MISSING, EXTRA };

static const struct rule rules[] = {
	[MISMATCH] = { "plan-mismatch", SEVERITY_ERROR, "A cable leads elsewhere than --plan says" },
	[MISSING] = { "plan-missing", SEVERITY_WARNING, "A link of --plan is not there" },
	[EXTRA] = { "plan-extra", SEVERITY_INFO, "A cable is not in --plan" },
};

struct comparison {
	const struct diagnosis *diagnosis;
	const struct plan_link **planned; /* for each port: a link that the plan puts there */
};

static bool is_at(const struct plan_end *end, const struct port *port)
{
	size_t low = 0, high = end->node_count;

	if (!port || (end->number && end->number != port->number))
		return false;
	while (low < high) { /* they are in the fabric's order */
		size_t middle = (low + high) / 2;

		if (end->nodes[middle]->index < port->node->index)
			low = middle + 1;
		else
			high = middle;
	}
	return low < end->node_count && end->nodes[low] == port->node;
}

/* One end of the cable that is as planned, or NULL. */
static const struct port *find_cable(const struct plan_link *link)
{
	bool side = link->ends[1].node_count < link->ends[0].node_count;
	const struct plan_end *near = &link->ends[side], *far = &link->ends[!side];

	for (size_t at = 0; at < near->node_count; at++)
		FOR_EACH_PORT(port, near->nodes[at])
			if ((!near->number || near->number == port->number) && is_at(far, port->peer))
				return port;
	return NULL;
}

/* NULL unless the end can mean only one port. */
static const struct port *port_of(const struct plan_end *end)
{
	const struct node *node = end->node_count == 1 ? end->nodes[0] : NULL;
	const struct port *only = NULL;

	if (!node || end->number)
		return node && end->number <= node->port_count ? &node->ports[end->number] : NULL;
	FOR_EACH_PORT(port, node) {
		if (port->peer && only)
			return NULL;
		only = port->peer ? port : only;
	}
	return only;
}

static struct finding *at_planned(const struct diagnosis *diagnosis, const struct plan_link *link,
				  struct finding *finding)
{
	finding->is_link = true;
	for (const struct plan_end *end = link->ends; end < link->ends + 2; end++) {
		const struct node *node = end->node_count == 1 ? end->nodes[0] : NULL;
		const struct port *port = port_of(end);

		finding_add_port(diagnosis->findings, finding, node ? node->guid : end->guid,
				 node ? node->name : end->name, port ? port->number : end->number);
	}
	return finding;
}

/* Whether the plan has a cable between the two ports where the cables from these two end. */
static bool are_swapped(const struct comparison *comparison, const struct port *a, const struct port *b)
{
	const struct plan_link *other = a && b && a->peer && b->peer ? comparison->planned[a->peer->index] : NULL;

	return other && other == comparison->planned[b->peer->index] && !find_cable(other);
}

static const char *advice_for_mismatch(const struct comparison *comparison, const struct plan_link *link)
{
	const struct port *a = port_of(&link->ends[0]), *b = port_of(&link->ends[1]);

	if (!are_swapped(comparison, a, b))
		return "Move the cable, or correct the plan.";

	/* Either pair of plugs will do; two in one switch are the nearest. */
	bool at_a = a->node == b->peer->node || (b->node != a->peer->node && a->node->kind < b->node->kind);
	const struct port *one = at_a ? a : b, *other = at_a ? b->peer : a->peer;
	const struct port *first = one->index < other->index ? one : other, *second = first == one ? other : one;

	return findings_text(comparison->diagnosis->findings,
			     "Two cables are swapped: exchange the plugs in %s port %u and %s port %u.",
			     first->node->name, first->number, second->node->name, second->number);
}

static void describe_end(struct out *text, const struct plan_end *end)
{
	const struct port *port = port_of(end);

	if (!end->node_count)
		out_printf(text, " %s was not found.", end->name);
	else if (end->node_count == 1 && end->number && !port)
		out_printf(text, " %s has no port %u.", end->nodes[0]->name, end->number);
	if (!port)
		return;
	out_printf(text, " %s port %u ", port->node->name, port->number);
	if (port->peer)
		out_printf(text, "leads to %s port %u.", port->peer->node->name, port->peer->number);
	else if (port_has_silent_peer(port))
		out_str(text, "is up, but its far end does not answer.");
	else
		out_str(text, port_is_down(port) ? "is down." : "shows no link.");
}

static bool is_cabled(const struct plan_end *end)
{
	return port_of(end) && port_of(end)->peer;
}

static void report_link(const struct comparison *comparison, const struct plan_link *link)
{
	const struct diagnosis *diagnosis = comparison->diagnosis;
	bool is_mismatch = is_cabled(&link->ends[0]) || is_cabled(&link->ends[1]);
	AUTO(out) struct out text = { 0 };

	out_str(&text, "Planned");
	if (link->line)
		out_printf(&text, " in line %u", link->line);
	out_printf(&text, "%s %s.", link->line ? " of" : " in", basename(link->path));
	describe_end(&text, &link->ends[0]);
	describe_end(&text, &link->ends[1]);
	at_planned(diagnosis, link,
		   findings_add(diagnosis->findings, &rules[is_mismatch ? MISMATCH : MISSING],
				is_mismatch ? advice_for_mismatch(comparison, link)
					    : "Check that the cable is in, and that both ends have power.",
				"%s", out_string(&text)));
}

/* Whether the link may be there after all: behind a node that is silent, or in what a damaged file has lost. */
static bool is_out_of_sight(const struct fabric *fabric, const struct plan_link *link, bool may_lack_nodes)
{
	for (const struct plan_end *end = link->ends; end < link->ends + 2; end++)
		if (port_of(end) && !port_is_blind(fabric, port_of(end)))
			return false;
	return may_lack_nodes && (port_of(&link->ends[0]) || port_of(&link->ends[1]) || fabric->damage_count ||
				  !(link->ends[0].node_count || link->ends[1].node_count));
}

/* Whether a rule on absence has named the cause. */
static bool is_told_absent(const struct diagnosis *diagnosis, const struct plan_link *link)
{
	bool is_told = false;

	for (const struct plan_end *end = link->ends; end < link->ends + 2; end++)
		is_told |= link_is_told_absent(diagnosis, port_of(end)) ||
			   (!end->node_count && node_is_told_lost(diagnosis, end->guid, end->name));
	return is_told && !is_cabled(&link->ends[0]) && !is_cabled(&link->ends[1]);
}

static void check_links(const struct comparison *comparison)
{
	const struct diagnosis *diagnosis = comparison->diagnosis;
	bool may_lack_nodes = diagnosis->fabric->damage_count || fabric_has_silent_peer(diagnosis->fabric);
	size_t unseen = 0;

	FOR_EACH(link, &diagnosis->plan->links) {
		if (find_cable(link) || is_told_absent(diagnosis, link))
			continue;
		if (is_out_of_sight(diagnosis->fabric, link, may_lack_nodes))
			unseen++;
		else
			report_link(comparison, link);
	}
	if (unseen)
		findings_not_run(diagnosis->findings, &rules[MISSING],
				 findings_text(diagnosis->findings,
					       "for %zu of the planned links, which may be in what was not read",
					       unseen));
}

static void mark(struct comparison *comparison, const struct plan_link *link)
{
	const struct port *cable = find_cable(link);
	const struct port *ports[] = { cable ?: port_of(&link->ends[0]),
				       cable ? cable->peer : port_of(&link->ends[1]) };

	for (size_t side = 0; side < COUNT_OF(ports); side++)
		if (ports[side])
			comparison->planned[ports[side]->index] = link;
}

/* A plan may name an XDR cable by its first plane alone, and never names the links within a box. */
static bool needs_no_row(const struct comparison *comparison, const struct port *port)
{
	const struct boxes *boxes = comparison->diagnosis->boxes;

	return comparison->planned[first_plane(boxes, port)->index] || link_is_internal(port) ||
	       (box_of(boxes, port->node) && box_of(boxes, port->node) == box_of(boxes, port->peer->node));
}

static void run(const struct diagnosis *diagnosis)
{
	if (!diagnosis->plan)
		return;

	AUTO(memory) const struct plan_link **planned = allocate(diagnosis->fabric->port_count, sizeof(*planned));
	struct comparison comparison = { diagnosis, planned };

	if (diagnosis->plan->is_damaged) {
		diagnosis->findings->incomplete = true;
		findings_not_run(diagnosis->findings, &rules[MISSING], "for the damaged lines of the plan");
	}
	FOR_EACH(link, &diagnosis->plan->links)
		mark(&comparison, link);
	check_links(&comparison);
	FOR_EACH_LINK(port, diagnosis->fabric)
		if (!planned[port->index] && !planned[port->peer->index] && !needs_no_row(&comparison, port))
			at_link(diagnosis, port,
				findings_add(diagnosis->findings, &rules[EXTRA], "Add it to the plan, or take it out.",
					     "This cable is not in the plan."));
}

RULE_FAMILY(plan, rules, run);
