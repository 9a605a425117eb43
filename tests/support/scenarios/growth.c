/* For scripts/bench: one shape at two sizes, and each of them after a day in which a few things went wrong. */
#include "support/scenario.h"

static struct image *a_day_later(struct image *image)
{
	struct image_node **adapters = image->nodes.items;

	image_unplug(image, &adapters[1000]->ports[1]);
	image_train(image, &adapters[2000]->ports[1], 2, SPEED_NDR);
	image_count(image, &adapters[3000]->ports[1], "symbol_errors", 412, 0);
	return image;
}

SCENARIO(adapters_4096)
{
	return image_fat_tree(64, 32, 4, SPEED_NDR);
}

SCENARIO(adapters_4096_later)
{
	return a_day_later(scenario_adapters_4096());
}

SCENARIO(adapters_40960)
{
	return image_fat_tree(64, 32, 40, SPEED_NDR);
}

SCENARIO(adapters_40960_later)
{
	return a_day_later(scenario_adapters_40960());
}
