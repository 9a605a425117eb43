/* Whether a link went down by itself, or because the node at one end restarted. */
#pragma once

#include "fabric/fabric.h"

/* Of a link that went down in the window and is up again: the end that may have restarted; else NULL. */
const struct port *end_that_restarted(const struct port *port);
