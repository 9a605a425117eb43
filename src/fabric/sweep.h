/* Sweeps: discovery by directed routes, which needs no subnet manager, with counters read as it goes. */
#pragma once

#include "fabric/fabric.h"
#include "fabric/name_map.h"
#include "mad/engine.h"

struct sweep_options {
	unsigned reads; /* of fields/reads.h */
	struct route start;
	bool has_hop_limit;
	unsigned hop_limit; /* from the start */
	bool no_mlnx_port_info;
	bool rechecks_silence;	       /* for a verdict: a far end or a manager that seems silent is asked again */
	bool takes_hearsay;	       /* a large fabric is found with fewer requests: see fabric/hearsay.h */
	const struct name_map *names;  /* must outlive the fabric */
	const uint8_t *service_levels; /* likewise: by LID, for reading counters; NULL for level 0 */

	void (*progress)(void *watcher, const struct fabric *so_far); /* after each new node */
	void *watcher;
};

/* Fails only if the source breaks or the first node does not answer; all else that was not read is a gap. */
struct fabric *fabric_discover(struct engine *engine, const struct sweep_options *options, struct error *error);

/* Reads counters again, or for the first time, on the cabling that is known. */
int fabric_read_counters(struct fabric *fabric, struct engine *engine, unsigned reads, struct error *error);

/* The same, of some nodes only. */
typedef bool node_filter(const void *owner, const struct node *node);
int fabric_read_counters_of(struct fabric *fabric, struct engine *engine, unsigned reads, node_filter *passes,
			    const void *owner, struct error *error);
