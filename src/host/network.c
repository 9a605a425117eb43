#include "host/network.h"

#include <errno.h>
#include <stdio.h>

void network_cleanup(struct network *network)
{
	netlink_cleanup(&network->route);
	netlink_cleanup(&network->generic);
	free(network->addresses.items);
}

enum value_state network_state_after(const struct network *network, const struct network_question *question, int code)
{
	struct folder place = *network->folder;

	if (code == ENODEV) /* the interface is in another namespace */
		return VALUE_UNSUPPORTED;
	snprintf(place.path, sizeof(place.path), "%s of %s", question->what, question->interface);
	return folder_state_after(&place, code);
}

enum value_state network_connect(struct network *network, const struct network_question *question,
				 struct netlink **client)
{
	const struct network_source *source = network->folder->sysfs->network;
	struct netlink **kept = question->bus == NETLINK_ROUTE ? &network->route : &network->generic;

	if (!source)
		return VALUE_NOT_IN_FILE;
	if (!*kept) {
		struct netlink_source *socket = source->open(question->bus);

		if (!socket)
			return network_state_after(network, question, errno ?: EIO);
		*kept = netlink_new(socket);
	}
	*client = *kept;
	return VALUE_READ;
}

struct nlmsghdr *network_request(union netlink_request *room, unsigned type, const void *header, size_t header_size)
{
	struct nlmsghdr *request = mnl_nlmsg_put_header(memset(room, 0, sizeof(*room)));

	request->nlmsg_type = type;
	request->nlmsg_flags = NLM_F_REQUEST;
	memcpy(mnl_nlmsg_put_extra_header(request, header_size), header, header_size);
	return request;
}

enum value_state network_ask(struct network *network, const struct network_question *question, struct nlmsghdr *request,
			     size_t header_size, struct attribute_span *reply)
{
	struct netlink *client = NULL;
	enum value_state state = network_connect(network, question, &client);
	struct attribute_span payload;

	*reply = span_of(NULL);
	if (!client)
		return state;

	int code = netlink_get(client, request, &payload) ?: payload.size < header_size ? EBADMSG : 0;

	if (!code)
		*reply = span_after(payload, header_size);
	return network_state_after(network, question, code);
}
