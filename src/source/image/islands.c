/* A file may hold more than one sweep reaches: two fabrics, what lies behind an adapter, or the pieces of a cut dump.
 */
#include "source/image/image.h"

typedef VECTOR(struct image_port *) port_list;

/* Marks the switches that directed routes reach from a port, and the ports of other nodes. */
static void flood(struct image_port *start, port_list *pending)
{
	PUSH(pending, start);
	if (start->peer)
		PUSH(pending, start->peer);
	while (pending->count) {
		struct image_port *end = image_end_port(pending->items[--pending->count]);

		if (end->is_reached)
			continue;
		end->is_reached = end->node->ports[0].is_reached = true;
		for (unsigned number = 1; !end->number && number <= end->node->port_count; number++)
			if (end[number].peer)
				PUSH(pending, end[number].peer);
	}
}

static void add_island(struct image *image, struct image_port *start, port_list *pending)
{
	PUSH(&image->islands, start);
	flood(start, pending);
}

void image_find_islands(struct image *image)
{
	AUTO(vector) port_list pending = { 0 };

	flood(image->local, &pending);
	FOR_EACH(node, &image->nodes)
		if ((*node)->type == NODE_TYPE_SWITCH && !(*node)->ports[0].is_reached)
			add_island(image, (*node)->ports, &pending);
	FOR_EACH(at, &image->nodes) {
		struct image_node *node = *at;

		for (unsigned number = 1; node->type != NODE_TYPE_SWITCH && number <= node->port_count; number++)
			if (node->ports[number].peer && !node->ports[number].is_reached)
				add_island(image, &node->ports[number], &pending);
		if (!node->ports[0].is_reached)
			add_island(image, &node->ports[1], &pending);
	}
}

static uint64_t guid_of(const struct image_node *node)
{
	return image_get(node->ports, &node_info.node_guid);
}

static int compare_guids(const void *left, const void *right)
{
	return COMPARE(guid_of(*(struct image_node *const *)left), guid_of(*(struct image_node *const *)right));
}

static int compare_with_guid(const void *guid, const void *node)
{
	return COMPARE(*(const uint64_t *)guid, guid_of(*(struct image_node *const *)node));
}

struct image_port *image_switch_of_guid(struct image *image, uint64_t guid)
{
	if (!image->by_guid.count) {
		FOR_EACH(node, &image->nodes)
			PUSH(&image->by_guid, *node);
		SORT(&image->by_guid, compare_guids);
	}

	struct image_node **first = image->by_guid.items, **last = first + image->by_guid.count - 1;
	struct image_node **found = bsearch(&guid, first, image->by_guid.count, sizeof(*first), compare_with_guid);

	if (!found || (found > first && guid_of(found[-1]) == guid) || (found < last && guid_of(found[1]) == guid))
		return NULL;
	return (*found)->type == NODE_TYPE_SWITCH ? (*found)->ports : NULL;
}
