/* The odd ones out among many hosts. */
#pragma once

#include "diagnose/registry.h"
#include "fleet/fleet.h"

typedef VECTOR(const struct fleet_host *) fleet_host_list;

/* Hosts that should be alike. */
struct host_kind {
	fleet_host_list hosts; /* those with the usual adapters come first */
	size_t usual_count;
};

typedef VECTOR(struct host_kind) host_kinds;

struct fleet_diagnosis {
	const struct fleet *fleet;
	struct findings *findings;
	host_kinds kinds; /* the largest first; diagnose_fleet() fills them in */
};

/* Runs every family of the fleet and sorts what they found. AUTO(fleet_diagnosis) frees the kinds. */
void diagnose_fleet(struct fleet_diagnosis *diagnosis);
void fleet_diagnosis_cleanup(struct fleet_diagnosis *diagnosis);

host_kinds fleet_kinds(const struct fleet *fleet);

/* The models of a host's adapters, sorted by address; the caller frees it. */
name_list models_of(const struct fleet_host *host);

/* Something odd at one place. Those with the same cause become one finding. */
struct oddity {
	const struct fleet_host *host;
	struct fleet_place place;
	const struct rule *rule;
	const char *message, *advice; /* the first follows "HOSTS: " */
};

typedef VECTOR(struct oddity) oddity_list;

void report_oddities(const struct fleet_diagnosis *diagnosis, oddity_list *oddities);

/* "498 have", or "1 has". */
#define SO_MANY_HAVE(count) (count), (count) == 1 ? "has" : "have"
