/* Where a request goes. */
#pragma once

#include "base/error.h"
#include "fields/mad.h"

/* The ports by which a directed SMP leaves each node on its way. No hops is the local node. */
struct route {
	uint8_t hops;
	uint8_t ports[MAX_HOPS];
};

/* A LID, a directed route, or with both the route that starts at that LID. */
struct mad_target {
	uint16_t lid;
	uint8_t sl;
	bool directed;
	struct route route;
};

static inline struct mad_target target_of_lid(uint16_t lid)
{
	return (struct mad_target){ .lid = lid };
}

static inline struct mad_target target_of_route(const struct route *route)
{
	return (struct mad_target){ .directed = true, .route = *route };
}

/* False if the route is already as long as one can be. */
bool route_append(struct route *route, uint8_t port);

/* Reads "0,1,17". */
int route_parse(const char *text, struct route *route, struct error *error);

/* Returned by value, for use within one expression: route_text(&route).text */
struct target_text {
	char text[32 + 4 * MAX_HOPS];
};

struct target_text route_text(const struct route *route);	 /* 0,1,17 */
struct target_text target_text(const struct mad_target *target); /* LID 4; route 0,1,17 */
