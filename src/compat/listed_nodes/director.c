/* The models and their wiring are as rdma-core's libibnetdisc/chassis.c has them. */
#include "compat/listed_nodes/director.h"

#include <stdio.h>

enum { MELLANOX = 0x2c9, VOLTAIRE = 0x8f1, INFINISCALE4 = 0xbd36, MOST_LINE_SLOTS = 37, EXTERNAL_PORTS = 18 };

enum voltaire_board {
	SLB24 = 0x5a09,
	SLB24_DDR = 0x5a34,
	SRB2004 = 0x5a42,
	SLB8 = 0x5a0d,
	SLB2024 = 0x5a38,
	SLB4018 = 0x5a5b,
	SFB4 = 0x5a0b,
	SFB4_DDR = 0x5a33,
	SFB2004 = 0x5a40,
	SFB12 = 0x5a08,
	SFB12_DDR = 0x5a32,
	SFB2012 = 0x5a37,
	SFB4700 = 0x5a5c,
	SFB4700X2 = 0x5a5d,
	SFB4200 = 0x5a60,
};

static unsigned device_of(const struct node *node, uint32_t vendor)
{
	bool is_theirs = node_is_switch(node) && value_is(node_value(node, &node_info.vendor_id), vendor);

	return is_theirs ? node_value(node, &node_info.device_id).number : 0;
}

struct board board_of(const struct node *node)
{
	const struct board none = { BOARD_NONE };
	bool is_named = node->description && strncmp(node->description, "MF0;", strlen("MF0;")) == 0;
	const char *model =
		is_named && device_of(node, MELLANOX) == INFINISCALE4 ? strchr(node->description, ':') : NULL;
	const char *slot = model ? strchr(model, '/') : NULL, *chip = slot ? strchr(slot + 1, '/') : NULL;

	if (!chip || chip[1] != 'U' || (slot[1] != 'L' && slot[1] != 'S'))
		return none;

	struct board board = { slot[1] == 'L' ? BOARD_LINE : BOARD_SPINE, (uint8_t)strtoul(slot + 2, NULL, 10),
			       (uint8_t)strtoul(chip + 2, NULL, 10) };

	snprintf(board.model, sizeof(board.model), "%.*s", (int)(slot - model - 1), model + 1);
	return board;
}

/* The far end of the first cable among the ports that lead into the chassis. */
static const struct port *first_inner_peer(const struct node *node, unsigned inner_ports)
{
	FOR_EACH_PORT(port, node)
		if (port->number <= inner_ports && leads_to_switch(port))
			return port->peer;
	return NULL;
}

/* Which of its board's chips a line chip is, from 1, by the spine's port that it hangs on; 0 if that does not say. */
static unsigned line_chip(const struct node *node, unsigned inner_ports)
{
	const struct port *spine = first_inner_peer(node, inner_ports);

	switch (spine ? device_of(spine->node, VOLTAIRE) : 0) {
	case SFB4:
	case SFB4_DDR:
	case SFB2004:
		return (spine->number - 1) / 3 % 2 + 1;
	case SFB12:
	case SFB12_DDR:
	case SFB2012:
		return (spine->number - 1) % 2 + 1;
	case SFB4700:
	case SFB4700X2:
	case SFB4200:
		return 1;
	default:
		return 0;
	}
}

/* Boards with two chips of 24 ports, whose upper twelve lead out. */
static unsigned small_board_number(const struct port *port, unsigned device)
{
	static const uint8_t slb24[] = { 6, 5, 4, 18, 17, 16, 1, 2, 3, 13, 14, 15 }, slb8[] = { 2, 6, 1, 5 };
	unsigned outer = port->number - 13, chip = outer < 12 ? line_chip(port->node, 12) : 0;

	if (!chip)
		return 0;
	if (device == SLB2024)
		return outer + (chip == 1 ? 13 : 1);
	return device == SLB8 ? slb8[outer / 3] + 2 * (chip - 1) : slb24[outer] + 6 * (chip - 1);
}

static unsigned voltaire_number(const struct port *port)
{
	unsigned device = device_of(port->node, VOLTAIRE), outer = port->number - EXTERNAL_PORTS - 1;

	if (device == SLB24 || device == SLB24_DDR || device == SRB2004 || device == SLB8 || device == SLB2024)
		return small_board_number(port, device);
	if (device == SLB4018 && outer < EXTERNAL_PORTS)
		return line_chip(port->node, EXTERNAL_PORTS) ? outer + 1 : 0;

	/* Three ports make one 12X connector. A line board has the second chip of each spine on its odd ports. */
	const struct port *line = device == SFB4700X2 ? first_inner_peer(port->node, EXTERNAL_PORTS) : NULL;

	return line && outer < EXTERNAL_PORTS ? outer / 3 + (line->number % 2 ? 1 : 7) : 0;
}

unsigned external_port_number(const struct port *port)
{
	struct board board = board_of(port->node);

	if (board.kind == BOARD_LINE && board.slot <= MOST_LINE_SLOTS)
		return port->number <= EXTERNAL_PORTS ? port->number : 0;
	return voltaire_number(port);
}
