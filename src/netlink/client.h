/* A client of any netlink bus: requests and their replies. No call waits, so none can hang. */
#pragma once

#include "base/memory.h"
#include "fields/netlink.h"
#include "source/netlink/source.h"

struct netlink;

struct netlink *netlink_new(struct netlink_source *source); /* which it now owns */
void netlink_free(struct netlink *netlink);
DEFINE_AUTO(netlink)

struct netlink_source *netlink_source_of(struct netlink *netlink);

/* Callers check the length of the strings that they add. */
union netlink_request {
	struct nlmsghdr header;
	uint8_t room[1024];
};

/*
 * The rest give 0 or an errno, since only the caller knows what the kernel means by one. What they receive lasts until
 * the client's next call.
 */
int netlink_get(struct netlink *netlink, struct nlmsghdr *request, struct attribute_span *payload);
int netlink_change(struct netlink *netlink, struct nlmsghdr *request);

/* Sends requests that lie end to end. Each has one reply, in order, for netlink_next(). */
int netlink_send(struct netlink *netlink, void *requests, size_t size);
int netlink_start_dump(struct netlink *netlink, struct nlmsghdr *request);

/* The next reply, part of a dump or event. It is NULL on an error, an acknowledgement or the end of a dump. */
int netlink_next(struct netlink *netlink, const struct nlmsghdr **message);

/* Hands over the memory of the latest message, for the caller to free once the dump has ended. */
void *netlink_take_datagram(struct netlink *netlink);

/* Drops a dump under way. The parts of the next dump end at other rows than they would have. */
int netlink_reset(struct netlink *netlink);

/* What one errno means for one request. A list ends with a zeroed one. */
struct refusal {
	int code;
	const char *reason;
};

#define REFUSALS(...) ((const struct refusal[]){ __VA_ARGS__, { 0 } })

/* Passes 0 on. Anything else fails with its reason, and the kernel's own remark if it made one. */
int netlink_check(const struct netlink *netlink, int code, const struct refusal *refusals, struct error *error);
