/* The real demo takes too long to sweep for each input. */
#include "base/clock.h"
#include "fuzz.h"
#include "history/demo.h"
#include "source/image/builder.h"
#include "source/image/demo.h"
#include "source/image/hardware.h"

DECLARE_WRAPPED(demo_history);
DECLARE_WRAPPED(demo_image);

struct image *WRAPPED(demo_image)(void)
{
	struct image *image = image_new();
	struct image_port *login = image_add_adapter(image, 0x10, "login mlx5_0", 1, SPEED_NDR)->ports;
	struct image_port *gpu1 = image_add_adapter(image, 0x20, "gpu1 mlx5_0", 1, SPEED_NDR)->ports;
	struct image_port *gpu2 = image_add_adapter(image, 0x30, "gpu2 mlx5_0", 1, SPEED_HDR)->ports;
	struct image_port *store = image_add_adapter(image, 0x40, "store mlx4_0", 2, SPEED_FDR)->ports;
	struct image_port *leaf1 = image_add_switch(image, 0x50, "leaf1", 4, SPEED_NDR)->ports;
	struct image_port *leaf2 = image_add_switch(image, 0x60, "leaf2", 4, SPEED_EDR)->ports;
	struct image_port *spine = image_add_switch(image, 0x70, "spine", 3, SPEED_NDR)->ports;
	struct image_port *cables[][2] = {
		{ &login[1], &leaf1[1] }, { &gpu1[1], &leaf1[2] },  { &gpu2[1], &leaf2[1] },  { &store[1], &leaf1[3] },
		{ &store[2], &leaf2[2] }, { &leaf1[4], &spine[1] }, { &leaf2[4], &spine[2] },
	};

	image->start_time = 1700000000 * SECOND;
	image->local = &login[1];
	for (size_t at = 0; at < COUNT_OF(cables); at++)
		image_cable(image, cables[at][0], cables[at][1]);
	image_start_sm(image, &gpu1[1]);
	image_add_hardware(image);
	image_count(image, &leaf1[4], "symbol_errors", 100, 10);
	image_count(image, &leaf1[2], "xmit_discards", 5, 1);
	image_count(image, &leaf1[2], "xmit_wait", 0, 2e10);
	return image;
}

/* The real demo's past is played on nodes that this one lacks. */
struct history *WRAPPED(demo_history)(struct error *error)
{
	error_set(error, ERROR_FAILURE, "the small demo has no past");
	return NULL;
}
