/* The seam to the network stack: netlink for an interface's settings, and its driver's own statistics. */
#pragma once

#include "source/netlink/source.h"

typedef void statistic_taker(void *owner, const char *name, uint64_t number);

struct network_source {
	/* The bus is NETLINK_ROUTE or NETLINK_GENERIC. On failure it gives NULL, and errno says why. */
	struct netlink_source *(*open)(int bus);

	/* What 'ethtool -S' lists, one by one. Gives 0 or an errno. */
	int (*list_statistics)(const char *interface, statistic_taker *take, void *owner);
};

const struct network_source *network_live_source(void);
const struct network_source *network_demo_source(void);
