/* Which node of one sweep is which of another. */
#pragma once

#include "fabric/fabric.h"

struct pairing_side {
	const struct fabric *fabric;
	struct node **partners; /* for each node: itself in the other sweep, or what took its place; else NULL */
	bool *is_hidden;	/* for each node: it has no partner, and lies where the other sweep could not see */
};

/* AUTO(pairing) frees a local one. */
struct pairing {
	struct pairing_side old, new;
};

struct pairing pairing_of(const struct fabric *old, const struct fabric *new);
void pairing_cleanup(struct pairing *pairing);

/* NULL if there is none, or if the port is NULL. */
const struct port *partner_port(const struct pairing_side *side, const struct port *port);

bool is_same_device(const struct node *a, const struct node *b);

/* Whether a port may have a link that its sweep did not see. */
bool port_is_blind(const struct fabric *fabric, const struct port *port);
