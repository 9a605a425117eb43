/* Seen from another cgroup namespace a path starts with "/.." and lacks its top, so only neighbouring parts count. */
#include "host/cgroup.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"

#define DIGITS "0123456789"
#define HEX DIGITS "abcdef"

enum { SLUID_DIGITS = 13, UID_LENGTH = 36, STATIC_POD_UID_LENGTH = 32, CONTAINER_ID_LENGTH = 64 };

static bool fits(const char *pattern, const char *part)
{
	return fnmatch(pattern, part, 0) == 0;
}

/* NULL unless the part is job_ and a number, or a SLUID. */
static const char *job_in(const char *part)
{
	const char *number = part + strlen("job_");

	if (fits("job_?*", part) && !number[strspn(number, DIGITS)])
		return number;
	if (*part == 's' && strspn(part + 1, DIGITS "ABCDEFGHJKMNPQRSTVWXYZ") == SLUID_DIGITS &&
	    !part[1 + SLUID_DIGITS])
		return part;
	return NULL;
}

/* "podUID" with cgroupfs; "kubepods-burstable-podUID.slice" with systemd, which has _ for each - in the UID. */
static void find_pod(const char *part, struct cgroup_names *names)
{
	for (const char *mark = part; (mark = strstr(mark, "pod")); mark++) {
		const char *uid = mark + strlen("pod");
		size_t length = strspn(uid, HEX "-_");
		bool stands_alone = (mark == part || mark[-1] == '-') && (!uid[length] || uid[length] == '.');

		if (!stands_alone || (length != UID_LENGTH && length != STATIC_POD_UID_LENGTH))
			continue;
		snprintf(names->pod_uid, sizeof(names->pod_uid), "%.*s", (int)length, uid);
		for (char *dash; (dash = strchr(names->pod_uid, '_'));)
			*dash = '-';
	}
}

/* "ID" or "cri-containerd-ID.scope". */
static void find_container(const char *part, struct cgroup_names *names)
{
	while (*part) {
		size_t length = strspn(part, HEX);

		if (length == CONTAINER_ID_LENGTH)
			snprintf(names->container, sizeof(names->container), "%.*s", (int)length, part);
		part += length ?: 1;
	}
}

static void parse_path(const char *path, struct cgroup_names *names)
{
	AUTO(memory) char *parts = copy_text(path);
	const char *before = "";

	for (char *rest = parts, *part; (part = strsep(&rest, "/")); before = part) {
		const char *job = job_in(part);
		bool has_step = rest && fits("step_*", rest);

		if (job && (has_step || fits("uid_*", before) || fits("*slurmstepd.scope", before)))
			snprintf(names->job, sizeof(names->job), "%s", job);
		if (job == part && has_step)
			snprintf(names->job_path, sizeof(names->job_path), "%.*s",
				 (int)(rest - parts + strcspn(rest, "/")), path);
		if (!*names->pod_uid)
			find_pod(part, names);
		if (*names->pod_uid && !*names->container)
			find_container(part, names);
	}
}

void cgroup_parse(const char *text, struct cgroup_names *names)
{
	AUTO(memory) char *lines = copy_text(text);

	*names = (struct cgroup_names){ 0 };
	for (char *rest = lines, *line; (line = strsep(&rest, "\n"));)
		if (strchr(line, '/'))
			parse_path(strchr(line, '/'), names);
}
