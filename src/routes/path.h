/* The routes between two ports, there and back, and the state of each link on them. */
#pragma once

#include "fabric/counters.h"
#include "fabric/trace.h"
#include "routes/path_ends.h"

enum bottleneck { BOTTLENECK_NONE, BOTTLENECK_SLOWEST, BOTTLENECK_CONGESTED };

/* One direction of one link. An unknown real is NAN. */
struct path_hop {
	const struct port *exit;
	double gbps, sent_gbps, wait_share;
	struct value errors, new_errors; /* what the far end received damaged, and what the near end discarded */
	enum bottleneck bottleneck;
};

struct path_way {
	const struct port *to;
	struct trace trace;
	struct path_hop hops[MAX_HOPS + 1];
};

struct path {
	struct path_way ways[2];
	int64_t window; /* 0 if counters were read only once */
};

/* What the rules take for a fault. */
struct path_limits {
	double congested_share;
	struct value (*new_errors)(const struct port *receiver, enum counter counter);
};

/*
 * A path for each pair of ports, which have LIDs, all in one window. The fabric is swept or sketched, and all of it but
 * the links on the way is left out from then on.
 */
int path_measure(struct path *paths, struct explorer *explorer, const struct path_ends *ends, int64_t window,
		 const struct path_limits *limits, struct error *error);
