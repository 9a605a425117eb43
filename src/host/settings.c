#include "host/settings.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>

#include "fields/smp.h"

static const char *rate_text(struct setting_place at, char text[SETTING_TEXT_SIZE])
{
	return value_known(at.port->rate_mbps) ? host_port_rate_text(at.port, text) : NULL;
}

static const char *pcie_text(struct setting_place at, char text[SETTING_TEXT_SIZE])
{
	const struct pcie_link *link = &at.device->pcie;

	return value_known(link->speed_mts) && value_known(link->width) ? pcie_link_text(link, text) : NULL;
}

static const char *gid_text(struct setting_place at, char text[SETTING_TEXT_SIZE])
{
	if (!value_known(at.port->gid_index))
		return state_is_gap(at.port->gid_index.state) ? NULL : "none";
	snprintf(text, SETTING_TEXT_SIZE, "%" PRIu64, at.port->gid_index.number);
	return text;
}

static const char *name_text(struct setting_place at, UNUSED char text[SETTING_TEXT_SIZE])
{
	return at.device->name;
}

static bool is_at_least(const char *found, const char *wanted, UNUSED struct setting_place at)
{
	return strtod(found, NULL) >= strtod(wanted, NULL);
}

/* A part that was not stated is a question mark, which reads as 0. */
static bool meets_pcie(const char *found, const char *wanted, struct setting_place at)
{
	return is_at_least(found, wanted, at) && is_at_least(strchr(found, 'x') + 1, strchr(wanted, 'x') + 1, at);
}

/* A size that only RDMA has, such as 4096, means its payload. IPoIB takes four bytes of that. */
static bool meets_mtu(const char *found, const char *wanted, struct setting_place at)
{
	enum { IPOIB_HEADER = 4 };
	unsigned long bytes = strtoul(wanted, NULL, 10);

	if (bytes > LARGEST_RDMA_MTU || !powerof2(bytes) || strcmp(found, wanted) == 0)
		return is_at_least(found, wanted, at);
	if (value_known(at.port->roce.rdma_mtu))
		return at.port->roce.rdma_mtu.number >= bytes;
	return at.port->netdev_mtu.number + IPOIB_HEADER >= bytes;
}

static bool meets_firmware(const char *found, const char *wanted, UNUSED struct setting_place at)
{
	AUTO(memory) char *oldest = strndup(wanted, strlen(wanted) - 1);

	if (strcmp(found, wanted) == 0)
		return true;
	return wanted[strlen(oldest)] == '+' ? strverscmp(found, oldest) >= 0 : fnmatch(wanted, found, 0) == 0;
}

/* clang-format off */
#define AT(owner, member, type, part, ...) { #member, offsetof(struct owner, member), HOST_##type, HOST_##part, __VA_ARGS__ }
#define HOST(...) OF_THE_HOST, AT(platform, __VA_ARGS__)
#define DEVICE(...) OF_A_DEVICE, AT(host_device, __VA_ARGS__)
#define PORT(owner, ...) owner, AT(host_port, __VA_ARGS__)
#define ROCE(member, type, ...) PORT(OF_A_ROCE_PORT, roce.member, type, ROCE, __VA_ARGS__)
#define TERM(name) .term = #name, .parse = parse_##name##_term

const struct host_setting host_settings[MOST_SETTINGS] = {
	[SETTING_RATE] = { "rate", PORT(OF_AN_ACTIVE_PORT, rate_mbps, UINT, LINK), rate_text, TERM(rate), is_at_least },
	[SETTING_FIRMWARE] = { "firmware", DEVICE(firmware, TEXT, IDENTITY), TERM(firmware), meets_firmware },
	[SETTING_STATE] = { "port state", PORT(OF_A_PORT, state, ENUM, LINK, .names = host_state_names) },
	[SETTING_LINK_LAYER] = { "link layer", PORT(OF_A_PORT, link_layer, TEXT, LINK) },
	{ "PCIe link", DEVICE(pcie, UINT, PCI), pcie_text, TERM(pcie), meets_pcie },
	{ "MTU", PORT(OF_AN_INTERFACE, netdev_mtu, UINT, NETDEV), TERM(mtu), meets_mtu },
	{ "GID index", PORT(OF_A_ROCE_PORT, gid_index, UINT, GID_TO_USE), gid_text, TERM(gid) },
	{ "PFC on", ROCE(settings.pfc, PRIORITIES), TERM(pfc) },
	{ "trust", ROCE(settings.trust, ENUM, .names = host_trust_names), TERM(trust) },
	{ "ToS", ROCE(tos, UINT), TERM(tos) },
	{ "ECN on", ROCE(settings.ecn, PRIORITIES) },
	{ "DSCP map", ROCE(settings.dscp_map, TEXT) },
	{ "pause", ROCE(settings.pause, ENUM, .names = host_pause_names) },
	{ "FEC", ROCE(settings.fec, ENUM, .names = host_fec_names) },
	{ "bond mode", ROCE(bond_mode, TEXT) },
	{ "working bond members", ROCE(working_members, UINT) },
	{ "arp_ignore", ROCE(address.arp_ignore, UINT) },
	{ "arp_announce", ROCE(address.arp_announce, UINT) },
	{ "arp_filter", ROCE(address.arp_filter, UINT) },
	{ "rp_filter", ROCE(address.rp_filter, UINT) },
	{ "interface state", PORT(OF_AN_INTERFACE, netdev_state, TEXT, NETDEV) },
	{ "interface name", PORT(OF_AN_INTERFACE, netdev, TEXT, NETDEV), .may_vary = true },
	{ "device name", DEVICE(name, TEXT, IDENTITY), name_text, .may_vary = true },
	{ "NUMA node", DEVICE(numa_node, UINT, PCI), .may_vary = true },
	{ "virtual functions", DEVICE(virtual_functions, UINT, PLATFORM) },
	{ "driver version", DEVICE(driver_version, TEXT, PLATFORM) },
	{ "IOMMU", DEVICE(iommu, TEXT, PCI_TREE) },
	{ "ACS", DEVICE(acs_redirects, BOOL, PCI_TREE) },
	{ "PCIe read request", DEVICE(pcie_read_request_bytes, UINT, PCI_TREE) },
	{ "kernel", HOST(kernel, TEXT, PLATFORM) },
	{ "GPUDirect by", HOST(gpudirect, TEXT, PLATFORM) },
	{ 0 },
};
/* clang-format on */

bool setting_applies(const struct host_setting *setting, struct setting_place at)
{
	if (setting->owner < OF_AN_ACTIVE_PORT)
		return true;
	if (!value_is(at.port->state, PORT_ACTIVE))
		return false;
	if (setting->owner == OF_AN_INTERFACE)
		return host_port_is_ethernet(at.port) || at.port->netdev.text;
	return setting->owner != OF_A_ROCE_PORT || host_port_is_roce(at.device, at.port);
}

const char *setting_text(const struct host_setting *setting, struct setting_place at, char text[SETTING_TEXT_SIZE])
{
	const struct host_field *field = &setting->field;
	const void *owner = setting->owner == OF_THE_HOST   ? (const void *)&at.host->platform
			    : setting->owner == OF_A_DEVICE ? (const void *)at.device
							    : at.port;

	if (setting->text)
		return setting->text(at, text);
	if (field->type == HOST_TEXT)
		return host_field_text(field, owner)->text;

	struct value value = *host_field_value(field, owner);

	if (!value_known(value))
		return NULL;
	if (field->type == HOST_ENUM)
		return value_name(field->names, value.number);
	if (field->type == HOST_PRIORITIES)
		return priorities_text(value.number, text);
	if (field->type == HOST_BOOL)
		return value.number ? "on" : "off";
	snprintf(text, SETTING_TEXT_SIZE, "%" PRIu64, value.number);
	return text;
}

const char *setting_model(const struct host_device *device, char text[SETTING_TEXT_SIZE])
{
	if (device->board_id.text || device->model.text)
		return device->board_id.text ?: device->model.text;
	if (!value_known(device->pci_device))
		return NULL;
	snprintf(text, SETTING_TEXT_SIZE, "%04x:%04x", (unsigned)device->pci_vendor.number,
		 (unsigned)device->pci_device.number);
	return text;
}
