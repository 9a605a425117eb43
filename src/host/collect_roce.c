/* A RoCE port's settings and Ethernet counters: from sysfs, from /proc/sys, and from the network stack. */
#include <net/if.h>
#include <netinet/in.h>
#include <string.h>

#include "base/parse.h"
#include "fields/smp.h"
#include "host/counter_names.h"
#include "host/network.h"
#include "host/parts.h"

/* What drivers keep free for headers: iboe_get_mtu() in Linux's ib_addr.h, and Soft-RoCE's RXE_MAX_HDR_LENGTH. */
enum { HEADER_BYTES = 96, SOFT_ROCE_HEADER_BYTES = 80 };

static struct value rdma_mtu(struct value interface_mtu, unsigned header_bytes)
{
	if (!value_known(interface_mtu))
		return interface_mtu;

	uint64_t mtu = LARGEST_RDMA_MTU;

	while (mtu > SMALLEST_RDMA_MTU && mtu + header_bytes > interface_mtu.number)
		mtu /= 2;
	return value_of(mtu);
}

/* MLNX_OFED's class overrides every other. The default of rdma_cm shows only once root has made its folder. */
static void read_tos(const struct folder *device_folder, unsigned port, struct roce_port *roce)
{
	static const char label[] = "Global tclass=";
	struct folder classes = folder_enter(device_folder, "tc/%u", port);
	struct folder defaults =
		folder_enter(device_folder, "/sys/kernel/config/rdma_cm/%s/ports/%u", device_folder->device, port);
	struct host_text class = folder_text(&classes, "traffic_class");
	const char *digits =
		class.text && strncmp(class.text, label, strlen(label)) == 0 ? class.text + strlen(label) : "";
	uint64_t tos;
	bool has_class = scan_uint(&digits, 10, &tos) && tos <= UINT8_MAX;

	roce->has_traffic_class = state_is_gap(class.state) ? (struct value){ class.state } : value_of(has_class);
	roce->tos = has_class ? value_of(tos) : folder_number(&defaults, "default_roce_tos", HOST_UINT);
}

/* MLNX_OFED's switches. It takes both: one end notices marks, and the other slows down. */
static struct value read_ecn(const struct folder *interface)
{
	struct folder notifier = folder_enter(interface, "ecn/roce_np/enable");
	struct folder reactor = folder_enter(interface, "ecn/roce_rp/enable");
	uint64_t priorities = 0;

	for (char priority[] = "0"; *priority < '0' + PRIORITY_COUNT; (*priority)++) {
		struct value is_on = folder_number(&notifier, priority, HOST_UINT);

		if (is_on.number)
			is_on = folder_number(&reactor, priority, HOST_UINT);
		if (!value_known(is_on))
			return is_on;
		priorities |= is_on.number ? BIT(*priority - '0') : 0;
	}
	return value_of(priorities);
}

/* bnxt_re has one switch for all priorities. Debugfs is closed to all but root, which is no fault. */
static struct value read_broadcom_ecn(const struct folder *folder, const char *pci_address)
{
	struct folder settings = folder_enter(folder, "/sys/kernel/debug/bnxt_re/%s/cc_config", pci_address);
	size_t gap_count = folder->host->gaps.count;
	struct value is_on = folder_number(&settings, "enable_cc", HOST_UINT);

	folder->host->gaps.count = gap_count;
	return (struct value){ is_on.state, is_on.number ? bits_maximum(PRIORITY_COUNT) : 0 };
}

static void read_settings(struct network *network, const struct host_device *device, struct ethernet_link *link)
{
	struct folder interface = folder_enter(network->folder, "/sys/class/net/%s", link->name);
	const char *trust = folder_text(&interface, "qos/trust").text; /* MLNX_OFED's */
	bool is_broadcom = device->pci_address.text && device->driver.text && strstr(device->driver.text, "bnxt");

	network_read_dcb(network, link);
	network_read_ethtool(network, link);
	if (trust && (strcmp(trust, "dscp") == 0 || strcmp(trust, "pcp") == 0))
		link->settings.trust = value_of(strcmp(trust, "dscp") == 0 ? TRUST_DSCP : TRUST_PCP);
	link->settings.ecn =
		is_broadcom ? read_broadcom_ecn(&interface, device->pci_address.text) : read_ecn(&interface);
}

static void read_counters(struct network *network, struct ethernet_link *link)
{
	struct folder interface = folder_enter(network->folder, "/sys/class/net/%s", link->name);
	struct value *losses = &link->counters[CARRIER_LOSSES];

	network_read_counters(network, link);

	/* Not where the driver's own count could not be read: the two differ, which would look like a rise. */
	if (!value_known(*losses) && !state_is_gap(losses->state))
		*losses = folder_number(&interface, "carrier_down_count", HOST_UINT);
}

/* A bond that does not watch its members calls each of them up. */
static struct value is_member_up(const struct folder *folder, const char *name)
{
	struct folder interface = folder_enter(folder, "/sys/class/net/%s", name);
	struct host_text watched = folder_text(&interface, "bonding_slave/mii_status");
	const char *state = folder_text(&interface, "operstate").text;

	if (state && strstr(state, "down"))
		return value_of(false);
	return watched.text ? value_of(strcmp(watched.text, "up") == 0) : (struct value){ watched.state };
}

/* In this mode the kernel calls a member a backup until it and the switch agree to use it. */
static bool is_left_out_by_lacp(const struct folder *bond, const char *name)
{
	struct folder member = folder_enter(bond, "/sys/class/net/%s/bonding_slave", name);
	const char *own = folder_hint(&member, "ad_aggregator_id"), *in_use = folder_hint(bond, "ad_aggregator");

	return strcmp(folder_hint(&member, "state") ?: "", "backup") == 0 ||
	       (own && in_use && strcmp(own, in_use) != 0);
}

static void add_member(const struct folder *bond, const char *name, struct roce_port *roce)
{
	struct ethernet_link link = { folder_keep(bond, name).text, is_member_up(bond, name) };

	if (value_is(link.is_up, true) && strcmp(roce->bond_mode.text ?: "", "802.3ad") == 0)
		link.is_left_out = is_left_out_by_lacp(bond, name);
	roce->working_members = value_of(roce->working_members.number + ethernet_link_works(&link));
	PUSH(&roce->links, link);
}

static void find_links(const struct folder *folder, const char *netdev, struct roce_port *roce)
{
	struct folder bond = folder_enter(folder, "/sys/class/net/%s/bonding", netdev);
	struct host_text mode = folder_text(&bond, "mode"); /* "802.3ad 4" */
	AUTO(memory) char *members = copy_text(folder_text(&bond, "slaves").text ?: "");

	roce->bond_mode = mode;
	roce->working_members.state = VALUE_UNSUPPORTED;
	if (mode.text)
		roce->bond_mode.text = arena_text(&folder->host->arena, mode.text, strcspn(mode.text, " "));
	for (char *rest = members, *name; (name = strsep(&rest, " "));)
		if (*name && strlen(name) < IFNAMSIZ)
			add_member(&bond, name, roce);
	if (!mode.text && !roce->links.count)
		PUSH(&roce->links, (struct ethernet_link){ netdev });
}

/* The larger of the interface's own and that of "all" applies. */
static struct value read_ip_setting(const struct folder *folder, const char *interface, const char *name)
{
	struct folder own_folder = folder_enter(folder, "/proc/sys/net/ipv4/conf/%s", interface);
	struct folder all_folder = folder_enter(folder, "/proc/sys/net/ipv4/conf/all");
	struct value own = folder_number(&own_folder, name, HOST_UINT);
	struct value all = value_known(own) ? folder_number(&all_folder, name, HOST_UINT) : own;

	return value_known(all) ? value_of(MAX(own.number, all.number)) : all;
}

static void read_address(struct network *network, const struct host_gid *gid, struct roce_address *address)
{
	const struct folder *folder = network->folder;
	struct in6_addr ipv6;
	char master[SYSFS_TEXT_SIZE];

	memcpy(&ipv6, gid->bytes, sizeof(ipv6));
	if (!gid->netdev || !IN6_IS_ADDR_V4MAPPED(&ipv6))
		return;

	struct folder interface = folder_enter(folder, "/sys/class/net/%s", gid->netdev);
	struct folder master_link = folder_enter(&interface, "master");

	address->interface = gid->netdev;
	address->ipv4 = ntohl(ipv6.s6_addr32[3]);
	address->index = folder_number(&interface, "ifindex", HOST_UINT);
	if (folder->sysfs->read_link(folder->sysfs, master_link.path, master) == 0)
		address->vrf = folder_keep(folder, basename(master)).text;
	address->arp_ignore = read_ip_setting(folder, gid->netdev, "arp_ignore");
	address->arp_announce = read_ip_setting(folder, gid->netdev, "arp_announce");
	address->arp_filter = read_ip_setting(folder, gid->netdev, "arp_filter");
	address->rp_filter = read_ip_setting(folder, gid->netdev, "rp_filter");
	network_read_subnet(network, address);
}

static void read_port_settings(struct network *network, const struct host_device *device, struct host_port *port)
{
	struct roce_port *roce = &port->roce;
	const struct host_gid *gid = host_port_gid_to_use(port);
	bool is_soft = folder_text(network->folder, "parent").text, has_settings = false;

	roce->header_bytes = is_soft ? SOFT_ROCE_HEADER_BYTES : HEADER_BYTES;
	roce->rdma_mtu = rdma_mtu(port->netdev_mtu, roce->header_bytes);
	read_tos(network->folder, port->number, roce);
	if (gid)
		read_address(network, gid, &roce->address);
	FOR_EACH(link, &roce->links) {
		if (value_is(link->is_up, false))
			continue;
		read_settings(network, device, link);
		if (!has_settings)
			roce->settings = link->settings;
		has_settings = true;
	}
}

/* A bond's counters are the sums of its members'. */
static void add_port_counters(struct host_port *port)
{
	for (int counter = 0; counter < ETHERNET_COUNTER_COUNT; counter++) {
		const struct host_counter_row *row = &ethernet_counter_names[counter].row;
		struct value sum = { 0 };

		FOR_EACH(link, &port->roce.links)
			counter_add(&sum, link->counters[counter]);
		if (value_known(sum) || state_is_gap(sum.state))
			PUSH(&port->counters, (struct host_counter){ row->key, row, .value = sum });
	}
}

static void collect_port(struct network *network, unsigned parts, const struct host_device *device,
			 struct host_port *port)
{
	find_links(network->folder, port->netdev.text, &port->roce);
	if (parts & HOST_ROCE)
		read_port_settings(network, device, port);
	if (parts & (HOST_COUNTERS | HOST_ROCE_FAULTS))
		FOR_EACH(link, &port->roce.links)
			read_counters(network, link);
	if (parts & HOST_ROCE_MODULES && value_is(port->state, PORT_ACTIVE) &&
	    !value_is(device->is_virtual_function, true))
		FOR_EACH(link, &port->roce.links)
			if (!value_is(link->is_up, false))
				network_read_module(network, link);
	if (parts & HOST_COUNTERS)
		add_port_counters(port);
	if (parts & HOST_ROCE_FAULTS) {
		struct folder counters = folder_enter(network->folder, "ports/%u/hw_counters", port->number);

		for (const char *const *name = driver_counter_with_key("pci_errors")->names; *name; name++)
			counter_add(&port->roce.pci_errors, folder_number(&counters, *name, HOST_UINT));
	}
}

static bool has_interface_of_first_half(const struct host_device *device, const struct host_port *port)
{
	return device->shares_port_with.text &&
	       strcmp(port->netdev.text, device->other_half->ports.items->netdev.text ?: "") == 0;
}

void collect_roce(const struct folder *class, unsigned parts)
{
	AUTO(network) struct network network = { 0 };

	FOR_EACH(device, &class->host->devices) {
		struct folder folder = folder_enter(class, "%s", device->name);

		folder.device = device->name;
		network.folder = &folder;
		FOR_EACH(port, &device->ports) {
			bool has_interface = port->netdev.text && strlen(port->netdev.text) < IFNAMSIZ;

			if (host_port_is_roce(device, port) && has_interface && !value_is(port->is_representor, true) &&
			    !has_interface_of_first_half(device, port))
				collect_port(&network, parts, device, port);
		}
	}
}
