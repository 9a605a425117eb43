/*
 * A visit reads one node's registers, with one request in flight: a node answers one at a time anyway, and its modules
 * share a slow bus. The rows of fields/vendor say what is read where.
 */
#pragma once

#include "fabric/fabric.h"
#include "mad/engine.h"

enum { MOST_VENDOR_RECORDS = 64 };

/* If so many nodes of a model answer nothing, and none answers, the rest are not asked. */
enum { SCOUTS = 8 };

/* What the visits to the nodes of one model know together. */
struct kin {
	bool has_answered; /* a register, if only to refuse it */
	unsigned mute_nodes;
};

struct visit {
	struct fabric *fabric;
	struct engine *engine;
	struct port *end; /* whose LID is asked */
	unsigned reads;
	uint8_t ports[(ALL_PORTS + 1) / 8]; /* a bit for each that is wanted; 0 is the node */
	void (*done)(struct visit *visit);
	struct kin *kin;
	bool is_hurried; /* a node that drops its first register is not waited for */

	bool has_answered;
	unsigned port, record, index;		     /* the next to read */
	uint8_t tried[(ALL_PORTS + 1) / 8];	     /* local numbers */
	uint8_t lost[MOST_VENDOR_RECORDS], lost_any; /* requests in a row that came to nothing */
};

/* Once the node's GeneralInfo is in, or will not come. */
void visit_start(struct visit *visit);

/* A request to the node, with the visit as its owner and the port as its subject. */
struct mad_request visit_request(struct visit *visit, struct port *port, const struct record *record, uint32_t index);
