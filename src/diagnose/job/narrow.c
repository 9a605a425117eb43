/* Which findings are a scope's. The rules run on the whole fabric, as those that compare need the rest. */
#include "diagnose/job/job.h"
#include "diagnose/rules.h"
#include "fabric/boxes.h"
#include "routes/scope.h"

/* Wherever its cause is. */
static bool touches_everyone(const struct finding *finding)
{
	return IS_ONE_OF(finding->rule->name, "no-sm", "several-masters") ||
	       (!finding->ports.count && finding->severity > SEVERITY_INFO);
}

/* Then an empty port of a leaf that it names should have been an uplink. */
static bool is_of_absent_trunk(const struct finding *finding)
{
	const struct finding_port *ports = finding->ports.items;

	return ports[0].is_switch && (finding->is_link ? ports[1].is_switch : finding->rule->is_cabling);
}

static void flag_hosts_of_leaf(const struct scope *scope, const struct node *node, bool *flags)
{
	const struct scope_leaf *leaf = scope_leaf_of(scope, node);

	if (leaf)
		FOR_EACH(place, &leaf->hosts)
			flags[*place] = true;
}

/* What a switch above the leaves lacks is no link of a route, and so lies outside. */
static void flag_at_node(const struct scope *scope, const struct finding *finding, const struct node *node,
			 unsigned number, bool *flags)
{
	const struct port *port = &node->ports[number];
	bool is_of_absent_link = number && !port_is_up(port) && (finding->is_link || finding->rule->is_cabling);

	if (is_of_absent_link ? is_of_absent_trunk(finding) : !number && finding->rule->is_cabling)
		flag_hosts_of_leaf(scope, node, flags);
	else if (!number)
		FOR_EACH_PORT(each, node)
			scope_flag_users(scope, each, flags);
	else if (!is_of_absent_link)
		scope_flag_users(scope, port, flags);
}

/* What is lost is known only by its name. */
static void flag_at(const struct scope *scope, const struct boxes *boxes, const struct finding *finding,
		    const struct finding_port *named, bool *flags)
{
	const struct scope_host *host = named->is_switch ? NULL : scope_host_named(scope, named->name);

	if (host)
		flags[host - scope->hosts.items] = true;
	for (const struct node *node = fabric_node_of_guid(scope->fabric, named->guid); node; node = node->twin) {
		const struct box *box = box_of(boxes, node);
		bool is_of_box = box && finding->rule->is_cabling;

		for (unsigned plane = 0; plane < (is_of_box ? box->planes : 1); plane++) {
			const struct node *chip = is_of_box ? box->chips[plane] : node;

			if (chip && named->number <= chip->port_count)
				flag_at_node(scope, finding, chip, named->number, flags);
		}
	}
}

static struct host_names touched_hosts(struct findings *findings, const struct scope *scope, const struct boxes *boxes,
				       const struct finding *finding)
{
	AUTO(memory) bool *flags = allocate(scope->hosts.count, sizeof(*flags));
	struct host_names touched = { 0 };
	size_t count = 0;

	if (touches_everyone(finding))
		memset(flags, true, scope->hosts.count);
	FOR_EACH(named, &finding->ports)
		flag_at(scope, boxes, finding, named, flags);
	for (size_t place = 0; place < scope->hosts.count; place++)
		count += flags[place];
	if (!count)
		return touched;
	touched.names = arena_allocate(&findings->arena, count * sizeof(*touched.names));
	for (size_t place = 0; place < scope->hosts.count; place++)
		if (flags[place])
			touched.names[touched.count++] = findings->job->hosts.names[place];
	return touched;
}

static void note_what_a_sketch_hides(struct findings *findings)
{
	static const char *const comparing[] = { "duplicate-guid", "duplicate-lid", "firmware-mixed" };

	for (size_t at = 0; at < COUNT_OF(comparing); at++)
		findings_not_run(findings, rule_named(comparing[at], OF_FABRIC), "against nodes outside the scope");
}

void keep_findings_in_scope(struct findings *findings, const struct scope *scope)
{
	AUTO(boxes) struct boxes boxes = boxes_of(scope->fabric);
	size_t kept = 0;

	FOR_EACH(finding, &findings->list) {
		(*finding)->hosts = touched_hosts(findings, scope, &boxes, *finding);
		if ((*finding)->hosts.count)
			findings->list.items[kept++] = *finding;
		else
			free((*finding)->ports.items);
	}
	findings->list.count = kept;
	if (scope->fabric->is_sketch)
		note_what_a_sketch_hides(findings);
}

static bool tells_of_gaps(const struct findings *findings)
{
	return findings_have(findings, "unresponsive") || findings_have(findings, "counters-unread") ||
	       findings_have(findings, "attribute-unread") || findings_have(findings, "file-damaged");
}

void findings_of_scope(struct findings *chosen, const struct findings *all, const struct scope *scope,
		       const struct acceptance *acceptance)
{
	AUTO(shape) struct shape shape = shape_of(scope->fabric);
	AUTO(boxes) struct boxes boxes = boxes_of(scope->fabric);
	const struct diagnosis diagnosis = { scope->fabric, chosen, .scope = scope, .shape = &shape, .boxes = &boxes };

	chosen->summary = all->summary;
	FOR_EACH(note, &all->not_run)
		PUSH(&chosen->not_run, *note);
	FOR_EACH(finding, &all->list) {
		struct finding *copy = arena_allocate(&chosen->arena, sizeof(*copy));

		*copy = **finding;
		copy->ports = (typeof(copy->ports)){ 0 };
		FOR_EACH(port, &(*finding)->ports)
			PUSH(&copy->ports, *port);
		PUSH(&chosen->list, copy);
	}
	summarise_job(&diagnosis);
	report_hosts_not_found(&diagnosis);
	keep_findings_in_scope(chosen, scope);
	acceptance_apply(acceptance, OF_FABRIC, chosen); /* for the hosts that were not found */
	findings_sort(chosen);
	chosen->incomplete = all->incomplete && (tells_of_gaps(chosen) || !tells_of_gaps(all));
}
