/* The subnet of a port's IPv4 address, and the interface by which the routes send that address there. */
#include <arpa/inet.h>
#include <linux/rtnetlink.h>

#include "host/network.h"

static void add_address(struct network *network, struct attribute_span payload)
{
	const struct ifaddrmsg *header = (const struct ifaddrmsg *)payload.bytes;

	if (payload.size < sizeof(*header) || header->ifa_prefixlen > 32)
		return;

	struct value ipv4 = attribute_number(span_find(span_after(payload, sizeof(*header)), IFA_LOCAL));

	if (value_known(ipv4))
		PUSH(&network->addresses,
		     (struct interface_address){ header->ifa_index, ntohl(ipv4.number), header->ifa_prefixlen });
}

static enum value_state list_addresses(struct network *network)
{
	const struct network_question question = { NETLINK_ROUTE, "the addresses", "the interfaces" };
	const struct ifaddrmsg header = { AF_INET };
	const struct nlmsghdr *message;
	union netlink_request room;
	struct netlink *client = NULL;
	enum value_state state = network_connect(network, &question, &client);

	if (!client)
		return state;

	int code = netlink_start_dump(client, network_request(&room, RTM_GETADDR, &header, sizeof(header)));

	while (!code && !(code = netlink_next(client, &message)) && message)
		add_address(network, span_of_message(message));
	return network_state_after(network, &question, code);
}

static bool is_own(const struct network *network, uint32_t ipv4)
{
	return ANY(address, &network->addresses, address->ipv4 == ipv4);
}

/* An address of the subnet that could be another host's; 0 if it has no room for one. */
static uint32_t some_neighbour(const struct network *network, const struct roce_address *address)
{
	uint32_t last = address->ipv4 | bits_maximum(32 - address->prefix_length.number);

	for (uint64_t ipv4 = (uint64_t)roce_subnet(address) + 1; ipv4 < last; ipv4++)
		if (!is_own(network, ipv4))
			return ipv4;
	return 0;
}

/* Asking the kernel covers every kind of rule. It refuses an address that is in a VRF, or has no route. */
static struct value find_way_out(struct network *network, const struct roce_address *address)
{
	const struct rtmsg header = { AF_INET, .rtm_dst_len = 32, .rtm_src_len = 32 };
	uint32_t neighbour = some_neighbour(network, address);
	union netlink_request room;
	struct nlmsghdr *request = network_request(&room, RTM_GETROUTE, &header, sizeof(header));
	struct attribute_span route;

	mnl_attr_put_u32(request, RTA_SRC, htonl(address->ipv4));
	mnl_attr_put_u32(request, RTA_DST, htonl(neighbour));
	if (!neighbour || address->vrf || netlink_get(network->route, request, &route))
		return (struct value){ VALUE_UNSUPPORTED };
	return attribute_number(span_find(span_after(route, sizeof(header)), RTA_OIF));
}

void network_read_subnet(struct network *network, struct roce_address *address)
{
	if (network->addresses_state == VALUE_NOT_ASKED)
		network->addresses_state = list_addresses(network);
	address->prefix_length.state =
		network->addresses_state == VALUE_READ ? VALUE_UNSUPPORTED : network->addresses_state;
	FOR_EACH(known, &network->addresses)
		if (known->ipv4 == address->ipv4 && value_is(address->index, known->index))
			address->prefix_length = value_of(known->prefix_length);
	if (value_known(address->prefix_length))
		address->leaves_by = find_way_out(network, address);
}
