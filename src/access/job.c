#include "access/job.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/parse.h"

enum { LONGEST_ID = 64, LONGEST_EXCUSE = 120, MOST_OUTPUT = 64 << 20, FIELDS = 4 };

/* Slurm's own commands give up after 10 s, unless a site says otherwise. */
enum { SECONDS_TO_ANSWER = 30 };

static bool starts_with(const char *text, const char *start)
{
	return strncmp(text, start, strlen(start)) == 0;
}

/* Slurm writes "N/A", "Unknown" or "None" for a time that has not come. */
static int64_t time_of(const char *text)
{
	uint64_t seconds;

	return text && is_uint(text, 10, &seconds) && seconds <= INT64_MAX / SECOND ? (int64_t)seconds * SECOND : 0;
}

/* The end that squeue gives for these is the time limit. */
static bool is_on_its_hosts(const char *state)
{
	return IS_ONE_OF(state, "RUNNING", "SUSPENDED", "CONFIGURING", "STOPPED", "SIGNALING");
}

int job_parse_records(struct job *job, char *text, bool *is_pending, struct error *error)
{
	bool goes_on = false;

	for (char *line; (line = strsep(&text, "\n"));) {
		const char *fields[FIELDS];

		for (size_t at = 0; at < FIELDS; at++)
			fields[at] = strsep(&line, "|");
		if (!fields[FIELDS - 1] || line)
			continue;

		const char *state = fields[0], *hosts = fields[1];
		int64_t start = time_of(fields[2]), end = time_of(fields[3]);

		*is_pending |= strcmp(state, "PENDING") == 0;
		if (!*hosts || strcmp(hosts, "None assigned") == 0)
			continue;
		if (hostlist_parse(&job->hosts, hosts, error))
			return -1;
		goes_on |= is_on_its_hosts(state) || !end;
		job->start = job->start && start ? MIN(job->start, start) : job->start ?: start;
		job->end = goes_on ? 0 : MAX(job->end, end);
	}
	return 0;
}

/* A user's own defaults, such as SQUEUE_PARTITION, could hide the job. The caller frees the list. */
static char **environment_for_slurm(void)
{
	VECTOR(char *) kept = { 0 };

	for (char **entry = environ; *entry; entry++)
		if (!starts_with(*entry, "SQUEUE_") && !starts_with(*entry, "SACCT_") &&
		    !starts_with(*entry, "SLURM_TIME_FORMAT="))
			PUSH(&kept, *entry);
	PUSH(&kept, (char *)"SLURM_TIME_FORMAT=%s");
	PUSH(&kept, NULL);
	return kept.items;
}

/* Gives 0 or an errno. A server's thread has all signals blocked, which the program must not inherit. */
static int start_program(pid_t *pid, const char *const *argv, int output)
{
	AUTO(memory) char **environment = environment_for_slurm();
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	sigset_t none;

	sigemptyset(&none);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, &none);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
	posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
	posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);

	int failure = posix_spawnp(pid, argv[0], &actions, &attributes, (char *const *)argv, environment);

	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	return failure;
}

/* What is cut off may end in the middle of a job's hosts, so none of it is kept. */
static void read_answer(int input, unsigned seconds, struct out *said)
{
	int64_t deadline = clock_read(CLOCK_MONOTONIC) + seconds * SECOND;
	char block[4096];

	for (int64_t left; (left = deadline - clock_read(CLOCK_MONOTONIC)) > 0 && said->used < MOST_OUTPUT;) {
		if (poll(&(struct pollfd){ input, POLLIN }, 1, (int)howmany(left, MILLISECOND)) <= 0)
			continue;

		ssize_t got = read(input, block, sizeof(block));

		if (got <= 0)
			return;
		out_bytes(said, block, got);
	}

	bool is_too_long = said->used >= MOST_OUTPUT;

	said->used = 0;
	if (is_too_long)
		out_str(said, "its answer is too long");
	else
		out_printf(said, "no answer in %u s", seconds);
}

/* Collects what it prints, or why it could not run. */
static void run_program(const char *const *argv, unsigned seconds, struct out *said)
{
	int ends[2];
	pid_t pid;

	if (pipe2(ends, O_CLOEXEC)) {
		out_str(said, strerror(errno));
		return;
	}

	int failure = start_program(&pid, argv, ends[1]);

	close(ends[1]);
	if (failure) {
		out_str(said, failure == ENOENT ? "not installed" : strerror(failure));
	} else {
		read_answer(ends[0], seconds, said);
		kill(pid, SIGKILL);
		waitpid(pid, NULL, 0);
	}
	close(ends[0]);
}

/* The first line that it said, which may start with its name. */
static void add_excuse(struct out *excuses, const char *program, const char *said)
{
	const char *text = *said ? said : "no such job";

	out_str(excuses, excuses->used ? "; " : "");
	if (!starts_with(text, program))
		out_printf(excuses, "%s: ", program);
	out_bytes(excuses, text, MIN(strcspn(text, "\n"), LONGEST_EXCUSE));
}

static int ask(struct job *job, const char *const *argv, unsigned seconds, struct out *excuses, struct error *error)
{
	AUTO(out) struct out said = { 0 };
	bool is_pending = false;

	run_program(argv, seconds, &said);

	char *text = (char *)out_string(&said);

	add_excuse(excuses, argv[0], text);
	if (job_parse_records(job, text, &is_pending, error))
		return fail_within(error, "what %s says of job %s", argv[0], job->id);
	return is_pending && !job_is_given(job) ? fail(error, "job %s is pending, and has no hosts yet", job->id) : 0;
}

/* squeue forgets a job minutes after its end, and drops each host of one that is completing. */
int job_ask_slurm(struct job *job, const char *id, unsigned seconds, struct error *error)
{
	const char *squeue[] = { "squeue", "-h", "-a", "-t", "all", "-j", id, "-o", "%T|%N|%S|%e", NULL };
	const char *sacct[] = { "sacct", "-X", "-n", "-P", "-j", id, "-o", "State,NodeList,Start,End", NULL };
	AUTO(out) struct out excuses = { 0 };

	job->id = id;
	if (ask(job, squeue, seconds, &excuses, error) ||
	    ((!job_is_given(job) || job->end) && ask(job, sacct, seconds, &excuses, error)))
		return -1;
	if (!job_is_given(job))
		return fail(error, "cannot find the hosts of job %s (%s): name them with --hosts", job->id,
			    out_string(&excuses));
	return 0;
}

/* Slurm advises against its commands in a prolog. Before 23.02 that has only the older name for the hosts. */
static const char *hosts_in_environment(const char *id)
{
	const char *own_id = getenv("SLURM_JOB_ID");

	return own_id && strcmp(own_id, id) == 0 ? getenv("SLURM_JOB_NODELIST") ?: getenv("SLURM_NODELIST") : NULL;
}

/* 1234, an array's 1234_7, a part's 1234+1, or a SLUID. */
bool is_job_id(const char *text)
{
	for (const char *at = text; *at; at++)
		if (!isalnum((unsigned char)*at) && (at == text || !strchr("_+", *at)))
			return false;
	return *text && strlen(text) <= LONGEST_ID;
}

int job_read(struct job *job, const struct job_options *options, struct error *error)
{
	if (options->id && options->hosts.count)
		return fail_usage(error, "--hosts and --job each name the hosts: give one of them");
	FOR_EACH(text, &options->hosts)
		if (hostlist_parse(&job->hosts, *text, error))
			return fail_within(error, "--hosts");
	if (!options->id)
		return 0;
	if (!is_job_id(options->id))
		return fail_usage(error, "--job: '%.80s' is no job's ID, such as 1234 or 1234_7", options->id);
	job->id = options->id;

	const char *hosts = hosts_in_environment(job->id);

	if (!hosts)
		return job_ask_slurm(job, job->id, SECONDS_TO_ANSWER, error);
	/* A job that is only about to start is judged by the time before it. */
	if (!starts_with(getenv("SLURM_SCRIPT_CONTEXT") ?: "", "prolog"))
		job->start = time_of(getenv("SLURM_JOB_START_TIME"));
	return hostlist_parse(&job->hosts, hosts, error) ? fail_within(error, "the job's environment") : 0;
}

void job_cleanup(struct job *job)
{
	hostlist_cleanup(&job->hosts);
}
