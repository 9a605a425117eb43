#include "nldev/client.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

struct nldev {
	struct netlink_source *source;
	uint32_t sequence, oldest_awaited;
	char remark[128];
	const struct nlmsghdr *unread;
	int unread_size;
	void *datagram;
};

struct nldev *nldev_new(struct netlink_source *source)
{
	struct nldev *nldev = NEW(struct nldev);

	nldev->source = source;
	nldev->datagram = reallocate(NULL, 1, NETLINK_LARGEST_PART);
	return nldev;
}

void nldev_free(struct nldev *nldev)
{
	nldev->source->operations->free(nldev->source);
	free(nldev->datagram);
	free(nldev);
}

struct netlink_source *nldev_source(struct nldev *nldev)
{
	return nldev->source;
}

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

int nldev_send(struct nldev *nldev, void *requests, size_t size)
{
	int left = size;

	nldev->oldest_awaited = nldev->sequence + 1;
	nldev->unread_size = 0;
	nldev->remark[0] = '\0';
	for (struct nlmsghdr *request = requests; left > 0; request = mnl_nlmsg_next(request, &left))
		request->nlmsg_seq = ++nldev->sequence;
	return nldev->source->operations->send(nldev->source, requests, size);
}

int nldev_start_dump(struct nldev *nldev, struct nlmsghdr *request)
{
	request->nlmsg_flags |= NLM_F_DUMP;
	return nldev_send(nldev, request, request->nlmsg_len);
}

void *nldev_take_datagram(struct nldev *nldev)
{
	void *datagram = nldev->datagram;

	nldev->datagram = reallocate(NULL, 1, NETLINK_LARGEST_PART);
	return datagram;
}

int nldev_reset(struct nldev *nldev)
{
	nldev->unread_size = 0;
	return nldev->source->operations->reset(nldev->source);
}

static int next_message(struct nldev *nldev, const struct nlmsghdr **message)
{
	if (nldev->unread_size <= 0) {
		size_t size = NETLINK_LARGEST_PART;
		int code = nldev->source->operations->receive(nldev->source, nldev->datagram, &size);

		if (code)
			return code == EAGAIN ? ENOMSG : code; /* as a reply, EAGAIN means "on another port" */
		nldev->unread = nldev->datagram;
		nldev->unread_size = size;
	}
	if (!mnl_nlmsg_ok(nldev->unread, nldev->unread_size) || nldev->unread->nlmsg_len > (size_t)nldev->unread_size) {
		nldev->unread_size = 0;
		return EBADMSG;
	}
	*message = nldev->unread;
	nldev->unread = mnl_nlmsg_next(nldev->unread, &nldev->unread_size);
	return 0;
}

/* An error, an acknowledgement and the end of a dump all start with a code. */
static int read_status(struct nldev *nldev, const struct nlmsghdr *message)
{
	struct attribute_span payload = span_of_message(message);
	size_t status_size = message->nlmsg_type == NLMSG_ERROR ? sizeof(struct nlmsgerr) : sizeof(int);
	struct attributes remarks;

	if (payload.size < status_size)
		return EBADMSG;
	if (message->nlmsg_flags & NLM_F_ACK_TLVS) {
		attributes_index(&remarks,
				 (struct attribute_span){ payload.bytes + status_size, payload.size - status_size });
		snprintf(nldev->remark, sizeof(nldev->remark), "%s",
			 attributes_text(&remarks, NLMSGERR_ATTR_MSG) ?: "");
	}

	int code = *(const int *)payload.bytes;

	return code < 0 && code > INT16_MIN ? -code : 0;
}

int nldev_next(struct nldev *nldev, const struct nlmsghdr **message)
{
	const struct nlmsghdr *next;

	*message = NULL;
	do {
		int code = next_message(nldev, &next);

		if (code)
			return code;
	} while (next->nlmsg_seq && (int32_t)(next->nlmsg_seq - nldev->oldest_awaited) < 0); /* events have 0 */
	if (next->nlmsg_type == NLMSG_ERROR || next->nlmsg_type == NLMSG_DONE)
		return read_status(nldev, next);
	*message = next;
	return 0;
}

int nldev_get(struct nldev *nldev, struct nlmsghdr *request, struct attributes *reply)
{
	const struct nlmsghdr *message = NULL;
	int code = nldev_send(nldev, request, request->nlmsg_len) ?: nldev_next(nldev, &message);

	attributes_index(reply, message ? span_of_message(message) : span_of(NULL));
	return code ?: message ? 0 : EBADMSG;
}

int nldev_change(struct nldev *nldev, struct nlmsghdr *request)
{
	const struct nlmsghdr *message = request;

	request->nlmsg_flags |= NLM_F_ACK;

	int code = nldev_send(nldev, request, request->nlmsg_len);

	while (!code && message)
		code = nldev_next(nldev, &message);
	return code;
}

int nldev_check(const struct nldev *nldev, int code, const struct refusal *refusals, struct error *error)
{
	if (!code)
		return 0;

	const char *reason = code == EPERM    ? "this needs root, or CAP_NET_ADMIN"
			     : code == ENOMSG ? "the kernel did not answer"
					      : strerror(code);

	for (; refusals && refusals->code; refusals++)
		if (refusals->code == code)
			reason = refusals->reason;
	return *nldev->remark ? fail(error, "%s (the kernel says: %s)", reason, nldev->remark)
			      : fail(error, "%s", reason);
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

int nldev_list_devices(struct nldev *nldev, struct nldev_devices *devices, struct error *error)
{
	union nldev_request request;
	const struct nlmsghdr *message;
	int code = nldev_start_dump(nldev, nldev_request(&request, CMD(GET), NULL, 0));

	while (!code && !(code = nldev_next(nldev, &message)) && message)
		add_device(devices, span_of_message(message));
	return nldev_check(nldev, code, NULL, error) ? fail_within(error, "cannot list the RDMA devices") : 0;
}

void nldev_devices_cleanup(struct nldev_devices *devices)
{
	free(devices->items);
	arena_cleanup(&devices->arena);
	*devices = (struct nldev_devices){ 0 };
}

static int get_table(struct nldev *nldev, struct nlmsghdr *request, unsigned attribute, struct attribute_span *table)
{
	struct attributes reply;
	int code = nldev_get(nldev, request, &reply);

	*table = attributes_nest(&reply, attribute);
	return code;
}

int nldev_get_summary(struct nldev *nldev, const struct nldev_device *device, bool driver_details,
		      struct attribute_span *counts)
{
	union nldev_request room;
	struct nlmsghdr *request = nldev_request(&room, CMD(RES_GET), device, 0);

	if (driver_details)
		mnl_attr_put_u8(request, ATTR(DRIVER_DETAILS), 1);
	return get_table(nldev, request, ATTR(RES_SUMMARY), counts);
}

int nldev_get_port_counters(struct nldev *nldev, const struct nldev_device *device, uint32_t port,
			    struct attribute_span *counters)
{
	union nldev_request request;

	return get_table(nldev, nldev_request(&request, CMD(STAT_GET), device, port), ATTR(STAT_HWCOUNTERS), counters);
}
