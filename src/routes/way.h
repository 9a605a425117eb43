/* A route as far as the blocks of forwarding tables that are known tell it. Unlike a trace, it asks for nothing. */
#pragma once

#include "fabric/fabric.h"

enum way_end { WAY_ARRIVES, WAY_IS_BROKEN, WAY_IS_NOT_KNOWN };

struct way {
	struct port *exits[MAX_HOPS];
	unsigned hops;
	struct node *last; /* the switch at which it ended */
};

/* From a switch to an end port, which has this LID. */
enum way_end way_follow(struct way *way, struct node *start, const struct port *to, unsigned lid);
