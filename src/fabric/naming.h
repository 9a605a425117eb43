/* What a node's name says. By convention an adapter is named "HOST DEVICE". */
#pragma once

#include "fabric/fabric.h"

/* As it left the factory, or as a host names it before it knows its own name: it identifies nothing. */
bool has_default_name(const struct node *node);
