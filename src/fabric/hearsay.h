/* What the subnet administrator says is behind each port. */
#pragma once

#include "fabric/fabric.h"
#include "mad/engine.h"

struct hearsay {
	struct mad_reply nodes, links;
	struct fabric *fabric; /* NULL until both tables are in, and for good if they do not make one fabric */
	bool was_asked;
};

/* Submits the two queries, once. engine_run() does not wait for them. */
void hearsay_ask(struct hearsay *hearsay, struct engine *engine);
void hearsay_cleanup(struct hearsay *hearsay);

/* The far end, as a port of the SA's fabric; NULL if none is known. */
const struct port *hearsay_peer(struct hearsay *hearsay, const struct port *port);

/* Whether each active link between switches that the sweep found is where the SA lists it, if it does. */
bool hearsay_fits(struct hearsay *hearsay, const struct fabric *fabric);
