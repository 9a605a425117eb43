/*
 * What the subnet administrator says is behind each port. A link is not active until the subnet manager has seen both
 * its ends, so behind an active port discovery need not ask who is there. It sends the far end's PortInfo request
 * through the link instead. That one request reads the port, and shows that the link carries packets to the port that
 * the SA names. Whatever does not fit is probed as usual.
 */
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

/* Whether a PortInfo that came through the link is of that far end. */
bool hearsay_fits_port(const struct hearsay *hearsay, const struct port *far, const struct reading *reading);

/* A switch shows its LID only at port 0, so that is compared when the sweep is over. */
bool hearsay_fits_switches(const struct hearsay *hearsay, const struct fabric *fabric);

/* The NodeInfo with which the far end would have answered a probe. It points into the room. */
struct reading hearsay_node_info(const struct port *far, uint8_t room[MAD_SIZE]);
