/* The pieces of text that the listings share. What is not known is a question mark. */
#pragma once

#include "base/escape.h"
#include "compat/listed_nodes/listed_nodes.h"

/* Its name in the map or its description, which unlike node->name may be empty. */
const char *listed_name(const struct node *node);

/* Padded on the left. */
void out_number(struct out *out, struct value value, int width);

/* With a space after it. */
void out_port_guid(struct out *out, const struct port *port);

/* What a link could run at, if both ends have better enabled than it does; else 0. */
unsigned link_better_lanes(const struct port *port);
enum speed link_better_speed(const struct port *port);

/* "     4    1[  ] ==( 4X   53.125 Gbps Active/  LinkUp)", with the gap between the LID and the port. */
void out_link_state(struct out *out, const struct port *port, const char *gap);

/* "     6    2[  ] "leaf02" (Could be 4X )" and a newline, for a port with a peer. */
void out_far_end(struct out *out, const struct port *port);

#define NO_FAR_END "           [  ] \"\" ( )\n"
