/* A device's resources of one kind. One that lives through the listing is in it exactly once. */
#pragma once

#include "nldev/client.h"

struct nldev_query {
	const struct nldev_device *device;
	enum resource_kind kind;
	bool driver_details; /* include the driver's own QPs */
	struct value number; /* if known, only that one is wanted; others may come too */
	uint32_t port;	     /* if not 0, only this port's are wanted; others may come too */
};

struct listed {
	uint32_t id, port; /* the port is 0 for one that has none */
	struct attribute_span attributes;
};

/* AUTO(nldev_listing) frees a local one. */
struct nldev_listing {
	VECTOR(struct listed) rows; /* in the order of ids */
	VECTOR(uint32_t) too_large; /* the ids of those that the kernel cannot describe in one message */
	bool unsure;		    /* more may be missing */
	VECTOR(void *) parts;	    /* these two hold the rows' bytes */
	struct arena arena;
};

/* Gives 0 or an errno. */
int nldev_list(struct netlink *nldev, const struct nldev_query *query, struct nldev_listing *listing);

/* The driver's raw data for all rows at once. It has no ids, so nothing guards against lost rows. */
int nldev_list_raw(struct netlink *nldev, const struct nldev_query *query, struct nldev_listing *listing);

/* The same for one row. */
int nldev_get_raw(struct netlink *nldev, const struct nldev_query *query, const struct listed *row,
		  struct attributes *reply);

const struct listed *nldev_listing_find(const struct nldev_listing *listing, uint32_t id); /* NULL if it is not there */
void nldev_listing_cleanup(struct nldev_listing *listing);

static inline bool nldev_listing_is_whole(const struct nldev_listing *listing)
{
	return !listing->too_large.count && !listing->unsure;
}
