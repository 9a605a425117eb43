/* Every rule, of a fabric, a host or a fleet. They come in families, one to a file, listed in diagnose/families.def. */
#pragma once

#include "diagnose/findings.h"

/* What a rule looks at. A name may be that of one rule in each. */
enum rule_scope { OF_FABRIC = 1 << 0, OF_HOST = 1 << 1, OF_FLEET = 1 << 2 };

struct diagnosis;
struct host_diagnosis;
struct fleet_diagnosis;

struct rule_family {
	enum rule_scope scope;
	const struct rule *rules;
	size_t count;
	void (*run)(const struct diagnosis *diagnosis);
	void (*run_on_host)(const struct host_diagnosis *diagnosis);
	void (*run_on_fleet)(const struct fleet_diagnosis *diagnosis);
	unsigned reads;	  /* what must be read of the host: enum host_part */
	bool needs_state; /* without --state it is not run, and costs no read */
};

#define RULE_FAMILY(name, rules, run) \
	const struct rule_family name##_family = { OF_FABRIC, rules, COUNT_OF(rules), run }
#define HOST_RULE_FAMILY(name, rules, run, ...) \
	const struct rule_family name##_family = { OF_HOST, rules, COUNT_OF(rules), .run_on_host = run, __VA_ARGS__ }
#define FLEET_RULE_FAMILY(name, rules, run) \
	const struct rule_family name##_family = { OF_FLEET, rules, COUNT_OF(rules), .run_on_fleet = run }

extern const struct rule_family *const rule_families[]; /* ends with NULL */

/* In any letter case; NULL if these scopes have none. */
const struct rule *rule_named(const char *name, unsigned scopes);
