#include "nldev/client.h"

struct nlmsghdr *nldev_request(void *room, unsigned command, const struct nldev_device *device, uint32_t port)
{
	struct nlmsghdr *request = mnl_nlmsg_put_header(room);

	request->nlmsg_type = RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, command);
	request->nlmsg_flags = NLM_F_REQUEST;
	if (device)
		mnl_attr_put_u32(request, ATTR(DEV_INDEX), device->index);
	if (port)
		mnl_attr_put_u32(request, ATTR(PORT_INDEX), port);
	return request;
}

int nldev_get(struct netlink *nldev, struct nlmsghdr *request, struct attributes *reply)
{
	struct attribute_span payload;
	int code = netlink_get(nldev, request, &payload);

	attributes_index(reply, payload);
	return code;
}

static void add_device(struct nldev_devices *devices, struct attribute_span span)
{
	struct attributes attributes;

	span.bytes = memcpy(arena_allocate(&devices->arena, span.size), span.bytes, span.size);
	attributes_index(&attributes, span);

	struct nldev_device device = {
		.index = attributes_number(&attributes, ATTR(DEV_INDEX)).number,
		.port_count = MIN(attributes_number(&attributes, ATTR(PORT_INDEX)).number, UINT16_MAX),
		.name = attributes_text(&attributes, ATTR(DEV_NAME)),
		.attributes = span,
	};

	FOR_EACH(known, devices)
		if (known->index == device.index)
			return;
	if (device.name)
		PUSH(devices, device);
}

int nldev_list_devices(struct netlink *nldev, struct nldev_devices *devices, struct error *error)
{
	union netlink_request request;
	const struct nlmsghdr *message;
	int code = netlink_start_dump(nldev, nldev_request(&request, CMD(GET), NULL, 0));

	while (!code && !(code = netlink_next(nldev, &message)) && message)
		add_device(devices, span_of_message(message));
	return netlink_check(nldev, code, NULL, error) ? fail_within(error, "cannot list the RDMA devices") : 0;
}

void nldev_devices_cleanup(struct nldev_devices *devices)
{
	free(devices->items);
	arena_cleanup(&devices->arena);
	*devices = (struct nldev_devices){ 0 };
}

static int get_table(struct netlink *nldev, struct nlmsghdr *request, unsigned attribute, struct attribute_span *table)
{
	struct attributes reply;
	int code = nldev_get(nldev, request, &reply);

	*table = attributes_nest(&reply, attribute);
	return code;
}

int nldev_get_summary(struct netlink *nldev, const struct nldev_device *device, bool driver_details,
		      struct attribute_span *counts)
{
	union netlink_request room;
	struct nlmsghdr *request = nldev_request(&room, CMD(RES_GET), device, 0);

	if (driver_details)
		mnl_attr_put_u8(request, ATTR(DRIVER_DETAILS), 1);
	return get_table(nldev, request, ATTR(RES_SUMMARY), counts);
}

int nldev_get_port_counters(struct netlink *nldev, const struct nldev_device *device, uint32_t port,
			    struct attribute_span *counters)
{
	union netlink_request request;

	return get_table(nldev, nldev_request(&request, CMD(STAT_GET), device, port), ATTR(STAT_HWCOUNTERS), counters);
}
