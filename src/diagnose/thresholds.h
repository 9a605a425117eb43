/* The limits that a site may change. */
#pragma once

#include "base/error.h"

struct thresholds {
#define THRESHOLD(member, ...) double member;
#include "diagnose/thresholds.def"
#undef THRESHOLD
};

struct threshold_row {
	const char *name;
	double initial, minimum, maximum;
	const char *help;
	size_t offset;
};

extern const struct threshold_row threshold_rows[]; /* ends with a zeroed row */

struct thresholds default_thresholds(void);

/* From "NAME=VALUE". */
int thresholds_set(struct thresholds *thresholds, const char *text, struct error *error);
