#include "nldev/fetch.h"

#include <errno.h>
#include <string.h>

enum {
	BATCH = 32, /* each reply is charged a page or two, and a socket's default queue holds 208 KiB */
	REQUEST_ROOM = 64,
	EMPTY_PARTS = 4, /* one is normal on a new socket, and a kernel short of memory makes more */
	KERNEL_OVERHEAD = 512,
};

struct nlmsghdr *fetch_request(const struct fetch *fetch, void *room, uint32_t port, struct value id)
{
	const struct resource_facts *facts = &resource_facts[fetch->query->kind];
	struct nlmsghdr *request =
		nldev_request(room, fetch->raw ? facts->raw_command : facts->command, fetch->query->device, port);

	if (value_known(id))
		mnl_attr_put_u32(request, facts->id, id.number);
	/* Statistics requests refuse attributes that the kernel does not know. */
	if (facts->statistics_of)
		mnl_attr_put_u32(request, ATTR(STAT_RES), facts->statistics_of);
	else if (fetch->query->driver_details)
		mnl_attr_put_u8(request, ATTR(DRIVER_DETAILS), 1);
	return request;
}

/* Finds the row's id and port; false if it has no id. */
static bool identify(const struct fetch *fetch, struct listed *row)
{
	const struct resource_facts *facts = &resource_facts[fetch->query->kind];
	struct attribute_span rest = row->attributes;
	bool has_id = false, wants_port = facts->on_port;

	for (const struct nlattr *attribute; (!has_id || wants_port) && (attribute = span_next(&rest));) {
		if (attribute_type(attribute) == ATTR(PORT_INDEX)) {
			row->port = attribute_number(attribute).number;
			wants_port = false;
		} else if (facts->id && attribute_type(attribute) == facts->id) {
			row->id = attribute_number(attribute).number;
			has_id = true;
		}
	}
	if (fetch->query->kind == RESOURCE_QP)
		row->id = qp_id(row->port, row->id);
	return has_id;
}

/* The kernel fills 32 KiB if it can get them, and else one page of 4 or 8. */
static bool has_room(size_t part, size_t row)
{
	static const size_t buffers[] = { 4096, 8192, NETLINK_LARGEST_PART };

	for (size_t at = 0; at < COUNT_OF(buffers); at++)
		if (part <= buffers[at] && part + 2 * row + KERNEL_OVERHEAD > buffers[at])
			return false;
	return true;
}

/* Within one part the kernel walks by id, so nothing between its first row and its last is missing. */
static size_t take_part(struct fetch *fetch, const struct nlmsghdr *message, struct dump_result *result)
{
	struct attributes part;
	size_t before = result->rows, largest = 0;
	struct number_range ids = { 0 };

	attributes_index(&part, span_of_message(message));

	struct attribute_span table = attributes_nest(&part, resource_facts[fetch->query->kind].table);

	for (const struct nlattr *entry; (entry = span_next(&table)); result->rows++) {
		struct listed row = { .attributes = span_of(entry) };

		result->lacks_ids |= !identify(fetch, &row);
		if (result->rows && result->rows == before)
			ids.first = row.id;
		ids.last = result->last_id = row.id;
		largest = MAX(largest, entry->nla_len);
		PUSH(&fetch->listing->rows, row);
	}
	if (result->rows > before) {
		PUSH(&fetch->listing->parts, netlink_take_datagram(fetch->nldev));
		result->ended_free = has_room(message->nlmsg_len, largest);
		if (ids.first <= ids.last)
			PUSH(&fetch->covered, ids);
	}
	return result->rows - before;
}

static bool has_wanted_row(const struct fetch *fetch, size_t newest)
{
	struct value number = fetch->query->number;
	const struct listed *end = fetch->listing->rows.items + fetch->listing->rows.count;

	/* Each port has its own QPs 0 and 1. */
	if (!value_known(number) || (fetch->query->kind == RESOURCE_QP && number.number <= 1))
		return false;
	for (const struct listed *row = end - newest; row < end; row++)
		if (row->id == number.number)
			return true;
	return false;
}

int fetch_dump(struct fetch *fetch, size_t most_parts, struct dump_result *result)
{
	union netlink_request request;
	const struct nlmsghdr *message;
	int code = netlink_start_dump(fetch->nldev, fetch_request(fetch, &request, 0, (struct value){ 0 }));

	*result = (struct dump_result){ .ended_free = true };
	for (size_t parts = 1, empty = 0; !code && !(code = netlink_next(fetch->nldev, &message)) && message; parts++) {
		size_t rows = take_part(fetch, message, result);

		empty = rows ? 0 : empty + 1;
		result->stuck = empty > EMPTY_PARTS;
		if (rows && !result->lacks_ids && has_wanted_row(fetch, rows)) {
			PUSH(&fetch->covered, (struct number_range){ 0, UINT32_MAX });
			return netlink_reset(fetch->nldev);
		}
		if (result->stuck || parts == most_parts)
			return netlink_reset(fetch->nldev);
	}
	return code;
}

/* A request by id also finds the QPs that a dump leaves out. */
static bool is_hidden(const struct fetch *fetch, const struct listed *row)
{
	struct attribute_span rest = row->attributes;

	if (fetch->query->driver_details || value_known(fetch->query->number))
		return false;
	for (const struct nlattr *attribute; (attribute = span_next(&rest));)
		if (attribute_type(attribute) == ATTR(RES_SUBTYPE))
			return true;
	return false;
}

/* Gives EAGAIN if the resource is on another port. */
static int take_reply(struct fetch *fetch, uint32_t id, struct scan_result *result)
{
	const struct nlmsghdr *message;
	int code = netlink_next(fetch->nldev, &message);

	if (code == ENOENT)
		return 0;
	if (code == EMSGSIZE) {
		PUSH(&fetch->listing->too_large, id);
		result->existing++;
		return 0;
	}
	if (code || !message)
		return code ?: EBADMSG;

	struct listed row = { .attributes = span_of_message(message) };

	if (!identify(fetch, &row))
		return EAGAIN; /* how some kernels say it */
	if (is_hidden(fetch, &row))
		return 0;
	row.attributes.bytes = memcpy(arena_allocate(&fetch->listing->arena, row.attributes.size), row.attributes.bytes,
				      row.attributes.size);
	PUSH(&fetch->listing->rows, row);
	result->existing++;
	return 0;
}

/* Leaves those in the batch that are on another port. */
static int ask_port(struct fetch *fetch, uint32_t port, uint32_t *ids, size_t *count, struct scan_result *result)
{
	_Alignas(struct nlmsghdr) uint8_t requests[BATCH * REQUEST_ROOM];
	size_t size = 0, asked = *count;

	for (size_t at = 0; at < asked; at++)
		size += fetch_request(fetch, requests + size, port, value_of(ids[at]))->nlmsg_len;

	int code = netlink_send(fetch->nldev, requests, size);

	*count = 0;
	for (size_t at = 0; at < asked && !code; at++) {
		code = take_reply(fetch, ids[at], result);
		if (code == EAGAIN) {
			ids[(*count)++] = ids[at];
			code = 0;
		}
	}
	return code;
}

static int ask_batch(struct fetch *fetch, struct number_range batch, struct scan_result *result)
{
	const struct nldev_query *query = fetch->query;
	bool on_port = resource_facts[query->kind].on_port;
	uint32_t ids[BATCH], last_port = on_port ? query->port ?: query->device->port_count : 0;
	size_t count = 0;

	for (uint64_t id = batch.first; id <= batch.last; id++)
		ids[count++] = id;
	for (uint32_t port = on_port ? query->port ?: 1 : 0; count && port <= last_port; port++) {
		int code = ask_port(fetch, port, ids, &count, result);

		if (code)
			return code;
	}
	result->existing += count;
	if (count && !query->port)
		result->portless += count;
	else
		PUSH(&fetch->covered, batch);
	return 0;
}

int fetch_ids(struct fetch *fetch, struct number_range ids, struct scan_result *result)
{
	int code = 0;

	for (uint64_t first = ids.first; first <= ids.last && !code; first += BATCH)
		code = ask_batch(fetch, (struct number_range){ first, MIN(ids.last, first + BATCH - 1) }, result);
	return code;
}
