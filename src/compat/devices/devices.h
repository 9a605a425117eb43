/* What the small tools that list this machine's devices share. */
#pragma once

#include "access/host.h"
#include "context/command.h"
#include "host/folder.h"
#include "render/host_json.h"

/* AUTO(device_listing) frees a local one, if it started zeroed. */
struct device_listing {
	struct host_collector collector;
	struct host *host; /* its devices in the order of ls: mlx5_10 before mlx5_2 */
};

/* Of one device, or of all if that is NULL. */
int device_listing_read(struct device_listing *listing, struct context *context, unsigned parts, const char *only,
			struct error *error);
void device_listing_cleanup(struct device_listing *listing);

/* For the files that a tool shows as they are. */
struct folder device_folder(const struct device_listing *listing, const struct host_device *device);

/* A document with the keys of 'host --json'. */
void device_listing_put_json(struct out *out, const struct device_listing *listing);

/* Text from a device, and spaces up to the width. */
void print_padded(struct out *out, const char *text, size_t width);
