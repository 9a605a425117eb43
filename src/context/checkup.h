/* A whole check of the fabric, for the commands that show one. */
#pragma once

#include "context/context.h"
#include "diagnose/accept.h"
#include "diagnose/routes/survey.h"
#include "diagnose/rules.h"

struct checkup_options {
	double window;
	bool all, routes;
	const char *since;
	struct option_list plans, skip, accept, thresholds;
};

extern const struct option_row checkup_options[];
extern const struct checkup_options checkup_defaults;

/* Zeroed, it is empty. AUTO(checkup) frees a local one. */
struct checkup {
	struct fabric *fabric, *since;
	struct route_survey *routes;
	struct findings findings;
};

/* What --threshold, --skip and --accept say. */
int checkup_read_site_rules(const struct checkup_options *options, struct thresholds *thresholds,
			    struct acceptance *acceptance, struct error *error);

/* Files and options are read first, so that a slip of the hand does not cost a sweep. */
int checkup_run(struct checkup *checkup, struct context *context, const struct checkup_options *options,
		struct error *error);
void checkup_cleanup(struct checkup *checkup);
