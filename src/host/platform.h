/* What is around a host's cards: the PCIe tree, the kernel and its log. */
#pragma once

#include <string.h>

#include "base/memory.h"
#include "host/text.h"

struct pcie_link {
	struct value speed_mts, width; /* megatransfers a second, and lanes */
};

/* What Advanced Error Reporting has counted since the machine started. */
struct pcie_errors {
	struct value correctable, nonfatal, fatal;
};

/*
 * A card's link ends at its parent. Behind a switch, that parent is a downstream port, whose parent is the switch's
 * upstream port, whose link ends at the next parent; and so on up to a root port.
 */
struct pci_bridge {
	const char *address;
	const struct pci_bridge *parent;
	struct pcie_link link, capable;
	struct pcie_errors errors;
	struct value
		redirects; /* ACS sends traffic between a switch's devices up to the root; read for such ports only */
};

/* A network function on the bus, other than a virtual one. */
struct pci_card {
	const char *address, *driver; /* the second is NULL if none is bound */
	uint64_t model;		      /* the ids of its vendor, device and subsystem */
	bool has_rdma, has_netdev;
};

enum kernel_trouble { TROUBLE_FATAL, TROUBLE_HEAT, TROUBLE_PASSING };

struct kernel_pattern {
	const char *text;
	enum kernel_trouble trouble;
};

/* All the messages of one pattern about one function. */
struct kernel_message {
	const struct kernel_pattern *pattern;
	const char *address; /* "" if they name none */
	const char *last_text;
	struct value age_seconds; /* of the last */
	uint64_t count;
};

struct platform {
	struct host_text hostname, kernel, boot_id;
	struct host_text gpudirect; /* "peermem", "dma-buf" or "none"; unsupported without NVIDIA's driver */
	struct value is_guest, umad_abi;
	struct value job_memlock_bytes; /* slurmd's limit, which its jobs inherit; UINT64_MAX if there is none */

	VECTOR(struct pci_bridge *) bridges;

	enum value_state bus_state;
	VECTOR(struct pci_card) cards;
	bool has_gpu, lends_devices; /* the second: some are bound to vfio, for guests */

	enum value_state log_state;
	VECTOR(struct kernel_message) messages;
};

/* Whether two PCI addresses are functions of one slot, which share its link. Either may be NULL. */
bool pci_same_slot(const char *a, const char *b);

bool is_pci_address(const char *text);

static inline bool pci_card_is_lent(const struct pci_card *card)
{
	return card->driver && (strstr(card->driver, "vfio") || strstr(card->driver, "stub") ||
				strstr(card->driver, "uio") || strcmp(card->driver, "pciback") == 0);
}
