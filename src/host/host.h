/* This machine's RDMA devices, as sysfs shows them. host/collect.h fills the model; host/fields.h has its rows. */
#pragma once

#include "base/memory.h"
#include "fields/field.h"
#include "host/platform.h"
#include "host/roce.h"

enum gid_type { GID_TYPE_UNKNOWN, GID_TYPE_INFINIBAND, GID_TYPE_ROCE_V1, GID_TYPE_ROCE_V2 };
enum { GID_SIZE = 16, GID_TEXT_SIZE = 46 };

struct host_gid {
	unsigned index;
	uint8_t bytes[GID_SIZE];
	enum gid_type type;
	const char *netdev; /* or NULL */
};

/* A counter that rdmascope knows, by its file's name. */
struct host_counter_row {
	const char *file;
	const struct field *field; /* the same counter in the fabric's rows, with its scale and role; or NULL */
	const char *key, *help;	   /* where they are not the field's */
};

struct host_counter {
	const char *name;		    /* the file's */
	const struct host_counter_row *row; /* NULL if it is one of a driver's that has no row */
	bool is_driver_counter;		    /* from hw_counters */
	struct value value;		    /* scaled: data is in bytes */
};

struct host_port {
	unsigned number;
	struct value state, physical_state; /* enum port_state and enum physical_state of fields/smp.h */
	struct host_text link_layer, speed;
	struct value rate_mbps, width;
	struct value lid, lmc, sm_lid, capability_mask, guid;

	struct value is_representor; /* of a function, in switchdev mode */
	bool is_switch_port;	     /* a representor or their uplink, to which the driver gives no GIDs */
	const char *cable_name;	     /* such as "p0", or NULL */

	struct host_text netdev, netdev_state;
	struct value netdev_mtu;
	bool has_master; /* a bond or a bridge, which has the addresses; read only if there is no GID to use */

	VECTOR(struct host_gid) gids; /* those in use, by index */
	enum value_state gids_state;  /* VALUE_READ if none was missed */
	struct value gid_index;	      /* the one to use for RoCE v2; unsupported if there is none */

	struct roce_port roce;

	struct value link_downed;
	struct value past_traffic; /* received by a port that is down now */
	VECTOR(struct host_counter) counters;
};

struct host_device {
	const char *name;
	struct value node_type, node_guid, system_image_guid;
	struct host_text description, model, board_id, firmware, hardware_revision;

	struct host_text pci_address, driver, physical_function;
	struct value pci_vendor, pci_device, numa_node, is_virtual_function, is_planes;
	struct pcie_link pcie, pcie_capable, pcie_slot;

	struct host_text driver_version;
	struct value virtual_functions;

	struct value manages_nvlink;
	const struct host_device *other_half; /* of a Socket Direct card, which has the same port; or NULL */
	struct host_text shares_port_with;    /* the second half names the first */

	const struct pci_bridge *bridge; /* its parent, or NULL */
	struct pcie_errors pcie_errors;
	struct value pcie_read_request_bytes, acs_redirects;
	struct host_text iommu;

	struct value has_umad;
	struct host_text verbs_path;
	struct value is_usable; /* by this process */
	struct host_text unusable_because;

	enum value_state ports_state;
	VECTOR(struct host_port) ports;
};

/* A file that is there and could not be read, or held nonsense. */
struct host_gap {
	const char *device, *path, *cause;
};

struct host {
	VECTOR(struct host_device) devices; /* mlx5_2 before mlx5_10 */
	struct platform platform;
	VECTOR(struct host_gap) gaps;
	size_t excluded; /* devices that were left out */
	int64_t time;	 /* CLOCK_MONOTONIC, when it was read */
	struct arena arena;
};

#define FOR_EACH_HOST_PORT(device_, port_, host) \
	FOR_EACH(device_, &(host)->devices) \
		FOR_EACH(port_, &device_->ports)

void host_free(struct host *host);
DEFINE_AUTO(host)

const char *host_why_no_devices(const struct host *host);
bool host_port_is_ethernet(const struct host_port *port);
bool host_port_is_roce(const struct host_device *device, const struct host_port *port); /* and not iWARP */

/* False for the planes of another device's port, and for a function that only manages NVLink. */
bool host_device_is_network(const struct host_device *device);

/* False also for a representor, and for the second half of a Socket Direct card. */
bool host_port_has_cable(const struct host_device *device, const struct host_port *port);

bool host_device_is_below(const struct host_device *device, const struct pci_bridge *bridge);

/* These give NULL if there is none. */
const struct host_device *host_device_at(const struct host *host, const char *pci_address);
const struct host_device *host_device_named(const struct host *host, const char *name);
const struct host_port *host_port_numbered(const struct host_device *device, unsigned number);
const struct host_gid *host_port_gid_to_use(const struct host_port *port);

/* By its file's name or its row's key; unsupported if the port has none. */
struct value host_port_counter(const struct host_port *port, const char *name);

static inline const char *host_counter_key(const struct host_counter *counter)
{
	return counter->row ? counter->row->key ?: counter->row->field->key : counter->name;
}

enum { RATE_TEXT_SIZE = 64, PCIE_TEXT_SIZE = 48 };

/* Sysfs gives a rate for a port without a link too, which means nothing. */
struct value host_port_link_rate(const struct host_port *port);

/* "400 Gb/s (4X NDR)", of a known rate. */
const char *host_port_rate_text(const struct host_port *port, char text[RATE_TEXT_SIZE]);

/* "32 GT/s x16", with a question mark for what is unknown. */
const char *pcie_link_text(const struct pcie_link *link, char text[PCIE_TEXT_SIZE]);

/* Whether it only fills an unused slot of its table. */
bool gid_is_empty(const struct host_gid *gid);

/* Eight groups of four digits. */
const char *gid_in_full(const uint8_t bytes[GID_SIZE], char text[GID_TEXT_SIZE]);

/* The address that a GID stands for: IPv4 where it is a mapped one. */
const char *gid_address(const uint8_t bytes[GID_SIZE], char text[GID_TEXT_SIZE]);
const char *gid_type_name(enum gid_type type); /* NULL if it is unknown */
