/* The demo's RoCE interface: lossless on priority 3, with DSCP trusted. */
#include <arpa/inet.h>
#include <errno.h>
#include <linux/dcbnl.h>
#include <linux/ethtool.h>
#include <linux/genetlink.h>
#include <linux/rtnetlink.h>

#include "base/clock.h"
#include "base/memory.h"
#include "fields/ethtool.h"
#include "fields/netlink.h"
#include "source/network/source.h"

enum { FAMILY = 21, INTERFACE_INDEX = 3, LOSSLESS_PRIORITY = 3, REPLY_SIZE = 2048 };

/* It holds the reply to the latest request. */
struct demo_socket {
	struct netlink_source source;
	size_t size;
	struct nlmsghdr reply[REPLY_SIZE / sizeof(struct nlmsghdr)];
};

static void put_dcb(struct nlmsghdr *reply)
{
	struct ieee_pfc pfc = { .pfc_cap = IEEE_8021QAZ_MAX_TCS, .pfc_en = BIT(LOSSLESS_PRIORITY) };
	struct dcbnl_buffer buffers = { .prio2buffer[LOSSLESS_PRIORITY] = 1, .buffer_size = { 20016, 156096 } };

	mnl_nlmsg_put_extra_header(reply, sizeof(struct dcbmsg));

	struct nlattr *settings = mnl_attr_nest_start(reply, DCB_ATTR_IEEE);

	mnl_attr_put(reply, DCB_ATTR_IEEE_PFC, sizeof(pfc), &pfc);
	mnl_attr_put(reply, DCB_ATTR_DCB_BUFFER, sizeof(buffers), &buffers);

	struct nlattr *table = mnl_attr_nest_start(reply, DCB_ATTR_IEEE_APP_TABLE);

	for (unsigned dscp = 0; dscp < 64; dscp++)
		mnl_attr_put(reply, DCB_ATTR_IEEE_APP, sizeof(struct dcb_app),
			     &(struct dcb_app){ IEEE_8021QAZ_APP_SEL_DSCP, dscp / 8, dscp });
	mnl_attr_nest_end(reply, table);
	mnl_attr_nest_end(reply, settings);
}

static void put_address(struct nlmsghdr *reply)
{
	struct ifaddrmsg *address = mnl_nlmsg_put_extra_header(reply, sizeof(*address));

	*address = (struct ifaddrmsg){ AF_INET, .ifa_prefixlen = 24, .ifa_index = INTERFACE_INDEX };
	mnl_attr_put_u32(reply, IFA_LOCAL, inet_addr("192.0.2.18"));
}

/* A QSFP module of SFF-8636, at 41 C and with -0.5 dBm on each lane. Its page 3 holds the limits. */
static void put_module(struct nlmsghdr *reply, struct attribute_span request)
{
	static const uint8_t pages[][256] = {
		{ 0x11, [22] = 41, [34] = 0x22, 0xd0, 0x22, 0xd0, 0x22, 0xd0, 0x22, 0xd0, [196] = 'D', 'E', 'M', 'O' },
		{ [128] = 80, [178] = 0x03, 0xe8 },
	};
	const uint8_t *page = pages[attribute_number(span_find(request, MEMORY_PAGE)).number != 0];

	mnl_attr_put(reply, MEMORY_DATA, attribute_number(span_find(request, MEMORY_LENGTH)).number,
		     page + attribute_number(span_find(request, MEMORY_OFFSET)).number);
}

static void put_generic(struct nlmsghdr *reply, struct attribute_span payload)
{
	const struct genlmsghdr *request = (const struct genlmsghdr *)payload.bytes;

	mnl_nlmsg_put_extra_header(reply, GENL_HDRLEN);
	if (reply->nlmsg_type == GENL_ID_CTRL) {
		mnl_attr_put_u16(reply, CTRL_ATTR_FAMILY_ID, FAMILY);
	} else if (request->cmd == GET_LINK_INFO) {
		mnl_attr_put_u8(reply, LINK_INFO_CONNECTOR, PORT_FIBRE);
	} else if (request->cmd == GET_MODULE) {
		put_module(reply, span_after(payload, GENL_HDRLEN));
	} else if (request->cmd == GET_LINK_MODES) {
		mnl_attr_put_u32(reply, LINK_MODES_SPEED, 200000);
		mnl_attr_put_u32(reply, LINK_MODES_LANES, 4);
	} else if (request->cmd == GET_PAUSE) {
		mnl_attr_put_u8(reply, PAUSE_RX, false);
		mnl_attr_put_u8(reply, PAUSE_TX, false);
	} else {
		mnl_attr_put_u32(reply, FEC_ACTIVE, FEC_MODE_RS);

		struct nlattr *statistics = mnl_attr_nest_start(reply, FEC_STATISTICS);

		mnl_attr_put_u64(reply, FEC_CORRECTED_BLOCKS, 90412);
		mnl_attr_put_u64(reply, FEC_UNCORRECTABLE_BLOCKS, 0);
		mnl_attr_nest_end(reply, statistics);
	}
}

static int demo_send(struct netlink_source *source, const void *messages, size_t size UNUSED)
{
	struct demo_socket *demo = (struct demo_socket *)source;
	const struct nlmsghdr *request = messages;
	struct nlmsghdr *reply = memset(demo->reply, 0, sizeof(demo->reply));

	*reply = (struct nlmsghdr){ NLMSG_HDRLEN, request->nlmsg_type, .nlmsg_seq = request->nlmsg_seq };
	if (request->nlmsg_type == RTM_GETDCB) {
		put_dcb(reply);
	} else if (request->nlmsg_type == RTM_GETADDR) {
		put_address(reply);
	} else if (request->nlmsg_type == RTM_GETROUTE) {
		mnl_nlmsg_put_extra_header(reply, sizeof(struct rtmsg));
		mnl_attr_put_u32(reply, RTA_OIF, INTERFACE_INDEX);
	} else {
		put_generic(reply, span_of_message(request));
	}
	demo->size = reply->nlmsg_len;
	if (request->nlmsg_flags & NLM_F_DUMP) {
		struct nlmsghdr *end = mnl_nlmsg_get_payload_tail(reply);

		*end = (struct nlmsghdr){ NLMSG_LENGTH(sizeof(int)), NLMSG_DONE, .nlmsg_seq = request->nlmsg_seq };
		demo->size += end->nlmsg_len;
	}
	return 0;
}

static int demo_receive(struct netlink_source *source, void *buffer, size_t *size)
{
	struct demo_socket *demo = (struct demo_socket *)source;

	*size = demo->size;
	demo->size = 0;
	memcpy(buffer, demo->reply, *size);
	return *size ? 0 : EAGAIN;
}

static void demo_free(struct netlink_source *source)
{
	free(source);
}

static struct netlink_source *demo_open(int bus UNUSED)
{
	static const struct netlink_operations operations = { demo_send, demo_receive, .free = demo_free };
	struct demo_socket *demo = NEW(struct demo_socket);

	demo->source.operations = &operations;
	return &demo->source;
}

static int list_statistics(const char *interface UNUSED, statistic_taker *take, void *owner)
{
	static const struct {
		const char *name;
		uint64_t start, per_second;
	} statistics[] = {
		{ "rx_prio3_pause", 51840, 14 },
		{ "rx_prio3_pause_duration", 2104551, 600 },
		{ "tx_prio3_pause", 7301, 2 },
		{ "tx_prio3_pause_duration", 310288, 90 },
		{ "rx_corrected_bits_phy", 88120441, 2100 },
		{ "tx_pause_storm_warning_events" },
		{ "tx_pause_storm_error_events" },
		{ "rx_discards_phy" },
		{ "rx_crc_errors_phy" },
		{ "link_down_events_phy" },
	};
	double seconds = in_seconds(clock_read(CLOCK_MONOTONIC));

	for (size_t at = 0; at < COUNT_OF(statistics); at++)
		take(owner, statistics[at].name,
		     statistics[at].start + (uint64_t)((double)statistics[at].per_second * seconds));
	return 0;
}

const struct network_source *network_demo_source(void)
{
	static const struct network_source source = { demo_open, list_statistics };

	return &source;
}
