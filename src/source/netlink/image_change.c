/* The requests that change an image, with the kernel's error codes. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "source/netlink/image.h"

static int check_new_name(const struct netlink_image *image, const char *name)
{
	if (!name || !*name || strlen(name) >= IMAGE_NAME_SIZE)
		return EINVAL;
	return ANY(device, &image->devices, strcmp((*device)->name, name) == 0) ? EEXIST : 0;
}

static int set_device(struct netlink_image *image, struct image_device *device, const struct attributes *request)
{
	const char *name = attributes_text(request, ATTR(DEV_NAME));
	struct value moderation = attributes_number(request, ATTR(DEV_DIM));

	if (value_known(moderation)) {
		device->adaptive_moderation = moderation.number;
		return 0;
	}
	if (!name)
		return EOPNOTSUPP; /* there is no other namespace to go to */

	int code = strcmp(name, device->name) == 0 ? 0 : check_new_name(image, name);

	if (!code)
		snprintf(device->name, sizeof(device->name), "%s", name);
	return code;
}

static int add_child(struct netlink_image *image, struct image_device *parent, const struct attributes *request)
{
	const char *name = attributes_text(request, ATTR(DEV_NAME));
	int code = check_new_name(image, name);

	if (code)
		return code;
	if (parent->parent || !image_find_value(parent->ports[1].values, ATTR(LID)))
		return EOPNOTSUPP;

	struct image_device *child = image_add_device(image, name, parent->port_count);

	child->parent = parent;
	memcpy(child->values, parent->values, sizeof(child->values));
	for (uint32_t port = 1; port <= child->port_count; port++)
		memcpy(child->ports[port].values, parent->ports[port].values, sizeof(child->values));
	return 0;
}

static int delete_child(struct netlink_image *image, struct image_device *device,
			UNUSED const struct attributes *request)
{
	if (!device->parent)
		return EOPNOTSUPP;
	image_remove_device(image, device);
	return 0;
}

static int set_system(struct netlink_image *image, const struct attributes *request)
{
	struct value shared = attributes_number(request, RDMA_NLDEV_SYS_ATTR_NETNS_MODE);
	struct value qkey = attributes_number(request, RDMA_NLDEV_SYS_ATTR_PRIVILEGED_QKEY_MODE);

	if (value_known(shared))
		image->exclusive_namespaces = !shared.number;
	else if (value_known(qkey))
		image->privileged_qkey = qkey.number;
	else
		return EINVAL;
	return 0;
}

static int enable_counters(struct image_device_port *port, struct attribute_span indexes)
{
	port->optional_enabled = 0;
	for (const struct nlattr *index; (index = span_next(&indexes));)
		port->optional_enabled |= BIT(attribute_number(index).number % 64);
	return 0;
}

static struct image_resource *named_resource(struct image_device *device, enum resource_kind kind,
					     const struct attributes *request)
{
	struct value id = attributes_number(request, resource_facts[kind].id);

	return value_known(id) ? image_find_resource(device, kind, id.number) : NULL;
}

static int bind_qp(struct image_device *device, uint32_t port, const struct attributes *request)
{
	struct image_resource *qp = named_resource(device, RESOURCE_QP, request);
	struct image_resource *counter = named_resource(device, RESOURCE_QP_COUNTER, request);

	if (!qp || (!counter && attributes_get(request, ATTR(STAT_COUNTER_ID))))
		return ENOENT;
	if (qp->port != port || value_known(qp->counter) || (counter && (counter->port != port || counter->auto_mask)))
		return EINVAL;
	if (!counter)
		counter = image_add_resource(device, RESOURCE_QP_COUNTER,
					     (struct image_resource){ device->next_counter, port, qp->owner });
	qp->counter = value_of(counter->id);
	return 0;
}

static int set_statistics(UNUSED struct netlink_image *image, struct image_device *device,
			  const struct attributes *request)
{
	int number = image_find_port(device, request);

	if (number <= 0 || !device->counters)
		return EINVAL;

	struct image_device_port *port = &device->ports[number];

	if (attributes_get(request, ATTR(STAT_HWCOUNTERS)))
		return enable_counters(port, attributes_nest(request, ATTR(STAT_HWCOUNTERS)));
	if (!value_is(attributes_number(request, ATTR(STAT_MODE)), RDMA_COUNTER_MODE_AUTO))
		return bind_qp(device, number, request);
	port->auto_mask = attributes_number(request, ATTR(STAT_AUTO_MODE_MASK)).number;
	port->auto_optional = attributes_number(request, ATTR(STAT_OPCOUNTER_ENABLED)).number;
	return 0;
}

static int unbind_qp(UNUSED struct netlink_image *image, struct image_device *device, const struct attributes *request)
{
	struct image_resource *qp = named_resource(device, RESOURCE_QP, request);
	struct image_resource *counter = named_resource(device, RESOURCE_QP_COUNTER, request);

	if (!qp)
		return ENOENT;
	if (!counter || !value_is(qp->counter, counter->id) || image_find_port(device, request) != (int)qp->port)
		return EINVAL;
	qp->counter = (struct value){ 0 };
	FOR_EACH(other, &device->resources[RESOURCE_QP])
		if (value_is(other->counter, counter->id))
			return 0;
	image_remove_resource(device, RESOURCE_QP_COUNTER, counter);
	return 0;
}

static bool pool_has_key(const struct image_resource *pool, const struct attributes *request)
{
	for (unsigned part = ATTR(FRMR_POOL_KEY_ATS); part <= ATTR(FRMR_POOL_KEY_NUM_DMA_BLOCKS); part++)
		if (!value_is(attributes_number(request, part), image_find_value(pool->values, part)->number))
			return false;
	return true;
}

static int set_pools(UNUSED struct netlink_image *image, struct image_device *device, const struct attributes *request)
{
	struct value pinned = attributes_number(request, ATTR(FRMR_POOL_PINNED_HANDLES));

	if (attributes_number(request, ATTR(FRMR_POOLS_AGING_PERIOD)).number)
		return 0; /* nothing ages here */
	FOR_EACH(pool, &device->resources[RESOURCE_FRMR_POOL]) {
		if (value_known(pinned) && pool_has_key(pool, request)) {
			image_find_value(pool->values, ATTR(FRMR_POOL_PINNED_HANDLES))->number = pinned.number;
			return 0;
		}
	}
	return EINVAL;
}

int image_change(struct netlink_image *image, unsigned command, const struct attributes *request)
{
	static int (*const changes[])(struct netlink_image *, struct image_device *, const struct attributes *) = {
		[CMD(SET)] = set_device,	  [CMD(NEWDEV)] = add_child,   [CMD(DELDEV)] = delete_child,
		[CMD(STAT_SET)] = set_statistics, [CMD(STAT_DEL)] = unbind_qp, [CMD(FRMR_POOLS_SET)] = set_pools,
	};
	struct image_device *device = image_find_device(image, request);

	if (command == CMD(SYS_SET))
		return set_system(image, request);
	if (command == CMD(NEWLINK) || command == CMD(DELLINK))
		return EINVAL; /* it has no software driver */
	if (command >= COUNT_OF(changes) || !changes[command])
		return -1;
	return device ? changes[command](image, device, request) : EINVAL;
}
