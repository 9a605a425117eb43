#include "host/fields.h"

#include "fields/ethtool.h"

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

const struct value_name host_trust_names[] = { { TRUST_PCP, "pcp" }, { TRUST_DSCP, "dscp" }, { 0, NULL } };

const struct value_name host_pause_names[] = {
	{ PAUSE_OFF, "off" }, { PAUSE_OBEYED, "rx" }, { PAUSE_SENT, "tx" }, { PAUSE_BOTH, "on" }, { 0, NULL },
};

const struct value_name host_fec_names[] = {
	{ FEC_MODE_OFF, "off" },
	{ FEC_MODE_RS, "rs" },
	{ FEC_MODE_BASE_R, "baser" },
	{ FEC_MODE_LOW_LATENCY_RS, "llrs" },
	{ 0, NULL },
};

/* clang-format off */
#define ROW(key, member, type, part, ...) { key, offsetof(OWNER, member), HOST_##type, HOST_##part, __VA_ARGS__ }
#define FIELD(member, ...) ROW(#member, member, __VA_ARGS__)

#define OWNER struct platform
const struct host_field host_platform_fields[] = {
	FIELD(hostname, TEXT, PLATFORM, NULL, "The machine's name"),
	FIELD(kernel, TEXT, PLATFORM, NULL, "Release of the kernel"),
	ROW("guest", is_guest, BOOL, ROLES, NULL, "Whether it is a virtual machine, or a cloud's"),
	FIELD(gpudirect, TEXT, PLATFORM, NULL, "How NVIDIA's driver offers GPU memory: peermem, dma-buf or none"),
	{ 0 },
};
#undef OWNER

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
	FIELD(driver_version, TEXT, PLATFORM, "device/driver/module/version", "Version of a driver that is not the kernel's own"),
	FIELD(virtual_functions, UINT, PLATFORM, "device/sriov_numvfs", "Virtual functions that it has made"),
	FIELD(manages_nvlink, BOOL, ROLES, NULL, "Whether it leads only to this machine's NVLink switches"),
	FIELD(shares_port_with, TEXT, ROLES, NULL, "The first half of the Socket Direct card whose second it is"),
	FIELD(pcie_read_request_bytes, UINT, PCI_TREE, NULL, "The largest PCIe read that it makes"),
	FIELD(acs_redirects, BOOL, PCI_TREE, NULL, "Whether a switch above it sends peer traffic up to the processor"),
	FIELD(iommu, TEXT, PCI_TREE, NULL, "off, passthrough or translating"),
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
	ROW("representor", is_representor, BOOL, ROLES, NULL, "Whether it stands for a function, in switchdev mode"),
	ROW("port_guid", guid, GUID, ADDRESSES, NULL, "Port GUID"),
	FIELD(lid, UINT, ADDRESSES, "lid", "Base LID"),
	FIELD(lmc, UINT, ADDRESSES, "lid_mask_count", "The port has 2^n LIDs"),
	FIELD(sm_lid, UINT, ADDRESSES, "sm_lid", "LID of the master subnet manager"),
	FIELD(capability_mask, HEX, ADDRESSES, "cap_mask", "Optional features of the port"),
	FIELD(netdev, TEXT, NETDEV, NULL, "Network interface"),
	FIELD(netdev_state, TEXT, NETDEV, NULL, "Its operational state"),
	FIELD(netdev_mtu, UINT, NETDEV, NULL, "Its MTU"),
	FIELD(gid_index, UINT, GID_TO_USE, NULL, "GID index to use for RoCE v2"),
	ROW("rdma_mtu", roce.rdma_mtu, UINT, ROCE, NULL, "The largest RDMA payload that the interface's MTU allows"),
	ROW("tos", roce.tos, UINT, ROCE, NULL, "The type of service that the host gives to RoCE traffic"),
	ROW("pfc_priorities", roce.settings.pfc, PRIORITIES, ROCE, NULL, "Priorities with flow control"),
	ROW("ecn_priorities", roce.settings.ecn, PRIORITIES, ROCE, NULL, "Priorities with congestion control"),
	ROW("trust", roce.settings.trust, ENUM, ROCE, NULL, "What gives a packet its priority", host_trust_names),
	ROW("dscp_map", roce.settings.dscp_map, TEXT, ROCE, NULL, "The priority of each DSCP"),
	ROW("pause", roce.settings.pause, ENUM, ROCE, NULL, "Flow control of the whole link", host_pause_names),
	ROW("fec", roce.settings.fec, ENUM, ROCE, NULL, "Error correction in use", host_fec_names),
	ROW("bond_mode", roce.bond_mode, TEXT, ROCE, NULL, "The mode of the bond that the interface is"),
	ROW("bond_members_working", roce.working_members, UINT, ROCE, NULL, "Its members that can carry traffic"),
	ROW("arp_ignore", roce.address.arp_ignore, UINT, ROCE, NULL, "The interface's arp_ignore"),
	ROW("arp_announce", roce.address.arp_announce, UINT, ROCE, NULL, "The interface's arp_announce"),
	ROW("arp_filter", roce.address.arp_filter, UINT, ROCE, NULL, "The interface's arp_filter"),
	ROW("rp_filter", roce.address.rp_filter, UINT, ROCE, NULL, "The interface's rp_filter"),
	FIELD(link_downed, UINT, LINK_DOWNED, NULL, "Times the link went down"),
	{ 0 },
};
/* clang-format on */
