/* A sweep in progress. For discover.c, which probes links, and crossing.c, which saves probes by hearsay. */
#pragma once

#include "fabric/describe.h"
#include "fabric/hearsay.h"

typedef VECTOR(uint64_t) guid_list;

struct discovery {
	struct describer describer;
	struct fabric *fabric;
	struct engine *engine;
	const struct sweep_options *options;
	guid_list *suspects;
	size_t suspects_at_start;
	uint32_t islands_entered;
	VECTOR(struct port *) to_probe;
	size_t next_to_probe;
	unsigned probes_out, second_probes, rechecks;
	uint64_t losses_at_start;
	bool takes_hearsay;
	struct hearsay hearsay;
};

void discovery_probe(struct discovery *discovery, struct port *port, bool may_cross);
void discovery_end_probe(struct discovery *discovery);
void discovery_join(struct port *from, struct port *far);

/* After each new node: asks the SA once the fabric has proved large enough. */
void crossing_prepare(struct discovery *discovery);

/* Makes a probe ask for the far end's PortInfo, where hearsay says who is there and that has yet to be read. */
void crossing_replace_probe(struct discovery *discovery, const struct port *port, struct mad_request *request);

/* The describer's will_come. */
bool crossing_will_come(struct describer *describer, const struct port *port);

/* Once the engine has run: asks for each PortInfo that no crossing brought. Gives whether there was any. */
bool crossing_ask_for_rest(struct discovery *discovery);
