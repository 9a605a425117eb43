#pragma once

#include <stdbool.h>

/* Whether the port must send a global route header. Only verbs can tell; false where they are not to be had. */
bool port_needs_grh(const char *device, unsigned number);
