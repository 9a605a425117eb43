/* An interface's IEEE 802.1Qaz settings, which one request gives. A driver leaves out what it cannot read. */
#include <linux/dcbnl.h>
#include <linux/rtnetlink.h>

#include "base/out.h"
#include "host/network.h"

/* The structures have grown over the years, and are aligned to 4 only. */
static enum value_state copy_structure(const struct nlattr *attribute, void *structure, size_t size)
{
	struct attribute_span payload = span_of(attribute);

	if (!attribute)
		return VALUE_UNSUPPORTED;
	if (payload.size < size)
		return VALUE_FAILED;
	memcpy(structure, payload.bytes, size);
	return VALUE_READ;
}

static struct value read_pfc(struct attribute_span dcb)
{
	struct ieee_pfc pfc = { 0 };
	enum value_state state = copy_structure(span_find(dcb, DCB_ATTR_IEEE_PFC), &pfc, sizeof(pfc));

	return (struct value){ state, pfc.pfc_en };
}

static struct value priorities_without_buffer(struct attribute_span dcb)
{
	struct dcbnl_buffer buffers = { 0 };
	struct value priorities = { copy_structure(span_find(dcb, DCB_ATTR_DCB_BUFFER), &buffers, sizeof(buffers)) };
	uint32_t any_size = 0;

	for (int priority = 0; priority < PRIORITY_COUNT; priority++) {
		unsigned buffer = buffers.prio2buffer[priority];

		if (buffer < DCBX_MAX_BUFFERS && !buffers.buffer_size[buffer])
			priorities.number |= BIT(priority);
	}
	for (int buffer = 0; buffer < DCBX_MAX_BUFFERS; buffer++)
		any_size |= buffers.buffer_size[buffer];

	/* A port that works has some buffer, so this driver does not know the sizes. */
	return any_size ? priorities : (struct value){ VALUE_UNSUPPORTED };
}

static struct host_text dscp_map_text(const struct folder *folder, const struct ethernet_settings *settings)
{
	AUTO(out) struct out text = { 0 };

	for (unsigned first = 0, last; first < DSCP_COUNT; first = last + 1) {
		struct value priority = dscp_priority(settings, first);

		last = first;
		if (!value_known(priority))
			continue;
		while (last + 1 < DSCP_COUNT && value_is(dscp_priority(settings, last + 1), priority.number))
			last++;
		out_printf(&text, "%s%u", text.used ? "," : "", first);
		if (last > first)
			out_printf(&text, "-%u", last);
		out_printf(&text, ":%u", (unsigned)priority.number);
	}
	return text.used ? folder_keep(folder, out_string(&text)) : (struct host_text){ VALUE_UNSUPPORTED };
}

/* No driver of an RDMA adapter says what it trusts. Each trusts DSCP while the table has an entry for one. */
static void read_applications(const struct folder *folder, const struct nlattr *table,
			      struct ethernet_settings *settings)
{
	struct attribute_span entries = span_of(table);

	for (const struct nlattr *entry; (entry = span_next(&entries));) {
		struct dcb_app application;

		if (attribute_type(entry) == DCB_ATTR_IEEE_APP &&
		    copy_structure(entry, &application, sizeof(application)) == VALUE_READ &&
		    application.selector == IEEE_8021QAZ_APP_SEL_DSCP && application.protocol < DSCP_COUNT &&
		    application.priority < PRIORITY_COUNT)
			settings->priorities_of_dscp[application.protocol] |= BIT(application.priority);
	}
	settings->dscp_map = dscp_map_text(folder, settings);
	if (table)
		settings->trust = value_of(settings->dscp_map.text ? TRUST_DSCP : TRUST_PCP);
}

void network_read_dcb(struct network *network, struct ethernet_link *link)
{
	const struct network_question question = { NETLINK_ROUTE, "the DCB settings", link->name };
	const struct dcbmsg header = { AF_UNSPEC, DCB_CMD_IEEE_GET };
	struct ethernet_settings *settings = &link->settings;
	union netlink_request room;
	struct nlmsghdr *request = network_request(&room, RTM_GETDCB, &header, sizeof(header));
	struct attribute_span reply;

	mnl_attr_put_strz(request, DCB_ATTR_IFNAME, link->name);

	enum value_state state = network_ask(network, &question, request, sizeof(header), &reply);
	struct attribute_span dcb = span_of(span_find(reply, DCB_ATTR_IEEE));

	if (state != VALUE_READ) {
		settings->pfc.state = settings->trust.state = settings->without_buffer.state = state;
		settings->dscp_map.state = state;
		return;
	}
	settings->pfc = read_pfc(dcb);
	settings->without_buffer = priorities_without_buffer(dcb);
	settings->trust.state = VALUE_UNSUPPORTED;
	read_applications(network->folder, span_find(dcb, DCB_ATTR_IEEE_APP_TABLE), settings);
}
