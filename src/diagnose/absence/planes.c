/* XDR cables and switches that run on fewer planes than they have. */
#include <limits.h>

#include "diagnose/absence/absence.h"
#include "fabric/gaps.h"

enum { PLANE_MISSING };

static const struct rule rules[] = {
	[PLANE_MISSING] = { "plane-missing", SEVERITY_WARNING, "An XDR cable or switch lacks one of its planes" },
};

#define RESEAT "Reseat the cable at both ends. If the plane stays down, replace it."

/* "Plane 3 of 4 is", from a mask. */
static const char *name_planes(const struct diagnosis *diagnosis, unsigned missing, unsigned planes)
{
	bool is_one = __builtin_popcount(missing) == 1;
	AUTO(out) struct out numbers = { 0 };

	for (unsigned plane = 0; plane < planes; plane++)
		if (missing & BIT(plane))
			out_printf(&numbers, "%s%u", numbers.used ? ", " : "", plane + 1);
	return findings_text(diagnosis->findings, "%s %s of %u %s", is_one ? "Plane" : "Planes", out_string(&numbers),
			     planes, is_one ? "is" : "are");
}

/* Where a plane of the cable should arrive; NULL if the far end has no such plane. */
static const struct port *far_plane(const struct boxes *boxes, const struct port *linked, unsigned plane)
{
	const struct box *own = box_of(boxes, linked->node), *far = box_of(boxes, linked->peer->node);
	const struct port *first = first_plane(boxes, linked->peer);

	if (far)
		return far != own && far->chips[plane] ? &far->chips[plane]->ports[first->number] : NULL;
	if (node_is_switch(first->node) || first->number + own->planes - 1 > first->node->port_count)
		return NULL;
	return first + plane;
}

static bool is_surely_down(const struct diagnosis *diagnosis, const struct port *port)
{
	return !port->peer && !port_is_blind(diagnosis->fabric, port);
}

static void check_cable(const struct diagnosis *diagnosis, const struct box *box, const struct port *linked)
{
	unsigned missing = 0;

	for (unsigned plane = 0; plane < box->planes; plane++) {
		const struct port *near = box->chips[plane] ? &box->chips[plane]->ports[linked->number] : NULL;
		const struct port *far = near ? far_plane(diagnosis->boxes, linked, plane) : NULL;

		if (!far || !is_surely_down(diagnosis, near) || far->peer || diagnosis->absence->links[near->index])
			continue;
		missing |= BIT(plane);
		diagnosis->absence->links[near->index] = diagnosis->absence->links[far->index] = ABSENT_PLANE;
	}
	if (!missing)
		return;

	unsigned first = __builtin_ctz(missing);
	struct finding *finding = findings_add(diagnosis->findings, &rules[PLANE_MISSING], RESEAT,
					       "%s down, while others of the same cable are up.",
					       name_planes(diagnosis, missing, box->planes));

	at_port(diagnosis, &box->chips[first]->ports[linked->number], finding);
	at_port(diagnosis, far_plane(diagnosis->boxes, linked, first), finding)->is_link = true;
}

/* A chip that has hung is in the finding of unresponsive. The other planes tell where a silent port leads. */
static bool *mark_boxes_with_silent_chip(const struct diagnosis *diagnosis)
{
	const struct boxes *boxes = diagnosis->boxes;
	bool *has_silent_chip = allocate(boxes->list.count, sizeof(*has_silent_chip));

	FOR_EACH_NODE(node, diagnosis->fabric) {
		FOR_EACH_PORT(port, node) {
			if (!box_of(boxes, node) || !port_has_silent_peer(port))
				continue;

			const struct port *linked = linked_plane(box_of(boxes, node), port->number);
			const struct box *far = linked ? box_of(boxes, linked->peer->node) : NULL;

			if (far)
				has_silent_chip[far - boxes->list.items] = true;
		}
	}
	return has_silent_chip;
}

static unsigned planes_without_chip(const struct box *box)
{
	unsigned missing = 0;

	for (unsigned plane = 0; plane < box->planes; plane++)
		missing |= box->chips[plane] ? 0 : BIT(plane);
	return missing;
}

static void at_box(const struct diagnosis *diagnosis, const struct box *box, struct finding *finding)
{
	const struct diagnosis *by_box = diagnosis->by_box;

	finding->severity = SEVERITY_ERROR;
	at_node(by_box, fabric_node_of_guid(by_box->fabric, box->first->guid), finding);
}

/* Planes need not be joined, so a fault beside the local port can hide one in every switch. Gives those planes. */
static unsigned check_whole_planes(const struct diagnosis *diagnosis)
{
	const struct boxes *boxes = diagnosis->boxes;
	unsigned missing = boxes->list.count > 1 ? UINT_MAX : 0;
	const struct box *nearest = boxes->list.items;

	FOR_EACH(box, &boxes->list) {
		missing &= planes_without_chip(box);
		nearest = box->first->index < nearest->first->index ? box : nearest;
	}
	if (!missing)
		return 0;
	diagnosis->findings->incomplete = true;
	at_box(diagnosis, nearest,
	       findings_add(
		       diagnosis->findings, &rules[PLANE_MISSING],
		       "Look at this switch, which is the nearest, and at the local cable. Check from another host.",
		       "%s out of reach in all %zu switches.", name_planes(diagnosis, missing, nearest->planes),
		       boxes->list.count));
	return missing;
}

static void check_boxes(const struct diagnosis *diagnosis)
{
	AUTO(memory) bool *has_silent_chip = mark_boxes_with_silent_chip(diagnosis);
	unsigned out_of_reach = check_whole_planes(diagnosis);

	FOR_EACH(box, &diagnosis->boxes->list) {
		unsigned missing = planes_without_chip(box) & ~out_of_reach;

		if (missing && !has_silent_chip[box - diagnosis->boxes->list.items])
			at_box(diagnosis, box,
			       findings_add(diagnosis->findings, &rules[PLANE_MISSING],
					    "The cables are not at fault. Read the switch's log, and reboot it.",
					    "%s gone from all its cables: only %u of its chips answer.",
					    name_planes(diagnosis, missing, box->planes), box->chip_count));
		FOR_EACH_PORT(port, box->first)
			if (linked_plane(box, port->number))
				check_cable(diagnosis, box, linked_plane(box, port->number));
	}
}

/* Of the planes that this port is the first linked one of; 0 if it is a later one, or they lead to a box. */
static unsigned count_planes(const struct diagnosis *diagnosis, const struct port *port)
{
	unsigned planes = 0;

	if (!port->peer || node_is_switch(port->node) || box_of(diagnosis->boxes, port->peer->node))
		return 0;
	FOR_EACH_PORT(other, port->node) {
		if (!other->peer || !are_planes_of_one_port(port, other))
			continue;
		if (other < port)
			return 0;
		planes++;
	}
	return planes;
}

static void report_adapter(const struct diagnosis *diagnosis, const struct port *port, unsigned planes)
{
	unsigned missing = 0, first = (port->number - 1) / planes * planes + 1;

	for (unsigned plane = 0; plane < planes && first + plane <= port->node->port_count; plane++) {
		const struct port *other = &port->node->ports[first + plane];

		if (!other->peer && !diagnosis->absence->links[other->index]) {
			missing |= BIT(plane);
			diagnosis->absence->links[other->index] = ABSENT_PLANE;
		}
	}
	if (missing)
		at_link(diagnosis, port->peer,
			findings_add(diagnosis->findings, &rules[PLANE_MISSING], RESEAT,
				     "%s down, while this one of the same cable is up.",
				     name_planes(diagnosis, missing, planes)));
}

/* A smaller switch has all the planes in one chip, so only the adapters with as many ports tell how many there are. */
static void check_adapters(const struct diagnosis *diagnosis)
{
	uint8_t most_planes[ALL_PORTS] = { 0 };

	FOR_EACH_NODE(node, diagnosis->fabric)
		FOR_EACH_PORT(port, node)
			most_planes[node->port_count] =
				MAX(most_planes[node->port_count], count_planes(diagnosis, port));
	FOR_EACH_NODE(node, diagnosis->fabric) {
		unsigned usual = most_planes[node->port_count] == 3 ? 4 : most_planes[node->port_count];

		FOR_EACH_PORT(port, node) {
			unsigned planes = usual > 1 && usual <= MOST_PLANES ? count_planes(diagnosis, port) : 0;

			if (planes && planes < usual && (planes > 1 || port_speed(port) >= SPEED_XDR))
				report_adapter(diagnosis, port, usual);
		}
	}
}

static bool sees_only_one_plane(const struct diagnosis *diagnosis)
{
	FOR_EACH_NODE(node, diagnosis->fabric)
		if (!diagnosis->boxes->list.count && is_chip_of_four(node))
			return true;
	return false;
}

static void run(const struct diagnosis *diagnosis)
{
	/* What a damaged file has lost is in the finding of file-damaged. */
	if (diagnosis->fabric->damage_count)
		return;
	if (sees_only_one_plane(diagnosis))
		findings_not_run(diagnosis->findings, &rules[PLANE_MISSING], "the sweep reached only one plane");
	check_boxes(diagnosis);
	if (!fabric_has_silent_peer(diagnosis->fabric))
		check_adapters(diagnosis);
}

RULE_FAMILY(planes, rules, run);
