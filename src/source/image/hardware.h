/* Gives the nodes of a made-up image NVIDIA's vendor MADs: sound firmware, chassis and modules, and faults in them. */
#pragma once

#include "fields/vendor.h"
#include "source/image/image.h"

/* Once the cables are in. Switches are Quantum-2 or Quantum by their ports, and each cabled cage has a transceiver. */
void image_add_hardware(struct image *image);

/* A field, or one of its series, of a register at this port; a node's are at port 0. A fan's number is its index. */
void image_put_register(struct image *image, struct image_port *port, const struct field *first, unsigned number,
			uint64_t value);

/* Makes a register time out, or be refused. */
void image_put_register_state(struct image *image, struct image_port *port, const struct record *record,
			      enum value_state state);

/* For a field of a module's lane, the number of the port's own lane. */
unsigned image_module_lane(const struct image_port *port, unsigned lane);

/* A rate as the registers hold it: 3 and 8 are 3e-8. */
#define BIT_ERROR_RATE(coefficient, exponent) ((exponent) << 8 | (coefficient))
#define NO_BIT_ERRORS BIT_ERROR_RATE(15, 255)
