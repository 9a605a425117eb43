/* Cables that are missing or out of place, judged by the shape alone. */
#include "diagnose/rules.h"

#include "base/out.h"
#include "fabric/utilisation.h"

enum { UPLINK_MISSING, LOOPED_CABLE, LINK_WITHIN_TIER };

static const struct rule rules[] = {
	[UPLINK_MISSING] = { "uplink-missing", SEVERITY_WARNING, "A switch has fewer uplinks than its siblings" },
	[LOOPED_CABLE] = { "looped-cable", SEVERITY_INFO, "A cable joins two ports of one switch" },
	[LINK_WITHIN_TIER] = { "link-within-tier", SEVERITY_INFO, "A cable joins two switches of one tier of a tree" },
};

enum { FEWEST_IN_MESH = 6 };

/* Siblings are switches of one model and tier that are joined through the switches above them. */
struct sibling {
	const struct node *node;
	uint32_t sort, family; /* its tier and model; then its part of the fabric */
	unsigned uplinks, downlinks, unknown_links;
	double gbps_down, gbps_up;
};

typedef VECTOR(struct sibling) sibling_list;

struct family {
	const struct sibling *members;
	size_t count;
	const struct sibling *model; /* the fullest of those with the usual number of uplinks */
};

/* For each node, the first node of its family; 0 if it has no uplink. The index of a node counts from 1 here. */
static uint32_t *find_families(const struct diagnosis *diagnosis)
{
	const struct shape *shape = diagnosis->shape;
	uint32_t *families = allocate(diagnosis->fabric->nodes.count, sizeof(*families));
	AUTO(memory) bool *is_walked = allocate(diagnosis->fabric->nodes.count, sizeof(*is_walked));
	AUTO(vector) VECTOR(const struct node *) parents = { 0 };

	FOR_EACH_NODE(first, diagnosis->fabric) {
		if (!tier_of(shape, first) || families[first->index])
			continue;
		families[first->index] = first->index + 1;
		FOR_EACH_PORT(port, first)
			if (leads_up(shape, port))
				PUSH(&parents, port->peer->node);
		while (parents.count) {
			const struct node *parent = parents.items[--parents.count];

			if (is_walked[parent->index])
				continue;
			is_walked[parent->index] = true;
			FOR_EACH_PORT(down, parent) {
				if (!leads_to_switch(down) || !leads_down(shape, down) ||
				    families[down->peer->node->index])
					continue;
				families[down->peer->node->index] = first->index + 1;
				FOR_EACH_PORT(port, down->peer->node)
					if (leads_up(shape, port))
						PUSH(&parents, port->peer->node);
			}
		}
	}
	return families;
}

static int compare_siblings(const void *left, const void *right)
{
	const struct sibling *a = left, *b = right;

	return COMPARE(a->sort, b->sort) ?: COMPARE(a->family, b->family) ?: COMPARE(a->node->index, b->node->index);
}

static sibling_list list_siblings(const struct diagnosis *diagnosis)
{
	AUTO(memory) uint32_t *families = find_families(diagnosis);
	sibling_list siblings = { 0 };

	FOR_EACH_NODE(node, diagnosis->fabric) {
		struct sibling sibling = { node,
					   tier_of(diagnosis->shape, node) << 16 |
						   node_value(node, &node_info.device_id).number,
					   families[node->index] };

		FOR_EACH_PORT(port, node) {
			sibling.uplinks += leads_up(diagnosis->shape, port);
			sibling.downlinks += leads_down(diagnosis->shape, port);
			sibling.gbps_up += leads_up(diagnosis->shape, port) ? port_data_gbps(port) : 0;
			sibling.gbps_down += leads_down(diagnosis->shape, port) ? port_data_gbps(port) : 0;
			sibling.unknown_links += !port->peer && state_is_gap(port->far_end);
		}
		if (node_is_switch(node) && sibling.uplinks)
			PUSH(&siblings, sibling);
	}
	SORT(&siblings, compare_siblings);
	return siblings;
}

static unsigned links_between(const struct node *node, const struct node *other)
{
	unsigned links = 0;

	FOR_EACH_PORT(port, node)
		links += port->peer && port->peer->node == other;
	return links;
}

static bool is_first_link_to_peer(const struct port *port)
{
	for (const struct port *earlier = port->node->ports; earlier < port; earlier++)
		if (earlier->peer && earlier->peer->node == port->peer->node)
			return false;
	return true;
}

static bool has_all_uplinks_of(const struct shape *shape, const struct node *model, const struct node *node)
{
	FOR_EACH_PORT(port, node)
		if (leads_up(shape, port) &&
		    links_between(model, port->peer->node) < links_between(node, port->peer->node))
			return false;
	return true;
}

/* How many switches it has uplinks to; 0 unless each has as many as the others. */
static unsigned even_parents(const struct shape *shape, const struct sibling *sibling)
{
	unsigned parents = 0, most = 0;

	FOR_EACH_PORT(port, sibling->node) {
		if (!leads_up(shape, port) || !is_first_link_to_peer(port))
			continue;
		parents++;
		most = MAX(most, links_between(sibling->node, port->peer->node));
	}
	return parents * most == sibling->uplinks ? parents : 0;
}

/* Where the model has an uplink, if the switch has as many such ports free as it lacks uplinks. */
static void describe_free_ports(struct out *text, const struct shape *shape, const struct sibling *sibling,
				const struct sibling *model)
{
	const struct node *node = sibling->node;
	size_t start = text->used;
	unsigned count = 0;

	FOR_EACH_PORT(port, model->node)
		if (leads_up(shape, port) && port->number <= node->port_count && !node->ports[port->number].peer)
			out_printf(text, "%s%u", count++ ? ", " : "; no link at port ", port->number);
	if (count != model->uplinks - sibling->uplinks)
		text->used = start;
}

/* A whole sibling that is cabled alike shows where the missing cables should go. */
static void describe_missing(struct out *text, const struct shape *shape, const struct node *node,
			     const struct node *model)
{
	size_t start = text->used;

	FOR_EACH_PORT(port, model) {
		if (!leads_up(shape, port) || !is_first_link_to_peer(port))
			continue;

		unsigned lacking = links_between(model, port->peer->node) - links_between(node, port->peer->node);

		if (lacking)
			out_printf(text, "%s%u to %s", text->used > start ? ", " : " It lacks ", lacking,
				   port->peer->node->name);
	}
}

static void report_missing(const struct diagnosis *diagnosis, const struct sibling *sibling,
			   const struct family *family)
{
	unsigned usual = family->model->uplinks;
	AUTO(out) struct out detail = { 0 };

	for (const struct sibling *model = family->members; model < family->members + family->count; model++) {
		if (model->uplinks != usual || !has_all_uplinks_of(diagnosis->shape, model->node, sibling->node))
			continue;
		describe_missing(&detail, diagnosis->shape, sibling->node, model->node);
		describe_free_ports(&detail, diagnosis->shape, sibling, model);
		out_char(&detail, '.');
		break;
	}
	at_node(diagnosis, sibling->node,
		findings_add(diagnosis->findings, &rules[UPLINK_MISSING],
			     "Traffic shares the uplinks that are left. Reseat or replace the missing cables.",
			     "%u uplink%s, where its siblings have %u.%s", sibling->uplinks,
			     sibling->uplinks == 1 ? "" : "s", usual, out_string(&detail)))
		->weight = (double)usual / sibling->uplinks;
}

/* Counts into with_uplinks[], which starts at zero. Of two numbers that are as common, the greater is the usual. */
static struct family family_of(const struct sibling *members, size_t count, size_t *with_uplinks)
{
	const struct sibling *model = members;

	for (size_t at = 0; at < count; at++)
		with_uplinks[members[at].uplinks]++;
	for (const struct sibling *other = members; other < members + count; other++)
		if ((COMPARE(with_uplinks[other->uplinks], with_uplinks[model->uplinks]) ?: COMPARE(other->uplinks, model->uplinks) ?: COMPARE(other->downlinks, model->downlinks)) > 0)
			model = other;
	return (struct family){ members, count, model };
}

/* Cables fail one by one. So a switch that has fewer to each of several switches was built so, given any reason. */
static bool is_design(const struct shape *shape, const struct sibling *sibling, const struct family *family,
		      const size_t *with_uplinks)
{
	const struct sibling *model = family->model;
	size_t alike = with_uplinks[sibling->uplinks];
	unsigned parents = even_parents(shape, sibling);
	bool lacks_many = 4 * sibling->uplinks < 3 * model->uplinks;
	bool is_smaller = 4 * sibling->downlinks < 3 * model->downlinks;
	bool needs_less = sibling->gbps_down * model->gbps_up <= 1.1 * model->gbps_down * sibling->gbps_up;
	bool has_no_like = with_uplinks[model->uplinks] == 1 && sibling->downlinks != model->downlinks;

	if (parents > 1 && parents == even_parents(shape, model) && (alike > 1 || needs_less || has_no_like))
		return true;
	return lacks_many && (is_smaller || alike >= MAX(3, family->count / 5));
}

static struct family check_family(const struct diagnosis *diagnosis, const struct sibling *members, size_t count)
{
	size_t with_uplinks[ALL_PORTS + 1] = { 0 };
	struct family family = family_of(members, count, with_uplinks);

	for (const struct sibling *sibling = members; sibling < members + count; sibling++)
		if (sibling->uplinks + sibling->unknown_links < family.model->uplinks &&
		    !is_design(diagnosis->shape, sibling, &family, with_uplinks))
			report_missing(diagnosis, sibling, &family);
	return family;
}

/* Siblings that have all lost one switch above are alike again, but unlike those of the other pods or planes. */
static void check_parents(const struct diagnosis *diagnosis, const struct family *family, const struct sibling *usual)
{
	const struct sibling *model = family->model;
	unsigned parents = even_parents(diagnosis->shape, usual);

	if (family->count < 2 || parents < 2 || model->unknown_links || model->downlinks < usual->downlinks ||
	    even_parents(diagnosis->shape, model) != parents - 1 ||
	    model->uplinks != usual->uplinks - usual->uplinks / parents)
		return;

	AUTO(out) struct out detail = { 0 };

	describe_free_ports(&detail, diagnosis->shape, model, usual);

	struct finding *finding = findings_add(
		diagnosis->findings, &rules[UPLINK_MISSING], "Look for a switch above them that has no power.",
		"These %zu switches have %u above them, where most of their tier have %u%s.", family->count,
		parents - 1, parents, out_string(&detail));

	finding->weight = (double)family->count;
	for (size_t at = 0; at < family->count; at++)
		at_node(diagnosis, family->members[at].node, finding);
}

static void check_sort(const struct diagnosis *diagnosis, const struct sibling *members, size_t total)
{
	size_t with_uplinks[ALL_PORTS + 1] = { 0 };
	const struct sibling *usual = family_of(members, total, with_uplinks).model;

	for (size_t first = 0, count; first < total; first += count) {
		for (count = 1; first + count < total; count++)
			if (members[first + count].family != members[first].family)
				break;

		struct family family = check_family(diagnosis, members + first, count);

		check_parents(diagnosis, &family, usual);
	}
}

/* A cable is in a dump at both its ends, so only a switch without a record can hide one. */
static bool lacks_a_switch_record(const struct fabric *fabric)
{
	FOR_EACH_NODE(node, fabric)
		if (fabric->damage_count && node_is_switch(node) &&
		    !value_known(node_value(node, &node_info.port_count)))
			return true;
	return false;
}

static void check_uplinks(const struct diagnosis *diagnosis)
{
	AUTO(vector) sibling_list siblings = list_siblings(diagnosis);

	for (size_t first = 0, count; first < siblings.count; first += count) {
		for (count = 1; first + count < siblings.count; count++)
			if (siblings.items[first + count].sort != siblings.items[first].sort)
				break;
		check_sort(diagnosis, siblings.items + first, count);
	}
}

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

static void run(const struct diagnosis *diagnosis)
{
	unsigned meshed_tier = has_meshed_top(diagnosis) ? diagnosis->shape->tier_count : 0;

	if (lacks_a_switch_record(diagnosis->fabric))
		findings_not_run(diagnosis->findings, &rules[UPLINK_MISSING], "the file has lost records of switches");
	else if (diagnosis->shape->tier_count)
		check_uplinks(diagnosis);
	else if (diagnosis->findings->summary.switches > 2)
		findings_not_run(diagnosis->findings, &rules[UPLINK_MISSING], "the cabling is no tree");
	FOR_EACH_LINK(port, diagnosis->fabric)
		if (leads_to_switch(port))
			check_link(diagnosis, port, meshed_tier);
}

RULE_FAMILY(cabling, rules, run);
