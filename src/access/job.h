/* The hosts that --hosts or --job names. */
#pragma once

#include "base/hostlist.h"
#include "base/options.h"

struct job_options {
	struct option_list hosts;
	const char *id;
};

/* For options that have them as a member. */
#define JOB_ROWS(type, job) \
	{ "hosts", 0, "HOSTLIST", INTO(type, job.hosts), .help = "Keep to what these hosts use: 'gpu[01-08]'" }, \
	{ \
		"job", 0, "ID", INTO(type, job.id), .help = "Keep to what the hosts of this Slurm job use" \
	}

/* Zeroed, it stands for the whole fabric. AUTO(job) frees a local one. */
struct job {
	struct hostlist hosts;
	const char *id;	    /* the options', or NULL */
	int64_t start, end; /* 0 if it is not known, or has not come */
};

/* An ID is looked up in the environment, then by squeue, then by sacct. */
int job_read(struct job *job, const struct job_options *options, struct error *error);
void job_cleanup(struct job *job);

bool is_job_id(const char *text);

/* squeue and sacct each get so many seconds. */
int job_ask_slurm(struct job *job, const char *id, unsigned seconds, struct error *error);

static inline bool job_is_given(const struct job *job)
{
	return job->hosts.names.count;
}

/* Takes in lines of "STATE|HOSTLIST|START|END", one for each part or run of the job, and passes over any others. */
int job_parse_records(struct job *job, char *text, bool *is_pending, struct error *error);
