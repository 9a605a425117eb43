/* Cables that are missing or out of place, judged by the shape alone. */
#include "diagnose/rules.h"

#include "base/out.h"

enum { UPLINK_MISSING, LOOPED_CABLE, LINK_WITHIN_TIER };

static const struct rule rules[] = {
	[UPLINK_MISSING] = { "uplink-missing", SEVERITY_WARNING, "A switch has fewer uplinks than its siblings" },
	[LOOPED_CABLE] = { "looped-cable", SEVERITY_INFO, "A cable joins two ports of one switch" },
	[LINK_WITHIN_TIER] = { "link-within-tier", SEVERITY_INFO, "A cable joins two switches of one tier of a tree" },
};

/* Siblings are switches of one model and tier that are joined through the switches above them. */
struct sibling {
	const struct node *node;
	uint64_t family;
	unsigned uplinks, downlinks, unknown_links;
};

typedef VECTOR(struct sibling) sibling_list;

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

	return COMPARE(a->family, b->family) ?: COMPARE(a->node->index, b->node->index);
}

static sibling_list list_siblings(const struct diagnosis *diagnosis)
{
	AUTO(memory) uint32_t *families = find_families(diagnosis);
	sibling_list siblings = { 0 };

	FOR_EACH_NODE(node, diagnosis->fabric) {
		struct sibling sibling = { node, (uint64_t)families[node->index] << 16 |
							 node_value(node, &node_info.device_id).number };

		FOR_EACH_PORT(port, node) {
			sibling.uplinks += leads_up(diagnosis->shape, port);
			sibling.downlinks += leads_down(diagnosis->shape, port);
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
	start = text->used;
	FOR_EACH_PORT(port, model)
		if (leads_up(shape, port) && port->number <= node->port_count && !node->ports[port->number].peer)
			out_printf(text, "%s%u", text->used > start ? ", " : "; no link at port ", port->number);
	out_char(text, '.');
}

static void report_missing(const struct diagnosis *diagnosis, const struct sibling *sibling,
			   const struct sibling *family, size_t count, unsigned usual)
{
	AUTO(out) struct out detail = { 0 };

	for (const struct sibling *model = family; model < family + count && !detail.used; model++)
		if (model->uplinks == usual && has_all_uplinks_of(diagnosis->shape, model->node, sibling->node))
			describe_missing(&detail, diagnosis->shape, sibling->node, model->node);
	at_node(diagnosis, sibling->node,
		findings_add(diagnosis->findings, &rules[UPLINK_MISSING],
			     "Traffic shares the uplinks that are left. Reseat or replace the missing cables.",
			     "%u uplink%s, where its siblings have %u.%s", sibling->uplinks,
			     sibling->uplinks == 1 ? "" : "s", usual, out_string(&detail)))
		->weight = (double)usual / sibling->uplinks;
}

static void check_family(const struct diagnosis *diagnosis, const struct sibling *family, size_t count)
{
	size_t with_uplinks[ALL_PORTS + 1] = { 0 }, downlinks = 0;
	unsigned usual = 0;

	for (size_t at = 0; at < count; at++)
		with_uplinks[family[at].uplinks]++;
	for (unsigned uplinks = 1; uplinks <= ALL_PORTS; uplinks++)
		if (with_uplinks[uplinks] >= with_uplinks[usual])
			usual = with_uplinks[uplinks] ? uplinks : usual;
	for (size_t at = 0; at < count; at++)
		if (family[at].uplinks == usual)
			downlinks = MAX(downlinks, family[at].downlinks);

	for (const struct sibling *sibling = family; sibling < family + count; sibling++) {
		bool lacks_many = 4 * sibling->uplinks < 3 * usual;
		bool is_smaller = 4 * sibling->downlinks < 3 * downlinks;
		bool is_a_class = with_uplinks[sibling->uplinks] >= MAX(3, count / 5);

		if (sibling->uplinks + sibling->unknown_links < usual && !(lacks_many && (is_smaller || is_a_class)))
			report_missing(diagnosis, sibling, family, count, usual);
	}
}

static void check_uplinks(const struct diagnosis *diagnosis)
{
	AUTO(vector) sibling_list siblings = list_siblings(diagnosis);

	for (size_t first = 0, count; first < siblings.count; first += count) {
		for (count = 1; first + count < siblings.count; count++)
			if (siblings.items[first + count].family != siblings.items[first].family)
				break;
		check_family(diagnosis, siblings.items + first, count);
	}
}

static void check_link(const struct diagnosis *diagnosis, const struct port *port)
{
	const struct shape *shape = diagnosis->shape;
	unsigned tier = tier_of(shape, port->node);

	if (port->peer->node == port->node) {
		at_link(diagnosis, port,
			findings_add(diagnosis->findings, &rules[LOOPED_CABLE],
				     "It carries nothing. Remove it, or move one end.",
				     "Both ends are in one switch."));
	} else if (shape->tier_count > 1 && tier && tier == tier_of(shape, port->peer->node) &&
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
	if (diagnosis->shape->tier_count)
		check_uplinks(diagnosis);
	FOR_EACH_LINK(port, diagnosis->fabric)
		if (leads_to_switch(port))
			check_link(diagnosis, port);
}

RULE_FAMILY(cabling, rules, run);
