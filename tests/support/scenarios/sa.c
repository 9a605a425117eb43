#include <string.h>

#include "support/scenario.h"

static void rename_node(struct image *image, struct image_node *node, const char *name)
{
	strncpy((char *)image_bytes(image, node->ports, &node_description.record, 0), name, DESCRIPTION_SIZE - 1);
}

/* LIDs 1 to 4 are adapters, of which 2 and 3 share a name; the SA is slow to start, and then moves to another QP. */
SCENARIO(awkward_sa)
{
	struct image *image = image_fat_tree(4, 2, 1, SPEED_NDR);

	rename_node(image, image_port_of_lid(image, 2)->node, "localhost HCA-1");
	rename_node(image, image_port_of_lid(image, 3)->node, "localhost HCA-1");
	rename_node(image, image_port_of_lid(image, 4)->node, "evil\033[2J\"");
	rename_node(image, image_port_of_lid(image, 5)->node, "MF0;leaf01:MQM9700/U1");
	image_put(image, image->local, &sm_info.sm_key, 0x5ec2e7);
	image_put(image, image->local, &port_info.m_key, 0x5ec2e7);
	image->local->node->faults = (struct image_faults){ .busy_replies = 2, .redirect_qp = 77 };
	return image;
}
