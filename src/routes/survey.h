/* What becomes of every route from a host, in time linear in switches x LIDs. */
#pragma once

#include "routes/credit.h"

/* What is lost at one place. A route is from one host to one LID of another. */
struct loss {
	uint64_t routes;
	unsigned host_lids, other_lids;
	unsigned example_lid, last_lid;
};

struct port_survey {
	struct loss losses[WAYS_TO_LOSE]; /* what is unreachable is at port 0, for the whole switch */
	unsigned host_lids;		  /* that leave by it on their way from some host */
};

struct route_survey {
	struct walker walker;
	struct port_survey *ports; /* for each port */
	uint64_t routes, routes_unknown, routes_lost;

	/* Hosts that no other can reach, for want of an entry on several switches. */
	VECTOR(const struct port *) stranded;
	struct loss stranded_loss;

	struct credit_loop credit_loop;
	struct virtual_lanes lanes; /* those that it took to judge it */
};

/* Reads the forwarding tables first. Fails only if the source breaks. */
struct route_survey *route_survey_new(struct fabric *fabric, struct engine *engine, struct error *error);
void route_survey_free(struct route_survey *survey);
DEFINE_AUTO(route_survey)
