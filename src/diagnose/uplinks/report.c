/* Says which uplinks are missing: by the switch above where they gather at one, and else by the switch below. */
#include "base/out.h"
#include "diagnose/absence/absence.h"
#include "diagnose/uplinks/siblings.h"

enum { FEWEST_GATHERED = 3, MOST_PORTS_AS_SUBJECT = 3 };

struct missing_cable {
	const struct sibling *sibling;
	const struct node *parent;
	const struct port *port; /* the sibling's; NULL if it cannot be told */
	bool is_gathered;
};

typedef VECTOR(struct missing_cable) cable_list;

static bool has_all_uplinks_of(const struct shape *shape, const struct node *model, const struct node *node)
{
	FOR_EACH_PORT(port, node)
		if (leads_up(shape, port) &&
		    links_between(model, port->peer->node) < links_between(node, port->peer->node))
			return false;
	return true;
}

/* Whether each port in use is an uplink just if the model has one there. */
static bool has_layout_of(const struct shape *shape, const struct node *model, const struct node *node,
			  bool same_parents)
{
	if (model->port_count != node->port_count)
		return false;
	FOR_EACH_PORT(port, node) {
		const struct port *usual = &model->ports[port->number];

		if (port->peer && leads_up(shape, port) != leads_up(shape, usual))
			return false;
		if (same_parents && leads_up(shape, port) && port->peer->node != usual->peer->node)
			return false;
	}
	return true;
}

/* A whole sibling with the same switches above shows where the cables should go; best one with the same ports too. */
static const struct node *find_model(const struct shape *shape, const struct family *family, const struct node *node)
{
	const struct node *found = NULL;

	for (const struct sibling *model = family->members; model < family->members + family->count; model++) {
		if (model->uplinks != family->model->uplinks)
			continue;
		if (has_layout_of(shape, model->node, node, true))
			return model->node;
		if (!found && has_all_uplinks_of(shape, model->node, node))
			found = model->node;
	}
	return found;
}

static bool is_between_uplinks(const struct shape *shape, const struct port *port)
{
	const struct port *below = port, *above = port, *last = port->node->ports + port->node->port_count;

	while (below->number > 1 && !below->peer)
		below--;
	while (above < last && !above->peer)
		above++;
	return leads_up(shape, below) && leads_up(shape, above);
}

/* The empty ports that are meant for uplinks, if there are just as many as are missing. Else none. */
static const_port_list find_empty_ports(const struct shape *shape, const struct node *node, const struct node *model,
					unsigned missing)
{
	bool is_alike = model && has_layout_of(shape, model, node, false);
	const_port_list ports = { 0 };

	FOR_EACH_PORT(port, node)
		if (!port->peer &&
		    (is_alike ? leads_up(shape, &model->ports[port->number]) : is_between_uplinks(shape, port)))
			PUSH(&ports, port);
	if (ports.count != missing)
		ports.count = 0;
	return ports;
}

static void list_missing(const struct diagnosis *diagnosis, const struct sibling *sibling, const struct node *model,
			 cable_list *cables)
{
	bool is_alike = has_layout_of(diagnosis->shape, model, sibling->node, true);

	FOR_EACH_PORT(usual, model) {
		if (!leads_up(diagnosis->shape, usual))
			continue;

		const struct node *parent = usual->peer->node;
		const struct port *port = is_alike ? &sibling->node->ports[usual->number] : NULL;

		if (port && !port->peer && !link_is_told_absent(diagnosis, port))
			PUSH(cables, (struct missing_cable){ sibling, parent, port });
		else if (!port && is_first_link_to_peer(usual))
			for (unsigned had = links_between(sibling->node, parent); had < links_between(model, parent);
			     had++)
				PUSH(cables, (struct missing_cable){ sibling, parent });
	}
}

static void describe_ports(struct out *text, const const_port_list *ports)
{
	FOR_EACH(port, ports)
		out_printf(text, "%s%u", port == ports->items ? "; no link at port " : ", ", (*port)->number);
}

static size_t count_cables_to(const struct missing_cable *first, const struct missing_cable *end,
			      const struct node *parent)
{
	size_t count = 0;

	for (; first < end; first++)
		count += first->parent == parent;
	return count;
}

/* The cables are this sibling's. */
static void report_sibling(const struct diagnosis *diagnosis, const struct rule *rule, const struct family *family,
			   const struct sibling *sibling, const struct missing_cable *first,
			   const struct missing_cable *end)
{
	unsigned usual = family->model->uplinks, gathered = 0;
	AUTO(vector) const_port_list ports = { 0 };
	AUTO(out) struct out detail = { 0 };

	for (const struct missing_cable *cable = first; cable < end; cable++) {
		gathered += cable->is_gathered;
		if (!cable->is_gathered && cable->port)
			PUSH(&ports, cable->port);
		if (!cable->is_gathered && !count_cables_to(first, cable, cable->parent))
			out_printf(&detail, "%s%zu to %s", detail.used ? ", " : " It lacks ",
				   count_cables_to(cable, end, cable->parent), label_of(diagnosis, cable->parent));
	}
	if (gathered && !detail.used)
		return;
	if (detail.used && !ports.count && !gathered)
		ports = find_empty_ports(diagnosis->shape, sibling->node,
					 find_model(diagnosis->shape, family, sibling->node), usual - sibling->uplinks);
	describe_ports(&detail, &ports);
	if (gathered)
		out_printf(&detail, "; another finding has the other %u", gathered);

	struct finding *finding =
		findings_add(diagnosis->findings, rule,
			     "Traffic shares the uplinks that are left. Reseat or replace the missing cables.",
			     "%u uplink%s, where its siblings have %u.%s%s", sibling->uplinks, plural(sibling->uplinks),
			     usual, out_string(&detail), detail.used ? "." : "");

	finding->weight = (double)usual / sibling->uplinks;
	finding->should_be = findings_text(diagnosis->findings, "%u uplinks.", usual);
	finding->is_work_at_each = ports.count && ports.count <= MOST_PORTS_AS_SUBJECT;
	if (!finding->is_work_at_each)
		at_node(diagnosis, sibling->node, finding)->subjects = 1;
	FOR_EACH(port, &ports)
		at_port(diagnosis, *port, finding);
}

static void report_parent(const struct diagnosis *diagnosis, const struct rule *rule, const struct node *parent,
			  cable_list *cables)
{
	size_t count = count_cables_to(cables->items, cables->items + cables->count, parent);
	const struct sibling *last = NULL;
	AUTO(out) struct out where = { 0 };
	AUTO(vector) const_port_list ports = { 0 };

	FOR_EACH(cable, cables) {
		if (cable->parent != parent)
			continue;
		cable->is_gathered = true;
		if (cable->sibling != last)
			out_printf(&where, "%s%s", last ? "; " : "", label_of(diagnosis, cable->sibling->node));
		if (cable->port)
			out_printf(&where, "%s%u", cable->sibling != last ? " port " : ", ", cable->port->number);
		if (cable->port || cable->sibling != last)
			PUSH(&ports, cable->port ?: cable->sibling->node->ports);
		last = cable->sibling;
	}

	struct finding *finding = findings_add(
		diagnosis->findings, rule,
		"So many at one switch point at it: look at its ports, its modules and its log before the cables.",
		"%zu of the %zu uplinks that are missing below should lead to this switch. They are those of %s.",
		count, cables->count, out_string(&where));

	finding->weight = (double)(ALL_PORTS + count);
	finding->should_be = findings_text(diagnosis->findings, "%zu more links from below.", count);
	at_node(diagnosis, parent, finding)->subjects = 1;
	FOR_EACH(port, &ports)
		at_port(diagnosis, *port, finding);
}

/* Three siblings or more must lack cables to it, and it must lack twice as many as the others above do on average. */
static bool gather_at(const struct shape *shape, const struct family *family, const cable_list *cables,
		      const struct node *parent)
{
	size_t siblings = 0, count = 0, parents = 0;
	const struct sibling *last = NULL;

	FOR_EACH(cable, cables) {
		if (cable->parent != parent)
			continue;
		siblings += cable->sibling != last;
		last = cable->sibling;
		count++;
	}
	FOR_EACH_PORT(port, family->model->node)
		parents += leads_up(shape, port) && is_first_link_to_peer(port);
	return siblings >= FEWEST_GATHERED && parents > 1 && count * (parents - 1) >= 2 * (cables->count - count);
}

void report_missing_uplinks(const struct diagnosis *diagnosis, const struct rule *rule, const struct family *family,
			    const sibling_refs *short_members)
{
	AUTO(memory) bool *is_judged = allocate(diagnosis->fabric->nodes.count, sizeof(*is_judged));
	AUTO(vector) cable_list cables = { 0 };

	FOR_EACH(sibling, short_members) {
		const struct node *model = find_model(diagnosis->shape, family, (*sibling)->node);

		if (model)
			list_missing(diagnosis, *sibling, model, &cables);
	}
	FOR_EACH(cable, &cables) {
		if (!is_judged[cable->parent->index] && gather_at(diagnosis->shape, family, &cables, cable->parent))
			report_parent(diagnosis, rule, cable->parent, &cables);
		is_judged[cable->parent->index] = true;
	}

	const struct missing_cable *end = cables.items;

	FOR_EACH(sibling, short_members) {
		const struct missing_cable *first = end;

		while (end && end < cables.items + cables.count && end->sibling == *sibling)
			end++;
		report_sibling(diagnosis, rule, family, *sibling, first, end);
	}
}

void report_missing_parent(const struct diagnosis *diagnosis, const struct rule *rule, const struct family *family,
			   const struct sibling *usual, unsigned usual_parents)
{
	const struct sibling *model = family->model;
	AUTO(vector)
	const_port_list ports =
		find_empty_ports(diagnosis->shape, model->node, usual->node, usual->uplinks - model->uplinks);
	AUTO(out) struct out detail = { 0 };

	describe_ports(&detail, &ports);

	struct finding *finding =
		findings_add(diagnosis->findings, rule, "Look for a switch above them that has no power.",
			     "These %zu switches have %u above them, where most of their tier have %u%s.",
			     family->count, usual_parents - 1, usual_parents, out_string(&detail));

	finding->weight = (double)family->count;
	finding->should_be = findings_text(diagnosis->findings, "%u switches above them.", usual_parents);
	finding->subjects = family->count;
	for (size_t at = 0; at < family->count; at++)
		at_node(diagnosis, family->members[at].node, finding);
	for (const struct sibling *member = family->members; member < family->members + family->count; member++)
		FOR_EACH(port, &ports)
			if ((*port)->number <= member->node->port_count && !member->node->ports[(*port)->number].peer)
				at_port(diagnosis, &member->node->ports[(*port)->number], finding);
}
