/* The host's seam: a netlink source takes the bytes of requests and gives the bytes of replies. */
#pragma once

#include <sys/types.h>

#include "base/error.h"

/* The kernel makes no datagram larger, whatever the reader's buffer. */
enum { NETLINK_LARGEST_PART = 32768, PROCESS_NAME_SIZE = 64 };

struct netlink_source;

/* Each int is 0 or an errno. */
struct netlink_operations {
	int (*send)(struct netlink_source *source, const void *messages, size_t size);

	/* One datagram. Replies are made during send() and receive(), so it never waits: EAGAIN if there is none. */
	int (*receive)(struct netlink_source *source, void *buffer, size_t *size);

	/* Drops a dump under way and all that is queued. The next dump starts with a small part. */
	int (*reset)(struct netlink_source *source);

	/* Events come through receive() from now on. Gives a descriptor to poll for them; -1 if none will come. */
	int (*subscribe)(struct netlink_source *source, int *fd);

	/* The kernel names owners by thread id. These give false and 0 for a thread that is gone. */
	bool (*thread_name)(struct netlink_source *source, uint32_t thread, char name[PROCESS_NAME_SIZE]);
	uint32_t (*thread_process)(struct netlink_source *source, uint32_t thread);

	void (*free)(struct netlink_source *source);
};

struct netlink_source {
	const struct netlink_operations *operations;
};

/* This machine's kernel, on a bus such as NETLINK_RDMA. On failure it gives NULL, and errno says why. */
struct netlink_source *netlink_live_source(int bus);

/* The made-up host of --demo. Changes last until it is freed. */
struct netlink_source *netlink_demo_source(void);
