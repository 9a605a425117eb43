/* Fat trees of 16 adapters, 4 leaves and 2 spines unless they say otherwise. A leaf's ports 1 to 4 go to adapters. */
#include <stdio.h>
#include <string.h>

#include "fields/pma.h"
#include "support/scenario.h"

enum { RADIX = 8, LEAVES = 4, FIRST_LEAF = LEAVES * RADIX / 2 };

static struct image_port *ports_of_leaf(const struct image *image, unsigned number)
{
	return image->nodes.items[FIRST_LEAF + number - 1]->ports;
}

static void describe(struct image *image, struct image_node *node, const char *text)
{
	strncpy((char *)image_bytes(image, node->ports, &node_description.record, 0), text, DESCRIPTION_SIZE - 1);
}

/* On leaf02, port 1 runs at 2x and port 2 at HDR. On leaf03, port 3 is down. The counters are of 64 bits. */
static struct image *worn_tree(enum speed speed)
{
	struct image *image = image_fat_tree(RADIX, LEAVES, 1, speed);
	struct image_port *ports = ports_of_leaf(image, 2);

	image_train(image, &ports[1], 2, speed);
	image_train(image, &ports[2], 4, SPEED_HDR);
	image_unplug(image, &ports_of_leaf(image, 3)[3]);
	image_count(image, &ports[1], "symbol_errors", 5000000000, 0);
	image_count(image, &ports[2], "symbol_errors", 7, 0);
	image_count(image, &ports[2], "xmit_wait", 123456, 0);
	image_count(image, ports[4].peer, "link_downed", 300, 0);
	for (unsigned number = 1; number <= RADIX; number++) {
		image_count(image, &ports[number], "xmit_data", UINT64_C(257) << 6 * (number - 1), 0);
		image_count(image, &ports[number], "rcv_packets", UINT64_C(1088) << 5 * (number - 1), 0);
	}
	return image;
}

SCENARIO(worn_ndr)
{
	return worn_tree(SPEED_NDR);
}

SCENARIO(worn_xdr_without_lid_routed_smps)
{
	struct image *image = worn_tree(SPEED_XDR);

	image->network.no_lid_routed_smps = true;
	return image;
}

/* Port 2 of leaf02 runs at QDR because its extended speeds were disabled. */
SCENARIO(held_back)
{
	struct image *image = image_fat_tree(RADIX, LEAVES, 1, SPEED_NDR);
	struct image_port *port = &ports_of_leaf(image, 2)[2];

	image_train(image, port, 4, SPEED_QDR);
	image_put(image, port, &port_info.speed_ext_enabled, 30);
	return image;
}

/* 512 adapters and 48 switches. */
SCENARIO(large_and_lossy)
{
	struct image *image = image_fat_tree(32, 32, 1, SPEED_NDR);

	image->network.loss = 0.01;
	return image;
}

/* The spines are one chassis, and so are two adapters. A router hangs on leaf04, and names are awkward. */
SCENARIO(assorted_nodes)
{
	struct image *image = image_fat_tree(RADIX, LEAVES, 1, SPEED_NDR);
	struct image_node **nodes = image->nodes.items, *router = ports_of_leaf(image, 4)[4].peer->node;

	for (unsigned at = 0; at < 2; at++) {
		image_put(image, nodes[FIRST_LEAF + LEAVES + at]->ports, &node_info.system_guid, 0xc4a5515);
		image_put(image, nodes[1 + at]->ports, &node_info.system_guid, 0x4057);
	}
	router->type = NODE_TYPE_ROUTER;
	image_put(image, router->ports, &node_info.node_type, NODE_TYPE_ROUTER);
	describe(image, nodes[3], "");
	image_put(image, image->local, &port_info.m_key, 0x5ec2e75ec2e7);
	return image;
}

/* 256 pairs of adapters, each with a system image GUID of its own. */
SCENARIO(many_chassis)
{
	struct image *image = image_fat_tree(32, 32, 1, SPEED_NDR);

	for (unsigned at = 0; at < 512; at++)
		image_put(image, image->nodes.items[at]->ports, &node_info.system_guid, 1 + at / 2);
	return image;
}

SCENARIO(awkward_name)
{
	struct image *image = image_fat_tree(RADIX, LEAVES, 1, SPEED_NDR);

	describe(image, image->nodes.items[1], "gpu \"7\" Zo\xc3\xab's\nrack");
	return image;
}

/* leaf02 loses the PortInfo of port 0, leaf03 that of port 2, and leaf04 the counters of port 1. */
SCENARIO(lost_replies)
{
	struct image *image = image_fat_tree(RADIX, LEAVES, 1, SPEED_NDR);

	image_put_state(image, &ports_of_leaf(image, 2)[0], &port_info.record, 0, VALUE_TIMED_OUT);
	image_put_state(image, &ports_of_leaf(image, 3)[2], &port_info.record, 0, VALUE_TIMED_OUT);
	image_put_state(image, &ports_of_leaf(image, 4)[1], &port_counters_extended.record, 0, VALUE_TIMED_OUT);
	return image;
}

/* leaf02 gives the counters of its first ports, and then seems to fall silent. */
SCENARIO(half_answered)
{
	struct image *image = image_fat_tree(RADIX, LEAVES, 1, SPEED_NDR);
	struct image_port *ports = ports_of_leaf(image, 2);

	image_count(image, &ports[1], "rcv_errors", 7, 0);
	for (unsigned number = 4; number <= RADIX; number++)
		image_put_state(image, &ports[number], &port_counters_extended.record, 0, VALUE_TIMED_OUT);
	return image;
}

/* Paths to leaf02 are on service level 5. */
SCENARIO(busy_sa)
{
	struct image *image = worn_tree(SPEED_NDR);

	image->local->node->faults.busy_replies = 1;
	ports_of_leaf(image, 2)->node->faults.path_sl = 5;
	return image;
}

/* An adapter and a row of 65 switches. */
SCENARIO(too_long_a_row)
{
	struct image *image = image_new();
	struct image_port *last = image->local = &image_add_adapter(image, 0x100, "host", 1, SPEED_NDR)->ports[1];

	for (unsigned number = 1; number <= 65; number++) {
		char name[DESCRIPTION_SIZE];

		snprintf(name, sizeof(name), "switch%u", number);

		struct image_port *ports = image_add_switch(image, 0x1000 + number, name, 2, SPEED_NDR)->ports;

		image_cable(image, last, &ports[1]);
		last = &ports[2];
	}
	image_start_sm(image, image->local);
	return image;
}
