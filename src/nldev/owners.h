/* Who holds a resource. Each thread is looked up once. */
#pragma once

#include "nldev/listing.h"

struct owner {
	uint32_t thread;  /* what the kernel calls pid; 0 for a kernel module, or if it is not known */
	const char *name; /* NULL if it is not known */
	bool in_kernel;
};

/* Set nldev and device; AUTO(owners) frees the rest. */
struct owners {
	struct netlink *nldev;
	const struct nldev_device *device;
	struct known_thread *threads, *latest;
	bool has_parents;
	struct nldev_listing pds, contexts;
	struct arena arena;
};

/*
 * The kernel forgets the owner when the thread that made a resource ends; its context's owner then stands in. That
 * takes requests, so the row must be a listing's.
 */
struct owner owner_of(struct owners *owners, const struct attributes *row);

/* The owner as a whole process: its main thread. */
struct owner owner_process(struct owners *owners, struct owner owner);

void owners_cleanup(struct owners *owners);
