/* Finds out whether a fabric is still as it was discovered, at a fraction of the cost of discovering it. */
#pragma once

#include "fabric/sweep.h"

/* As the number of a sweep: no switch waits for its turn. */
#define EVERY_TURN UINT64_MAX

/*
 * Reads the counters of the ports that are up again, and then confirms each node, LID and link. If anything has
 * changed, some counters may be another port's or not have been read. The sweep's number rises by one with each call.
 */
int fabric_read_and_confirm(struct fabric *fabric, struct engine *engine, unsigned reads, uint64_t sweep,
			    bool *has_changed, struct error *error);

/* After a discovery: disowns the counters of each end port that has lost its place or its LID meanwhile. */
int fabric_confirm_lids(struct fabric *fabric, struct engine *engine, bool *has_changed, struct error *error);
