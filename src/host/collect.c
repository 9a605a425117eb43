#include "host/collect.h"

#include <fnmatch.h>
#include <search.h>
#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/parse.h"
#include "host/parts.h"
#include "source/sysfs/nvlink.h"

static void collect_ports(struct host_collector *collector, const struct folder *folder, struct host_device *device)
{
	struct folder ports = folder_enter(folder, "ports");
	AUTO(vector) name_list names = { 0 };
	unsigned parts = collector->parts;

	/* Such a function may not be asked, and says so in the kernel's log each time. */
	if (value_is(device->manages_nvlink, true))
		parts &= ~(HOST_LINK_DOWNED | HOST_LINK_ERRORS | HOST_COUNTERS);
	device->ports_state = folder_list(&ports, &names);
	FOR_EACH(name, &names) {
		uint64_t number;

		if (!is_uint(*name, 10, &number) || number > UINT32_MAX)
			continue;

		struct folder place = folder_enter(&ports, "%s", *name);
		struct host_port port = { .number = number };

		folder_fields(&place, host_port_fields, parts, &port);
		if (parts & HOST_LINK)
			folder_rate(&place, &port);
		if (parts & HOST_ROLES)
			collect_port_role(&place, names.count > 1, &port);
		if (parts & HOST_ADDRESSES)
			collect_port_guid(&place, &port);
		if (parts & (HOST_GID_TO_USE | HOST_ALL_GIDS))
			collect_gids(&place, parts & HOST_ALL_GIDS, &port);
		if (parts & HOST_NETDEV)
			collect_netdev(folder, &place, &port);

		bool has_link_of_its_own = !value_is(port.is_representor, true);

		if ((parts & HOST_LINK_DOWNED) && has_link_of_its_own)
			collect_link_downed(&place, &port);
		if (parts & HOST_COUNTERS)
			collect_counters(&place, &collector->failing_counters, &port);
		else if ((parts & HOST_LINK_ERRORS) && !host_port_is_ethernet(&port) &&
			 !value_is(device->is_planes, true))
			collect_link_errors(&place, &port);
		PUSH(&device->ports, port);
	}
}

/* The value of a KEY=value line. */
static struct host_text uevent_value(const struct folder *folder, struct host_text uevent, const char *key)
{
	const char *found = uevent.text ? strstr(uevent.text, key) : NULL;

	if (!found)
		return (struct host_text){ uevent.text ? VALUE_UNSUPPORTED : uevent.state };
	found += strlen(key);
	return (struct host_text){ VALUE_READ, arena_text(&folder->host->arena, found, strcspn(found, "\r\n")) };
}

/* Sysfs does not name a device's type. An SMI device is the one on its PCI function that has no verbs device. */
static struct value is_smi_device(const struct folder *function)
{
	struct folder verbs = folder_enter(function, "infiniband_verbs");
	AUTO(vector) name_list names = { 0 };
	enum value_state state = folder_list(&verbs, &names);

	FOR_EACH(name, &names) {
		struct folder entry = folder_enter(&verbs, "%s", *name);
		struct host_text owner = folder_text(&entry, "ibdev");

		if (!owner.text)
			return (struct value){ owner.state };
		if (strcmp(owner.text, function->device) == 0)
			return value_of(false);
	}
	return names.count ? value_of(true) : (struct value){ state == VALUE_READ ? VALUE_UNSUPPORTED : state };
}

static void collect_pci(const struct folder *folder, struct host_device *device)
{
	struct host_text uevent = folder_text(folder, "device/uevent");
	struct folder function = folder_enter(folder, "device"), parent = folder_enter(&function, "physfn");
	char target[SYSFS_TEXT_SIZE];

	device->driver = uevent_value(folder, uevent, "DRIVER=");
	device->pci_address = uevent_value(folder, uevent, "PCI_SLOT_NAME=");

	/* Saved trees often keep the link and leave out uevent. */
	if (!uevent.text && folder->sysfs->read_link(folder->sysfs, function.path, target) == 0 &&
	    fnmatch("*:??:??.?", basename(target), 0) == 0)
		device->pci_address = folder_keep(folder, basename(target));
	if (device->pci_address.text)
		device->is_virtual_function =
			value_of(folder->sysfs->read_link(folder->sysfs, parent.path, target) == 0);
	if (value_is(device->is_virtual_function, true))
		device->physical_function = folder_keep(folder, basename(target));
	device->is_planes = is_smi_device(&function);
	drop_impossible_width(&device->pcie);
	drop_impossible_width(&device->pcie_capable);
	drop_impossible_width(&device->pcie_slot);
}

static bool is_excluded(const struct host_collector *collector, const char *name)
{
	if (!collector->exclude)
		return false;
	FOR_EACH(item, collector->exclude) {
		AUTO(memory) char *patterns = copy_text(*item);

		for (char *rest = patterns, *pattern; (pattern = strsep(&rest, ","));)
			if (fnmatch(trim(pattern), name, 0) == 0)
				return true;
	}
	return false;
}

static void collect_device(struct host_collector *collector, const struct folder *class, const char *name)
{
	struct folder folder = folder_enter(class, "%s", name);
	struct host_device device = { .name = name };

	folder.device = name;
	folder_fields(&folder, host_device_fields, collector->parts, &device);
	if (collector->parts & HOST_PCI)
		collect_pci(&folder, &device);
	if (collector->parts & HOST_PCI_TREE)
		collect_pci_tree(&folder, &device);
	if (collector->parts & HOST_ROLES)
		device.manages_nvlink = value_of(sysfs_manages_nvlink(folder.sysfs, name));
	collect_ports(collector, &folder, &device);
	PUSH(&folder.host->devices, device);
}

struct host *host_collect(struct host_collector *collector, struct error *error)
{
	struct host *host = NEW(struct host);
	struct folder class = { collector->sysfs, host, NULL, "/sys/class/infiniband" };
	AUTO(vector) name_list names = { 0 };

	host->time = clock_read(CLOCK_MONOTONIC);
	if (state_is_gap(folder_list(&class, &names))) {
		error_set(error, ERROR_FAILURE, "cannot list %s: %s", class.path, host->gaps.items[0].cause);
		host_free(host);
		return NULL;
	}
	FOR_EACH(name, &names) {
		if ((collector->only && strcmp(collector->only, *name) != 0) || is_excluded(collector, *name))
			host->excluded++;
		else
			collect_device(collector, &class, *name);
	}
	if (collector->parts & HOST_ROLES) {
		host->platform.is_guest = collect_is_guest(&class);
		collect_halves(host);
	}
	if (collector->parts & HOST_PLATFORM)
		collect_platform(&class);
	if (collector->parts & HOST_PCI_BUS)
		collect_pci_bus(&class);
	if (collector->parts & HOST_KERNEL_LOG)
		collect_kernel_log(&class);
	if (collector->parts & (HOST_ROCE | HOST_ROCE_FAULTS | HOST_ROCE_MODULES | HOST_COUNTERS))
		collect_roce(&class, collector->parts);
	if (collector->parts & HOST_ACCESS)
		collect_access(&class);
	return host;
}

void host_collector_cleanup(struct host_collector *collector)
{
	tdestroy(collector->failing_counters, free);
	if (collector->sysfs)
		sysfs_free(collector->sysfs);
}
