/* What RDMA netlink says about devices, ports and resources, as rows. Text, JSON and filters come from them. */
#pragma once

#include <arpa/inet.h>

#include "fields/field.h"
#include "fields/nldev_attributes.h"

enum nldev_type {
	NLDEV_UINT,
	NLDEV_HEX,
	NLDEV_ON_OFF,
	NLDEV_ENUM,
	NLDEV_FLAGS, /* its names are by bit number */
	NLDEV_GUID,
	NLDEV_TEXT,
	NLDEV_ADDRESS,	    /* a socket address */
	NLDEV_ADDRESS_PORT, /* only its port */
	NLDEV_OWNER,	    /* a process or a kernel module */
	NLDEV_QP_RANGES,
	NLDEV_QP_LIST,
	NLDEV_COUNTERS,
	NLDEV_DRIVER,
	NLDEV_POOL_KEY,
};

enum nldev_shown { SHOWN_ALWAYS, SHOWN_IN_DETAIL, SHOWN_IN_JSON_OR_DETAIL, SHOWN_NEVER };

/* A table is in the order of output, and ends with a NULL key. */
struct nldev_field {
	const char *key; /* in text, JSON and filters */
	uint16_t attribute;
	uint8_t type;	 /* enum nldev_type */
	uint8_t shown;	 /* enum nldev_shown */
	bool privileged; /* left out without CAP_NET_ADMIN */
	const struct value_name *names;
	const char *unnamed; /* for other values, if not UNKNOWN */
};

extern const struct nldev_field nldev_device_fields[], nldev_port_fields[];

/* The first seven are what processes hold, in the order of the kernel's summary. */
enum resource_kind {
	RESOURCE_PD,
	RESOURCE_CQ,
	RESOURCE_QP,
	RESOURCE_CM_ID,
	RESOURCE_MR,
	RESOURCE_CTX,
	RESOURCE_SRQ,
	RESOURCE_HELD_KINDS,
	RESOURCE_QP_COUNTER = RESOURCE_HELD_KINDS,
	RESOURCE_MR_COUNTERS,
	RESOURCE_FRMR_POOL,
	RESOURCE_KINDS,
};

/* How one kind is asked for, and what comes back. */
struct resource_facts {
	const char *name;	/* in messages and, where it is counted, in the summary */
	uint16_t command;	/* CMD() */
	uint16_t raw_command;	/* 0 if there is none */
	uint16_t table, entry;	/* the nests of a dump */
	uint16_t id;		/* the attribute that numbers them; 0 if none does */
	uint16_t statistics_of; /* ATTR(STAT_RES) of a request, or 0 */
	bool on_port;		/* asked for by id with a port; the others without */
	const struct nldev_field *fields;
};

extern const struct resource_facts resource_facts[RESOURCE_KINDS];

enum { QP_TYPE_SMI, QP_TYPE_GSI, QP_TYPE_RC, QP_TYPE_UC, QP_TYPE_UD, QP_TYPE_DRIVER = 0xff };

/* QPs 0 and 1 exist once on each port, so the kernel files them after all others. */
static inline uint32_t qp_id(uint32_t port, uint32_t number)
{
	return number <= 1 ? port << 24 | number : number;
}

const struct nldev_field *nldev_field(const struct nldev_field *fields, const char *key); /* NULL if there is none */
const char *nldev_value_name(const struct nldev_field *field, uint64_t value);

struct socket_address {
	char host[INET6_ADDRSTRLEN];
	uint16_t port;
};

/* False for anything but IPv4 and IPv6. */
bool attribute_address(const struct nlattr *attribute, struct socket_address *address);
