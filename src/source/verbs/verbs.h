/* What libibverbs says of a device. Some of it comes in each driver's private reply, which only its provider reads. */
#pragma once

#include <infiniband/verbs.h>

#include "base/error.h"
#include "base/names.h"

struct verbs_port {
	uint32_t number;
	int cause; /* the errno of its query; if not 0, the rest is unknown */
	union {
		struct ibv_port_attr attr;
		struct { /* the library may be newer than its header was at our build */
			uint8_t older_members[52];
			uint32_t active_speed_ex;
		};
	};
	uint32_t active_speed; /* from whichever field holds it */
	bool has_physical_state, has_effective_speed;
	uint64_t effective_speed; /* in 100 Mb/s */
};

struct verbs_completion_counters {
	uint64_t max_value;
	uint32_t max_counters, attach_operations;
};

/* AUTO(verbs_device) frees a local one. */
struct verbs_device {
	int transport;
	struct ibv_device_attr_ex attr;
	char board_id[256];
	int completion_vectors;
	bool has_completion_counters;
	struct verbs_completion_counters completion_counters;
	VECTOR(struct verbs_port) ports;
	int gids_cause;
	VECTOR(struct ibv_gid_entry) gids; /* of all ports */
};

enum verbs_detail {
	VERBS_SPEEDS = 1 << 0,
	VERBS_EVERYTHING = 1 << 1 | VERBS_SPEEDS,
};

/* These are ibv_devinfo's exit codes too. */
enum verbs_outcome { VERBS_OK, VERBS_NOT_OPENED, VERBS_NOT_QUERIED, VERBS_NOT_CLOSED };

struct verbs {
	name_list names; /* in the library's order */
	enum verbs_outcome (*query)(struct verbs *verbs, size_t index, unsigned details, struct verbs_device *device,
				    struct error *error);
	void (*free)(struct verbs *verbs);
};

/* Loads libibverbs. It has no devices if the library is too old to know speeds and those are all that is wanted. */
struct verbs *verbs_open_live(bool only_for_speeds, struct error *error);
struct verbs *verbs_open_demo(void);

static inline void verbs_free(struct verbs *verbs)
{
	free(verbs->names.items);
	verbs->free(verbs);
}

DEFINE_AUTO(verbs)

static inline void verbs_device_cleanup(struct verbs_device *device)
{
	free(device->ports.items);
	free(device->gids.items);
}
