/*
 * Reads the hardware of NVIDIA's devices, by Get alone. A sweep does so as it goes, if its reads have READ_FIRMWARE or
 * any of READ_PHYSICAL; these are for a fabric that is known. What stays unread here is no gap of fabric/gaps.h.
 */
#pragma once

#include "base/out.h"
#include "fabric/sweep.h"

/* Everywhere, again or for the first time. */
int fabric_read_physical(struct fabric *fabric, struct engine *engine, unsigned reads, struct error *error);

/*
 * At these ports, and for READ_CHASSIS at their nodes. Port 0 stands for its node alone. A port may come twice.
 * Without READ_FIRMWARE they are only an addition to a sweep, and a node that drops registers costs one short wait.
 */
int fabric_read_physical_at(struct fabric *fabric, struct engine *engine, unsigned reads,
			    const struct port *const *ports, size_t count, struct error *error);

/* What came of it, in nodes. Aggregation nodes have no hardware of their own, and do not count. */
struct physical_coverage {
	unsigned answered;	   /* they gave their firmware */
	unsigned silent, refusing; /* as they do without the right VS_Key */
	unsigned unreachable;	   /* they have no LID of their own */
	unsigned not_in_file;
	unsigned of_other_vendors;

	/* Of those that answered. Sound devices refuse some registers, so that alone makes nothing incomplete. */
	unsigned without_registers; /* too old to tell more */
	unsigned partly_read;	    /* a request was lost */
	unsigned refusing_registers;
	unsigned registers_not_in_file;
};

struct physical_coverage fabric_physical_coverage(const struct fabric *fabric);
void physical_coverage_add(struct physical_coverage *coverage, const struct node *node);

/* The nodes that could have told more. */
static inline unsigned physical_coverage_unread(const struct physical_coverage *coverage)
{
	return coverage->silent + coverage->refusing + coverage->unreachable + coverage->not_in_file +
	       coverage->partly_read + coverage->registers_not_in_file;
}

static inline bool physical_coverage_is_complete(const struct physical_coverage *coverage)
{
	return !physical_coverage_unread(coverage);
}

/*
 * What was not read and why: "12 nodes refuse vendor MADs; 1 node is not NVIDIA's". Writes nothing if all that
 * was asked for was read. Nodes without registers are named only if those were wanted.
 */
void physical_coverage_describe(struct out *text, const struct physical_coverage *coverage, bool wants_registers);
