/* A port's GIDs and its network interface. */
#include <netinet/in.h>
#include <string.h>

#include "base/bits.h"
#include "base/parse.h"
#include "host/parts.h"

void collect_port_guid(const struct folder *folder, struct host_port *port)
{
	uint8_t gid[GID_SIZE];

	port->guid.state = folder_gid(folder, "gids/0", gid);
	if (value_known(port->guid))
		port->guid.number = bits_get(gid, 64, 64);
}

/* IPv4 comes first: an IPv6 address is often one that the interface gave itself. */
enum gid_merit { GID_UNROUTABLE, GID_IPV6_OF_OVERLAY, GID_IPV6, GID_IPV4_OF_OVERLAY, GID_IPV4 };

static enum gid_merit merit_of(const struct host_gid *gid)
{
	struct in6_addr address;

	memcpy(&address, gid->bytes, sizeof(address));
	if (gid->type != GID_TYPE_ROCE_V2 || IN6_IS_ADDR_LINKLOCAL(&address))
		return GID_UNROUTABLE;
	if (!IN6_IS_ADDR_V4MAPPED(&address))
		return GID_IPV6;
	return gid->bytes[12] == 169 && gid->bytes[13] == 254 ? GID_UNROUTABLE : GID_IPV4;
}

/* An overlay or a pod's interface may have the port's address too, and an earlier GID, but it comes and goes. */
static bool is_of_the_port(const struct folder *folder, const struct host_gid *gid, const char *own_netdev)
{
	if (!own_netdev || !gid->netdev || strcmp(gid->netdev, own_netdev) == 0)
		return true;

	struct folder netdev = folder_enter(folder, "/sys/class/net/%s", gid->netdev);
	const char *after_own =
		strncmp(gid->netdev, own_netdev, strlen(own_netdev)) == 0 ? gid->netdev + strlen(own_netdev) : "";

	return *after_own == '.' || strstr(folder_hint(&netdev, "uevent") ?: "", "DEVTYPE=vlan");
}

static bool is_of_a_tunnel(const struct folder *folder, const struct host_gid *gid)
{
	struct folder netdev = folder_enter(folder, "/sys/class/net/%s", gid->netdev);
	const char *uevent = folder_hint(&netdev, "uevent") ?: "";

	return strstr(uevent, "DEVTYPE=vxlan") || strstr(uevent, "DEVTYPE=geneve");
}

static enum value_state read_roce_attributes(const struct folder *folder, const char *index, struct host_gid *gid)
{
	struct folder types = folder_enter(folder, "gid_attrs/types"),
		      netdevs = folder_enter(folder, "gid_attrs/ndevs");
	struct host_text type = folder_text(&types, index);

	gid->netdev = folder_text(&netdevs, index).text;
	if (!type.text)
		return type.state;
	gid->type = strstr(type.text, "v2") ? GID_TYPE_ROCE_V2 : strstr(type.text, "v1") ? GID_TYPE_ROCE_V1 : 0;
	return gid->type ? VALUE_READ : VALUE_FAILED;
}

void collect_gids(const struct folder *folder, bool whole_table, struct host_port *port)
{
	struct folder table = folder_enter(folder, "gids");
	AUTO(vector) name_list indexes = { 0 };
	bool is_roce = host_port_is_ethernet(port);
	enum gid_merit best = GID_UNROUTABLE;
	const char *own_netdev = NULL;

	port->gid_index.state = VALUE_UNSUPPORTED;
	if (!is_roce && !whole_table)
		return;
	port->gids_state = folder_list(&table, &indexes);
	FOR_EACH(index, &indexes) {
		struct host_gid gid = { .type = is_roce ? GID_TYPE_UNKNOWN : GID_TYPE_INFINIBAND };
		uint64_t number;

		if (!is_uint(*index, 10, &number) || (best == GID_IPV4 && !whole_table))
			continue;
		gid.index = number;

		enum value_state state = folder_gid(&table, *index, gid.bytes);

		if (state == VALUE_READ && !gid_is_empty(&gid)) {
			if (is_roce)
				state = read_roce_attributes(folder, *index, &gid);
			PUSH(&port->gids, gid);
		}
		if (state != VALUE_READ)
			port->gids_state = state;
		if (gid.index == 0)
			own_netdev = gid.netdev;

		enum gid_merit merit = merit_of(&gid);

		if (merit > best && !is_of_the_port(folder, &gid, own_netdev))
			merit = is_of_a_tunnel(folder, &gid) ? GID_UNROUTABLE
				: merit == GID_IPV4	     ? GID_IPV4_OF_OVERLAY
							     : MIN(merit, GID_IPV6_OF_OVERLAY);
		if (merit > best) {
			best = merit;
			port->gid_index = value_of(gid.index);
		}
	}
	if (is_roce && best == GID_UNROUTABLE && state_is_gap(port->gids_state))
		port->gid_index.state = port->gids_state;
}

/* A child such as ib0.8001 has its parent's port too, and sorts after it. */
static struct host_text netdev_of_function(const struct folder *device_folder, unsigned port_number)
{
	struct folder net = folder_enter(device_folder, "device/net");
	AUTO(vector) name_list names = { 0 };
	enum value_state state = folder_list(&net, &names);

	FOR_EACH(name, &names) {
		struct folder netdev = folder_enter(&net, "%s", *name);
		struct value port = folder_number(&netdev, "dev_port", HOST_UINT);

		if (value_known(port) ? port.number + 1 == port_number : names.count == 1 && port_number == 1)
			return (struct host_text){ VALUE_READ, *name };
	}
	return (struct host_text){ state == VALUE_READ ? VALUE_UNSUPPORTED : state };
}

/* A VRF is a master too, but leaves the addresses where they are. */
static bool has_master(const struct folder *netdev)
{
	return folder_has(netdev, "master") && !strstr(folder_hint(netdev, "master/uevent") ?: "", "DEVTYPE=vrf");
}

void collect_netdev(const struct folder *device_folder, const struct folder *folder, struct host_port *port)
{
	/* Only the GID table knows the interface of a bond or of Soft-RoCE. */
	if (host_port_is_ethernet(port))
		port->netdev = folder_text(folder, "gid_attrs/ndevs/0");
	if (!port->netdev.text)
		port->netdev = netdev_of_function(device_folder, port->number);
	if (!port->netdev.text)
		return;

	struct folder netdev = folder_enter(folder, "/sys/class/net/%s", port->netdev.text);

	port->netdev_state = folder_text(&netdev, "operstate");
	port->netdev_mtu = folder_number(&netdev, "mtu", HOST_UINT);
	port->has_master = host_port_is_ethernet(port) && !value_known(port->gid_index) && has_master(&netdev);
}
