/* What RDMA netlink knows about each device: who holds its resources, and its hardware counters. */
#pragma once

#include "host/host.h"
#include "nldev/client.h"

/* Totals are always read. Holders cost a walk over every resource, with a firmware query for each QP. */
enum resource_parts { READ_HOLDERS = 1, READ_PORT_COUNTERS = 2, READ_QP_COUNTERS = 4 };

/* Each is NULL where there is none, or it is not known. host/processes.h fills it in. */
struct process_identity {
	const char *user, *job, *pod;
};

/* In bytes. It is known only for QPs that are bound to counters, and only if those count bytes. */
struct traffic {
	struct value sent, received;
};

/* A process, a kernel module, or (with neither pid nor name) all those that cannot be seen from here. */
struct resource_holder {
	uint32_t pid;
	const char *name; /* NULL if it is not known */
	bool in_kernel;
	uint64_t counts[RESOURCE_HELD_KINDS]; /* by enum resource_kind, named in resource_facts[] */
	uint64_t registered_bytes;
	struct process_identity identity;
	struct traffic traffic; /* with READ_QP_COUNTERS */
};

struct counter_values {
	const struct named_number *items;
	size_t count;
};

struct port_hardware_counters {
	uint32_t port;
	enum value_state state;
	struct counter_values values;
};

/* A set of counters that some QPs are bound to. */
struct qp_counter {
	uint32_t port, id;
	uint32_t pid;		    /* 0 unless it belongs to one process */
	const char *name, *qp_type; /* NULL unless it belongs to one owner, or one type */
	uint64_t qp_count;
	struct counter_values values;
	struct process_identity identity;
	struct traffic traffic;
};

struct device_resources {
	const char *name;
	struct value totals[RESOURCE_HELD_KINDS];
	enum value_state holders_state, qp_counters_state; /* with VALUE_FAILED, what was seen is still listed */
	VECTOR(struct resource_holder) holders;		   /* those with the most QPs first */
	VECTOR(struct port_hardware_counters) ports;
	VECTOR(struct qp_counter) qp_counters;
};

struct host_resources {
	VECTOR(struct device_resources) devices;
	struct arena arena;
};

/* Of the devices that the host has, or of all if it is NULL. Fails only if the devices cannot be listed. */
struct host_resources *host_resources_read(struct netlink *nldev, const struct host *only, enum resource_parts parts,
					   struct error *error);
void host_resources_free(struct host_resources *resources);
DEFINE_AUTO(host_resources)

/* NULL if there is no such device, or resources is NULL. */
const struct device_resources *host_resources_of(const struct host_resources *resources, const char *device);
