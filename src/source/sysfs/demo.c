/* The demo host's files, kept in memory. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "source/sysfs/sysfs.h"

struct demo_file {
	const char *name;
	const char *text; /* NULL for a counter */
	uint64_t start, per_second;
};

#define COUNTER(name_, start_, per_second_) \
	{ \
		.name = (name_), .start = (start_), .per_second = (per_second_) \
	}
#define QUIET(name_) COUNTER(name_, 0, 0)

static const struct demo_file any_adapter[] = {
	{ "node_type", "1: CA" },
	{ "hca_type", "MT4129" },
	{ "board_id", "MT_0000000838" },
	{ "fw_ver", "28.39.1002" },
	{ "hw_rev", "0x0" },
	{ "device/vendor", "0x15b3" },
	{ "device/device", "0x1021" },
	{ "device/current_link_speed", "32.0 GT/s PCIe" },
	{ "device/max_link_speed", "32.0 GT/s PCIe" },
	{ "device/current_link_width", "16" },
	{ "device/max_link_width", "16" },
	{ "ports/1/state", "4: ACTIVE" },
	{ "ports/1/phys_state", "5: LinkUp" },
	{ "ports/1/lid_mask_count", "0" },
	QUIET("ports/1/counters/symbol_error"),
	QUIET("ports/1/counters/link_error_recovery"),
	QUIET("ports/1/counters/link_downed"),
	QUIET("ports/1/counters/port_rcv_errors"),
	QUIET("ports/1/counters/port_rcv_remote_physical_errors"),
	QUIET("ports/1/counters/port_xmit_discards"),
	QUIET("ports/1/counters/VL15_dropped"),
	QUIET("ports/1/hw_counters/out_of_buffer"),
	QUIET("ports/1/hw_counters/local_ack_timeout_err"),
	QUIET("ports/1/hw_counters/rnr_nak_retry_err"),
	{ "ports/1/hw_counters/lifespan", "10" },
	{ 0 },
};

static const struct demo_file infiniband_adapter[] = {
	{ "node_guid", "946d:ae03:00c0:ffe0" },
	{ "sys_image_guid", "946d:ae03:00c0:ffe0" },
	{ "node_desc", "demo mlx5_0" },
	{ "device/uevent", "DRIVER=mlx5_core\nPCI_SLOT_NAME=0000:18:00.0" },
	{ "device/numa_node", "0" },
	{ "device/net/ib0/dev_port", "0" },
	{ "ports/1/link_layer", "InfiniBand" },
	{ "ports/1/rate", "400 Gb/sec (4X NDR)" },
	{ "ports/1/lid", "0x12" },
	{ "ports/1/sm_lid", "0x1" },
	{ "ports/1/cap_mask", "0xa751e848" },
	{ "ports/1/gids/0", "fe80:0000:0000:0000:946d:ae03:00c0:ffe0" },
	COUNTER("ports/1/counters/port_xmit_data", 230442669431839, 7800000000),
	COUNTER("ports/1/counters/port_rcv_data", 230539874932483, 7300000000),
	COUNTER("ports/1/counters/port_xmit_packets", 315487941081, 7700000),
	COUNTER("ports/1/counters/port_rcv_packets", 317548853677, 7200000),
	COUNTER("ports/1/counters/port_xmit_wait", 48960368, 12000),
	COUNTER("ports/1/hw_counters/rx_write_requests", 380904560, 110000),
	COUNTER("ports/1/hw_counters/rx_read_requests", 9187392, 900),
	QUIET("ports/1/hw_counters/out_of_sequence"),
	QUIET("ports/1/hw_counters/packet_seq_err"),
	{ 0 },
};

static const struct demo_file roce_adapter[] = {
	{ "node_guid", "946d:ae03:00c0:ffe2" },
	{ "sys_image_guid", "946d:ae03:00c0:ffe2" },
	{ "node_desc", "demo mlx5_1" },
	{ "device/uevent", "DRIVER=mlx5_core\nPCI_SLOT_NAME=0000:9a:00.0" },
	{ "device/numa_node", "1" },
	{ "ports/1/link_layer", "Ethernet" },
	{ "ports/1/rate", "200 Gb/sec (4X HDR)" },
	{ "ports/1/lid", "0x0" },
	{ "ports/1/sm_lid", "0x0" },
	{ "ports/1/cap_mask", "0x00010000" },
	{ "ports/1/gids/0", "fe80:0000:0000:0000:966d:aeff:fec0:ffe2" },
	{ "ports/1/gids/1", "fe80:0000:0000:0000:966d:aeff:fec0:ffe2" },
	{ "ports/1/gids/2", "0000:0000:0000:0000:0000:ffff:c000:0212" },
	{ "ports/1/gids/3", "0000:0000:0000:0000:0000:ffff:c000:0212" },
	{ "ports/1/gid_attrs/types/0", "IB/RoCE v1" },
	{ "ports/1/gid_attrs/types/1", "RoCE v2" },
	{ "ports/1/gid_attrs/types/2", "IB/RoCE v1" },
	{ "ports/1/gid_attrs/types/3", "RoCE v2" },
	{ "ports/1/gid_attrs/ndevs/0", "ens1f0np0" },
	{ "ports/1/gid_attrs/ndevs/1", "ens1f0np0" },
	{ "ports/1/gid_attrs/ndevs/2", "ens1f0np0" },
	{ "ports/1/gid_attrs/ndevs/3", "ens1f0np0" },
	COUNTER("ports/1/counters/port_xmit_data", 8120442669431, 900000000),
	COUNTER("ports/1/counters/port_rcv_data", 31053987493248, 3400000000),
	COUNTER("ports/1/counters/port_xmit_packets", 11548794108, 1100000),
	COUNTER("ports/1/counters/port_rcv_packets", 31754885367, 3350000),
	QUIET("ports/1/counters/port_xmit_wait"),
	COUNTER("ports/1/hw_counters/rx_write_requests", 90904560, 52000),
	COUNTER("ports/1/hw_counters/rx_read_requests", 1187392, 300),
	COUNTER("ports/1/hw_counters/np_ecn_marked_roce_packets", 1840221, 420),
	COUNTER("ports/1/hw_counters/np_cnp_sent", 1210530, 280),
	COUNTER("ports/1/hw_counters/rp_cnp_handled", 402118, 90),
	QUIET("ports/1/hw_counters/rp_cnp_ignored"),
	COUNTER("ports/1/hw_counters/roce_adp_retrans", 5, 0),
	COUNTER("ports/1/hw_counters/out_of_sequence", 12, 0),
	COUNTER("ports/1/hw_counters/packet_seq_err", 3, 0),
	{ 0 },
};

static const struct demo_file the_rest[] = {
	{ "sys/class/infiniband_verbs/uverbs0/ibdev", "mlx5_0" },
	{ "sys/class/infiniband_verbs/uverbs1/ibdev", "mlx5_1" },
	{ "sys/class/net/ib0/operstate", "up" },
	{ "sys/class/net/ib0/carrier", "1" },
	{ "sys/class/net/ib0/mtu", "4092" },
	{ "sys/class/net/ens1f0np0/operstate", "up" },
	{ "sys/class/net/ens1f0np0/carrier", "1" },
	{ "sys/class/net/ens1f0np0/mtu", "9000" },
	{ "sys/class/net/ens1f0np0/ifindex", "3" },
	{ "sys/kernel/config/rdma_cm/mlx5_1/ports/1/default_roce_tos", "106" },
	{ "sys/bus/pci/devices/0000:18:00.0/class", "0x020700" },
	{ "sys/bus/pci/devices/0000:9a:00.0/class", "0x020000" },
	{ "sys/module/nvidia_peermem/version", "550.90.07" },
	{ "proc/sys/kernel/hostname", "demo" },
	{ "proc/sys/kernel/osrelease", "6.8.0" },
	{ "proc/900/comm", "slurmd" },
	{ "proc/900/limits", "Max locked memory  unlimited  unlimited  bytes" },
	{ "dev/kmsg", "6,1,5000000,-;mlx5_core 0000:18:00.0: firmware version: 28.39.1002" },
	{ "proc/41207/status", "Name:\tpython3\nUid:\t2001" },
	{ "proc/41207/cgroup", "0::/system.slice/slurmstepd.scope/job_88213/step_0/user/task_0" },
	{ "proc/980/status", "Name:\tibv_rc_pingpong\nUid:\t0" },
	{ "proc/2314/status", "Name:\trping\nUid:\t0" },
	{ "proc/2314/cgroup", "0::/kubepods/burstable/pod6f1c2a34-90be-4d1f-8c55-0e7d3b9a4c21" },
	{ "var/log/pods/net_probe-0_6f1c2a34-90be-4d1f-8c55-0e7d3b9a4c21", "" },
	{ "dev/infiniband/uverbs0", "" },
	{ "dev/infiniband/uverbs1", "" },
	{ 0 },
};

static const struct {
	const char *prefix;
	const struct demo_file *files;
} folders[] = {
	{ "/sys/class/infiniband/mlx5_0/", any_adapter },
	{ "/sys/class/infiniband/mlx5_0/", infiniband_adapter },
	{ "/sys/class/infiniband/mlx5_1/", any_adapter },
	{ "/sys/class/infiniband/mlx5_1/", roce_adapter },
	{ "/", the_rest },
};

struct demo_entry {
	char *path;
	const struct demo_file *file;
};

struct demo_sysfs {
	struct sysfs sysfs;
	VECTOR(struct demo_entry) entries;
};

static const struct demo_file *file_at(struct sysfs *sysfs, const char *path)
{
	FOR_EACH(entry, &((struct demo_sysfs *)sysfs)->entries)
		if (strcmp(entry->path, path) == 0)
			return entry->file;
	return NULL;
}

/* Seconds of work since this machine started. The pace swings between 0.8 and 1.2, so that rates look alive. */
static double busy_seconds(void)
{
	const int64_t period = 20 * SECOND;
	int64_t now = clock_read(CLOCK_MONOTONIC);
	double phase = (double)(now % period) / (double)period;

	return in_seconds(now) + 0.2 * in_seconds(period) * phase * (1 - phase) * (1 - 2 * phase);
}

static int demo_read(struct sysfs *sysfs, const char *path, char text[SYSFS_TEXT_SIZE])
{
	const struct demo_file *file = file_at(sysfs, path);

	if (!file)
		return ENOENT;
	if (file->text)
		snprintf(text, SYSFS_TEXT_SIZE, "%s\n", file->text);
	else
		snprintf(text, SYSFS_TEXT_SIZE, "%" PRIu64 "\n",
			 file->start + (uint64_t)((double)file->per_second * busy_seconds()));
	return 0;
}

static int demo_read_link(struct sysfs *sysfs UNUSED, const char *path UNUSED, char text[SYSFS_TEXT_SIZE] UNUSED)
{
	return EINVAL;
}

static int demo_read_bytes(struct sysfs *sysfs, const char *path, unsigned offset, size_t limit, struct out *bytes)
{
	const struct demo_file *file = file_at(sysfs, path);

	if (file && file->text && offset < strlen(file->text))
		out_bytes(bytes, file->text + offset, strnlen(file->text + offset, limit));
	return file ? 0 : ENOENT;
}

static int demo_list(struct sysfs *sysfs, const char *path, struct arena *arena, name_list *names)
{
	size_t length = strlen(path);

	FOR_EACH(entry, &((struct demo_sysfs *)sysfs)->entries) {
		if (strncmp(entry->path, path, length) != 0 || entry->path[length] != '/')
			continue;

		const char *rest = entry->path + length + 1, *name = arena_text(arena, rest, strcspn(rest, "/"));

		if (!names_have(names, name))
			PUSH(names, name);
	}
	return names->count ? 0 : ENOENT;
}

static int demo_may_use(struct sysfs *sysfs, const char *path)
{
	return file_at(sysfs, path) ? 0 : ENOENT;
}

static int demo_user_name(uint32_t uid, char name[SYSFS_TEXT_SIZE])
{
	snprintf(name, SYSFS_TEXT_SIZE, "%s", uid ? "train" : "root");
	return 0;
}

static void demo_free(struct sysfs *sysfs)
{
	struct demo_sysfs *demo = (struct demo_sysfs *)sysfs;

	FOR_EACH(entry, &demo->entries)
		free(entry->path);
	free(demo->entries.items);
	free(demo);
}

struct sysfs *sysfs_open_demo(void)
{
	struct demo_sysfs *demo = NEW(struct demo_sysfs);

	demo->sysfs = (struct sysfs){ demo_read,       demo_read_link, demo_list,
				      demo_may_use,    demo_free,      demo_read_link,
				      demo_read_bytes, demo_user_name, .network = network_demo_source() };
	for (size_t at = 0; at < COUNT_OF(folders); at++)
		for (const struct demo_file *file = folders[at].files; file->name; file++)
			PUSH(&demo->entries,
			     (struct demo_entry){ format_text("%s%s", folders[at].prefix, file->name), file });
	return &demo->sysfs;
}
