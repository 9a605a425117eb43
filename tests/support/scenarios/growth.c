/* For scripts/bench: one shape at two sizes, and each of them after a day in which a few things went wrong. */
#include "fields/pma.h"
#include "snapshot/like_ports.h"
#include "support/scenario.h"

/* The image counts in the memory of the program that it answers. This halves it, and it must then take no Set. */
static struct image *shrunk(struct image *given)
{
	AUTO(image) struct image *image = given;
	struct image *copy = image_new();
	struct like_ports like = { 0 };

	FOR_EACH(node, &image->nodes)
		image_add_node(copy, (*node)->type, (*node)->port_count);
	FOR_EACH(node, &image->nodes) {
		for (unsigned number = 0; number <= (*node)->port_count; number++) {
			const struct image_port *port = &(*node)->ports[number], *peer = port->peer;
			struct image_port *same = &copy->nodes.items[(*node)->index]->ports[number];

			same->guid = port->guid;
			same->peer = peer ? &copy->nodes.items[peer->node->index]->ports[peer->number] : NULL;
			like_ports_store(&like, copy, same, port->readings);
			copy->local = port == image->local ? same : copy->local;
		}
	}
	copy->network = image->network;
	return copy;
}

static struct image *a_day_later(struct image *image)
{
	struct image_node **adapters = image->nodes.items;

	image_unplug(image, &adapters[1000]->ports[1]);
	image_train(image, &adapters[2000]->ports[1], 2, SPEED_NDR);
	image_put(image, &adapters[3000]->ports[1], &port_counters_extended.symbol_errors, 412);
	return image;
}

SCENARIO(adapters_4096)
{
	return shrunk(image_fat_tree(64, 32, 4, SPEED_NDR));
}

SCENARIO(adapters_4096_later)
{
	return shrunk(a_day_later(image_fat_tree(64, 32, 4, SPEED_NDR)));
}

SCENARIO(adapters_40960)
{
	return shrunk(image_fat_tree(64, 32, 40, SPEED_NDR));
}

SCENARIO(adapters_40960_later)
{
	return shrunk(a_day_later(image_fat_tree(64, 32, 40, SPEED_NDR)));
}
