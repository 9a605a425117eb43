/* The ports at which each rule has been seen, so that a finding that came again and again is told once. */
#pragma once

#include "diagnose/findings.h"
#include "fabric/fabric.h"

/* Zeroed, it is empty. AUTO(rule_places) frees a local one. */
struct rule_places {
	struct arena arena;
	struct rule_place *table;
};

struct rule_place {
	uint64_t key[3];
	UT_hash_handle hh;
	bool is_seen; /* this and the next are the caller's, and start zeroed */
	struct finding *finding;
};

struct rule_place *rule_place_of(struct rule_places *places, const struct rule *rule, uint64_t guid, unsigned number);
void rule_places_cleanup(struct rule_places *places);
