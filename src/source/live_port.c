#include "source/live_port.h"

#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <infiniband/umad.h>
#include <stdio.h>
#include <unistd.h>

#include "base/out.h"
#include "base/parse.h"
#include "fields/mad.h"
#include "source/live_grh.h"
#include "source/sysfs/nvlink.h"

enum { STATE_INIT = 2, STATE_ACTIVE = 4, PHYSICAL_DISABLED = 3, SM_DISABLED = 0x400 };

/* From worst to best. */
enum fitness { NO_PORT, NOT_INFINIBAND, OF_NVLINK, DISABLED, DOWN, LINKED, ACTIVE };

struct listing {
	struct dirent **entries;
	int count;
};

struct sysfs_text {
	char text[80];
};

struct candidate {
	struct port_name name;
	enum fitness fitness;
};

typedef VECTOR(struct port_name) port_names;

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

/* Here and below, only calls that ibsim's preload redirects: scandir() and open(). */
static struct listing list(const char *path)
{
	struct listing listing = { 0 };

	listing.count = scandir(path, &listing.entries, is_visible, versionsort);
	return listing;
}

static void listing_cleanup(struct listing *listing)
{
	for (int at = 0; at < listing->count; at++)
		free(listing->entries[at]);
	free(listing->entries);
}

/* The first line; empty if it cannot be read. */
static struct sysfs_text read_text(const char *path)
{
	struct sysfs_text result = { "" };
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return result;
	if (read(fd, result.text, sizeof(result.text) - 1) > 0)
		result.text[strcspn(result.text, "\n")] = '\0';
	close(fd);
	return result;
}

static struct sysfs_text port_text(const struct port_name *port, const char *file)
{
	AUTO(memory) char *path = format_text(SYS_INFINIBAND "/%s/ports/%u/%s", port->device, port->number, file);

	return read_text(path);
}

/* Reads "0x1f" and "4: ACTIVE". */
static unsigned port_number(const struct port_name *port, const char *file)
{
	return strtoul(port_text(port, file).text, NULL, 0);
}

static uint64_t gid_half(const struct port_name *port, unsigned half)
{
	uint8_t gid[16];

	return inet_pton(AF_INET6, port_text(port, "gids/0").text, gid) == 1 ? bits_get(gid, 64 * half, 64) : 0;
}

static uint64_t port_guid(const struct port_name *port)
{
	return gid_half(port, 1);
}

static bool takes_smps(const struct port_name *port)
{
	return !(port_number(port, "cap_mask") & SM_DISABLED);
}

static enum fitness fitness_of(const struct port_name *port)
{
	struct sysfs_text layer = port_text(port, "link_layer");

	if (layer.text[0] && strcmp(layer.text, "InfiniBand") != 0)
		return NOT_INFINIBAND;

	unsigned state = port_number(port, "state");

	if (state >= STATE_INIT)
		return state >= STATE_ACTIVE ? ACTIVE : LINKED;
	return port_number(port, "phys_state") == PHYSICAL_DISABLED ? DISABLED : DOWN;
}

static void list_device_ports(const char *device, port_names *ports)
{
	AUTO(memory) char *path = format_text(SYS_INFINIBAND "/%s/ports", device);
	AUTO(listing) struct listing numbers = list(path);

	for (int at = 0; at < numbers.count; at++) {
		struct port_name port = { .number = strtoul(numbers.entries[at]->d_name, NULL, 10) };

		snprintf(port.device, sizeof(port.device), "%s", device);
		PUSH(ports, port);
	}
}

static port_names list_ports(void)
{
	AUTO(listing) struct listing devices = list(SYS_INFINIBAND);
	port_names ports = { 0 };

	for (int at = 0; at < devices.count; at++)
		list_device_ports(devices.entries[at]->d_name, &ports);
	return ports;
}

/* A multi-plane adapter is two devices with one port GUID, of which only one takes SMPs. Gives the other half. */
static const struct port_name *partner_of(const port_names *ports, const struct port_name *port, bool is_smi)
{
	const struct port_name *best = NULL;
	enum fitness best_fitness = NOT_INFINIBAND;
	uint64_t guid = port_guid(port);

	FOR_EACH(other, ports) {
		if (!guid || strcmp(other->device, port->device) == 0 || port_guid(other) != guid ||
		    takes_smps(other) == is_smi)
			continue;

		enum fitness fitness = fitness_of(other);

		if (fitness > best_fitness) {
			best = other;
			best_fitness = fitness;
		}
	}
	return best;
}

static bool manages_nvlink(const struct port_name *port)
{
	struct error unused;
	AUTO(sysfs) struct sysfs *sysfs = sysfs_open_live(NULL, &unused);

	return sysfs_manages_nvlink(sysfs, port->device);
}

/* A virtual function is active too, but cannot scan: it is taken only if no active port can. */
static struct candidate best_port(const port_names *ports, const char *device, int number)
{
	struct candidate best = { .fitness = NO_PORT };

	FOR_EACH(port, ports) {
		if ((device && strcmp(port->device, device) != 0) || (number > 0 && port->number != (unsigned)number))
			continue;

		struct candidate candidate = { *port, fitness_of(port) };

		if (!device && candidate.fitness > NOT_INFINIBAND && manages_nvlink(port))
			candidate.fitness = OF_NVLINK;
		if (candidate.fitness == ACTIVE && (takes_smps(port) || partner_of(ports, port, false)))
			return candidate;
		if (candidate.fitness > best.fitness)
			best = candidate;
	}
	return best;
}

static int refuse_missing(const port_names *ports, const char *device, int number, struct error *error)
{
	AUTO(out) struct out known = { 0 };
	bool has_device = false;

	if (!ports->count)
		return fail(error, "this machine has no RDMA device: load its driver, or try 'rdmascope --demo check' "
				   "to see a made-up cluster");
	FOR_EACH(port, ports) {
		has_device |= device && strcmp(port->device, device) == 0;
		if (port == ports->items || strcmp(port->device, port[-1].device) != 0)
			out_printf(&known, "%s%s", known.used ? ", " : "", port->device);
	}
	if (device && !has_device)
		return fail(error, "there is no device '%s': this machine has %s", device, out_string(&known));
	if (device)
		return fail(error, "%s has no port %d: 'rdmascope host' lists the ports", device, number);
	return fail(error, "no device has a port %d: 'rdmascope host' lists the ports", number);
}

static int refuse_link_layer(const struct port_name *port, bool is_any, struct error *error)
{
	bool is_ethernet = strcmp(port_text(port, "link_layer").text, "Ethernet") == 0;

	return fail(error, "%s port %u is %s and has no subnet to scan%s: try 'rdmascope host'", port->device,
		    port->number, is_ethernet ? "Ethernet (RoCE)" : "not InfiniBand",
		    is_any ? ", and this machine has no InfiniBand port" : "");
}

static struct local_port describe(const struct port_name *port)
{
	struct local_port local = {
		.number = port->number,
		.sm_sl = port_number(port, "sm_sl"),
		.lid = port_number(port, "lid"),
		.sm_lid = port_number(port, "sm_lid"),
		.gid_prefix = gid_half(port, 0),
		.guid = port_guid(port),
	};

	memcpy(local.device, port->device, sizeof(local.device));
	if (!lid_is_unicast(local.lid)) /* some firmware's way to say none */
		local.lid = 0;
	return local;
}

int port_choose(const char *device, int number, struct port_choice *choice, struct error *error)
{
	AUTO(vector) port_names ports = list_ports();
	struct candidate best = best_port(&ports, device, number);

	if (best.fitness == NO_PORT)
		return refuse_missing(&ports, device, number, error);
	if (best.fitness == OF_NVLINK)
		return fail(error,
			    "this machine's InfiniBand ports only manage its NVLink switches: to scan those, name one, "
			    "as with -C %s",
			    best.name.device);
	if (best.fitness == NOT_INFINIBAND)
		return refuse_link_layer(&best.name, !device && number <= 0, error);

	bool is_smi = takes_smps(&best.name);
	const struct port_name *partner = partner_of(&ports, &best.name, is_smi);

	*choice = (struct port_choice){
		.smi = partner && !is_smi ? *partner : best.name,
		.gsi = partner && is_smi ? *partner : best.name,
		.is_down = best.fitness <= DOWN,
		.is_disabled = best.fitness == DISABLED,
	};
	choice->local = describe(&choice->gsi);
	choice->local.has_others = ports.count > 1;
	/* Only virtual ports can need one, and the others should not pay for loading verbs. */
	choice->local.needs_grh = !is_smi && !partner && port_needs_grh(best.name.device, best.name.number);
	return 0;
}

int port_umad_number(const struct port_name *port)
{
	AUTO(listing) struct listing files = list(SYS_INFINIBAND_MAD);

	for (int at = 0; at < files.count; at++) {
		const char *name = files.entries[at]->d_name;
		AUTO(memory) char *device = format_text(SYS_INFINIBAND_MAD "/%s/ibdev", name);
		AUTO(memory) char *number = format_text(SYS_INFINIBAND_MAD "/%s/port", name);

		if (strncmp(name, "umad", 4) == 0 && strcmp(read_text(device).text, port->device) == 0 &&
		    strtoul(read_text(number).text, NULL, 10) == port->number)
			return strtol(name + 4, NULL, 10);
	}
	return -1;
}

int port_pkey_index(const struct port_name *port, uint16_t pkey)
{
	for (int index = 0; index <= UINT16_MAX; index++) {
		AUTO(memory) char *file = format_text("pkeys/%d", index);
		uint64_t entry;

		if (!is_uint(port_text(port, file).text, 0, &entry))
			break;
		if (entry == pkey)
			return index;
	}
	return -1;
}
