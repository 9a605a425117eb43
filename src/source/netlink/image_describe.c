#include "source/netlink/image_describe.h"

#include <errno.h>

static void put_ipv4(struct nlmsghdr *reply, const struct image_value *value)
{
	union {
		struct sockaddr_storage storage;
		struct sockaddr_in v4;
	} address = { 0 };

	address.v4.sin_family = AF_INET;
	address.v4.sin_port = htons(value->number);
	inet_pton(AF_INET, value->text, &address.v4.sin_addr);
	mnl_attr_put(reply, value->attribute, sizeof(address), &address);
}

static void put_value(struct nlmsghdr *reply, const struct image_value *value)
{
	if (value->size == sizeof(uint8_t))
		mnl_attr_put_u8(reply, value->attribute, value->number);
	else if (value->size == sizeof(uint32_t))
		mnl_attr_put_u32(reply, value->attribute, value->number);
	else if (value->size == sizeof(uint64_t))
		mnl_attr_put_u64(reply, value->attribute, value->number);
	else if (value->number)
		put_ipv4(reply, value);
	else
		mnl_attr_put_strz(reply, value->attribute, value->text);
}

static void put_values(struct nlmsghdr *reply, const struct image_value *values)
{
	for (; values->attribute; values++)
		put_value(reply, values);
}

static void put_nest(struct nlmsghdr *reply, unsigned type, const struct image_value *values)
{
	struct nlattr *nest = mnl_attr_nest_start(reply, type);

	put_values(reply, values);
	mnl_attr_nest_end(reply, nest);
}

#define PUT_NEST(reply, name, ...) put_nest(reply, ATTR(name), (const struct image_value[]){ __VA_ARGS__, { 0 } })

void image_describe_handle(struct nlmsghdr *reply, const struct image_device *device)
{
	mnl_attr_put_u32(reply, ATTR(DEV_INDEX), device->index);
	mnl_attr_put_strz(reply, ATTR(DEV_NAME), device->name);
}

void image_describe_device(struct nlmsghdr *reply, const struct image_device *device)
{
	image_describe_handle(reply, device);
	mnl_attr_put_u32(reply, ATTR(PORT_INDEX), device->port_count);
	put_values(reply, device->values);
	mnl_attr_put_u8(reply, ATTR(DEV_DIM), device->adaptive_moderation);
	if (device->parent) {
		mnl_attr_put_u8(reply, ATTR(DEV_TYPE), RDMA_DEVICE_TYPE_SMI);
		mnl_attr_put_strz(reply, ATTR(PARENT_NAME), device->parent->name);
	}
}

void image_describe_system(struct nlmsghdr *reply, const struct netlink_image *image)
{
	mnl_attr_put_u8(reply, RDMA_NLDEV_SYS_ATTR_NETNS_MODE, !image->exclusive_namespaces);
	mnl_attr_put_u8(reply, RDMA_NLDEV_SYS_ATTR_PRIVILEGED_QKEY_MODE, image->privileged_qkey);
	mnl_attr_put_u8(reply, RDMA_NLDEV_SYS_ATTR_MONITOR_MODE, 1);
	mnl_attr_put_u8(reply, RDMA_NLDEV_SYS_ATTR_COPY_ON_FORK, 1);
}

void image_describe_summary(struct nlmsghdr *reply, const struct image_device *device, bool driver_details)
{
	struct nlattr *table = mnl_attr_nest_start(reply, ATTR(RES_SUMMARY));

	for (int kind = 0; kind < RESOURCE_HELD_KINDS; kind++) {
		uint64_t count = 0;

		FOR_EACH(resource, &device->resources[kind])
			count += resource_is_listed(resource, driver_details);
		PUT_NEST(reply, RES_SUMMARY_ENTRY, STRING(RES_SUMMARY_ENTRY_NAME, resource_facts[kind].name),
			 U64(RES_SUMMARY_ENTRY_CURR, count));
	}
	mnl_attr_nest_end(reply, table);
}

static void put_counter(struct nlmsghdr *reply, const char *name, uint64_t value)
{
	PUT_NEST(reply, STAT_HWCOUNTER_ENTRY, STRING(STAT_HWCOUNTER_ENTRY_NAME, name),
		 U64(STAT_HWCOUNTER_ENTRY_VALUE, value));
}

/* A set of QPs has seen a share of what its port has. */
static void put_hardware_counters(struct nlmsghdr *reply, const struct image_device *device, uint64_t optional,
				  unsigned share)
{
	struct nlattr *table = mnl_attr_nest_start(reply, ATTR(STAT_HWCOUNTERS));

	for (unsigned at = 0; device->counters[at].name; at++)
		if (!device->counters[at].is_optional || optional & BIT(at))
			put_counter(reply, device->counters[at].name, device->counters[at].value / share);
	mnl_attr_nest_end(reply, table);
}

static void put_counter_status(struct nlmsghdr *reply, const struct image_device *device, uint64_t optional)
{
	struct nlattr *table = mnl_attr_nest_start(reply, ATTR(STAT_HWCOUNTERS));

	for (unsigned at = 0; device->counters[at].name; at++) {
		struct nlattr *entry = mnl_attr_nest_start(reply, ATTR(STAT_HWCOUNTER_ENTRY));

		mnl_attr_put_strz(reply, ATTR(STAT_HWCOUNTER_ENTRY_NAME), device->counters[at].name);
		mnl_attr_put_u32(reply, ATTR(STAT_HWCOUNTER_INDEX), at);
		if (device->counters[at].is_optional)
			mnl_attr_put_u8(reply, ATTR(STAT_HWCOUNTER_DYNAMIC), optional >> at & 1);
		mnl_attr_nest_end(reply, entry);
	}
	mnl_attr_nest_end(reply, table);
}

static void put_auto_mode(struct nlmsghdr *reply, const struct image_device_port *port)
{
	mnl_attr_put_u32(reply, ATTR(STAT_MODE), port->auto_mask ? RDMA_COUNTER_MODE_AUTO : RDMA_COUNTER_MODE_NONE);
	if (port->auto_mask) {
		mnl_attr_put_u32(reply, ATTR(STAT_AUTO_MODE_MASK), port->auto_mask);
		mnl_attr_put_u8(reply, ATTR(STAT_OPCOUNTER_ENABLED), port->auto_optional);
	}
}

int image_describe_port(struct nlmsghdr *reply, const struct image_device *device, unsigned command,
			const struct attributes *request)
{
	int number = image_find_port(device, request);

	if (number <= 0 || (command != CMD(PORT_GET) && !device->counters))
		return EINVAL;

	const struct image_device_port *port = &device->ports[number];

	mnl_attr_put_u32(reply, ATTR(PORT_INDEX), number);
	if (command == CMD(PORT_GET))
		put_values(reply, port->values);
	else if (command == CMD(STAT_GET_STATUS))
		put_counter_status(reply, device, port->optional_enabled);
	else if (attributes_get(request, ATTR(STAT_MODE)))
		put_auto_mode(reply, port);
	else
		put_hardware_counters(reply, device, port->optional_enabled, 1);
	return 0;
}

static void put_qp_range(struct nlmsghdr *reply, struct number_range range)
{
	if (range.first == range.last)
		PUT_NEST(reply, RES_QP_ENTRY, U32(RES_LQPN, range.first));
	else
		PUT_NEST(reply, RES_QP_ENTRY, U32(MIN_RANGE, range.first), U32(MAX_RANGE, range.last));
}

/* An SRQ's QPs come as ranges, a counter's one by one. */
static void put_attached_qps(struct nlmsghdr *reply, const struct image_device *device, bool of_srq, uint32_t id)
{
	struct nlattr *table = mnl_attr_nest_start(reply, ATTR(RES_QP));
	struct number_range run = { 0 };

	FOR_EACH(qp, &device->resources[RESOURCE_QP]) {
		if (!value_is(of_srq ? qp->srq : qp->counter, id))
			continue;
		if (run.first && (!of_srq || qp->id != run.last + 1)) {
			put_qp_range(reply, run);
			run.first = 0;
		}
		run = (struct number_range){ run.first ?: qp->id, qp->id };
	}
	if (run.first)
		put_qp_range(reply, run);
	mnl_attr_nest_end(reply, table);
}

static void put_mr_counters(struct nlmsghdr *reply, const struct named_number *statistics)
{
	struct nlattr *table = mnl_attr_nest_start(reply, ATTR(STAT_HWCOUNTERS));

	for (; statistics->name; statistics++)
		put_counter(reply, statistics->name, statistics->number);
	mnl_attr_nest_end(reply, table);
}

/* A pool's values start with those of its key. */
static void put_pool(struct nlmsghdr *reply, const struct image_value *values)
{
	struct nlattr *key = mnl_attr_nest_start(reply, ATTR(FRMR_POOL_KEY));

	for (; values->attribute != ATTR(FRMR_POOL_QUEUE_HANDLES); values++)
		put_value(reply, values);
	mnl_attr_nest_end(reply, key);
	put_values(reply, values);
}

void image_describe_resource(struct nlmsghdr *reply, const struct image_device *device, enum resource_kind kind,
			     const struct image_resource *resource)
{
	if (kind == RESOURCE_FRMR_POOL) {
		put_pool(reply, resource->values);
		return;
	}
	if (resource->port)
		mnl_attr_put_u32(reply, ATTR(PORT_INDEX), resource->port);
	mnl_attr_put_u32(reply, resource_facts[kind].id, kind == RESOURCE_QP ? resource->id & 0xffffff : resource->id);
	if (kind == RESOURCE_MR_COUNTERS) {
		if (resource->statistics)
			put_mr_counters(reply, resource->statistics);
		return;
	}
	put_values(reply, resource->values);
	if (resource->owner && resource->owner->pid)
		mnl_attr_put_u32(reply, ATTR(RES_PID), resource->owner->pid);
	else if (resource->owner)
		mnl_attr_put_strz(reply, ATTR(RES_KERN_NAME), resource->owner->name);
	if (kind == RESOURCE_SRQ || kind == RESOURCE_QP_COUNTER)
		put_attached_qps(reply, device, kind == RESOURCE_SRQ, resource->id);
	if (kind == RESOURCE_QP_COUNTER) {
		const struct image_device_port *port = &device->ports[resource->port];

		put_hardware_counters(reply, device,
				      resource->optional | (port->auto_optional ? port->optional_enabled : 0),
				      resource->id + 2);
	}
	if (resource->driver)
		put_nest(reply, ATTR(DRIVER), resource->driver);
}

void image_describe_raw(struct nlmsghdr *reply, const struct image_resource *resource)
{
	uint8_t context[IMAGE_RAW_SIZE] = { 0 };

	bits_put(context, 64, 32, resource->id);
	bits_put(context, 128, 8, resource->port);
	mnl_attr_put(reply, ATTR(RES_RAW), sizeof(context), context);
}
