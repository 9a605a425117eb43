/* The Slurm job and the Kubernetes pod that a process's cgroups name. */
#pragma once

/* Each is empty where the paths name none. */
struct cgroup_names {
	char job[24];	     /* a number, or from Slurm 26.05 on a SLUID such as s5K1KKYAYG5D00 */
	char job_path[1024]; /* of that SLUID's cgroup, as far as the step's */
	char pod_uid[40], container[72];
};

/* The text is that of /proc/PID/cgroup, of version 1 or 2. */
void cgroup_parse(const char *text, struct cgroup_names *names);
