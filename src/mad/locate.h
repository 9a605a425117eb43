/* The directed route to a LID, for fabrics that do not carry LID-routed SMPs (XDR). */
#pragma once

#include "mad/engine.h"

/* Follows the forwarding tables from the local port, and makes sure that the port at the end has the LID. */
int route_to_lid(struct engine *engine, uint16_t lid, struct route *route, struct error *error);
