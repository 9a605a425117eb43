/* The subnet administrator's lists: who there is, at which LIDs, and how they are cabled. */
#pragma once

#include "fabric/fabric.h"
#include "fabric/name_map.h"
#include "mad/sa.h"

/* Does not wait long, as whoever asks has another way. Fails only if the source breaks. */
int directory_is_there(struct engine *engine, bool *is_there, struct error *error);

/* Submits a query; engine_run() fills the table. */
void directory_ask(struct engine *engine, const struct sa_query *query, struct mad_reply *table);

/*
 * A fabric without cables or an origin, in which nodes have their NodeInfo and names, and fabric_port_of_lid() knows
 * base LIDs. NULL if the table of NodeRecords was not read, or contradicts itself.
 */
struct fabric *directory_of(const struct mad_reply *records, const struct name_map *names);

/* The same with the cables of a table of LinkRecords. NULL too if that was not read, or does not fit the nodes. */
struct fabric *directory_with_links(const struct mad_reply *nodes, const struct mad_reply *links,
				    const struct name_map *names);
