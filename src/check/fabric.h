/* A whole check of the fabric, for the commands that show one. */
#pragma once

#include "access/job.h"
#include "context/context.h"
#include "diagnose/accept.h"
#include "diagnose/rules.h"
#include "routes/survey.h"

struct fabric_check_options {
	double window;
	bool all, routes, physical;
	const char *since;
	struct option_list plans, skip, accept, thresholds;
	struct job_options job;
};

extern const struct option_row fabric_check_options[];
extern const struct fabric_check_options fabric_check_defaults;

/* Zeroed, it is empty. AUTO(fabric_check) frees a local one. */
struct fabric_check {
	struct fabric *fabric, *since;
	struct fabric *opening; /* see struct diagnosis */
	struct route_survey *routes;
	struct span *span; /* of the history, and empty unless one is used */
	struct job job;
	struct scope *scope; /* NULL unless a job is given */
	struct findings findings;

	/* Set beforehand, these get the history and then the sweep, which is judged as part of it. */
	struct recorder *recorder;
	struct recording *recording;
};

/* What --threshold, --skip and --accept say. */
int fabric_check_read_site_rules(const struct fabric_check_options *options, struct thresholds *thresholds,
				 struct acceptance *acceptance, struct error *error);

/* Files and options are read first, so that a slip of the hand does not cost a sweep. */
int fabric_check_run(struct fabric_check *check, struct context *context, const struct fabric_check_options *options,
		     struct error *error);
void fabric_check_cleanup(struct fabric_check *check);
