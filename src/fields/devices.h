/* What a NodeInfo's device ID says about the model. */
#pragma once

#include "fields/link.h"

enum { AGGREGATION_NODE_DEVICE = 0xcf09 };

/* The best speed that it was made for; 0 for a model that is not known. */
enum speed device_speed(struct value vendor_id, struct value device_id);
