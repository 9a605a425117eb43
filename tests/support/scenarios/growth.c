/* For scripts/bench: one shape at two sizes. */
#include "support/scenario.h"

SCENARIO(adapters_4096)
{
	return image_fat_tree(64, 32, 4, SPEED_NDR);
}

SCENARIO(adapters_40960)
{
	return image_fat_tree(64, 32, 40, SPEED_NDR);
}
