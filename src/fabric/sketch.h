/*
 * The whole fabric's nodes and cables for the price of three requests, as the subnet administrator has them. That is
 * hearsay, so whatever is judged in a sketch is first confirmed and read on the wire.
 */
#pragma once

#include "fabric/node_index.h"
#include "fabric/sweep.h"

/*
 * Each node has its NodeInfo and its name, and with READ_MANAGERS each subnet manager its PortInfo and SMInfo.
 * Until sketch_read(), fabric_port_of_lid() gives what the SA says.
 * Leaves *sketch NULL if there is no SA, or if its tables do not make one fabric. Fails only if the source breaks.
 */
int fabric_sketch(struct fabric **sketch, struct engine *engine, const struct sweep_options *options,
		  struct error *error);

/*
 * Reads the ports that are not left out, and their nodes, as a sweep would. The wire agrees if each of those nodes is
 * in its place under its name, and each of those ports is active just if it has a cable: a link that is new is not
 * active until the subnet manager has seen it.
 */
int sketch_read(struct fabric *sketch, struct engine *engine, const struct sweep_options *options, bool *agrees,
		struct error *error);

/* For rules that compare a link with its like: the PortInfo of all the ports of these switches. */
int sketch_read_links(struct fabric *sketch, struct engine *engine, const struct sweep_options *options,
		      const node_list *switches, bool *agrees, struct error *error);

/* Asks for an adapter's description; engine_run() then clears *agrees unless it is the sketch's. */
void sketch_confirm_name(struct fabric *sketch, struct engine *engine, struct node *node, bool *agrees);

/* Before a host is called absent: no adapter has another name, and no empty port beside one has a link. */
int sketch_confirm_census(struct fabric *sketch, struct engine *engine, bool *agrees, struct error *error);

/* Reads the counters of the ports that are left out twice, so far apart. The others keep their readings. */
int sketch_watch_rest(struct fabric *sketch, struct engine *engine, int64_t window, struct error *error);
