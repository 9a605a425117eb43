#include "source/image/image.h"

#include <string.h>

struct image *image_new(void)
{
	return NEW(struct image);
}

void image_free(struct image *image)
{
	arena_cleanup(&image->arena);
	free(image->nodes.items);
	free(image->damage.items);
	free(image->islands.items);
	free(image->by_guid.items);
	free(image->by_lid);
	free(image);
}

struct image_node *image_add_node(struct image *image, enum node_type type, uint8_t port_count)
{
	struct image_node *node = arena_allocate(&image->arena, sizeof(*node));

	*node = (struct image_node){ .type = type, .port_count = port_count, .index = image->nodes.count };
	node->ports = arena_allocate(&image->arena, (port_count + 1) * sizeof(*node->ports));
	for (unsigned number = 0; number <= port_count; number++)
		node->ports[number] = (struct image_port){ .node = node, .number = number };
	PUSH(&image->nodes, node);
	return node;
}

void image_join(struct image_port *port, struct image_port *peer)
{
	port->peer = peer;
	peer->peer = port;
}

uint8_t *image_bytes(struct image *image, struct image_port *port, const struct record *record, uint32_t index)
{
	const struct reading blank = { .record = record, .modifier = index, .state = VALUE_READ };
	const struct reading *reading = readings_find(port->readings, record, index);

	return (uint8_t *)(reading ?: readings_store(&port->readings, &image->arena, &blank))->bytes;
}

void image_put(struct image *image, struct image_port *port, const struct field *field, uint64_t number)
{
	field_put(field, image_bytes(image, port, record_of_field(field), 0), number);
	if (field == &port_info.lid || field == &port_info.lmc) {
		free(image->by_lid);
		image->by_lid = NULL;
	}
}

uint64_t image_get(const struct image_port *port, const struct field *field)
{
	return field_read(field, readings_find_field(port->readings, field), ALL_CAPABILITIES).number;
}

void image_put_state(struct image *image, struct image_port *port, const struct record *record, uint32_t index,
		     enum value_state state)
{
	const struct reading reading = { .record = record, .modifier = index, .state = state };

	readings_store(&port->readings, &image->arena, &reading);
}

void image_count(struct image *image, struct image_port *port, const char *key, uint64_t start, double per_second)
{
	struct image_counter **place = &port->counters;

	while (*place && strcmp((*place)->key, key) != 0)
		place = &(*place)->next;
	if (!*place)
		*place = arena_allocate(&image->arena, sizeof(**place));
	**place = (struct image_counter){ (*place)->next, key, start, per_second };
}

static void index_lids(struct image *image, struct image_port *port)
{
	unsigned base = image_get(port, &port_info.lid), count = lids_with_lmc(image_get(port, &port_info.lmc));

	for (unsigned lid = base; base && lid < base + count && lid <= LID_UNICAST_TOP; lid++)
		image->by_lid[lid] = image->by_lid[lid] ?: port;
}

struct image_port *image_port_of_lid(struct image *image, unsigned lid)
{
	if (!image->by_lid) {
		image->by_lid = allocate(LID_UNICAST_TOP + 1, sizeof(*image->by_lid));
		FOR_EACH(node, &image->nodes)
			for (unsigned number = 0; number <= (*node)->port_count; number++)
				if (image_end_port(&(*node)->ports[number]) == &(*node)->ports[number])
					index_lids(image, &(*node)->ports[number]);
	}
	return lid_is_unicast(lid) ? image->by_lid[lid] : NULL;
}
