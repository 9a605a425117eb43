#include "netlink/client.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

struct netlink {
	struct netlink_source *source;
	uint32_t sequence, oldest_awaited;
	char remark[128];
	const struct nlmsghdr *unread;
	int unread_size;
	void *datagram;
};

struct netlink *netlink_new(struct netlink_source *source)
{
	struct netlink *netlink = NEW(struct netlink);

	netlink->source = source;
	netlink->datagram = reallocate(NULL, 1, NETLINK_LARGEST_PART);
	return netlink;
}

void netlink_free(struct netlink *netlink)
{
	netlink->source->operations->free(netlink->source);
	free(netlink->datagram);
	free(netlink);
}

struct netlink_source *netlink_source_of(struct netlink *netlink)
{
	return netlink->source;
}

int netlink_send(struct netlink *netlink, void *requests, size_t size)
{
	int left = size;

	netlink->oldest_awaited = netlink->sequence + 1;
	netlink->unread_size = 0;
	netlink->remark[0] = '\0';
	for (struct nlmsghdr *request = requests; left > 0; request = mnl_nlmsg_next(request, &left))
		request->nlmsg_seq = ++netlink->sequence;
	return netlink->source->operations->send(netlink->source, requests, size);
}

int netlink_start_dump(struct netlink *netlink, struct nlmsghdr *request)
{
	request->nlmsg_flags |= NLM_F_DUMP;
	return netlink_send(netlink, request, request->nlmsg_len);
}

void *netlink_take_datagram(struct netlink *netlink)
{
	void *datagram = netlink->datagram;

	netlink->datagram = reallocate(NULL, 1, NETLINK_LARGEST_PART);
	return datagram;
}

int netlink_reset(struct netlink *netlink)
{
	netlink->unread_size = 0;
	return netlink->source->operations->reset(netlink->source);
}

static int next_message(struct netlink *netlink, const struct nlmsghdr **message)
{
	if (netlink->unread_size <= 0) {
		size_t size = NETLINK_LARGEST_PART;
		int code = netlink->source->operations->receive(netlink->source, netlink->datagram, &size);

		if (code)
			return code == EAGAIN ? ENOMSG : code; /* EAGAIN can be a reply too */
		netlink->unread = netlink->datagram;
		netlink->unread_size = size;
	}
	if (!mnl_nlmsg_ok(netlink->unread, netlink->unread_size) ||
	    netlink->unread->nlmsg_len > (size_t)netlink->unread_size) {
		netlink->unread_size = 0;
		return EBADMSG;
	}
	*message = netlink->unread;
	netlink->unread = mnl_nlmsg_next(netlink->unread, &netlink->unread_size);
	return 0;
}

/* An error, an acknowledgement and the end of a dump all start with a code. */
static int read_status(struct netlink *netlink, const struct nlmsghdr *message)
{
	struct attribute_span payload = span_of_message(message);
	size_t status_size = message->nlmsg_type == NLMSG_ERROR ? sizeof(struct nlmsgerr) : sizeof(int);

	if (payload.size < status_size)
		return EBADMSG;
	if (message->nlmsg_flags & NLM_F_ACK_TLVS) {
		struct attribute_span remarks = span_after(payload, status_size);

		snprintf(netlink->remark, sizeof(netlink->remark), "%s",
			 attribute_text(span_find(remarks, NLMSGERR_ATTR_MSG)) ?: "");
	}

	int code = *(const int *)payload.bytes;

	return code < 0 && code > INT16_MIN ? -code : 0;
}

int netlink_next(struct netlink *netlink, const struct nlmsghdr **message)
{
	const struct nlmsghdr *next;

	*message = NULL;
	do {
		int code = next_message(netlink, &next);

		if (code)
			return code;
	} while (next->nlmsg_seq && (int32_t)(next->nlmsg_seq - netlink->oldest_awaited) < 0); /* events have 0 */
	if (next->nlmsg_type == NLMSG_ERROR || next->nlmsg_type == NLMSG_DONE)
		return read_status(netlink, next);
	*message = next;
	return 0;
}

int netlink_get(struct netlink *netlink, struct nlmsghdr *request, struct attribute_span *payload)
{
	const struct nlmsghdr *message = NULL;
	int code = netlink_send(netlink, request, request->nlmsg_len) ?: netlink_next(netlink, &message);

	*payload = message ? span_of_message(message) : span_of(NULL);
	return code ?: message ? 0 : EBADMSG;
}

int netlink_change(struct netlink *netlink, struct nlmsghdr *request)
{
	const struct nlmsghdr *message = request;

	request->nlmsg_flags |= NLM_F_ACK;

	int code = netlink_send(netlink, request, request->nlmsg_len);

	while (!code && message)
		code = netlink_next(netlink, &message);
	return code;
}

int netlink_check(const struct netlink *netlink, int code, const struct refusal *refusals, struct error *error)
{
	if (!code)
		return 0;

	const char *reason = code == EPERM    ? "this needs root, or CAP_NET_ADMIN"
			     : code == ENOMSG ? "the kernel did not answer"
					      : strerror(code);

	for (; refusals && refusals->code; refusals++)
		if (refusals->code == code)
			reason = refusals->reason;
	return *netlink->remark ? fail(error, "%s (the kernel says: %s)", reason, netlink->remark)
				: fail(error, "%s", reason);
}
