/* The PCIe tree above each card, and the cards on the bus. */
#include <endian.h>
#include <fnmatch.h>
#include <linux/pci_regs.h>

#include "base/parse.h"
#include "host/parts.h"

bool is_pci_address(const char *text)
{
	return fnmatch("[0-9a-f]*:??:??.[0-7]", text, 0) == 0;
}

bool pci_same_slot(const char *a, const char *b)
{
	return a && b && strncmp(a, b, strcspn(a, ".") + 1) == 0;
}

/* Without a link the kernel shows no lanes, and for a function that does not answer, all ones. */
void drop_impossible_width(struct pcie_link *link)
{
	if (value_known(link->width) && (link->width.number == 0 || link->width.number > 32))
		link->width = link->speed_mts = (struct value){ VALUE_UNSUPPORTED };
}

static struct pcie_link read_link(const struct folder *function, const char *speed_file, const char *width_file)
{
	struct pcie_link link = { folder_number(function, speed_file, HOST_THOUSANDTHS),
				  folder_number(function, width_file, HOST_UINT) };

	drop_impossible_width(&link);
	return link;
}

/* The file has a line for each kind of error, and then one such as "TOTAL_ERR_COR 7". */
static struct value read_error_total(const struct folder *function, const char *file)
{
	struct host_text read = folder_text(function, file);
	const char *total = read.text ? strstr(read.text, "TOTAL_ERR_") : NULL;
	uint64_t count;

	if (!total)
		return (struct value){ read.text ? VALUE_UNSUPPORTED : read.state };
	total += strcspn(total, " ");
	total += strspn(total, " ");
	return scan_uint(&total, 10, &count) ? value_of(count) : (struct value){ VALUE_FAILED };
}

static struct pcie_errors read_errors(const struct folder *function)
{
	return (struct pcie_errors){ read_error_total(function, "aer_dev_correctable"),
				     read_error_total(function, "aer_dev_nonfatal"),
				     read_error_total(function, "aer_dev_fatal") };
}

/* Only root gets more than the first 64 bytes. Each word is a slow access, so none is read that is not needed. */
static struct value read_config(const struct folder *function, unsigned offset, size_t size)
{
	struct folder file = folder_enter(function, "config");
	AUTO(out) struct out bytes = { 0 };
	uint32_t word = 0;

	if (function->sysfs->read_bytes(function->sysfs, file.path, offset, size, &bytes))
		return (struct value){ VALUE_UNSUPPORTED };
	if (bytes.used < size)
		return (struct value){ VALUE_DENIED };
	memcpy(&word, bytes.data, size);
	return value_of(le32toh(word));
}

enum { MOST_CAPABILITIES = 48 }; /* so that a list that loops ends */

static struct value read_request_bytes(const struct folder *function)
{
	unsigned offset = read_config(function, PCI_CAPABILITY_LIST, 1).number & ~3u;

	for (unsigned step = 0; offset && step < MOST_CAPABILITIES; step++) {
		struct value header = read_config(function, offset, 2);

		if (!value_known(header))
			return header;
		if ((header.number & 0xff) == PCI_CAP_ID_EXP) {
			struct value control = read_config(function, offset + PCI_EXP_DEVCTL, 2);

			return value_known(control) ? value_of(128 << ((control.number & PCI_EXP_DEVCTL_READRQ) >> 12))
						    : control;
		}
		offset = header.number >> 8 & ~3u;
	}
	return (struct value){ VALUE_UNSUPPORTED };
}

static struct value read_redirects(const struct folder *bridge)
{
	unsigned offset = PCI_CFG_SPACE_SIZE;

	for (unsigned step = 0; offset >= PCI_CFG_SPACE_SIZE && step < MOST_CAPABILITIES; step++) {
		struct value header = read_config(bridge, offset, 4);

		if (!value_known(header))
			return header;
		if (PCI_EXT_CAP_ID(header.number) == PCI_EXT_CAP_ID_ACS) {
			struct value control = read_config(bridge, offset + PCI_ACS_CTRL, 2);

			return value_known(control) ? value_of((control.number & (PCI_ACS_RR | PCI_ACS_CR)) != 0)
						    : control;
		}
		offset = PCI_EXT_CAP_NEXT(header.number);
	}
	return value_of(false);
}

/* The bridge above the function at this real path, which is cut on the way up. Cards may share it. */
static const struct pci_bridge *bridge_above(const struct folder *folder, char *path, unsigned height)
{
	enum { HIGHEST = 16 };
	struct platform *platform = &folder->host->platform;

	*(strrchr(path, '/') ?: path) = '\0';
	if (height == HIGHEST || !is_pci_address(basename(path)))
		return NULL;
	FOR_EACH(known, &platform->bridges)
		if (strcmp((*known)->address, basename(path)) == 0)
			return *known;

	struct folder place = folder_enter(folder, "..");
	struct pci_bridge *bridge = arena_allocate(&folder->host->arena, sizeof(*bridge));
	bool faces_down = height % 2 == 0;

	bridge->address = folder_keep(folder, basename(path)).text;
	bridge->capable = read_link(&place, "max_link_speed", "max_link_width");
	bridge->errors = read_errors(&place);
	bridge->parent = bridge_above(&place, path, height + 1);
	if (!faces_down)
		bridge->link = read_link(&place, "current_link_speed", "current_link_width");
	else if (bridge->parent)
		bridge->redirects = read_redirects(&place);
	PUSH(&platform->bridges, bridge);
	return bridge;
}

/* One that redirects is enough, whatever is known of the others. */
static struct value redirects_above(const struct pci_bridge *bridge)
{
	struct value redirects = { VALUE_UNSUPPORTED };

	for (; bridge && bridge->parent && !value_is(redirects, true); bridge = bridge->parent->parent)
		if (!state_is_gap(redirects.state) || value_is(bridge->redirects, true))
			redirects = bridge->redirects;
	return redirects;
}

static struct host_text read_iommu(const struct folder *function)
{
	const char *type = folder_hint(function, "iommu_group/type");

	if (type)
		return folder_keep(function, strncmp(type, "DMA", 3) == 0 ? "translating" : "passthrough");

	/* Old kernels have the group and no type. A saved tree may have neither, and then lacks the class too. */
	if (folder_has(function, "iommu_group") || !folder_has(function, "/sys/class/iommu"))
		return (struct host_text){ VALUE_UNSUPPORTED };
	return folder_keep(function, "off");
}

void collect_pci_tree(const struct folder *folder, struct host_device *device)
{
	struct folder function = folder_enter(folder, "device");
	char path[SYSFS_TEXT_SIZE];

	if (!device->pci_address.text)
		return;
	device->iommu = read_iommu(&function);
	if (value_is(device->is_virtual_function, true) || value_is(device->is_planes, true))
		return;
	device->pcie_errors = read_errors(&function);
	device->pcie_read_request_bytes = read_request_bytes(&function);
	if (folder->sysfs->resolve(folder->sysfs, function.path, path) == 0)
		device->bridge = bridge_above(&function, path, 0);
	device->acs_redirects = redirects_above(device->bridge);
}

static uint64_t read_id(const struct folder *function, const char *file)
{
	return strtoul(folder_hint(function, file) ?: "0", NULL, 16);
}

static void collect_function(const struct folder *function, const char *address)
{
	enum { NVIDIA = 0x10de, AMD = 0x1002 };
	enum { NETWORK = 0x02, INFINIBAND = 0x0c06, DISPLAY = 0x03, ACCELERATOR = 0x12 };
	struct platform *platform = &function->host->platform;
	uint64_t class = read_id(function, "class");
	bool is_network = class >> 16 == NETWORK || class >> 8 == INFINIBAND;

	if (!is_network && class >> 16 != DISPLAY && class >> 16 != ACCELERATOR)
		return;

	struct folder driver = folder_enter(function, "driver");
	struct pci_card card = { address };
	uint64_t vendor = read_id(function, "vendor");
	char target[SYSFS_TEXT_SIZE];

	if (function->sysfs->read_link(function->sysfs, driver.path, target) == 0)
		card.driver = folder_keep(function, basename(target)).text;
	platform->has_gpu |= !is_network && (vendor == NVIDIA || vendor == AMD);
	platform->lends_devices |= pci_card_is_lent(&card);
	if (!is_network || folder_has(function, "physfn"))
		return;
	card.model = vendor << 32 | read_id(function, "device") << 16 | read_id(function, "subsystem_device");
	card.has_netdev = folder_has(function, "net");

	/* The folders are there too for a device that is excluded, or is in another network namespace. */
	card.has_rdma = host_device_at(function->host, address) || folder_has(function, "infiniband") ||
			folder_has(function, "infiniband_verbs");
	PUSH(&platform->cards, card);
}

void collect_pci_bus(const struct folder *folder)
{
	struct folder bus = folder_enter(folder, "/sys/bus/pci/devices");
	AUTO(vector) name_list addresses = { 0 };

	folder->host->platform.bus_state = folder_list(&bus, &addresses);
	FOR_EACH(address, &addresses) {
		struct folder function = folder_enter(&bus, "%s", *address);

		collect_function(&function, *address);
	}
}
