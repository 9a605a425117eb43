/* Questions to the network stack about an interface. One that fails costs its own values, and leaves a gap. */
#pragma once

#include "host/folder.h"
#include "netlink/client.h"

struct interface_address {
	uint32_t index, ipv4, prefix_length;
};

/* Set the folder; AUTO(network) frees the rest. Each socket is opened when it is first needed. */
struct network {
	const struct folder *folder; /* of the device that is being read */
	struct netlink *route, *generic;
	struct value ethtool_family;
	VECTOR(struct interface_address) addresses;
	enum value_state addresses_state;
};

void network_cleanup(struct network *network);

/* PFC, trust, the DSCP map and buffers. */
void network_read_dcb(struct network *network, struct ethernet_link *link);

/* Pause, FEC, speed and lanes. */
void network_read_ethtool(struct network *network, struct ethernet_link *link);
void network_read_counters(struct network *network, struct ethernet_link *link);

void network_read_module(struct network *network, struct ethernet_link *link);

/* The prefix length and the way to the subnet, given the address and the index. */
void network_read_subnet(struct network *network, struct roce_address *address);

/* The rest is for the files of those. What is asked, and of which interface, names a gap. */
struct network_question {
	int bus;
	const char *what, *interface;
};

/* The attributes after the reply's own header, of that size. They are empty unless the state is VALUE_READ. */
enum value_state network_ask(struct network *network, const struct network_question *question, struct nlmsghdr *request,
			     size_t header_size, struct attribute_span *reply);

/* Gives VALUE_READ and the client, or why there is none. */
enum value_state network_connect(struct network *network, const struct network_question *question,
				 struct netlink **client);

/* What an errno makes of the values. */
enum value_state network_state_after(const struct network *network, const struct network_question *question, int code);

struct nlmsghdr *network_request(union netlink_request *room, unsigned type, const void *header, size_t header_size);

struct module_place {
	uint8_t address, page, offset;
};

struct value ethtool_connector(struct network *network, const char *interface); /* such as PORT_FIBRE */
enum value_state ethtool_read_module(struct network *network, const char *interface, struct module_place place,
				     void *bytes, size_t size);
