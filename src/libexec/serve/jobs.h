/* Any client may name a job, so neither Slurm nor the thread that waits for it may be at the clients' mercy. */
#pragma once

#include "access/job.h"

enum { MOST_RECENT_JOBS = 16 };

/* Zeroed, it is empty. */
struct recent_jobs {
	struct recent_job {
		char *id;
		int64_t expires;
		struct job job; /* without hosts if it was not found */
		struct error error;
	} list[MOST_RECENT_JOBS];
	int64_t resting_until; /* after Slurm was slow */
};

/* Gives the HTTP status. The job points to the ID. */
int recent_jobs_read(struct recent_jobs *recent, struct job *job, const char *id, struct error *error);
void recent_jobs_cleanup(struct recent_jobs *recent);
