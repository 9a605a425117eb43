/* Whom a process runs for. It takes no privilege, and asks neither Slurm nor Kubernetes. */
#pragma once

#include "host/resources.h"
#include "source/sysfs/sysfs.h"

/* Gives each process and each of its sets of counters a user, a job and a pod. */
void host_processes_identify(struct host_resources *resources, struct sysfs *sysfs);
