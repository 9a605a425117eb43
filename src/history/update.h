/* Brings the state up to a sweep: first what differs is found, so that events can be told from both; then stored. */
#pragma once

#include "history/state.h"

struct changed_reading {
	const struct port *port;
	const struct reading *reading;
};

/* AUTO(update) frees a local one. */
struct update {
	const struct fabric *fabric;
	struct known_node **known;		 /* for each of the sweep's nodes; NULL if it is new */
	VECTOR(struct changed_reading) readings; /* those of one port together */
	bool is_of_counters_only;		 /* no node, cable or setting differs */
};

struct update update_of(struct state *state, struct history *history, const struct fabric *fabric);
void update_store(struct update *update, struct state *state, struct history *history, struct moment moment);
void update_cleanup(struct update *update);

/* NULL if the port's node is new. */
static inline struct known_port *update_known_port(const struct update *update, const struct port *port)
{
	struct known_node *node = port ? update->known[port->node->index] : NULL;

	return node ? &node->ports[port->number] : NULL;
}
