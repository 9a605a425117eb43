#include "diagnose/plane_findings.h"

#include <string.h>

#include "base/out.h"
#include "diagnose/physical/physical.h"
#include "fabric/boxes.h"

/* A finding, by the ports that it would have if it were of the first plane. */
struct placed {
	struct finding **entry; /* in the list of findings */
	uint32_t lowest, highest;
	unsigned plane;
};

/* The port that stands for all the planes of this one, and which of them this is, from 1; 0 if it has no planes. */
static unsigned find_plane(const struct boxes *boxes, const struct port *port, const struct port **first)
{
	const struct box *box = box_of(boxes, port->node);
	const struct port *end = leads_to_host(port) ? port->peer : port;
	unsigned planes = 0;

	*first = first_plane(boxes, port);
	for (unsigned plane = 0; box && plane < box->planes; plane++)
		if (box->chips[plane] == port->node)
			return plane + 1;
	if (node_is_switch(end->node) || !end->number || !end->guid)
		return 0;
	FOR_EACH_PORT(other, end->node)
		if (are_planes_of_one_port(other, end) && !planes++)
			*first = other;
	return planes > 1 ? end->number - (*first)->number + 1 : 0;
}

/* False unless all that the finding is about lies in one plane. */
static bool place(const struct diagnosis *diagnosis, struct finding **entry, struct placed *placed)
{
	*placed = (struct placed){ entry, .lowest = UINT32_MAX };
	for (size_t at = 0; at < finding_subjects(*entry); at++) {
		const struct port *port = port_of_finding(diagnosis->fabric, &(*entry)->ports.items[at]), *first;
		unsigned plane = port ? find_plane(diagnosis->boxes, port, &first) : 0;

		if (!plane && (*entry)->is_link)
			continue; /* the other end may tell */
		if (!plane || (placed->plane && plane != placed->plane))
			return false;
		placed->plane = plane;
		placed->lowest = MIN(placed->lowest, first->index);
		placed->highest = MAX(placed->highest, first->index);
	}
	return placed->plane;
}

static int compare_places(const struct placed *a, const struct placed *b)
{
	return strcmp((*a->entry)->rule->name, (*b->entry)->rule->name) ?: COMPARE(a->lowest, b->lowest) ?: COMPARE(a->highest, b->highest);
}

/* Not by weight: an alert or an accept line needs the same port from one sweep to the next. */
static int compare_placed(const void *left, const void *right)
{
	const struct placed *a = left, *b = right;

	return compare_places(a, b) ?: COMPARE((*b->entry)->severity, (*a->entry)->severity) ?: COMPARE(a->plane, b->plane);
}

/* Leaves NULL in the entries of those that it takes in. */
static void merge(struct findings *findings, const struct placed *group, size_t count)
{
	struct finding *kept = *group->entry;
	AUTO(out) struct out others = { 0 };
	unsigned named = 0;

	for (const struct placed *other = group + 1; other < group + count; other++) {
		if (other->plane == group->plane)
			continue;
		if (other->plane != other[-1].plane)
			out_printf(&others, "%s%u", named++ ? ", " : "", other->plane);
		kept->weight += (*other->entry)->weight;
		free((*other->entry)->ports.items);
		*other->entry = NULL;
	}
	if (named)
		kept->message = findings_text(findings, "%s This is plane %u, and the same is found in plane%s %s.",
					      kept->message, group->plane, plural(named), out_string(&others));
}

void merge_findings_of_planes(const struct diagnosis *diagnosis)
{
	struct findings *findings = diagnosis->findings;
	AUTO(vector) VECTOR(struct placed) all = { 0 };
	struct placed placed;

	FOR_EACH(entry, &findings->list)
		if (place(diagnosis, entry, &placed))
			PUSH(&all, placed);
	SORT(&all, compare_placed);
	FOR_EACH_RUN(first, end, &all, compare_places(first, end) == 0)
		merge(findings, first, end - first);
	KEEP_IF(entry, &findings->list, *entry);
}
