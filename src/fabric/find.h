/* The node that a user means. */
#pragma once

#include "fabric/fabric.h"

/*
 * By its exact name or description, the GUID of the node or a port (0x...), a LID, a directed route (0,1,17), or else
 * any name that fabric/node_index.h knows. Gives an end port. The error for an ambiguous name lists the candidates.
 */
struct port *fabric_find(const struct fabric *fabric, const char *text, struct error *error);

/* By the GUID of a port, or else of its node; NULL if there is none. */
struct port *fabric_port_of_guid(const struct fabric *fabric, uint64_t guid);
