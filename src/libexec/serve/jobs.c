#include "libexec/serve/jobs.h"

#include <event2/http.h>

#include "base/clock.h"

enum { SECONDS_TO_ANSWER = 3, SECONDS_TO_KEEP = 15, SECONDS_TO_REST = 30 };

static void forget(struct recent_job *entry)
{
	free(entry->id);
	job_cleanup(&entry->job);
	*entry = (struct recent_job){ 0 };
}

static void look_up(struct recent_jobs *recent, struct recent_job *entry, const char *id)
{
	int64_t start = clock_read(CLOCK_MONOTONIC);

	forget(entry);
	entry->id = copy_text(id);
	if (job_ask_slurm(&entry->job, entry->id, SECONDS_TO_ANSWER, &entry->error))
		entry->job.hosts.names.count = 0;

	int64_t end = clock_read(CLOCK_MONOTONIC);

	entry->expires = end + SECONDS_TO_KEEP * SECOND;
	if (end - start >= SECONDS_TO_ANSWER * SECOND)
		recent->resting_until = end + SECONDS_TO_REST * SECOND;
}

/* No entry gives way before its time, so the list's length limits how often Slurm is asked. */
static const struct recent_job *find(struct recent_jobs *recent, const char *id, struct error *error)
{
	int64_t now = clock_read(CLOCK_MONOTONIC);
	struct recent_job *spare = NULL;

	for (struct recent_job *entry = recent->list; entry < recent->list + MOST_RECENT_JOBS; entry++) {
		if (entry->expires <= now)
			spare = entry;
		else if (strcmp(entry->id, id) == 0)
			return entry;
	}
	if (spare && now >= recent->resting_until) {
		look_up(recent, spare, id);
		return spare;
	}
	error_set(error, ERROR_FAILURE, "%s: try again in %d s, or name the hosts with ?hosts=",
		  spare ? "Slurm was slow to answer" : "Slurm has just been asked about too many jobs",
		  spare ? SECONDS_TO_REST : SECONDS_TO_KEEP);
	return NULL;
}

int recent_jobs_read(struct recent_jobs *recent, struct job *job, const char *id, struct error *error)
{
	const struct recent_job *entry = find(recent, id, error);

	if (!entry)
		return HTTP_SERVUNAVAIL;
	if (!job_is_given(&entry->job)) {
		*error = entry->error;
		/* What a slow Slurm has not found may well exist. */
		return clock_read(CLOCK_MONOTONIC) < recent->resting_until ? HTTP_SERVUNAVAIL : HTTP_NOTFOUND;
	}
	*job = (struct job){ .id = id, .start = entry->job.start, .end = entry->job.end };
	FOR_EACH(name, &entry->job.hosts.names)
		PUSH(&job->hosts.names, arena_copy(&job->hosts.arena, *name));
	return HTTP_OK;
}

void recent_jobs_cleanup(struct recent_jobs *recent)
{
	for (struct recent_job *entry = recent->list; entry < recent->list + MOST_RECENT_JOBS; entry++)
		forget(entry);
}
