/* An image's things as the attributes that the kernel would send. */
#pragma once

#include "source/netlink/image.h"

void image_describe_handle(struct nlmsghdr *reply, const struct image_device *device);
void image_describe_device(struct nlmsghdr *reply, const struct image_device *device);
void image_describe_system(struct nlmsghdr *reply, const struct netlink_image *image);

/* Those that follow come after the device's handle. */
void image_describe_summary(struct nlmsghdr *reply, const struct image_device *device, bool driver_details);
void image_describe_resource(struct nlmsghdr *reply, const struct image_device *device, enum resource_kind kind,
			     const struct image_resource *resource);
void image_describe_raw(struct nlmsghdr *reply, const struct image_resource *resource);

/* A reply about one port, chosen by the command and the request. Gives 0 or an errno. */
int image_describe_port(struct nlmsghdr *reply, const struct image_device *device, unsigned command,
			const struct attributes *request);

/* A driver's own QPs are listed and counted only on request. */
static inline bool resource_is_listed(const struct image_resource *resource, bool driver_details)
{
	return driver_details || !image_find_value(resource->values, ATTR(RES_SUBTYPE));
}
