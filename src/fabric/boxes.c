#include "fabric/boxes.h"

#include <string.h>

#include "fabric/node_index.h"
#include "fabric/outline.h"

enum { QUANTUM_3 = 0xd2f4, CHIP_SUFFIX = sizeof("/U1") - 1 };

/* 3 for "MF0;leaf01:Q3400_RA/U3"; else 0. */
static unsigned chip_number(const char *name)
{
	const char *suffix = name ? strrchr(name, '/') : NULL;
	bool is_chip = suffix && strlen(suffix) == CHIP_SUFFIX && suffix[1] == 'U' && suffix[2] > '0' &&
		       suffix[2] <= '0' + MOST_PLANES;

	return is_chip ? suffix[2] - '0' : 0;
}

bool is_chip_of_four(const struct node *node)
{
	return node_is_switch(node) && chip_number(node->description) && strstr(node->description, ":Q34");
}

static bool may_be_chip(const struct node *node)
{
	if (!node_is_switch(node))
		return false;
	if (value_is(node_value(node, &node_info.device_id), QUANTUM_3) || is_chip_of_four(node))
		return true;
	FOR_EACH_PORT(port, node)
		if (port->peer)
			return port_speed(port) >= SPEED_XDR;
	return false;
}

/* The chips of a box have one system GUID. Where a file has none, they have one name but for its last digit. */
static int compare_boxes(const struct node *a, const struct node *b)
{
	uint64_t left = node_value(a, &node_info.system_guid).number,
		 right = node_value(b, &node_info.system_guid).number;
	bool left_is_named = chip_number(a->description), right_is_named = chip_number(b->description);

	if (left || right)
		return COMPARE(left, right);
	if (!left_is_named || !right_is_named)
		return COMPARE(left_is_named, right_is_named) ?: COMPARE(a->index, b->index);

	size_t length = strlen(a->description);

	return COMPARE(length, strlen(b->description)) ?: strncmp(a->description, b->description, length - 1);
}

static int compare_chips(const void *left, const void *right)
{
	const struct node *a = *(struct node *const *)left, *b = *(struct node *const *)right;

	return compare_boxes(a, b) ?: COMPARE(a->guid, b->guid);
}

static bool are_one_cable(const struct port *a, const struct port *b)
{
	if (!a->peer || !b->peer)
		return false;
	if (!node_is_switch(a->peer->node))
		return are_planes_of_one_port(a->peer, b->peer);
	return a->peer->number == b->peer->number && compare_boxes(a->peer->node, b->peer->node) == 0 &&
	       compare_boxes(a->peer->node, a->node) != 0;
}

/* Some boxes hold two switches that have nothing to do with each other. */
static bool are_planes(struct node *const *chips, size_t count)
{
	bool share_a_cable = false;

	if (count > MOST_PLANES)
		return false;
	for (size_t at = 1; at < count; at++) {
		if (chips[at]->port_count != chips[0]->port_count || chips[at]->guid == chips[at - 1]->guid)
			return false;
		share_a_cable |= is_chip_of_four(chips[at]);
		FOR_EACH_PORT(port, chips[at])
			share_a_cable |= are_one_cable(port, &chips[at - 1]->ports[port->number]);
	}
	return share_a_cable;
}

/* A chip's name gives its plane. Failing that, they are in the order of their GUIDs. */
static struct box make_box(struct node *const *chips, size_t count)
{
	struct box box = { .planes = is_chip_of_four(chips[0]) ? 4 : 2, .chip_count = count };
	unsigned numbers = 0;

	for (size_t at = 0; at < count; at++)
		numbers |= BIT(chip_number(chips[at]->description));

	bool are_numbered = !(numbers & BIT(0)) && (size_t)__builtin_popcount(numbers) == count;

	for (size_t at = 0; at < count; at++) {
		unsigned plane = are_numbered ? chip_number(chips[at]->description) - 1 : at;

		box.chips[plane] = chips[at];
		while (box.planes <= plane)
			box.planes *= 2;
	}
	for (unsigned plane = 0; !box.first; plane++)
		box.first = box.chips[plane];
	return box;
}

static void find_boxes(struct boxes *boxes, const struct fabric *fabric)
{
	AUTO(vector) node_list chips = { 0 };

	FOR_EACH_NODE(node, fabric)
		if (may_be_chip(node))
			PUSH(&chips, node);
	SORT(&chips, compare_chips);
	FOR_EACH_RUN(first, end, &chips, compare_boxes(*first, *end) == 0) {
		if (!are_planes(first, end - first))
			continue;
		PUSH(&boxes->list, make_box(first, end - first));
		for (struct node **chip = first; chip < end; chip++)
			boxes->of_node[(*chip)->index] = boxes->list.count;
	}
}

const struct box *box_of(const struct boxes *boxes, const struct node *node)
{
	return boxes->of_node[node->index] ? &boxes->list.items[boxes->of_node[node->index] - 1] : NULL;
}

const struct port *first_plane(const struct boxes *boxes, const struct port *port)
{
	const struct box *own = box_of(boxes, port->node), *far = port->peer ? box_of(boxes, port->peer->node) : NULL;

	if (own)
		return &own->first->ports[port->number];
	if (!far || node_is_switch(port->node) || port->node->port_count < far->planes)
		return port;

	const struct port *first = port - (port->number - 1) % far->planes;

	return !first->peer || are_planes_of_one_port(first, port) ? first : port;
}

const struct port *linked_plane(const struct box *box, unsigned number)
{
	for (unsigned plane = 0; plane < box->planes; plane++)
		if (box->chips[plane] && box->chips[plane]->ports[number].peer)
			return &box->chips[plane]->ports[number];
	return NULL;
}

static void drop_chip_suffix(const char *name)
{
	if (chip_number(name))
		((char *)name)[strlen(name) - CHIP_SUFFIX] = '\0';
}

static void take_state(struct port *port, const struct port *plane)
{
	port->readings = plane->readings;
	port->far_end = plane->far_end;
}

static struct node *add_folded(struct boxes *boxes, const struct node *original)
{
	struct node *node = outline_add_node(boxes->outline, original);

	if (box_of(boxes, original)) {
		drop_chip_suffix(node->name);
		drop_chip_suffix(node->description);
	}
	for (unsigned number = 0; number <= node->port_count; number++) {
		take_state(&node->ports[number], &original->ports[number]);
		node->ports[number].index = original->ports[number].index;
	}
	return node;
}

static struct port *folded_port(const struct boxes *boxes, struct node *const *folded_nodes, const struct port *port)
{
	const struct port *first = first_plane(boxes, port);

	return &folded_nodes[first->node->index]->ports[first->number];
}

static void fold(struct boxes *boxes, const struct fabric *fabric)
{
	AUTO(memory) struct node **nodes = allocate(fabric->nodes.count, sizeof(*nodes));

	boxes->folded = boxes->outline = fabric_new();
	FOR_EACH_NODE(node, fabric)
		if (first_plane(boxes, node->ports) == node->ports)
			nodes[node->index] = add_folded(boxes, node);
	FOR_EACH_NODE(node, fabric) {
		FOR_EACH_PORT(plane, node) {
			struct port *port = folded_port(boxes, nodes, plane);
			bool leaves_box = plane->peer && (!box_of(boxes, node) ||
							  box_of(boxes, node) != box_of(boxes, plane->peer->node));

			if (!port->peer && (leaves_box || state_is_gap(plane->far_end)))
				take_state(port, plane);
			if (!leaves_box || port->peer)
				continue;
			outline_join(port, folded_port(boxes, nodes, plane->peer));
			if (port->peer)
				take_state(port->peer, plane->peer);
		}
	}
	boxes->outline->origin = fabric->origin ? folded_port(boxes, nodes, fabric->origin) : NULL;
	boxes->outline->port_count = fabric->port_count;
	boxes->outline->is_file = fabric->is_file;
	boxes->outline->damage = fabric->damage;
	boxes->outline->damage_count = fabric->damage_count;
}

struct boxes boxes_of(const struct fabric *fabric)
{
	struct boxes boxes = { .folded = fabric, .of_node = allocate(fabric->nodes.count, sizeof(*boxes.of_node)) };

	find_boxes(&boxes, fabric);
	if (boxes.list.count)
		fold(&boxes, fabric);
	return boxes;
}

void boxes_cleanup(struct boxes *boxes)
{
	fabric_cleanup(&boxes->outline);
	free(boxes->list.items);
	free(boxes->of_node);
}
