#include "host/fields.h"

#include <string.h>

#include "fields/pma.h"

static const struct value_name node_type_names[] = {
	{ 1, "adapter" }, { 2, "switch" },    { 3, "router" },	    { 4, "iwarp" },
	{ 5, "usnic" },	  { 6, "usnic_udp" }, { 7, "unspecified" }, { 0, NULL },
};

const struct value_name host_state_names[] = {
	{ 0, "NOP" }, { 1, "DOWN" }, { 2, "INIT" }, { 3, "ARMED" }, { 4, "ACTIVE" }, { 5, "ACTIVE_DEFER" }, { 0, NULL },
};

const struct value_name host_physical_state_names[] = {
	{ 1, "Sleep" },	 { 2, "Polling" },	     { 3, "Disabled" }, { 4, "PortConfigurationTraining" },
	{ 5, "LinkUp" }, { 6, "LinkErrorRecovery" }, { 7, "PhyTest" },	{ 0, NULL },
};

/* clang-format off */
#define ROW(key, member, type, part, ...) { key, offsetof(OWNER, member), HOST_##type, HOST_##part, __VA_ARGS__ }
#define FIELD(member, ...) ROW(#member, member, __VA_ARGS__)

#define OWNER struct host_device
const struct host_field host_device_fields[] = {
	FIELD(node_type, ENUM, IDENTITY, "node_type", "Kind of device", node_type_names),
	FIELD(node_guid, GUID, IDENTITY, "node_guid", "Node GUID"),
	FIELD(system_image_guid, GUID, IDENTITY, "sys_image_guid", "GUID shared by the functions of one card"),
	FIELD(description, TEXT, IDENTITY, "node_desc", "Name shown to the fabric"),
	FIELD(model, TEXT, IDENTITY, "hca_type", "Model of the chip"),
	FIELD(board_id, TEXT, IDENTITY, "board_id", "Model of the card, which decides its firmware image"),
	FIELD(firmware, TEXT, IDENTITY, "fw_ver", "Firmware version"),
	FIELD(hardware_revision, TEXT, IDENTITY, "hw_rev", "Hardware revision"),
	FIELD(driver, TEXT, PCI, NULL, "Kernel driver"),
	FIELD(pci_address, TEXT, PCI, NULL, "PCI address"),
	FIELD(pci_vendor, HEX, PCI, "device/vendor", "PCI vendor id"),
	FIELD(pci_device, HEX, PCI, "device/device", "PCI device id"),
	ROW("virtual_function", is_virtual_function, BOOL, PCI, NULL, "Whether it is an SR-IOV virtual function"),
	FIELD(physical_function, TEXT, PCI, NULL, "PCI address of the function that a virtual one belongs to"),
	ROW("planes", is_planes, BOOL, PCI, NULL, "Whether its ports are only the planes of another device's port"),
	FIELD(numa_node, UINT, PCI, "device/numa_node", "Nearest NUMA node"),
	ROW("pcie_speed_mts", pcie.speed_mts, THOUSANDTHS, PCI, "device/current_link_speed", "PCIe speed in use"),
	ROW("pcie_width", pcie.width, UINT, PCI, "device/current_link_width", "PCIe lanes in use"),
	ROW("pcie_max_speed_mts", pcie_capable.speed_mts, THOUSANDTHS, PCI, "device/max_link_speed",
	    "The card's best PCIe speed"),
	ROW("pcie_max_width", pcie_capable.width, UINT, PCI, "device/max_link_width", "The card's PCIe lanes"),
	ROW("pcie_slot_speed_mts", pcie_slot.speed_mts, THOUSANDTHS, PCI, "device/../max_link_speed",
	    "The slot's best PCIe speed"),
	ROW("pcie_slot_width", pcie_slot.width, UINT, PCI, "device/../max_link_width", "The slot's PCIe lanes"),
	FIELD(verbs_path, TEXT, ACCESS, NULL, "Device file that programs open"),
	ROW("usable", is_usable, BOOL, ACCESS, NULL, "Whether this process could open the device"),
	FIELD(unusable_because, TEXT, ACCESS, NULL, "Why it could not"),
	{ 0 },
};
#undef OWNER

#define OWNER struct host_port
const struct host_field host_port_fields[] = {
	FIELD(link_layer, TEXT, LINK, "link_layer", "InfiniBand or Ethernet"),
	FIELD(state, ENUM, LINK, "state", "Logical state", host_state_names),
	FIELD(physical_state, ENUM, LINK, "phys_state", "Physical state", host_physical_state_names),
	FIELD(rate_mbps, THOUSANDTHS, LINK, NULL, "Rate of the link"),
	FIELD(width, UINT, LINK, NULL, "Lanes in use"),
	FIELD(speed, TEXT, LINK, NULL, "Speed of a lane, by name"),
	ROW("port_guid", guid, GUID, ADDRESSES, NULL, "Port GUID"),
	FIELD(lid, UINT, ADDRESSES, "lid", "Base LID"),
	FIELD(lmc, UINT, ADDRESSES, "lid_mask_count", "The port has 2^n LIDs"),
	FIELD(sm_lid, UINT, ADDRESSES, "sm_lid", "LID of the master subnet manager"),
	FIELD(capability_mask, HEX, ADDRESSES, "cap_mask", "Optional features of the port"),
	FIELD(netdev, TEXT, NETDEV, NULL, "Network interface"),
	FIELD(netdev_state, TEXT, NETDEV, NULL, "Its operational state"),
	FIELD(netdev_mtu, UINT, NETDEV, NULL, "Its MTU"),
	FIELD(gid_index, UINT, GID_TO_USE, NULL, "GID index to use for RoCE v2"),
	FIELD(link_downed, UINT, LINK_DOWNED, NULL, "Times the link went down"),
	{ 0 },
};

#define STANDARD(file, key) { file, &port_counters.key }
#define EXTENDED(key) { #key, &port_counters_extended.key }
#define SAME(file, help_) { file, .key = (file), .help = (help_) }

static const struct host_counter_row counter_rows[] = {
	{ "port_xmit_data", &port_counters.xmit_data, "xmit_bytes", "Data sent" },
	{ "port_rcv_data", &port_counters.rcv_data, "rcv_bytes", "Data received" },
	STANDARD("port_xmit_packets", xmit_packets), STANDARD("port_rcv_packets", rcv_packets),
	EXTENDED(unicast_xmit_packets), EXTENDED(unicast_rcv_packets),
	EXTENDED(multicast_xmit_packets), EXTENDED(multicast_rcv_packets),
	STANDARD("port_xmit_wait", xmit_wait),
	STANDARD("symbol_error", symbol_errors),
	STANDARD("link_error_recovery", link_recoveries),
	STANDARD("link_downed", link_downed),
	STANDARD("port_rcv_errors", rcv_errors),
	STANDARD("port_rcv_remote_physical_errors", rcv_remote_physical_errors),
	STANDARD("port_rcv_switch_relay_errors", rcv_switch_relay_errors),
	STANDARD("port_xmit_discards", xmit_discards),
	STANDARD("port_xmit_constraint_errors", xmit_constraint_errors),
	STANDARD("port_rcv_constraint_errors", rcv_constraint_errors),
	STANDARD("local_link_integrity_errors", link_integrity_errors),
	STANDARD("excessive_buffer_overrun_errors", buffer_overruns),
	STANDARD("VL15_dropped", vl15_dropped),

	/* Soft-RoCE counts its traffic in hw_counters. */
	{ "sent_bytes", NULL, "xmit_bytes", "Data sent" },
	{ "rcvd_bytes", NULL, "rcv_bytes", "Data received" },
	STANDARD("sent_pkts", xmit_packets),
	STANDARD("rcvd_pkts", rcv_packets),

	SAME("np_ecn_marked_roce_packets", "Packets received with a congestion mark"),
	SAME("np_cnp_sent", "Congestion notices sent"),
	SAME("rp_cnp_handled", "Congestion notices received and obeyed"),
	SAME("rp_cnp_ignored", "Congestion notices received and ignored"),
	SAME("out_of_buffer", "Packets dropped as no receive was posted"),
	SAME("out_of_sequence", "Packets received out of order"),
	SAME("packet_seq_err", "Complaints received about packets out of order"),
	SAME("local_ack_timeout_err", "Times an acknowledgement did not come in time"),
	SAME("rnr_nak_retry_err", "Complaints received that the receiver was not ready"),
	SAME("rx_write_requests", "RDMA writes received"),
	SAME("rx_read_requests", "RDMA reads received"),
};
/* clang-format on */

const struct host_counter_row *host_counter_row(const char *file)
{
	for (size_t at = 0; at < COUNT_OF(counter_rows); at++)
		if (strcmp(counter_rows[at].file, file) == 0)
			return &counter_rows[at];
	return NULL;
}
