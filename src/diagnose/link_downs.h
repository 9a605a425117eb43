/* Whether a link went down by itself, or because the node at one end restarted. */
#pragma once

#include "fabric/fabric.h"

/* Of a link that went down in the window and is up again: the end that may have restarted; else NULL. */
const struct port *end_that_restarted(const struct port *port);

/* Over several days, it takes so many that one of the days must have had its share. */
bool downs_are_many(uint64_t downs, double in_a_day, int64_t interval);
