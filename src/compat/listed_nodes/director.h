/* The boards of the directors that the old tools know: Mellanox's IS5000 series, and Voltaire's. */
#pragma once

#include "fabric/fabric.h"

enum board_kind { BOARD_SPINE, BOARD_LINE, BOARD_NONE };

struct board {
	enum board_kind kind;
	unsigned slot, chip;
	char model[20]; /* IS5600 */
};

/* From the description that an IS5000 gives its chips, as in "MF0;name:IS5600/L07/U1". */
struct board board_of(const struct node *node);

/* The number on the board's front; 0 if it has none. */
unsigned external_port_number(const struct port *port);
