/* Makes believable images, for the demo, the benchmarks and the tests. */
#pragma once

#include "fields/link.h"
#include "source/image/image.h"

/* The model follows from the speed. From HDR on, it has PortInfoExtended, FEC counters and 64-bit error counters. */
struct image_node *image_add_switch(struct image *image, uint64_t guid, const char *name, uint8_t port_count,
				    enum speed speed);
struct image_node *image_add_adapter(struct image *image, uint64_t guid, const char *name, uint8_t port_count,
				     enum speed speed);

/* Brings up a 4x link at the best speed of both ends; it is in Init until a subnet manager starts. */
void image_cable(struct image *image, struct image_port *port, struct image_port *peer);
void image_unplug(struct image *image, struct image_port *port);

/* Changes what a link runs at, and not what its ends allow. */
void image_train(struct image *image, struct image_port *port, unsigned lanes, enum speed speed);

/* Starts a master at this end port: it takes LID 1, gives a LID to each port without, and activates all links. */
void image_start_sm(struct image *image, struct image_port *master);
void image_add_sm(struct image *image, struct image_port *port, unsigned priority, enum sm_state state);

/* Gives each switch that has no forwarding table shortest routes, spread evenly. The first request for one does too. */
void image_route(struct image *image);

/*
 * A running fat tree of two levels, or with more than one pod of three. Half of a leaf's ports go to adapters, which
 * come first in the image's nodes. The first adapter is the local one and has the subnet manager.
 */
struct image *image_fat_tree(unsigned radix, unsigned leaves_in_pod, unsigned pods, enum speed speed);
