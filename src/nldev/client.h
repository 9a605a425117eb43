/* The requests of RDMA netlink. */
#pragma once

#include "fields/nldev.h"
#include "netlink/client.h"

struct nldev_device {
	uint32_t index, port_count;
	const char *name;
	struct attribute_span attributes;
};

/* AUTO(nldev_devices) frees a local one. */
struct nldev_devices {
	struct nldev_device *items;
	size_t count, capacity;
	struct arena arena;
};

int nldev_list_devices(struct netlink *nldev, struct nldev_devices *devices, struct error *error);
void nldev_devices_cleanup(struct nldev_devices *devices);

/* The device may be NULL, and the port 0. Add further attributes with mnl_attr_put*(). */
struct nlmsghdr *nldev_request(void *room, unsigned command, const struct nldev_device *device, uint32_t port);

/* These give 0 or an errno, as netlink_get() does. */
int nldev_get(struct netlink *nldev, struct nlmsghdr *request, struct attributes *reply);

/* The tables for named_number_next(). */
int nldev_get_summary(struct netlink *nldev, const struct nldev_device *device, bool driver_details,
		      struct attribute_span *counts);
int nldev_get_port_counters(struct netlink *nldev, const struct nldev_device *device, uint32_t port,
			    struct attribute_span *counters);
