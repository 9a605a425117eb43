#include "source/image/demo.h"
#include "support/scenario.h"

SCENARIO(demo)
{
	return demo_image();
}

SCENARIO(healthy)
{
	return image_fat_tree(8, 4, 1, SPEED_NDR);
}

/* Every node drops SMPs that lack the M_Key 0x1234. */
SCENARIO(keyed)
{
	struct image *image = scenario_healthy();

	FOR_EACH(node, &image->nodes)
		(*node)->faults.m_key = 0x1234;
	return image;
}
