/* What ethtool shows of an interface. None of it needs root. */
#include "fields/ethtool.h"

#include <errno.h>
#include <linux/ethtool.h>
#include <linux/genetlink.h>

#include "host/counter_names.h"
#include "host/network.h"

static struct value find_family(struct network *network, const struct network_question *question)
{
	const struct genlmsghdr header = { CTRL_CMD_GETFAMILY, .version = 1 };
	union netlink_request room;
	struct nlmsghdr *request = network_request(&room, GENL_ID_CTRL, &header, sizeof(header));
	struct attribute_span reply;

	mnl_attr_put_strz(request, CTRL_ATTR_FAMILY_NAME, ETHTOOL_FAMILY);

	enum value_state state = network_ask(network, question, request, sizeof(header), &reply);
	struct attribute_span id = span_of(span_find(reply, CTRL_ATTR_FAMILY_ID));

	if (id.size == sizeof(uint16_t))
		return value_of(*(const uint16_t *)id.bytes);
	return (struct value){ state == VALUE_READ ? VALUE_FAILED : state };
}

struct reply {
	enum value_state state;
	struct attribute_span attributes;
};

/* NULL if the kernel has no ethtool netlink. */
static struct nlmsghdr *begin_request(struct network *network, const struct network_question *question,
				      union netlink_request *room, enum ethtool_command command, uint32_t flags)
{
	const struct genlmsghdr header = { command, ETHTOOL_VERSION };

	if (network->ethtool_family.state == VALUE_NOT_ASKED)
		network->ethtool_family = find_family(network, question);
	if (!value_known(network->ethtool_family))
		return NULL;

	struct nlmsghdr *request = network_request(room, network->ethtool_family.number, &header, sizeof(header));
	struct nlattr *nest = mnl_attr_nest_start(request, ETHTOOL_HEADER);

	mnl_attr_put_strz(request, HEADER_INTERFACE_NAME, question->interface);
	mnl_attr_put_u32(request, HEADER_FLAGS, WITH_COMPACT_BITSETS | flags);
	mnl_attr_nest_end(request, nest);
	return request;
}

static struct reply send_request(struct network *network, const struct network_question *question,
				 struct nlmsghdr *request)
{
	struct reply reply = { network->ethtool_family.state };

	if (request)
		reply.state = network_ask(network, question, request, GENL_HDRLEN, &reply.attributes);
	return reply;
}

static struct reply ask(struct network *network, const char *what, const char *interface, enum ethtool_command command,
			uint32_t flags)
{
	const struct network_question question = { NETLINK_GENERIC, what, interface };
	union netlink_request room;

	return send_request(network, &question, begin_request(network, &question, &room, command, flags));
}

static struct value number_in(struct reply reply, unsigned type)
{
	if (reply.state != VALUE_READ)
		return (struct value){ reply.state };
	return attribute_number(span_find(reply.attributes, type));
}

static struct value pause_in(struct reply reply)
{
	struct value obeys = number_in(reply, PAUSE_RX), sends = number_in(reply, PAUSE_TX);

	if (!value_known(obeys) || !value_known(sends))
		return value_known(obeys) ? sends : obeys;
	return value_of((obeys.number ? PAUSE_OBEYED : 0) | (sends.number ? PAUSE_SENT : 0));
}

void network_read_ethtool(struct network *network, struct ethernet_link *link)
{
	struct ethernet_settings *settings = &link->settings;
	struct reply modes = ask(network, "the speed", link->name, GET_LINK_MODES, 0);

	settings->lanes = number_in(modes, LINK_MODES_LANES);
	settings->speed_mbps = number_in(modes, LINK_MODES_SPEED);
	if (value_is(settings->speed_mbps, (uint32_t)SPEED_UNKNOWN))
		settings->speed_mbps = (struct value){ VALUE_UNSUPPORTED };
	settings->pause = pause_in(ask(network, "the pause settings", link->name, GET_PAUSE, 0));
	settings->fec = number_in(ask(network, "the FEC mode", link->name, GET_FEC, 0), FEC_ACTIVE);
}

struct value ethtool_connector(struct network *network, const char *interface)
{
	return number_in(ask(network, "the connector", interface, GET_LINK_INFO, 0), LINK_INFO_CONNECTOR);
}

enum value_state ethtool_read_module(struct network *network, const char *interface, struct module_place place,
				     void *bytes, size_t size)
{
	const struct network_question question = { NETLINK_GENERIC, "the module", interface };
	union netlink_request room;
	struct nlmsghdr *request = begin_request(network, &question, &room, GET_MODULE, 0);

	if (request) {
		mnl_attr_put_u8(request, MEMORY_ADDRESS, place.address);
		mnl_attr_put_u8(request, MEMORY_PAGE, place.page);
		mnl_attr_put_u32(request, MEMORY_OFFSET, place.offset);
		mnl_attr_put_u32(request, MEMORY_LENGTH, size);
	}

	struct reply reply = send_request(network, &question, request);
	struct attribute_span data = span_of(span_find(reply.attributes, MEMORY_DATA));

	if (reply.state != VALUE_READ)
		return reply.state;
	if (!data.bytes || data.size != size)
		return network_state_after(network, &question, EBADMSG);
	memcpy(bytes, data.bytes, size);
	return VALUE_READ;
}

static void take_statistic(void *owner, const char *name, uint64_t number)
{
	struct ethernet_link *link = owner;

	for (int counter = 0; counter < ETHERNET_COUNTER_COUNT; counter++)
		if (is_name_of(&ethernet_counter_names[counter], name))
			counter_add(&link->counters[counter], value_of(number));
}

/* The total comes first, and then each lane's share. A count that the driver lacks is empty. */
static void fill_from_blocks(struct value *counter, struct reply fec, unsigned type)
{
	struct attribute_span counts = span_of(span_find(span_of(span_find(fec.attributes, FEC_STATISTICS)), type));

	if (counter->state != VALUE_UNSUPPORTED || counts.size < sizeof(counter->number))
		return;
	counter->state = VALUE_READ;
	memcpy(&counter->number, counts.bytes, sizeof(counter->number));
}

void network_read_counters(struct network *network, struct ethernet_link *link)
{
	const struct network_source *source = network->folder->sysfs->network;
	const struct network_question question = { .what = "the statistics", .interface = link->name };
	struct value *counters = link->counters;

	if (!source)
		return;

	enum value_state state =
		network_state_after(network, &question, source->list_statistics(link->name, take_statistic, link));

	for (int counter = 0; counter < ETHERNET_COUNTER_COUNT; counter++)
		if (counters[counter].state == VALUE_NOT_ASKED)
			counters[counter].state = state == VALUE_READ ? VALUE_UNSUPPORTED : state;
	if (counters[FEC_FAILURES].state != VALUE_UNSUPPORTED)
		return;

	struct reply fec = ask(network, "the FEC counters", link->name, GET_FEC, WITH_STATISTICS);

	fill_from_blocks(&counters[FEC_CORRECTIONS], fec, FEC_CORRECTED_BLOCKS);
	fill_from_blocks(&counters[FEC_FAILURES], fec, FEC_UNCORRECTABLE_BLOCKS);
}
