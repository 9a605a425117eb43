/* The host's ports, and their sysfs. */
#include <err.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "rig.h"

enum { CAPABILITIES = 0x2651e848, SM_DISABLED = 0x400 };

static const struct port_kind kinds[] = {
	{ "active" },
	{ "init", .state = "2: INIT" },
	{ "down", .state = "1: DOWN", .physical_state = "2: Polling" },
	{ "disabled", .state = "1: DOWN", .physical_state = "3: Disabled" },
	{ "roce", .is_ethernet = true, .no_smps = true },
	{ "denied", .open_errno = EACCES },
	{ "outside", .open_errno = ENOENT }, /* of a container */
	{ "no-module", .has_no_umad = true },
	{ "virtual", .no_smps = true },
	{ "gsi", .no_smps = true }, /* this and the next are the halves of an XDR adapter */
	{ "smi", .no_gmps = true },
};

char *rig_path(const char *name)
{
	return format_text("%s/%s", getenv("IMAGE_DIR"), name);
}

static const struct port_kind *kind_named(const char *name)
{
	for (size_t at = 0; at < COUNT_OF(kinds); at++)
		if (strcmp(kinds[at].name, name) == 0)
			return &kinds[at];
	errx(EXIT_FAILURE, "IMAGE_PORTS: unknown kind '%s'", name);
}

bool host_port_at(unsigned index, struct host_port *port)
{
	const char *rest = getenv("IMAGE_PORTS") ?: "mlx5_0:active";
	char device[sizeof(port->device)], kind[16];
	int length;

	*port = (struct host_port){ 0 };
	for (unsigned at = 0; at <= index; at++, rest += length) {
		if (sscanf(rest, " %63[^:]:%15s%n", device, kind, &length) != 2)
			return false;
		port->number = strcmp(device, port->device) == 0 ? port->number + 1 : 1;
		snprintf(port->device, sizeof(port->device), "%s", device);
	}
	port->kind = kind_named(kind);
	return true;
}

PRINTF(3, 4) static void put(const char *folder, const char *name, const char *format, ...)
{
	AUTO(memory) char *path = format_text("%s/sys/class/%s/%s", getenv("IMAGE_DIR"), folder, name);
	va_list values;

	for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		mkdir(path, 0777);
		*slash = '/';
	}

	FILE *file = fopen(path, "w");

	if (!file)
		err(EXIT_FAILURE, "%s", path);
	va_start(values, format);
	vfprintf(file, format, values);
	va_end(values);
	fputc('\n', file);
	fclose(file);
}

#define GROUPS "%04x:%04x:%04x:%04x"
#define IN_GROUPS(number) \
	(uint16_t)((number) >> 48), (uint16_t)((number) >> 32), (uint16_t)((number) >> 16), (uint16_t)(number)

static void put_device(const struct host_port *port, uint64_t guid)
{
	AUTO(memory) char *folder = format_text("infiniband/%s", port->device);

	put(folder, "node_type", "1: CA");
	put(folder, "node_guid", GROUPS, IN_GROUPS(guid));
	put(folder, "sys_image_guid", GROUPS, IN_GROUPS(guid));
}

static void put_port(const struct host_port *port, const struct local_port *local, uint64_t guid)
{
	AUTO(memory) char *folder = format_text("infiniband/%s/ports/%u", port->device, port->number);
	const struct port_kind *kind = port->kind;
	bool has_lid = !kind->state && !kind->is_ethernet;

	put(folder, "link_layer", kind->is_ethernet ? "Ethernet" : "InfiniBand");
	put(folder, "state", "%s", kind->state ?: "4: ACTIVE");
	put(folder, "phys_state", "%s", kind->physical_state ?: "5: LinkUp");
	put(folder, "rate", "400 Gb/sec (4X NDR)");
	put(folder, "cap_mask", "%#x", CAPABILITIES | (kind->no_smps ? SM_DISABLED : 0));
	put(folder, "lid", "0x%x", has_lid ? local->lid : 0);
	put(folder, "lid_mask_count", "0");
	put(folder, "sm_lid", "0x%x", has_lid ? local->sm_lid : 0);
	put(folder, "sm_sl", "%u", local->sm_sl);
	put(folder, "gids/0", GROUPS ":" GROUPS, IN_GROUPS(local->gid_prefix), IN_GROUPS(guid));
	put(folder, "pkeys/0", "0x8001"); /* a tenant's partition first, as in a cloud */
	put(folder, "pkeys/1", "0xffff");
}

static void put_umad(const struct host_port *port, unsigned index)
{
	AUTO(memory) char *folder = format_text("infiniband_mad/umad%u", index);

	put("infiniband_mad", "abi_version", "5");
	put(folder, "ibdev", "%s", port->device);
	put(folder, "port", "%u", port->number);
}

void host_write_sysfs(const struct local_port *local)
{
	struct host_port port;

	for (unsigned index = 0; host_port_at(index, &port); index++) {
		/* Every usable port is the image's local one. */
		bool is_apart =
			port.kind->is_ethernet || port.kind->physical_state || !strcmp(port.kind->name, "virtual");
		uint64_t guid = is_apart ? local->guid ^ (uint64_t)(index + 1) << 32 : local->guid;

		put_device(&port, guid);
		put_port(&port, local, guid);
		if (!port.kind->has_no_umad)
			put_umad(&port, index);
	}
}
