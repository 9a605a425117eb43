/* A host's RDMA devices and resources, with the state that requests change, for a netlink source to answer from. */
#pragma once

#include "base/memory.h"
#include "fields/nldev.h"
#include "source/netlink/source.h"

enum { IMAGE_PORTS = 2, IMAGE_VALUES = 12, IMAGE_NAME_SIZE = 64, IMAGE_RAW_SIZE = 48 };

/* An attribute that is sent as it stands. A list ends with a zeroed one. */
struct image_value {
	uint16_t attribute, size; /* a size of 0 means text, or an IPv4 address if there is a number for its port */
	uint64_t number;
	const char *text;
};

/* clang-format off */
#define U8(name, value) { ATTR(name), 1, (value) }
#define U32(name, value) { ATTR(name), 4, (value) }
#define U64(name, value) { ATTR(name), 8, (value) }
#define STRING(name, value) { ATTR(name), 0, 0, (value) }
#define IPV4(name, host, port) { ATTR(name), 0, (port), (host) }
/* clang-format on */

struct image_owner {
	uint32_t pid; /* 0 for a kernel module */
	const char *name;
};

struct image_resource {
	uint32_t id, port;
	const struct image_owner *owner;
	struct image_value values[IMAGE_VALUES];
	const struct image_value *driver;      /* the driver's own attributes */
	const struct named_number *statistics; /* of an MR; they end with a NULL name */
	struct value srq, counter;	       /* those that a QP is attached to */
	uint32_t auto_mask;		       /* of a counter that an auto mode made */
	uint64_t optional;		       /* of a counter: those that it has, whatever its port has now */
};

struct image_hardware_counter {
	const char *name; /* NULL ends a list, of at most 64 */
	uint64_t value;
	bool is_optional;
};

struct image_device_port {
	struct image_value values[IMAGE_VALUES];
	uint64_t optional_enabled; /* a bit for each hardware counter */
	uint32_t auto_mask;
	bool auto_optional;
};

struct image_device {
	uint32_t index, port_count, next_counter;
	char name[IMAGE_NAME_SIZE];
	bool adaptive_moderation;
	const struct image_device *parent;
	struct image_value values[IMAGE_VALUES];
	struct image_device_port ports[IMAGE_PORTS + 1]; /* from 1 */
	const struct image_hardware_counter *counters;
	VECTOR(struct image_resource) resources[RESOURCE_KINDS]; /* each in the order of ids */
};

struct netlink_image {
	struct arena arena;
	VECTOR(struct image_device *) devices;
	VECTOR(struct image_owner *) owners;
	uint32_t next_index;
	bool exclusive_namespaces, privileged_qkey;
};

struct netlink_image *netlink_image_demo(void);
void netlink_image_free(struct netlink_image *image);
DEFINE_AUTO(netlink_image)

struct image_device *image_add_device(struct netlink_image *image, const char *name, uint32_t port_count);
void image_remove_device(struct netlink_image *image, struct image_device *device);
const struct image_owner *image_add_owner(struct netlink_image *image, uint32_t pid, const char *name);

/* Pointers to resources of the same kind last until the next of these. A new QP follows its port's auto mode. */
struct image_resource *image_add_resource(struct image_device *device, enum resource_kind kind,
					  struct image_resource resource);
void image_remove_resource(struct image_device *device, enum resource_kind kind, struct image_resource *resource);

/* These give NULL if there is none. */
struct image_device *image_find_device(const struct netlink_image *image, const struct attributes *request);
struct image_resource *image_find_resource(const struct image_device *device, enum resource_kind kind, uint32_t id);
struct image_value *image_find_value(const struct image_value *values, unsigned attribute);

/* The port that a request names: 0 if it names none, -1 if the device has no such port. */
int image_find_port(const struct image_device *device, const struct attributes *request);

/* Carries out a request that changes something. Gives 0 or the kernel's errno; -1 if the command is no change. */
int image_change(struct netlink_image *image, unsigned command, const struct attributes *request);

/* One more socket on the image. If it owns the image, it frees it. */
struct netlink_source *netlink_image_source(struct netlink_image *image, bool owns);
