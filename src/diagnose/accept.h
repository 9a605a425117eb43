/* Findings that a site knows of and accepts. */
#pragma once

#include "base/file.h"
#include "diagnose/findings.h"

struct accepted_place {
	const struct rule *rule;
	const char *node; /* a name or a GUID; NULL for a finding that is at no place */
	int port;	  /* -1 for any */
};

/* Zeroed, it accepts nothing. AUTO(acceptance) frees a local one. */
struct acceptance {
	struct arena arena;
	VECTOR(struct accepted_place) places;
	VECTOR(const struct rule *) skipped;
};

/* Adds lines of "RULE [NODE [port N]]". A finding's heading, as the check prints it, is such a line. */
int acceptance_parse(struct acceptance *acceptance, struct file *file, struct error *error);

/* Adds rules, given by name with commas between. */
int acceptance_skip(struct acceptance *acceptance, const char *names, struct error *error);

/* Takes out what is skipped or accepted. What makes the findings incomplete stays so. */
void acceptance_apply(const struct acceptance *acceptance, struct findings *findings);

void acceptance_cleanup(struct acceptance *acceptance);
