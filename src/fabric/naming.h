/* What a node's name says. By convention an adapter is named "HOST DEVICE". */
#pragma once

#include "fabric/fabric.h"

/* As it left the factory, or as a host names it before it knows its own name: it identifies nothing. */
bool has_default_name(const struct node *node);

struct short_name {
	const char *text; /* within the node's name, so not ended by a NUL */
	size_t length;
	const char *module; /* "/L16/U2" for a chip of a director; else "" */
};

/* "gpu01" for "gpu01 mlx5_0", and "leaf01" for the "MF0;leaf01:MQM8700/U1" of a managed switch. */
struct short_name node_short_name(const struct node *node);

/* Whether nobody has named it: it has a default name, or none that could be read. */
bool node_is_unnamed(const struct node *node);

/* Whether a link is a trace within a switch or a director, and no cable. */
bool link_is_internal(const struct port *port);
