/*
 * Where an SMP attribute belongs in its node, and the modifier that asks for it there. What belongs to the whole
 * node is at port 0. The index is a table's block, or for SL-to-VL the port by which packets come in.
 */
#pragma once

#include "fields/smp.h"

struct place {
	uint8_t port;
	uint32_t index;
};

uint32_t place_modifier(const struct record *record, bool is_switch, struct place place);

/* The reverse. The end port is 0 on a switch, else the port by which the request came in. */
struct place place_of_modifier(const struct record *record, bool is_switch, uint8_t end_port, uint32_t modifier);
