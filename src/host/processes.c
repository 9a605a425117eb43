#include "host/processes.h"

#include <stdarg.h>
#include <stdio.h>
#include <uthash.h>

#include "base/parse.h"
#include "host/cgroup.h"

enum { LARGEST_FILE = 64 << 10, SHORTEST_CONTAINER_ID = 12 };

/* A process holds resources on several devices, and a user's name may cost a call to a directory server. */
struct known {
	uint32_t id; /* a pid or a uid */
	struct process_identity identity;
	UT_hash_handle hh;
};

struct identifier {
	struct sysfs *sysfs;
	struct arena *arena;
	struct known *processes, *users;
	struct out file;
	bool has_logs;
	name_list pod_logs, container_logs;
};

/* It lasts until the next read, and is empty if the file cannot be read. */
PRINTF(2, 3) static const char *read_file(struct identifier *identifier, const char *format, ...)
{
	AUTO(out) struct out path = { 0 };
	va_list values;

	va_start(values, format);
	out_vprintf(&path, format, values);
	va_end(values);
	identifier->file.used = 0;
	if (identifier->sysfs->read_bytes(identifier->sysfs, out_string(&path), 0, LARGEST_FILE, &identifier->file))
		return "";
	return out_string(&identifier->file);
}

static const char *keep(struct identifier *identifier, const char *text)
{
	return *text ? arena_copy(identifier->arena, text) : NULL;
}

/* Says whether the id was known already. */
static bool find_or_add(struct identifier *identifier, struct known **table, uint32_t id, struct known **known)
{
	HASH_FIND(hh, *table, &id, sizeof(id), *known);
	if (*known)
		return true;

	struct known *added = *known = arena_allocate(identifier->arena, sizeof(*added));

	added->id = id;
	HASH_ADD(hh, *table, id, sizeof(id), added);
	return false;
}

/* The number that follows a label; unsupported if there is none. */
static struct value number_after(const char *text, const char *label)
{
	const char *digits = strstr(text, label);
	uint64_t number;

	if (digits)
		digits += strlen(label);
	return digits && scan_uint(&digits, 10, &number) ? value_of(number) : (struct value){ VALUE_UNSUPPORTED };
}

static const char *user_of(struct identifier *identifier, uint32_t pid)
{
	struct value uid = number_after(read_file(identifier, "/proc/%u/status", pid), "\nUid:\t");
	char name[SYSFS_TEXT_SIZE];
	struct known *user;

	if (!value_known(uid))
		return NULL;
	if (!find_or_add(identifier, &identifier->users, uid.number, &user)) {
		if (identifier->sysfs->user_name(user->id, name))
			snprintf(name, sizeof(name), "%u", user->id);
		user->identity.user = keep(identifier, name);
	}
	return user->identity.user;
}

/* A SLUID does not hold the job's id, but the step's slurmstepd calls itself "slurmstepd: [JOB.STEP]". */
static const char *job_of(struct identifier *identifier, const struct cgroup_names *names)
{
	struct value daemon = { 0 }, job = { 0 };
	char number[24];

	if (*names->job_path)
		daemon =
			number_after(read_file(identifier, "/sys/fs/cgroup%s/slurm/cgroup.procs", names->job_path), "");
	if (value_known(daemon))
		job = number_after(read_file(identifier, "/proc/%u/cmdline", (unsigned)daemon.number), "slurmstepd: [");
	snprintf(number, sizeof(number), "%u", (unsigned)job.number);
	return keep(identifier, value_known(job) ? number : names->job);
}

/* The name of a log starts with two words, each ended by an underscore. */
static const char *pod_name(struct identifier *identifier, const char *log, bool is_namespace_first)
{
	char first[256], second[256];

	if (sscanf(log, "%255[^_]_%255[^_]", first, second) != 2)
		return NULL;

	AUTO(memory)
	char *name = format_text("%s/%s", is_namespace_first ? first : second, is_namespace_first ? second : first);

	return keep(identifier, name);
}

/* POD_NAMESPACE_CONTAINER-ID.log, where a long name cuts the id short. */
static bool is_log_of(const char *log, const char *container)
{
	const char *dash = strrchr(log, '-');
	size_t length = dash ? strcspn(dash + 1, ".") : 0;

	return length >= SHORTEST_CONTAINER_ID && strncmp(dash + 1, container, length) == 0;
}

/* The kubelet's logs are named after their pods. Where they are hidden, the UID has to do. */
static const char *pod_of(struct identifier *identifier, const struct cgroup_names *names)
{
	struct sysfs *sysfs = identifier->sysfs;

	if (!*names->pod_uid)
		return NULL;
	if (!identifier->has_logs) {
		sysfs->list(sysfs, "/var/log/pods", identifier->arena, &identifier->pod_logs);
		sysfs->list(sysfs, "/var/log/containers", identifier->arena, &identifier->container_logs);
		identifier->has_logs = true;
	}

	const char *name = NULL;

	FOR_EACH(log, &identifier->pod_logs) /* NAMESPACE_POD_UID */
		if (!name && strstr(*log, names->pod_uid))
			name = pod_name(identifier, *log, true);
	FOR_EACH(log, &identifier->container_logs)
		if (!name && is_log_of(*log, names->container))
			name = pod_name(identifier, *log, false);
	return name ?: keep(identifier, names->pod_uid);
}

static struct process_identity identify(struct identifier *identifier, uint32_t pid)
{
	struct known *process;
	struct cgroup_names names;

	if (!find_or_add(identifier, &identifier->processes, pid, &process) && pid) {
		cgroup_parse(read_file(identifier, "/proc/%u/cgroup", pid), &names);
		process->identity.user = user_of(identifier, pid);
		process->identity.job = job_of(identifier, &names);
		process->identity.pod = pod_of(identifier, &names);
	}
	return process->identity;
}

void host_processes_identify(struct host_resources *resources, struct sysfs *sysfs)
{
	struct identifier identifier = { sysfs, &resources->arena };

	FOR_EACH(device, &resources->devices) {
		FOR_EACH(holder, &device->holders)
			holder->identity = identify(&identifier, holder->pid);
		FOR_EACH(set, &device->qp_counters)
			set->identity = identify(&identifier, set->pid);
	}
	HASH_CLEAR(hh, identifier.processes);
	HASH_CLEAR(hh, identifier.users);
	out_cleanup(&identifier.file);
	free(identifier.pod_logs.items);
	free(identifier.container_logs.items);
}
