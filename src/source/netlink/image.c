#include "source/netlink/image.h"

#include <stdio.h>
#include <string.h>

static void free_resources(struct image_device *device)
{
	for (int kind = 0; kind < RESOURCE_KINDS; kind++)
		free(device->resources[kind].items);
}

void netlink_image_free(struct netlink_image *image)
{
	FOR_EACH(device, &image->devices)
		free_resources(*device);
	free(image->devices.items);
	free(image->owners.items);
	arena_cleanup(&image->arena);
	free(image);
}

struct image_device *image_add_device(struct netlink_image *image, const char *name, uint32_t port_count)
{
	struct image_device *device = arena_allocate(&image->arena, sizeof(*device));

	device->index = image->next_index++;
	device->port_count = port_count;
	snprintf(device->name, sizeof(device->name), "%s", name);
	PUSH(&image->devices, device);
	return device;
}

void image_remove_device(struct netlink_image *image, struct image_device *device)
{
	KEEP_IF(other, &image->devices, *other != device);
	free_resources(device);
}

const struct image_owner *image_add_owner(struct netlink_image *image, uint32_t pid, const char *name)
{
	struct image_owner *owner = arena_allocate(&image->arena, sizeof(*owner));

	*owner = (struct image_owner){ pid, name };
	PUSH(&image->owners, owner);
	return owner;
}

struct image_value *image_find_value(const struct image_value *values, unsigned attribute)
{
	while (values->attribute && values->attribute != attribute)
		values++;
	return values->attribute ? (struct image_value *)values : NULL;
}

/* The counter that a port's auto mode picks for a new QP: one that matches by the mode's criteria, or a new one. */
static uint32_t automatic_counter(struct image_device *device, const struct image_resource *qp)
{
	uint32_t mask = device->ports[qp->port].auto_mask;
	const struct image_value *type = image_find_value(qp->values, ATTR(RES_TYPE));
	struct image_resource wanted = { device->next_counter, qp->port, .auto_mask = mask };

	if (mask & RDMA_COUNTER_MASK_PID)
		wanted.owner = qp->owner;
	if (mask & RDMA_COUNTER_MASK_QP_TYPE)
		wanted.values[0] = *type;
	FOR_EACH(counter, &device->resources[RESOURCE_QP_COUNTER])
		if (counter->port == wanted.port && counter->auto_mask == mask && counter->owner == wanted.owner &&
		    counter->values[0].number == wanted.values[0].number)
			return counter->id;
	image_add_resource(device, RESOURCE_QP_COUNTER, wanted);
	return wanted.id;
}

struct image_resource *image_add_resource(struct image_device *device, enum resource_kind kind,
					  struct image_resource resource)
{
	if (kind == RESOURCE_QP && resource.owner->pid && device->ports[resource.port].auto_mask)
		resource.counter = value_of(automatic_counter(device, &resource));
	if (kind == RESOURCE_QP_COUNTER)
		device->next_counter = resource.id + 1;
	PUSH(&device->resources[kind], resource);

	struct image_resource *first = device->resources[kind].items,
			      *place = first + device->resources[kind].count - 1;

	for (; place > first && place[-1].id > resource.id; place--)
		place[0] = place[-1];
	*place = resource;
	return place;
}

void image_remove_resource(struct image_device *device, enum resource_kind kind, struct image_resource *resource)
{
	struct image_resource *last = device->resources[kind].items + --device->resources[kind].count;

	memmove(resource, resource + 1, (last - resource) * sizeof(*resource));
}

struct image_device *image_find_device(const struct netlink_image *image, const struct attributes *request)
{
	FOR_EACH(device, &image->devices)
		if (value_is(attributes_number(request, ATTR(DEV_INDEX)), (*device)->index))
			return *device;
	return NULL;
}

static int compare_id(const void *id, const void *resource)
{
	return COMPARE(*(const uint32_t *)id, ((const struct image_resource *)resource)->id);
}

struct image_resource *image_find_resource(const struct image_device *device, enum resource_kind kind, uint32_t id)
{
	if (!device->resources[kind].count)
		return NULL;
	return bsearch(&id, device->resources[kind].items, device->resources[kind].count, sizeof(struct image_resource),
		       compare_id);
}

int image_find_port(const struct image_device *device, const struct attributes *request)
{
	struct value port = attributes_number(request, ATTR(PORT_INDEX));

	if (!value_known(port))
		return 0;
	return port.number && port.number <= device->port_count ? (int)port.number : -1;
}
