/* Reads the switches' linear forwarding tables into node->forwarding. */
#pragma once

#include "fabric/fabric.h"
#include "mad/engine.h"

/*
 * Of every switch whose SwitchInfo was read. A block that could not be read keeps its state, and is among the
 * fabric's gaps. Fails only if the source breaks.
 */
int fabric_read_forwarding(struct fabric *fabric, struct engine *engine, struct error *error);

/* The same, but only the blocks that hold these LIDs. */
int fabric_read_forwarding_between(struct fabric *fabric, struct engine *engine, unsigned first_lid, unsigned last_lid,
				   struct error *error);

/* The highest LID that a switch forwards. */
struct value switch_top_lid(const struct node *node);
