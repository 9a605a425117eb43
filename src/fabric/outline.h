/* An outline is a fabric that no sweep made. It has nodes, names and cables, and no routes or index of LIDs. */
#pragma once

#include "fabric/fabric.h"

/* Adds a node with the identity and the names of one from another fabric, and with no cables. */
struct node *outline_add_node(struct fabric *outline, const struct node *original);

/* Lays a cable, unless a port has one already. */
void outline_join(struct port *port, struct port *peer);

/* A copy of the cabling with what each link runs at, and the firmware. It may outlive the fabric, but not its source.
 */
struct fabric *outline_of_links(const struct fabric *fabric);
