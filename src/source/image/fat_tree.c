#include <assert.h>
#include <stdio.h>

#include "base/clock.h"
#include "source/image/builder.h"

#define ADAPTER_GUIDS UINT64_C(0x946dae0300000000)
#define SWITCH_GUIDS UINT64_C(0xb83fd20300000000)

enum { ADAPTERS_IN_HOST = 4 };

struct tree {
	struct image *image;
	unsigned radix;
	enum speed speed;
};

static struct image_port *free_port(struct image_node *node)
{
	struct image_port *port = &node->ports[1];

	while (port->peer)
		port++;
	return port;
}

/*
 * Adds a row of switches over the nodes from the first one on, each of which sends so many cables up. Cables are
 * dealt out in turn, or else fill one switch after the other.
 */
static void add_row(const struct tree *tree, const char *role, size_t first, size_t below, unsigned cables_each,
		    unsigned ports_down, bool in_turn)
{
	struct image *image = tree->image;
	size_t row = image->nodes.count, cables = below * cables_each, count = howmany(cables, ports_down);

	assert(count && cables_each);
	for (size_t at = 0; at < count; at++) {
		char name[DESCRIPTION_SIZE];

		snprintf(name, sizeof(name), "%s%02zu", role, at + 1);
		image_add_switch(image, SWITCH_GUIDS + 16 * (row + at), name, tree->radix, tree->speed);
	}
	for (size_t cable = 0; cable < cables; cable++)
		image_cable(image, free_port(image->nodes.items[first + cable / cables_each]),
			    free_port(image->nodes.items[row + (in_turn ? cable % count : cable / ports_down)]));
}

struct image *image_fat_tree(unsigned radix, unsigned leaves_in_pod, unsigned pods, enum speed speed)
{
	struct tree tree = { image_new(), radix, speed };
	struct image *image = tree.image;
	unsigned half = radix / 2, leaves = pods * leaves_in_pod, adapters = leaves * half;
	char name[DESCRIPTION_SIZE];

	for (unsigned at = 0; at < adapters; at++) {
		snprintf(name, sizeof(name), "gpu%04u mlx5_%u", at / ADAPTERS_IN_HOST + 1, at % ADAPTERS_IN_HOST);
		image_add_adapter(image, ADAPTER_GUIDS + 16 * (at + 1), name, 1, speed);
	}
	add_row(&tree, "leaf", 0, adapters, 1, half, false);
	for (unsigned pod = 0; pod < pods; pod++) {
		snprintf(name, sizeof(name), pods > 1 ? "pod%u-spine" : "spine", pod + 1);
		add_row(&tree, name, adapters + pod * leaves_in_pod, leaves_in_pod, half, pods > 1 ? half : radix,
			true);
	}
	if (pods > 1)
		add_row(&tree, "core", adapters + leaves, leaves, half, radix, true);

	image->local = &image->nodes.items[0]->ports[1];
	image->network = (struct image_network){ .delay = 20 * MICROSECOND, .service = 200 * MICROSECOND };
	image_start_sm(image, image->local);
	return image;
}
