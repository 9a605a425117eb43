/*
 * Stands in for libibverbs.so.1 when preloaded, for the old ibv_devinfo and ibstat as for ours. $VERBS_DEVICES lists
 * the devices, each of which has two ports, InfiniBand and RoCE. The start of a name says how the device behaves:
 *
 *   random      its attributes are drawn from the number in its name, so that each line can be told from the others
 *   connectx    tag matching as a ConnectX-6 reports it, and an XDR port
 *   future      the flags and GIDs that the old tool does not show
 *   denied, mute, portless, gidless    it fails to open, or to tell of itself, of port 1, or of its GIDs
 */
#include <arpa/inet.h>
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <infiniband/verbs.h>

#define UNUSED __attribute__((unused))

enum { MOST_DEVICES = 64, PORTS = 2, GID_SLOTS = 4, ACTIVE_SPEED_EX_AT = 52 };

/* Those that are private to rdma-core, or newer than some headers, go by other names here. */
int read_file(const char *folder, const char *file, char *text, size_t size) __asm__("ibv_read_sysfs_file");
int gid_type(struct ibv_context *context, uint8_t port, unsigned index, int *is_roce_v2) __asm__("ibv_query_gid_type");
int port_speed(struct ibv_context *context, uint32_t port, uint64_t *speed) __asm__("ibv_query_port_speed");
int counter_caps(struct ibv_context *context, uint32_t *caps, size_t size) __asm__("_ibv_query_comp_cntr_caps");
int unused_port_query(void) __asm__("ibv_query_port");
int unused_device_query(void) __asm__("ibv_query_device");
int unused_order_query(void) __asm__("ibv_query_qp_data_in_order");

static bool is(const struct ibv_device *device, const char *kind)
{
	return strncmp(device->name, kind, strlen(kind)) == 0;
}

static unsigned seed_of(const struct ibv_device *device)
{
	return strtoul(device->name + strcspn(device->name, "0123456789"), NULL, 10);
}

/* A quarter of the words are zero, as many lines depend on that. */
static void draw(void *bytes, size_t size, unsigned seed)
{
	for (size_t at = 0; at < size; at += 8) {
		uint64_t word = rand_r(&seed) % 4 ? (uint64_t)rand_r(&seed) << 32 | rand_r(&seed) : 0;

		memcpy((char *)bytes + at, &word, size - at < 8 ? size - at : 8);
	}
}

static int query_device(struct ibv_context *context, const struct ibv_query_device_ex_input *input UNUSED,
			struct ibv_device_attr_ex *attr, size_t size)
{
	const struct ibv_device *device = context->device;

	memset(attr, 0, size);
	if (is(device, "random")) {
		draw(attr, size, seed_of(device));
		attr->orig_attr.atomic_cap %= 4;
		attr->device_cap_flags_ex &= ~0x1c000000000;
		attr->raw_packet_caps &= 0xf;
		attr->tm_caps.flags &= IBV_TM_CAP_RC;
	}
	if (is(device, "connectx") || is(device, "future"))
		attr->tm_caps = (struct ibv_tm_caps){ 64, 127, is(device, "future") ? 3 : IBV_TM_CAP_RC, 32768, 1 };
	if (is(device, "future"))
		attr->device_cap_flags_ex = 0x1c000000000;
	snprintf(attr->orig_attr.fw_ver, sizeof(attr->orig_attr.fw_ver), "%s", seed_of(device) % 3 ? "20.31.1014" : "");
	attr->orig_attr.phys_port_cnt = PORTS;
	return is(device, "mute") ? EIO : 0;
}

static int query_port(struct ibv_context *context, uint8_t port, struct ibv_port_attr *attr, size_t size)
{
	unsigned seed = seed_of(context->device) + port;
	uint32_t xdr = 256;

	memset(attr, 0, size);
	draw(attr, ACTIVE_SPEED_EX_AT, seed);
	attr->state = seed % 6;
	attr->max_mtu = seed % 7;
	attr->active_mtu = (seed + 1) % 7;
	attr->max_vl_num = (seed + 2) % 7;
	attr->active_width = 1 << seed % 6;
	attr->active_speed = 1 << seed % 8;
	attr->phys_state = seed % 9;
	attr->gid_tbl_len = GID_SLOTS;
	attr->link_layer = port == 2 ? IBV_LINK_LAYER_ETHERNET : seed % 4 ? IBV_LINK_LAYER_INFINIBAND : 0;
	if (is(context->device, "connectx") && size > ACTIVE_SPEED_EX_AT)
		memcpy((char *)attr + ACTIVE_SPEED_EX_AT, &xdr, sizeof(xdr));
	return is(context->device, "portless") && port == 1 ? EIO : 0;
}

struct ibv_device **(ibv_get_device_list)(int *num_devices)
{
	static struct ibv_device devices[MOST_DEVICES], *list[MOST_DEVICES + 1];
	const char *names = getenv("VERBS_DEVICES") ?: "";
	int found = 0;

	for (int used; found < MOST_DEVICES && sscanf(names, "%63s%n", devices[found].name, &used) == 1;
	     names += used) {
		struct ibv_device *device = list[found] = &devices[found];

		device->transport_type = seed_of(device) < 8 ? 0 : seed_of(device) % 6;
		snprintf(device->dev_name, sizeof(device->dev_name), "uverbs%d", found++);
		snprintf(device->ibdev_path, sizeof(device->ibdev_path), "%s",
			 seed_of(device) % 2 ? "with a board" : "");
	}
	if (num_devices)
		*num_devices = found;
	return list;
}

void ibv_free_device_list(struct ibv_device **list UNUSED)
{
}

const char *ibv_get_device_name(struct ibv_device *device)
{
	return device->name;
}

struct ibv_context *ibv_open_device(struct ibv_device *device)
{
	static struct verbs_context opened;

	opened = (struct verbs_context){
		.query_port = query_port,
		.query_device_ex = query_device,
		.sz = sizeof(opened),
		.context = { .device = device, .num_comp_vectors = 63, .abi_compat = __VERBS_ABI_IS_EXTENDED },
	};
	errno = EACCES;
	return is(device, "denied") ? NULL : &opened.context;
}

int ibv_close_device(struct ibv_context *context UNUSED)
{
	return 0;
}

int ibv_query_gid(struct ibv_context *context, uint8_t port, int index, union ibv_gid *gid)
{
	const char *addresses[PORTS][GID_SLOTS] = {
		{ "fe80::2:c903:1:1", "fe80::", "fe80::2:c903:1:2", "fe80::" },
		{ "fe80::1", is(context->device, "future") ? "2001:db8:1::" : "::", "::ffff:192.0.2.7",
		  "::ffff:192.0.2.7" },
	};

	inet_pton(AF_INET6, addresses[port - 1][index], gid->raw);
	return is(context->device, "gidless") ? EIO : 0;
}

int gid_type(struct ibv_context *context UNUSED, uint8_t port, unsigned index, int *is_roce_v2)
{
	*is_roce_v2 = port == 2 && index % 2;
	return 0;
}

ssize_t _ibv_query_gid_table(struct ibv_context *context, struct ibv_gid_entry *entries, size_t max_entries,
			     uint32_t flags UNUSED, size_t entry_size UNUSED)
{
	ssize_t count = 0;

	for (unsigned slot = 0; slot < PORTS * GID_SLOTS; slot++) {
		struct ibv_gid_entry entry = { .port_num = 1 + slot / GID_SLOTS, .gid_index = slot % GID_SLOTS };

		if (ibv_query_gid(context, entry.port_num, entry.gid_index, &entry.gid))
			return -EIO;
		if (!entry.gid.global.subnet_prefix && !entry.gid.global.interface_id)
			continue;
		if ((size_t)count == max_entries)
			return -EINVAL;
		entry.gid_type = entry.port_num == 1 ? IBV_GID_TYPE_IB : IBV_GID_TYPE_ROCE_V1 + slot % 2;
		entries[count++] = entry;
	}
	return count;
}

int read_file(const char *folder, const char *file UNUSED, char *text, size_t size)
{
	return *folder ? snprintf(text, size, "MT_0000000223") : -1;
}

int port_speed(struct ibv_context *context, uint32_t port, uint64_t *speed)
{
	*speed = 1875 * port;
	return seed_of(context->device) % 2 ? EOPNOTSUPP : 0;
}

int counter_caps(struct ibv_context *context, uint32_t *caps, size_t size UNUSED)
{
	caps[2] = 1024;
	caps[3] = seed_of(context->device) * 5 & 0x3f;
	return seed_of(context->device) % 4 ? 0 : EOPNOTSUPP;
}

int unused_port_query(void)
{
	abort();
}

int unused_device_query(void)
{
	abort();
}

int unused_order_query(void)
{
	abort();
}
