/* The node that a user means. */
#pragma once

#include "fabric/fabric.h"

/*
 * By name or description, GUID of the node or a port (0x...), LID, directed route (0,1,17), or the first word of a
 * name if only one node has it. Gives an end port. The error for an ambiguous name lists the candidates.
 */
struct port *fabric_find(const struct fabric *fabric, const char *text, struct error *error);

/* By the GUID of a port, or else of its node; NULL if there is none. */
struct port *fabric_port_of_guid(const struct fabric *fabric, uint64_t guid);
