/* Settings of the machine that make RDMA slow, or keep jobs from it. */
#include <inttypes.h>

#include "diagnose/host/rules.h"

enum { MEMLOCK_LOW, ACS_ON, IOMMU_ON, GPUDIRECT_MISSING, READ_REQUEST_DIFFERS, UMAD_MISSING };

static const struct rule rules[] = {
	[MEMLOCK_LOW] = { "memlock-low", SEVERITY_WARNING, "Slurm's jobs may lock too little memory" },
	[ACS_ON] = { "acs-on", SEVERITY_WARNING, "A PCIe switch sends GPUDirect traffic by way of the processor" },
	[IOMMU_ON] = { "iommu-on", SEVERITY_INFO, "The IOMMU translates a card's addresses" },
	[GPUDIRECT_MISSING] = { "gpudirect-missing", SEVERITY_INFO, "The GPU driver has neither peermem nor dma-buf" },
	[READ_REQUEST_DIFFERS] = { "read-request-differs", SEVERITY_INFO,
				   "Like cards differ in their PCIe read request" },
	[UMAD_MISSING] = { "umad-missing", SEVERITY_INFO, "Management tools cannot use an InfiniBand device" },
};

static void check_memlock(const struct host_diagnosis *diagnosis)
{
	enum { LEAST_MIB = 1024 }; /* the defaults are 64 KiB and 8 MiB, and the usual cure is "unlimited" */
	struct value bytes = diagnosis->host->platform.job_memlock_bytes;

	if (!value_known(bytes))
		findings_not_run(diagnosis->findings, &rules[MEMLOCK_LOW], "no slurmd was found");
	else if (bytes.number >> 20 < LEAST_MIB)
		findings_add(
			diagnosis->findings, &rules[MEMLOCK_LOW],
			"Jobs inherit it, and will fail to register memory. Give slurmd's unit LimitMEMLOCK=infinity.",
			"Locked memory (memlock) of slurmd: expected unlimited, found %" PRIu64 " KiB.",
			bytes.number >> 10);
}

static bool is_translated(const struct host_device *device)
{
	return strcmp(device->iommu.text ?: "", "translating") == 0;
}

/* Guests need ACS, and so do some platforms whose IOMMU translates. Without a GPU it costs nothing. */
static void check_acs(const struct host_diagnosis *diagnosis)
{
	const struct host *host = diagnosis->host;
	bool may_be_needed = host->platform.lends_devices;
	struct finding *finding = NULL;

	FOR_EACH(device, &host->devices) {
		may_be_needed |= is_translated(device) || value_is(device->is_virtual_function, true);
		if (device->acs_redirects.state == VALUE_DENIED)
			findings_not_run(diagnosis->findings, &rules[ACS_ON], NEEDS_ROOT);
		if (!value_is(device->acs_redirects, true) || !host_device_is_network(device))
			continue;
		finding = finding
				  ?: findings_add(diagnosis->findings, &rules[ACS_ON],
						  "GPUDirect is slow that way. Unless guests or the platform need ACS, "
						  "turn it off in the BIOS.",
						  "ACS on a PCIe switch above the card sends traffic between its "
						  "devices by way of the processor.");
		at_host_port(diagnosis, device, NULL, finding);
	}
	if (finding && (may_be_needed || !host->platform.has_gpu))
		finding->severity = SEVERITY_INFO;
}

static void check_iommu(const struct host_diagnosis *diagnosis)
{
	struct finding *finding = NULL;

	FOR_EACH(device, &diagnosis->host->devices) {
		if (!is_translated(device) || !value_is(device->is_virtual_function, false) ||
		    !host_device_is_network(device))
			continue;
		finding = finding
				  ?: findings_add(diagnosis->findings, &rules[IOMMU_ON],
						  "Some platforms need that. On the others, iommu=pt is faster.",
						  "The IOMMU translates the card's addresses.");
		at_host_port(diagnosis, device, NULL, finding);
	}
}

static const struct host_device *like_with_larger_reads(const struct host *host, const struct host_device *device)
{
	FOR_EACH(other, &host->devices)
		if (value_known(device->pcie_read_request_bytes) && device->board_id.text &&
		    strcmp(device->board_id.text, other->board_id.text ?: "") == 0 &&
		    other->pcie_read_request_bytes.number > device->pcie_read_request_bytes.number)
			return other;
	return NULL;
}

static void check_read_request(const struct host_diagnosis *diagnosis, const struct host_device *device)
{
	const struct host_device *like = like_with_larger_reads(diagnosis->host, device);

	if (device->pcie_read_request_bytes.state == VALUE_DENIED)
		findings_not_run(diagnosis->findings, &rules[READ_REQUEST_DIFFERS], NEEDS_ROOT);
	if (like)
		at_host_port(diagnosis, device, NULL,
			     findings_add(diagnosis->findings, &rules[READ_REQUEST_DIFFERS],
					  "A tuning script may have missed this card.",
					  "Largest PCIe read request: %" PRIu64 " bytes, where %s has %" PRIu64 ".",
					  device->pcie_read_request_bytes.number, like->name,
					  like->pcie_read_request_bytes.number));
}

static void check_umad(const struct host_diagnosis *diagnosis, const struct host_device *device)
{
	bool is_infiniband =
		device->ports.count && strcmp(device->ports.items->link_layer.text ?: "", "InfiniBand") == 0;

	if (is_infiniband && value_is(device->has_umad, false))
		at_host_port(diagnosis, device, NULL,
			     findings_add(diagnosis->findings, &rules[UMAD_MISSING],
					  "Jobs do not need one. Load ib_umad again, or look at the kernel's log.",
					  "The kernel offers no umad device for it."));
}

static void run(const struct host_diagnosis *diagnosis)
{
	enum { UMAD_ABI = 5 };
	const struct platform *platform = &diagnosis->host->platform;

	check_memlock(diagnosis);
	if (!value_is(platform->is_guest, true)) {
		check_acs(diagnosis);
		check_iommu(diagnosis);
	}
	if (strcmp(platform->gpudirect.text ?: "", "none") == 0)
		findings_add(
			diagnosis->findings, &rules[GPUDIRECT_MISSING],
			"NCCL then copies through the host's memory. Load nvidia-peermem, or use the open driver.",
			"nvidia-peermem is not loaded, and the GPU driver is not the open one, which has dma-buf.");
	if (value_known(platform->umad_abi) && platform->umad_abi.number != UMAD_ABI)
		findings_add(diagnosis->findings, &rules[UMAD_MISSING],
			     "Use a kernel and an rdma-core that go together.",
			     "Version of the umad interface: expected %d, found %" PRIu64 ".", UMAD_ABI,
			     platform->umad_abi.number);
	FOR_EACH(device, &diagnosis->host->devices) {
		if (!host_device_is_network(device))
			continue;
		check_read_request(diagnosis, device);
		check_umad(diagnosis, device);
	}
}

HOST_RULE_FAMILY(host_platform, rules, run, .reads = HOST_PCI_TREE | HOST_PCI_BUS | HOST_PLATFORM);
