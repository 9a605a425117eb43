/* Asking a known port for an attribute: an SMP by its directed route, any other by its LID. */
#pragma once

#include "fabric/fabric.h"
#include "mad/engine.h"

/* Whether the record's row has a sweep with these reads ask for it here. */
bool port_is_due(const struct port *port, const struct record *record, unsigned reads);

/* With the port as its subject, and no callback yet. */
struct mad_request port_request(const struct fabric *fabric, struct port *port, const struct record *record,
				uint32_t index);

/* Stores the reply to such a request at the port. Counters that were there become the earlier ones. */
void port_store(struct fabric *fabric, struct port *port, const struct reading *reading);
void port_store_reply(void *fabric, void *port, const struct mad_reply *reply); /* the same, as a callback */

/* Submits a request whose reply engine_run() then stores. Silence on an optional attribute costs only that value. */
void port_ask(struct fabric *fabric, struct engine *engine, struct port *port, const struct record *record,
	      uint32_t index, bool optional);

/* For an attribute that no capability announces. Some agents drop what they lack, so silence is not a gap. */
void port_try_asking(struct fabric *fabric, struct engine *engine, struct port *port, const struct record *record);
