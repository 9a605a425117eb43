/* Finds and reads only those parts of a fabric that are asked for, by directed routes. What is known is not asked. */
#pragma once

#include "fabric/fabric.h"
#include "fabric/name_map.h"
#include "mad/engine.h"

/* A fabric that was swept serves too. In one that was not, a node has no name until explore_name(). */
struct explorer {
	struct fabric *fabric;
	struct engine *engine;
	const struct name_map *names;
};

/* A fabric of the local node alone. */
struct fabric *explore_origin(struct engine *engine, struct error *error);

/* These submit, and engine_run() fills in the fabric. */
void explore_attribute(const struct explorer *explorer, struct port *port, const struct record *record, uint32_t index);
void explore_peer(const struct explorer *explorer, struct port *port);
void explore_name(struct explorer *explorer, struct node *node);
