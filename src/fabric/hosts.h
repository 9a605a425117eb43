/*
 * Which adapters are one host's, and which rail each is on. Only their names tell: "gpu01 mlx5_3" belongs to the host
 * gpu01, and is on the rail mlx5_3.
 */
#pragma once

#include "fabric/node_index.h"

/* A rail is a device name. They are numbered as they are met, and a set of them is a mask. */
enum { MOST_RAILS = 64, NO_RAIL = MOST_RAILS };

struct fabric_host {
	const char *name; /* as its first adapter spells it */
	const char *stem; /* that without the digits, in lower case */
	node_list adapters;
	uint64_t rails;
	size_t index; /* in the list */
};

/* AUTO(hosts) frees a local one. It points into the fabric. */
struct hosts {
	VECTOR(struct fabric_host *) list; /* in the fabric's order */
	const char *rail_names[MOST_RAILS];
	unsigned rail_count;

	struct arena arena;
	struct host_membership *members; /* for each node */
	struct host_key *by_name, *by_short_name;
};

struct hosts hosts_of(const struct fabric *fabric);
void hosts_cleanup(struct hosts *hosts);

/* NULL for a switch, and for an adapter with a factory name. */
const struct fabric_host *host_of(const struct hosts *hosts, const struct node *node);

/* NO_RAIL if it has no host, or its name no device. */
unsigned rail_of(const struct hosts *hosts, const struct node *node);

/* In any letter case. If only one of the two names has a domain, they fit without it, unless several hosts would. */
const struct fabric_host *host_named(const struct hosts *hosts, const char *name);
