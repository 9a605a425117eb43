/* Fills the host's model from sysfs. It needs no privilege, and opens no device. */
#pragma once

#include "base/options.h"
#include "host/fields.h"
#include "source/sysfs/sysfs.h"

/* A program that reads again and again keeps one collector. AUTO(host_collector) frees a local one, and its sysfs. */
struct host_collector {
	struct sysfs *sysfs;
	unsigned parts;			   /* enum host_part */
	const char *only;		   /* one device's name, or NULL for all */
	const struct option_list *exclude; /* shell patterns, several to an item if parted by commas; or NULL */
	void *failing_counters;
};

/* A machine without RDMA gives a host without devices. */
struct host *host_collect(struct host_collector *collector, struct error *error);

void host_collector_cleanup(struct host_collector *collector);
