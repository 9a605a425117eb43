/* The switches' linear forwarding tables, in node->forwarding, and what becomes of a packet that follows them. */
#pragma once

#include "fabric/fabric.h"
#include "mad/engine.h"

/*
 * Of every switch whose SwitchInfo was read. A block that could not be read keeps its state, and is among the
 * fabric's gaps. Fails only if the source breaks.
 */
int fabric_read_forwarding(struct fabric *fabric, struct engine *engine, struct error *error);

/* Only the block of one switch that holds a LID, and SwitchInfo, unless they have been asked for. */
int switch_read_forwarding(struct fabric *fabric, struct engine *engine, struct node *node, unsigned lid,
			   struct error *error);

/* The same a step at a time, for many switches at once: submits what is due next, and gives whether anything was. */
bool switch_ask_forwarding(struct fabric *fabric, struct engine *engine, struct node *node, unsigned lid);

/* Whether the LID is one of those of the port's end port. */
bool port_has_lid(const struct port *port, unsigned lid);

/* Known to carry no data: it is down, or an end is not active. */
bool link_is_dead(const struct port *port);
