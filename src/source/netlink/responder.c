/* A socket on an image. Like the kernel, it cuts a dump into parts and resumes each by position. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "source/netlink/image_describe.h"

/* What the kernel's buffers hold after its own overhead. */
enum { PAGE_ROOM = 3776, LARGEST_ROOM = NETLINK_LARGEST_PART - 320, ROOM_FOR_A_QP = 24 };

struct responder {
	struct netlink_source source;
	struct netlink_image *image;
	bool owns_image;
	VECTOR(struct nlmsghdr *) queue;
	size_t delivered, room;
	struct nlmsghdr *dump; /* the request under way */
	size_t position;
	void *draft; /* the reply being written */
	size_t draft_size;
};

struct question {
	const struct nlmsghdr *header;
	unsigned command;
	struct attributes attributes;
	struct image_device *device;
	enum resource_kind kind; /* RESOURCE_KINDS if it is about none */
	bool raw, driver_details;
};

static void read_question(struct question *question, const struct netlink_image *image, const struct nlmsghdr *header)
{
	*question = (struct question){ header, RDMA_NL_GET_OP(header->nlmsg_type) };
	attributes_index(&question->attributes, span_of_message(header));
	question->device = image_find_device(image, &question->attributes);
	question->driver_details = attributes_number(&question->attributes, ATTR(DRIVER_DETAILS)).number;
	for (; question->kind < RESOURCE_KINDS; question->kind++) {
		const struct resource_facts *facts = &resource_facts[question->kind];

		question->raw = facts->raw_command && question->command == facts->raw_command;
		if (question->raw ||
		    (question->command == facts->command &&
		     attributes_number(&question->attributes, ATTR(STAT_RES)).number == facts->statistics_of))
			break;
	}
}

/* With room for any one thing past the largest part, so that it can be written first and measured after. */
static struct nlmsghdr *new_reply(struct responder *responder, const struct question *question, uint16_t type)
{
	size_t qps = question->device ? question->device->resources[RESOURCE_QP].count : 0;
	size_t size = 2 * NETLINK_LARGEST_PART + qps * ROOM_FOR_A_QP;

	if (size > responder->draft_size) {
		free(responder->draft);
		responder->draft = allocate(1, size);
		responder->draft_size = size;
	}

	struct nlmsghdr *reply = mnl_nlmsg_put_header(responder->draft);

	reply->nlmsg_type = type;
	reply->nlmsg_seq = question->header->nlmsg_seq;
	return reply;
}

static void enqueue(struct responder *responder, const struct nlmsghdr *reply)
{
	PUSH(&responder->queue, copy_bytes(reply, reply->nlmsg_len));
}

static void enqueue_status(struct responder *responder, const struct question *question, uint16_t type, int code)
{
	struct nlmsghdr *reply = new_reply(responder, question, type);
	struct nlmsgerr status = { -code, *question->header };
	size_t size = type == NLMSG_DONE ? sizeof(status.error) : sizeof(status);

	reply->nlmsg_flags = type == NLMSG_DONE ? NLM_F_MULTI : NLM_F_CAPPED;
	memcpy(mnl_nlmsg_put_extra_header(reply, size), &status, size);
	enqueue(responder, reply);
}

static enum resource_kind stored_kind(const struct question *question)
{
	return question->kind == RESOURCE_MR_COUNTERS ? RESOURCE_MR : question->kind;
}

static void describe(struct nlmsghdr *reply, const struct question *question, const struct image_resource *resource)
{
	if (question->raw)
		image_describe_raw(reply, resource);
	else
		image_describe_resource(reply, question->device, question->kind, resource);
}

static int answer_by_id(struct nlmsghdr *reply, const struct question *question)
{
	const struct resource_facts *facts = &resource_facts[question->kind];
	struct value id = attributes_number(&question->attributes, facts->id);
	int port = image_find_port(question->device, &question->attributes);

	if (!value_known(id) || port < 0 || facts->on_port != (port > 0))
		return EINVAL;

	const struct image_resource *resource = image_find_resource(question->device, stored_kind(question), id.number);

	if (!resource)
		return ENOENT;
	if (resource->port != (uint32_t)port)
		return EAGAIN;
	describe(reply, question, resource);
	return reply->nlmsg_len > PAGE_ROOM ? EMSGSIZE : 0;
}

static int answer(struct nlmsghdr *reply, const struct netlink_image *image, const struct question *question)
{
	unsigned command = question->command;

	if (command == CMD(SYS_GET)) {
		image_describe_system(reply, image);
		return 0;
	}
	if (!question->device)
		return EINVAL;
	if (command == CMD(GET)) {
		image_describe_device(reply, question->device);
		return 0;
	}
	image_describe_handle(reply, question->device);
	if (command == CMD(RES_GET)) {
		image_describe_summary(reply, question->device, question->driver_details);
		return 0;
	}
	if (question->kind != RESOURCE_KINDS && !attributes_get(&question->attributes, ATTR(STAT_MODE)))
		return answer_by_id(reply, question);
	if (command == CMD(PORT_GET) || command == CMD(STAT_GET) || command == CMD(STAT_GET_STATUS))
		return image_describe_port(reply, question->device, command, &question->attributes);
	return EINVAL;
}

static void serve(struct responder *responder, const struct question *question)
{
	int code = image_change(responder->image, question->command, &question->attributes);

	if (code < 0) {
		struct nlmsghdr *reply = new_reply(responder, question, question->header->nlmsg_type);

		code = answer(reply, responder->image, question);
		if (!code)
			enqueue(responder, reply);
	}
	if (code || question->header->nlmsg_flags & NLM_F_ACK)
		enqueue_status(responder, question, NLMSG_ERROR, code);
}

/* Whether anything was left to try, even if it did not fit. */
static bool fill_part(struct responder *responder, struct nlmsghdr *reply, const struct question *question, int port)
{
	const struct resource_facts *facts = &resource_facts[question->kind];
	typeof(*question->device->resources) *resources = &question->device->resources[stored_kind(question)];
	bool tried = false;

	image_describe_handle(reply, question->device);

	struct nlattr *table = mnl_attr_nest_start(reply, facts->table);

	for (; responder->position < resources->count; responder->position++) {
		const struct image_resource *resource = &resources->items[responder->position];
		uint32_t size_before = reply->nlmsg_len;

		if (!resource_is_listed(resource, question->driver_details) ||
		    (port && resource->port != (uint32_t)port))
			continue;

		struct nlattr *entry = mnl_attr_nest_start(reply, facts->entry);

		describe(reply, question, resource);
		mnl_attr_nest_end(reply, entry);
		tried = true;
		if (reply->nlmsg_len > responder->room) {
			reply->nlmsg_len = size_before;
			break;
		}
	}
	mnl_attr_nest_end(reply, table);
	return tried;
}

static void continue_dump(struct responder *responder)
{
	struct question question;
	bool has_more = false;
	int code = 0;

	read_question(&question, responder->image, responder->dump);

	struct nlmsghdr *reply = new_reply(responder, &question, responder->dump->nlmsg_type);
	int port = question.device ? image_find_port(question.device, &question.attributes) : -1;

	reply->nlmsg_flags = NLM_F_MULTI;
	if (question.command == CMD(GET)) {
		has_more = responder->position < responder->image->devices.count;
		if (has_more)
			image_describe_device(reply, responder->image->devices.items[responder->position++]);
	} else if (port < 0 || question.kind == RESOURCE_KINDS) {
		code = EINVAL;
	} else {
		has_more = fill_part(responder, reply, &question, port);
	}
	if (has_more) {
		enqueue(responder, reply);
		return;
	}
	enqueue_status(responder, &question, NLMSG_DONE, code);
	free(responder->dump);
	responder->dump = NULL;
}

static int responder_send(struct netlink_source *source, const void *messages, size_t size)
{
	struct responder *responder = (struct responder *)source;
	int left = size;

	for (const struct nlmsghdr *header = messages; mnl_nlmsg_ok(header, left);
	     header = mnl_nlmsg_next(header, &left)) {
		struct question question;

		read_question(&question, responder->image, header);
		if (!(header->nlmsg_flags & NLM_F_DUMP)) {
			serve(responder, &question);
		} else if (responder->dump) {
			enqueue_status(responder, &question, NLMSG_ERROR, EBUSY);
		} else {
			responder->dump = copy_bytes(header, header->nlmsg_len);
			responder->position = 0;
			continue_dump(responder);
		}
	}
	return 0;
}

static int responder_receive(struct netlink_source *source, void *buffer, size_t *size)
{
	struct responder *responder = (struct responder *)source;

	if (responder->delivered == responder->queue.count)
		return EAGAIN;

	AUTO(memory) struct nlmsghdr *reply = responder->queue.items[responder->delivered++];

	if (responder->delivered == responder->queue.count)
		responder->delivered = responder->queue.count = 0;
	responder->room = MAX(responder->room, MIN(*size, (size_t)LARGEST_ROOM));
	if (responder->dump)
		continue_dump(responder);
	if (reply->nlmsg_len > *size)
		return ENOSPC;
	*size = reply->nlmsg_len;
	memcpy(buffer, reply, *size);
	return 0;
}

static int responder_reset(struct netlink_source *source)
{
	struct responder *responder = (struct responder *)source;

	while (responder->delivered < responder->queue.count)
		free(responder->queue.items[responder->delivered++]);
	free(responder->queue.items);
	free(responder->draft);
	free(responder->dump);
	*responder = (struct responder){ *source, responder->image, responder->owns_image, .room = PAGE_ROOM };
	return 0;
}

static int responder_subscribe(UNUSED struct netlink_source *source, int *fd)
{
	*fd = -1;
	return 0;
}

static bool responder_thread_name(struct netlink_source *source, uint32_t thread, char name[PROCESS_NAME_SIZE])
{
	FOR_EACH(owner, &((struct responder *)source)->image->owners)
		if ((*owner)->pid == thread)
			return snprintf(name, PROCESS_NAME_SIZE, "%s", (*owner)->name) > 0;
	return false;
}

static uint32_t responder_thread_process(UNUSED struct netlink_source *source, uint32_t thread)
{
	return thread;
}

static void responder_free(struct netlink_source *source)
{
	struct responder *responder = (struct responder *)source;

	responder_reset(source);
	if (responder->owns_image)
		netlink_image_free(responder->image);
	free(responder);
}

struct netlink_source *netlink_image_source(struct netlink_image *image, bool owns)
{
	static const struct netlink_operations operations = {
		responder_send,	       responder_receive,	 responder_reset, responder_subscribe,
		responder_thread_name, responder_thread_process, responder_free,
	};
	struct responder responder = { { &operations }, image, owns, .room = PAGE_ROOM };

	return copy_bytes(&responder, sizeof(responder));
}
