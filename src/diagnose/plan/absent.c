/* A switch or a host of the plan that is not there is one finding, however many cables it should have, and whatever
 * stands in its place. */
#include <fnmatch.h>
#include <strings.h>

#include "diagnose/plan/comparison.h"
#include "fabric/hosts.h"

/* An end of a missing link whose whole switch or host was not found. */
struct absent_end {
	size_t place; /* in the list of links */
	const struct plan_end *end;
	const char *name;
	int length;
	uint64_t guid; /* tells namesakes apart; 0 where the name stands for several nodes */
	size_t links;  /* of its node */
};

typedef VECTOR(struct absent_end) absent_list;

static int compare_names(const struct absent_end *a, const struct absent_end *b)
{
	return COMPARE(a->length, b->length) ?: strncasecmp(a->name, b->name, a->length) ?: COMPARE(a->guid, b->guid);
}

/* The node with more links is the likelier cause: a dead leaf hides its hosts. */
static int compare_ends(const void *left, const void *right)
{
	const struct absent_end *a = left, *b = right;

	return COMPARE(b->links, a->links) ?: compare_names(a, b) ?: COMPARE(a->place, b->place);
}

/* "gpu01" of "gpu01 mlx5_0", unless the host is here with other adapters. A name alone may be a switch's. */
static struct absent_end absent_end(const struct plan *plan, size_t place, const struct plan_end *end)
{
	const char *space = strchrnul(end->name, ' ');
	bool names_adapter = *space && !strchr(space + 1, ' ') && (end->host || strpbrk(space, "_-"));
	AUTO(memory) char *host = format_text("%.*s", (int)(space - end->name), end->name);
	bool is_whole_host = names_adapter && !node_index_named(&plan->index, host);
	bool is_chip_of_box = fnmatch("MF0;*/U[1-4]", end->name, FNM_PATHNAME) == 0;
	size_t length = is_whole_host ? strlen(host) : strlen(end->name) - (is_chip_of_box ? strlen("/U1") : 0);

	return (struct absent_end){ place, end, end->name, (int)length,
				    is_whole_host || is_chip_of_box ? 0 : end->guid };
}

/* No adapter's port has a high number, unless the plan counts a host's adapters by it. */
static bool is_of_switch(const struct absent_end *absent)
{
	enum { MOST_ADAPTER_PORTS = 2 };

	return absent->end->number > MOST_ADAPTER_PORTS && !absent->end->host && !absent->end->may_number_adapter;
}

const struct fabric_host *host_in_place(const struct comparison *comparison, const struct plan_link *link)
{
	FOR_EACH_END(end, link) {
		const struct port *found = present_peer(&link->ends[end == link->ends]);

		if (!end->node_count && found && !comparison->planned[found->index])
			return host_of(comparison->diagnosis->hosts, found->node);
	}
	return NULL;
}

static struct finding *add_absence(struct findings *findings, const struct rule *rule, size_t count,
				   const struct fabric_host *stand_in)
{
	struct finding *finding;

	if (stand_in) {
		finding = findings_add(
			findings, rule,
			"If that is the same machine, rename it or correct the plan. If not, move the cables.",
			"It was not found, and %zu of its planned cables lead to %s.", count, stand_in->name);
		finding->is = findings_text(findings, "%s is in its place.", stand_in->name);
	} else {
		finding = findings_add(findings, rule, "Check that it is installed and has power.",
				       "It was not found, and none of its %zu planned links is up.", count);
		finding->is = "Not found.";
	}
	finding->should_be = findings_text(findings, "In the fabric, with %zu links.", count);
	finding->subjects = 1;
	finding->weight = (double)count;
	return finding;
}

static void report_node(const struct comparison *comparison, const struct rule *rule, const struct absent_end *first,
			size_t count, plan_link_list *missing)
{
	const struct diagnosis *diagnosis = comparison->diagnosis;
	const char *name = findings_text(diagnosis->findings, "%.*s", first->length, first->name);
	const struct fabric_host *stand_in = NULL;
	size_t untold = 0;

	for (const struct absent_end *absent = first; absent < first + count; absent++) {
		const struct plan_link *link = missing->items[absent->place];

		if (!link)
			continue;
		if (untold++ && stand_in != host_in_place(comparison, link))
			return;
		stand_in = host_in_place(comparison, link);
	}
	if (untold < 2)
		return;

	struct finding *finding = add_absence(diagnosis->findings, rule, count, stand_in);

	finding_add_port(diagnosis->findings, finding, first->end->guid, name, 0);
	finding->rack = first->end->rack ? findings_text(diagnosis->findings, "%s", first->end->rack) : NULL;
	for (const struct absent_end *absent = first; absent < first + count; absent++) {
		const struct plan_link *link = missing->items[absent->place];

		finding->ports.items->is_switch |= is_of_switch(absent);
		if (link)
			at_planned_end(diagnosis, &link->ends[absent->end == link->ends], finding);
		missing->items[absent->place] = NULL;
	}
}

void plan_report_absent_nodes(const struct comparison *comparison, const struct rule *rule, plan_link_list *missing)
{
	AUTO(vector) absent_list ends = { 0 };

	FOR_EACH(link, missing)
		FOR_EACH_END(end, *link)
			if (!end->node_count)
				PUSH(&ends, absent_end(comparison->diagnosis->plan, link - missing->items, end));
	SORT(&ends, compare_ends);
	FOR_EACH_RUN(first, past, &ends, compare_names(first, past) == 0)
		for (struct absent_end *end = first; end < past; end++)
			end->links = past - first;
	SORT(&ends, compare_ends);
	for (size_t first = 0; first < ends.count; first += ends.items[first].links)
		report_node(comparison, rule, &ends.items[first], ends.items[first].links, missing);
	KEEP_IF(link, missing, *link);
}
