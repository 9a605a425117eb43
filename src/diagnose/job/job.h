/* What a check of some hosts says of them, besides its findings. */
#pragma once

#include "diagnose/accept.h"
#include "diagnose/findings.h"

/* Hosts that are unlike the rest in one respect. */
struct odd_hosts {
	const char *aspect; /* "rails", "rate" or "firmware" */
	struct host_names hosts;
	const char *has, *usual;
	size_t with_usual;
};

/* A link of the routes that is held up by traffic which is not the job's. */
struct shared_link {
	struct finding_port from, to;
	double wait_share, sent_gbps, own_gbps; /* the last is the most that can be the job's */
};

enum narrowest_kind { NARROWEST_UNKNOWN, NARROWEST_ADAPTERS, NARROWEST_LINK, NARROWEST_UPLINKS };

/* All of it is in the findings' arena. */
struct job_summary {
	const char *id;	    /* Slurm's, or NULL */
	int64_t start, end; /* 0 if it is not known, or has not come */
	struct host_names hosts;
	size_t hosts_found, rails, leaves;
	unsigned tiers; /* the highest that its routes reach; 0 if the fabric is no tree */
	bool has_guessed_routes;
	struct {
		enum narrowest_kind kind;
		double gbps; /* that one adapter can have there */
		struct finding_port ports[2];
	} narrowest;
	struct odd_hosts *odd;
	size_t odd_count;
	struct shared_link *shared; /* the worst first; NULL without a window */
	size_t shared_count;
};

struct diagnosis;
struct scope;

/* Once the rules have run: drops the findings outside the scope, and says whom the rest touch. */
void keep_findings_in_scope(struct findings *findings, const struct scope *scope);

/* The same of a whole check that is over, into findings that are empty and then point into those. */
void findings_of_scope(struct findings *chosen, const struct findings *all, const struct scope *scope,
		       const struct acceptance *acceptance);

/* Fills in the findings' job. */
void summarise_job(const struct diagnosis *diagnosis);
void report_hosts_not_found(const struct diagnosis *diagnosis);
void find_odd_hosts(const struct diagnosis *diagnosis, struct job_summary *job);
