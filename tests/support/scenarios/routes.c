#include "support/scenario.h"

/* 96 adapters, so that a table has two blocks, and no LID-routed SMPs. */
SCENARIO(routes_xdr)
{
	struct image *image = image_fat_tree(16, 12, 1, SPEED_XDR);

	image->network.no_lid_routed_smps = true;
	return image;
}

/* The local switch does not give the second block of its table. */
SCENARIO(routes_lost_block)
{
	struct image *image = image_fat_tree(16, 12, 1, SPEED_NDR);

	image_put_state(image, image->local->peer->node->ports, &linear_forwarding_table.record, 1, VALUE_TIMED_OUT);
	return image;
}
