/* Ports that sysfs lists though they have no cable of their own. */
#include <fnmatch.h>

#include "host/parts.h"

/* The kernel calls the representor of a function pf0vf3, pf0sf7 or c1pf0, and the uplink p0. */
static bool is_representor_name(const char *name)
{
	return name && fnmatch("*pf[0-9]*", name, 0) == 0;
}

static const char *port_name_of(const struct folder *folder, const char *netdev)
{
	struct folder place = folder_enter(folder, "/sys/class/net/%s", netdev ?: "");

	return netdev ? folder_hint(&place, "phys_port_name") : NULL;
}

static bool has_no_gid_table(const struct folder *port_folder)
{
	struct folder table = folder_enter(port_folder, "gids");
	AUTO(vector) name_list names = { 0 };

	return !folder_hint(&table, "0") && folder_list(&table, &names) == VALUE_READ && !names.count;
}

/* In switchdev mode the inbox driver gives a device a port for each function, after the uplink, and none of them GIDs.
 */
void collect_port_role(const struct folder *folder, bool has_other_ports, struct host_port *port)
{
	if (!host_port_is_ethernet(port)) {
		port->is_representor = value_of(false);
		return;
	}
	port->cable_name = port_name_of(folder, folder_hint(folder, "gid_attrs/ndevs/0"));
	port->is_switch_port = has_other_ports && has_no_gid_table(folder);
	port->is_representor =
		value_of(is_representor_name(port->cable_name) || (port->is_switch_port && port->number > 1));
}

static bool is_whole_function(const struct host_device *device)
{
	return value_is(device->is_virtual_function, false) && !value_is(device->is_planes, true) &&
	       device->system_image_guid.number && device->ports.count == 1;
}

static char function_number(const struct host_device *device)
{
	return strchr(device->pci_address.text, '\0')[-1];
}

/* A Socket Direct card shows each port as the same function of two slots. The ports of other cards share one slot. */
static bool are_halves(const struct host_device *a, const struct host_device *b)
{
	const struct host_port *left = a->ports.items, *right = b->ports.items;

	if (!is_whole_function(a) || !is_whole_function(b) ||
	    a->system_image_guid.number != b->system_image_guid.number)
		return false;

	bool name_two_cables =
		left->cable_name && right->cable_name && strcmp(left->cable_name, right->cable_name) != 0;

	return !pci_same_slot(a->pci_address.text, b->pci_address.text) && function_number(a) == function_number(b) &&
	       left->rate_mbps.number == right->rate_mbps.number && !name_two_cables;
}

/* A guest is given each function of a card in a slot of its own, so there nothing tells. */
void collect_halves(struct host *host)
{
	if (value_is(host->platform.is_guest, true))
		return;
	FOR_EACH(device, &host->devices) {
		for (struct host_device *first = host->devices.items; first < device && !device->other_half; first++) {
			if (first->other_half || !are_halves(first, device))
				continue;
			first->other_half = device;
			device->other_half = first;
			device->shares_port_with = (struct host_text){ VALUE_READ, first->name };
		}
	}
}
