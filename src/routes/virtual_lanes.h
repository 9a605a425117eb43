/* The service level that the subnet manager gives a route, and the virtual lane that a switch puts it on. */
#pragma once

#include "fabric/fabric.h"
#include "mad/engine.h"

enum { LEVEL_COUNT = 16, LANE_COUNT = 16, LANE_DROPPED = 15, EVERY_LID = 0 };

/* With the fabric and the engine set and the rest zeroed, nothing is known. AUTO(virtual_lanes) frees a local one. */
struct virtual_lanes {
	struct fabric *fabric;
	struct engine *engine;
	uint8_t **levels; /* for each source port and LID, one more than the level */
};

void virtual_lanes_cleanup(struct virtual_lanes *lanes);

/* These submit, and engine_run() brings the answers. */
void virtual_lanes_ask_level(struct virtual_lanes *lanes, struct port *source, unsigned lid);
void virtual_lanes_ask_lane(struct virtual_lanes *lanes, const struct port *entrance, struct port *exit);

struct value virtual_lanes_level(const struct virtual_lanes *lanes, const struct port *source, unsigned lid);
struct value virtual_lanes_lane(const struct port *entrance, const struct port *exit, unsigned level);
