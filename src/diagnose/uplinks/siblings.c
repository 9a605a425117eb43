/* Which switches have fewer uplinks than their siblings, and were not built so. */
#include "diagnose/uplinks/siblings.h"

#include <math.h>

#include "diagnose/absence/absence.h"
#include "fabric/utilisation.h"

enum { UPLINK_MISSING };

static const struct rule rules[] = {
	[UPLINK_MISSING] = { "uplink-missing", SEVERITY_WARNING, "A switch has fewer uplinks than its siblings",
			     .is_cabling = true },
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
			sibling.lost_links += diagnosis->absence->links[port->index] == ABSENT_TO_SWITCH;
		}
		if (node_is_switch(node) && sibling.uplinks)
			PUSH(&siblings, sibling);
	}
	SORT(&siblings, compare_siblings);
	return siblings;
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

/* Where the rates of the model's links were not read, they are taken to be this sibling's. */
static bool needs_less(const struct sibling *sibling, const struct sibling *model)
{
	if (isnan(model->gbps_down + model->gbps_up))
		return sibling->downlinks * model->uplinks <= 1.1 * model->downlinks * sibling->uplinks;
	return sibling->gbps_down * model->gbps_up <= 1.1 * model->gbps_down * sibling->gbps_up;
}

/*
 * Cables fail one by one. So a switch that has fewer to each of several switches was built so, given any reason: less
 * bandwidth below, or another like it. So was one that lacks over a quarter, if it is smaller below or one of a class.
 */
static bool is_design(const struct shape *shape, const struct sibling *sibling, const struct family *family,
		      const size_t *with_uplinks)
{
	const struct sibling *model = family->model;
	size_t alike = with_uplinks[sibling->uplinks];
	unsigned parents = even_parents(shape, sibling);
	bool lacks_many = 4 * sibling->uplinks < 3 * model->uplinks;
	bool is_smaller = 4 * sibling->downlinks < 3 * model->downlinks;
	bool has_no_like = with_uplinks[model->uplinks] == 1 && sibling->downlinks != model->downlinks;

	if (parents > 1 && parents == even_parents(shape, model) &&
	    (alike > 1 || needs_less(sibling, model) || has_no_like))
		return true;
	return lacks_many && (is_smaller || alike >= MAX(3, family->count / 5));
}

/* A loss has its own finding, and must neither repeat here nor hide a cable that was missing before it. */
static unsigned usual_before_losses(const struct sibling *members, size_t count)
{
	size_t with_uplinks[ALL_PORTS + 1] = { 0 };
	unsigned usual = 0;

	for (size_t at = 0; at < count; at++)
		with_uplinks[members[at].uplinks + members[at].lost_links]++;
	for (unsigned uplinks = 1; uplinks <= ALL_PORTS; uplinks++)
		usual = with_uplinks[uplinks] >= with_uplinks[usual] ? uplinks : usual;
	return usual;
}

static struct family check_family(const struct diagnosis *diagnosis, const struct sibling *members, size_t count)
{
	size_t with_uplinks[ALL_PORTS + 1] = { 0 };
	struct family family = family_of(members, count, with_uplinks);
	unsigned usual = usual_before_losses(members, count);
	AUTO(vector) sibling_refs short_members = { 0 };

	for (const struct sibling *sibling = members; sibling < members + count; sibling++) {
		unsigned seen = sibling->uplinks + sibling->unknown_links;

		if (seen < family.model->uplinks && seen + sibling->lost_links < usual &&
		    !is_design(diagnosis->shape, sibling, &family, with_uplinks))
			PUSH(&short_members, sibling);
	}
	if (short_members.count)
		report_missing_uplinks(diagnosis, &rules[UPLINK_MISSING], &family, &short_members);
	return family;
}

/* Siblings that have all lost one switch above are alike again, but unlike those of the other pods or planes. */
static void check_parents(const struct diagnosis *diagnosis, const struct family *family, const struct sibling *usual)
{
	const struct sibling *model = family->model;
	unsigned parents = even_parents(diagnosis->shape, usual);

	if (family->count < 2 || parents < 2 || model->unknown_links || model->lost_links ||
	    model->downlinks < usual->downlinks || even_parents(diagnosis->shape, model) != parents - 1 ||
	    model->uplinks != usual->uplinks - usual->uplinks / parents)
		return;
	report_missing_parent(diagnosis, &rules[UPLINK_MISSING], family, usual, parents);
}

static void check_sort(const struct diagnosis *diagnosis, const struct sibling *members, size_t total)
{
	size_t with_uplinks[ALL_PORTS + 1] = { 0 };
	const struct sibling *usual = family_of(members, total, with_uplinks).model;

	FOR_EACH_RUN_IN(first, end, members, total, end->family == first->family) {
		struct family family = check_family(diagnosis, first, end - first);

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

	FOR_EACH_RUN(first, end, &siblings, end->sort == first->sort)
		check_sort(diagnosis, first, end - first);
}

static void run(const struct diagnosis *whole)
{
	const struct diagnosis *diagnosis = whole->by_box;

	if (lacks_a_switch_record(diagnosis->fabric))
		findings_not_run(diagnosis->findings, &rules[UPLINK_MISSING], "the file has lost records of switches");
	else if (diagnosis->shape->tier_count)
		check_uplinks(diagnosis);
	else if (diagnosis->findings->summary.switches > 2)
		findings_not_run(diagnosis->findings, &rules[UPLINK_MISSING], "the cabling is no tree");
}

RULE_FAMILY(uplinks, rules, run);
