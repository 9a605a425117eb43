/* The RDMA netlink client: requests and their replies. No call waits, so none can hang. */
#pragma once

#include "base/memory.h"
#include "fields/nldev.h"
#include "source/netlink/source.h"

struct nldev;

struct nldev *nldev_new(struct netlink_source *source); /* which it now owns */
void nldev_free(struct nldev *nldev);
DEFINE_AUTO(nldev)

struct netlink_source *nldev_source(struct nldev *nldev);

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

int nldev_list_devices(struct nldev *nldev, struct nldev_devices *devices, struct error *error);
void nldev_devices_cleanup(struct nldev_devices *devices);

/* Callers check the length of the strings that they add. */
union nldev_request {
	struct nlmsghdr header;
	uint8_t room[1024];
};

/* The device may be NULL, and the port 0. Add further attributes with mnl_attr_put*(). */
struct nlmsghdr *nldev_request(void *room, unsigned command, const struct nldev_device *device, uint32_t port);

/*
 * The rest give 0 or an errno, since only the caller knows what the kernel means by one. What they receive lasts until
 * the client's next call.
 */
int nldev_get(struct nldev *nldev, struct nlmsghdr *request, struct attributes *reply);
int nldev_change(struct nldev *nldev, struct nlmsghdr *request);

/* Sends requests that lie end to end. Each has one reply, in order, for nldev_next(). */
int nldev_send(struct nldev *nldev, void *requests, size_t size);
int nldev_start_dump(struct nldev *nldev, struct nlmsghdr *request);

/* The next reply, part of a dump or event. It is NULL on an error, an acknowledgement or the end of a dump. */
int nldev_next(struct nldev *nldev, const struct nlmsghdr **message);

/* Hands over the memory of the latest message, for the caller to free once the dump has ended. */
void *nldev_take_datagram(struct nldev *nldev);

/* Drops a dump under way. The parts of the next dump end at other rows than they would have. */
int nldev_reset(struct nldev *nldev);

/* What one errno means for one request. A list ends with a zeroed one. */
struct refusal {
	int code;
	const char *reason;
};

#define REFUSALS(...) ((const struct refusal[]){ __VA_ARGS__, { 0 } })

/* Passes 0 on. Anything else fails with its reason, and the kernel's own remark if it made one. */
int nldev_check(const struct nldev *nldev, int code, const struct refusal *refusals, struct error *error);

/* The tables for named_number_next(). */
int nldev_get_summary(struct nldev *nldev, const struct nldev_device *device, bool driver_details,
		      struct attribute_span *counts);
int nldev_get_port_counters(struct nldev *nldev, const struct nldev_device *device, uint32_t port,
			    struct attribute_span *counters);
