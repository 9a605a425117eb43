/* The ports at which each rule has been seen, so that a finding that came again and again is told once. */
#pragma once

#include "diagnose/findings.h"

/* Zeroed, it is empty. AUTO(rule_places) frees a local one. */
struct rule_places {
	struct arena arena;
	struct rule_place *table;
};

/* Gives whether it is new. */
bool rule_places_add(struct rule_places *places, const struct rule *rule, uint64_t guid, unsigned number);
void rule_places_cleanup(struct rule_places *places);
