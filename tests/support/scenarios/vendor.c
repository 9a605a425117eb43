#include <string.h>

#include "source/image/hardware.h"
#include "support/scenario.h"

static struct image *with_hardware(void)
{
	struct image *image = image_fat_tree(4, 2, 1, SPEED_NDR);

	image_add_hardware(image);
	return image;
}

/* Every node drops vendor MADs that lack the VS_Key 0x5ec2e75ec2e7. */
SCENARIO(vendor_keyed)
{
	struct image *image = with_hardware();

	FOR_EACH(node, &image->nodes)
		(*node)->faults.vs_key = 0x5ec2e75ec2e7;
	return image;
}

/* LID 1 is an InfiniScale III with the counter groups of its successor. LID 2 has an escape in its PSID. */
SCENARIO(infiniscale)
{
	struct image *image = with_hardware();
	struct image_port *node = image_port_of_lid(image, 1)->node->ports;

	image_put_register(image, node, &general_info.device_id, 0, DEVICE_INFINISCALE3);
	image_put_register(image, node, &general_info.short_major, 0, 1);
	image_put_register(image, node, &general_info.short_subminor, 0, 5);
	image_put_register(image, node, &general_info.major, 0, 0x020304);
	image_put_register(image, node, &general_info.build_id, 0, 0xbeef);
	image_put_register(image, node, &general_info.ini_version, 0, 12);
	image_put_register(image, node, &counter_group_info.groups, 0, 2);
	for (unsigned at = 0; at < 2; at++) {
		image_put_register(image, node, &counter_group_info.mask, at, 7 << at);
		image_put_register(image, node, &counter_groups.choice, at, 0);
	}
	for (unsigned at = 0; at < 18; at++) {
		image_put_register(image, node, &config_space.address, at, 0x100 + at);
		image_put_register(image, node, &config_space.data, at, at % 3 * 0x1234);
		image_put_register(image, node, &config_space.mask, at, 0xff0);
	}
	memcpy(image_bytes(image, image_port_of_lid(image, 2)->node->ports, &general_info.record, 0) +
		       general_info.psid.offset / 8,
	       "\033[2J", 4);
	return image;
}
