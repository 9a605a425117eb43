/* The machine as a whole: its name, and what decides whether jobs can use RDMA well. */
#include "base/parse.h"
#include "host/parts.h"

/* By the maker that the firmware names. The big clouds also sell whole machines under theirs. */
struct value collect_is_guest(const struct folder *folder)
{
	static const char *const makers[] = { "QEMU",	  "VMware",  "Microsoft", "Xen",     "Google",
					      "Amazon",	  "Red Hat", "OpenStack", "Nutanix", "Cloud Hypervisor",
					      "KubeVirt", "innotek", "Alibaba" };
	const char *maker = folder_hint(folder, "/sys/class/dmi/id/sys_vendor");

	for (size_t at = 0; maker && at < COUNT_OF(makers); at++)
		if (strncmp(maker, makers[at], strlen(makers[at])) == 0)
			return value_of(true);
	return maker ? value_of(false) : (struct value){ VALUE_UNSUPPORTED };
}

static struct host_text text_or_none(const char *text)
{
	return (struct host_text){ text ? VALUE_READ : VALUE_UNSUPPORTED, text };
}

/* Below a node's root, /proc gives a pod its own name. */
static struct host_text read_hostname(const struct folder *folder)
{
	const char *in_file = folder->sysfs->has_root ? folder_hint(folder, "/etc/hostname") : NULL;

	return text_or_none(in_file ?: folder_hint(folder, "/proc/sys/kernel/hostname"));
}

/* NCCL looks for these files. The open GPU driver needs none of them, as it has dma-buf. */
static struct host_text read_gpudirect(const struct folder *folder)
{
	const char *gpu_driver = folder_hint(folder, "/proc/driver/nvidia/version");

	if (folder_has(folder, "/sys/module/nvidia_peermem") ||
	    folder_has(folder, "/sys/kernel/mm/memory_peers/nv_mem") ||
	    folder_has(folder, "/sys/kernel/mm/memory_peers/nv_mem_nc"))
		return text_or_none("peermem");
	if (gpu_driver && strstr(gpu_driver, "Open Kernel Module"))
		return text_or_none("dma-buf");
	return text_or_none(gpu_driver || folder_has(folder, "/sys/module/nvidia") ? "none" : NULL);
}

/* Of the first process that the text names, if that is slurmd: a file may outlive its process. */
static struct value memlock_of_slurmd(const struct folder *folder, const char *pid_text)
{
	static const char label[] = "Max locked memory";
	uint64_t pid, bytes;

	if (!pid_text || !scan_uint(&pid_text, 10, &pid))
		return (struct value){ VALUE_UNSUPPORTED };

	struct folder process = folder_enter(folder, "/proc/%llu", (unsigned long long)pid);
	bool is_slurmd = strcmp(folder_hint(&process, "comm") ?: "", "slurmd") == 0;
	const char *line = is_slurmd ? strstr(folder_hint(&process, "limits") ?: "", label) : NULL;

	if (!line)
		return (struct value){ VALUE_UNSUPPORTED };

	/* The hard limit, after the soft one: no job can have more. */
	line += strlen(label);
	line += strspn(line, " \t");
	line += strcspn(line, " \t");
	line += strspn(line, " \t");
	if (strncmp(line, "unlimited", strlen("unlimited")) == 0)
		return value_of(UINT64_MAX);
	return scan_uint(&line, 10, &bytes) ? value_of(bytes) : (struct value){ VALUE_FAILED };
}

/* This process's own limit says nothing of a job's. */
static struct value read_job_memlock(const struct folder *folder)
{
	static const char *const pid_files[] = {
		"/run/slurmd.pid",
		"/var/run/slurmd.pid",
		"/run/slurm/slurmd.pid",
		"/sys/fs/cgroup/system.slice/slurmd.service/cgroup.procs",
		"/sys/fs/cgroup/systemd/system.slice/slurmd.service/cgroup.procs",
	};
	enum { PROCESSES_OF_A_CONTAINER = 200 };
	struct value bytes = { VALUE_UNSUPPORTED };

	for (size_t at = 0; at < COUNT_OF(pid_files) && bytes.state == VALUE_UNSUPPORTED; at++)
		bytes = memlock_of_slurmd(folder, folder_hint(folder, pid_files[at]));
	if (bytes.state != VALUE_UNSUPPORTED)
		return bytes;

	/* A node has thousands of processes, which would take longer to search than all the rest of a check. */
	struct folder proc = folder_enter(folder, "/proc");
	AUTO(vector) name_list names = { 0 };

	folder_list(&proc, &names);
	for (size_t at = 0;
	     at < names.count && names.count <= PROCESSES_OF_A_CONTAINER && bytes.state == VALUE_UNSUPPORTED; at++)
		bytes = memlock_of_slurmd(folder, names.items[at]);
	return bytes;
}

/* Only a kernel that has the class can be asked. An issm device is not needed, and a GB300 has none. */
static void collect_umad_devices(const struct folder *folder)
{
	struct folder class = folder_enter(folder, "/sys/class/infiniband_mad");
	AUTO(vector) name_list names = { 0 };

	folder->host->platform.umad_abi = folder_number(&class, "abi_version", HOST_UINT);
	if (folder_list(&class, &names) != VALUE_READ)
		return;
	FOR_EACH(device, &folder->host->devices)
		device->has_umad = value_of(false);
	FOR_EACH(name, &names) {
		struct folder entry = folder_enter(&class, "%s", *name);
		const char *owner = strncmp(*name, "umad", 4) == 0 ? folder_hint(&entry, "ibdev") : NULL;

		FOR_EACH(device, &folder->host->devices)
			device->has_umad.number |= owner && strcmp(owner, device->name) == 0;
	}
}

void collect_platform(const struct folder *folder)
{
	struct platform *platform = &folder->host->platform;

	platform->hostname = read_hostname(folder);
	platform->kernel = text_or_none(folder_hint(folder, "/proc/sys/kernel/osrelease"));
	platform->boot_id = text_or_none(folder_hint(folder, "/proc/sys/kernel/random/boot_id"));
	platform->gpudirect = read_gpudirect(folder);
	platform->job_memlock_bytes = read_job_memlock(folder);
	collect_umad_devices(folder);
}
