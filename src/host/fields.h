/* The rows of a host's devices, ports and counters. Reading and JSON come from them. */
#pragma once

#include "fields/field.h"
#include "host/host.h"

/* What a collector reads. Names and port numbers always come. */
enum host_part {
	HOST_IDENTITY = 1 << 0, /* a device's kind, model, firmware and GUIDs */
	HOST_LINK = 1 << 1,	/* a port's state, rate and link layer */
	HOST_ADDRESSES = 1 << 2,
	HOST_PCI = 1 << 3,
	HOST_ACCESS = 1 << 4,
	HOST_NETDEV = 1 << 5,	  /* this and the next two need HOST_LINK */
	HOST_GID_TO_USE = 1 << 6, /* reads a RoCE port's GIDs only until no later one could be better */
	HOST_ALL_GIDS = 1 << 7,
	HOST_LINK_DOWNED = 1 << 8,
	HOST_COUNTERS = 1 << 9,	     /* each costs a call to the adapter's firmware */
	HOST_ROCE = 1 << 10,	     /* a RoCE port's settings; this and the next need HOST_IDENTITY and HOST_NETDEV */
	HOST_ROCE_FAULTS = 1 << 11,  /* the counters of its links */
	HOST_ROCE_MODULES = 1 << 12, /* their optical modules, which are slow to read */
	HOST_ROLES = 1 << 16, /* which ports have no cable of their own; needs HOST_IDENTITY, HOST_LINK and HOST_PCI */
	HOST_PCI_TREE = 1 << 17, /* the bridges above each card, their errors and settings; needs HOST_PCI */
	HOST_PCI_BUS = 1 << 18,	 /* the other cards; needs HOST_PCI */
	HOST_PLATFORM = 1 << 19,
	HOST_KERNEL_LOG = 1 << 20,
	HOST_LINK_ERRORS = 1 << 21, /* the counters of an InfiniBand cable's errors */
};

enum host_field_type {
	HOST_TEXT, /* the only one that is a struct host_text; the rest are a struct value */
	HOST_UINT,
	HOST_HEX,
	HOST_BOOL,
	HOST_GUID,	  /* 946d:ae03:00c0:ffe0 */
	HOST_ENUM,	  /* 4: ACTIVE */
	HOST_THOUSANDTHS, /* 2.5 Gb/sec is 2500 */
	HOST_PRIORITIES,  /* a bit for each, shown as "3,4" or "none" */
};

/* A table ends with a zeroed row. */
struct host_field {
	const char *key;
	size_t offset;
	enum host_field_type type;
	enum host_part part;
	const char *file; /* below the device's or port's folder; NULL if the collector works it out */
	const char *help;
	const struct value_name *names;
};

extern const struct host_field host_platform_fields[], host_device_fields[], host_port_fields[];
extern const struct value_name host_state_names[], host_physical_state_names[];
extern const struct value_name host_trust_names[], host_pause_names[], host_fec_names[];

/* The owner is the platform, the device or the port. */
static inline const struct value *host_field_value(const struct host_field *field, const void *owner)
{
	return (const struct value *)((const char *)owner + field->offset);
}

static inline const struct host_text *host_field_text(const struct host_field *field, const void *owner)
{
	return (const struct host_text *)((const char *)owner + field->offset);
}

/* The counters of HOST_LINK_ERRORS. The table ends with a zeroed row. */
struct link_error_limit {
	const char *file, *noun;
	unsigned allowed_per_hour;
};

extern const struct link_error_limit link_error_limits[];
