/* A graph of which channel waits for which, and a cycle in it. A channel is one lane out of a switch's port. */
#pragma once

#include "fabric/fabric.h"

struct channel {
	struct port *port;
	uint8_t lane;
};

/* A route that goes from one channel to the next. */
struct witness {
	uint32_t leaf;
	uint16_t lid;	  /* 0 if there is no such route */
	uint8_t entrance; /* the port by which it came to the first channel's switch */
};

/* A channel of a cycle, and a route that goes on from it to the next. */
struct cycle_link {
	struct channel channel;
	struct witness witness;
};

typedef VECTOR(struct cycle_link) channel_cycle;

struct channel_graph;

struct channel_graph *channel_graph_new(const struct fabric *fabric, unsigned lane_count);
void channel_graph_free(struct channel_graph *graph);
DEFINE_AUTO(channel_graph)

/* The second channel is of the switch that the first leads to. */
void channel_graph_add(struct channel_graph *graph, struct channel from, struct channel to, struct witness witness);

/* The shortest cycle through the first channel that is found to be on one; empty if there is none. Call it once. */
channel_cycle channel_graph_cycle(struct channel_graph *graph);
