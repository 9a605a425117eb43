/* Looks for a credit loop: links that each wait for buffers of the next, all the way round. */
#pragma once

#include "routes/cycle.h"
#include "routes/virtual_lanes.h"
#include "routes/walk.h"

struct credit_loop {
	channel_cycle cycle; /* empty if there is none */
	bool is_assumed;     /* the lanes of its routes are not known, and were taken to be one */
};

/* Asks for service levels and lanes only if the links alone form a cycle. Fails only if the source breaks. */
int credit_loop_find(struct credit_loop *loop, struct walker *walker, struct virtual_lanes *lanes, struct error *error);
