/* GUIDs and LIDs that should be unique. */
#include <inttypes.h>

#include "base/out.h"
#include "diagnose/rules.h"

enum { DUPLICATE_GUID, DUPLICATE_LID };

static const struct rule rules[] = {
	[DUPLICATE_GUID] = { "duplicate-guid", SEVERITY_ERROR, "Two nodes or ports have one GUID" },
	[DUPLICATE_LID] = { "duplicate-lid", SEVERITY_ERROR, "Two ports have one LID" },
};

/* An end port with the range of GUIDs or LIDs that it answers to. */
struct claim {
	uint64_t first, last;
	const struct port *port;
};

typedef VECTOR(struct claim) claim_list;

static int compare_claims(const void *left, const void *right)
{
	const struct claim *a = left, *b = right;

	return COMPARE(a->first, b->first) ?: COMPARE(a->port->node->index, b->port->node->index) ?: COMPARE(a->port->number, b->port->number);
}

/* Twins often have one name too, so only their neighbours tell them apart. */
static void describe_whereabouts(struct out *text, const struct claim *claims, size_t count)
{
	enum { NAMED = 4 };

	for (size_t at = 0; at < MIN(count, NAMED); at++) {
		const struct port *port = claims[at].port;
		const struct port *neighbour = (port->peer ? port : port->node->entrance)->peer;

		out_printf(text, "%s%s", at ? ", " : "", port->node->name);
		if (neighbour)
			out_printf(text, " behind %s port %u", neighbour->node->name, neighbour->number);
	}
	if (count > NAMED)
		out_str(text, " and more");
}

static bool are_twins(const struct claim *claims, size_t count)
{
	for (size_t at = 1; at < count; at++)
		if (claims[at].port->node == claims[0].port->node ||
		    claims[at].port->node->guid != claims[0].port->node->guid)
			return false;
	return true;
}

static void report(const struct diagnosis *diagnosis, const struct rule *rule, const char *what,
		   const struct claim *claims, size_t count)
{
	AUTO(out) struct out where = { 0 };
	struct finding *finding;

	describe_whereabouts(&where, claims, count);
	if (rule == &rules[DUPLICATE_LID])
		finding = findings_add(
			diagnosis->findings, rule,
			"Only one of them gets its traffic. Make the subnet manager assign LIDs afresh (opensm -r).",
			"%zu ports have LID %" PRIu64 ": %s.", count, claims[1].first, out_string(&where));
	else
		finding = findings_add(
			diagnosis->findings, rule,
			"The subnet manager cannot tell them apart. Unplug all but one, and burn new GUIDs into them.",
			"%zu %s have GUID 0x%016" PRIx64 ": %s.", count, what, claims[0].first, out_string(&where));
	for (size_t at = 0; at < count; at++)
		at_port(diagnosis, claims[at].port, finding);
}

/* What twins also share is no news. */
static void report_overlaps(const struct diagnosis *diagnosis, const struct rule *rule, bool of_nodes,
			    claim_list *claims)
{
	SORT(claims, compare_claims);
	for (size_t first = 0, count; first < claims->count; first += count) {
		const struct claim *run = claims->items + first;
		uint64_t last = run->last;

		for (count = 1; first + count < claims->count && run[count].first <= last; count++)
			last = MAX(last, run[count].last);
		if (count > 1 && (of_nodes || !are_twins(run, count)))
			report(diagnosis, rule, of_nodes ? "nodes" : "ports", run, count);
	}
}

/* A plane that is down has no GUID, so the one before may be further back. */
static bool is_later_plane(const struct port *end)
{
	for (const struct port *earlier = end->node->ports + 1; earlier < end; earlier++)
		if (are_planes_of_one_port(earlier, end))
			return true;
	return false;
}

static void run(const struct diagnosis *diagnosis)
{
	AUTO(vector) claim_list node_guids = { 0 }, port_guids = { 0 }, lids = { 0 };

	FOR_EACH_NODE(node, diagnosis->fabric) {
		PUSH(&node_guids, (struct claim){ node->guid, node->guid, node->ports });
		FOR_EACH_END_PORT(end, node) {
			uint64_t lid = port_lid(end).number;

			if (is_later_plane(end))
				continue;
			if (end->guid)
				PUSH(&port_guids, (struct claim){ end->guid, end->guid, end });
			if (lid_is_unicast(lid))
				PUSH(&lids,
				     (struct claim){ lid,
						     lid + lids_with_lmc(port_value(end, &port_info.lmc).number) - 1,
						     end });
		}
	}
	report_overlaps(diagnosis, &rules[DUPLICATE_GUID], true, &node_guids);
	report_overlaps(diagnosis, &rules[DUPLICATE_GUID], false, &port_guids);
	report_overlaps(diagnosis, &rules[DUPLICATE_LID], false, &lids);
}

RULE_FAMILY(identity, rules, run);
