/* The rules of a fabric check come in families, one to a file, listed in diagnose/families.def. */
#pragma once

#include "diagnose/findings.h"
#include "fabric/fabric.h"

struct diagnosis {
	const struct fabric *fabric;
	struct findings *findings;
	bool has_window;		   /* error counters were read twice */
	const struct route_survey *routes; /* NULL unless routes are checked */
};

struct rule_family {
	const struct rule *rules;
	size_t count;
	void (*run)(const struct diagnosis *diagnosis);
};

#define RULE_FAMILY(name, rules, run) const struct rule_family name##_family = { rules, COUNT_OF(rules), run }

extern const struct rule_family *const rule_families[]; /* ends with NULL */

/* Fills in the summary, runs every family and sorts what they found. */
void diagnose(const struct diagnosis *diagnosis);

/* Each of these adds to a finding's ports, and gives the finding back. */
struct finding *at_port(const struct diagnosis *diagnosis, const struct port *port, struct finding *finding);
struct finding *at_link(const struct diagnosis *diagnosis, const struct port *port, struct finding *finding);
struct finding *at_node(const struct diagnosis *diagnosis, const struct node *node, struct finding *finding);
