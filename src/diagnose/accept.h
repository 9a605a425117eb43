/* Findings that a site knows of and accepts. */
#pragma once

#include "base/options.h"
#include "diagnose/registry.h"

struct accepted_place {
	const struct rule *rule;
	const char *node; /* a name or a GUID; NULL for a finding that is at no place */
	int port;	  /* -1 for any */
};

/* Zeroed, it accepts nothing. AUTO(acceptance) frees a local one. */
struct acceptance {
	unsigned scopes; /* of the rules that it may name */
	struct arena arena;
	VECTOR(struct accepted_place) places;
	VECTOR(const struct rule *) skipped;
};

/* What --skip and --accept say. A file has lines of "RULE [NODE [port N]]", such as the headings of findings. */
int acceptance_read(struct acceptance *acceptance, const struct option_list *skip, const struct option_list *paths,
		    struct error *error);

/* Adds rules, given by name with commas between. */
int acceptance_skip(struct acceptance *acceptance, const char *names, struct error *error);

/* Takes out what is skipped or accepted. What makes the findings incomplete stays so. */
void acceptance_apply(const struct acceptance *acceptance, enum rule_scope scope, struct findings *findings);

void acceptance_cleanup(struct acceptance *acceptance);
