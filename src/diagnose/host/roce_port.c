/* What is wrong with one RoCE port's settings, or with its bond. */
#include <inttypes.h>
#include <string.h>

#include "diagnose/host/roce.h"
#include "fields/ethtool.h"

enum { BOND_MEMBER_DOWN, PFC_MISSES_TRAFFIC, PFC_WITHOUT_BUFFER, FEC_OFF, FLOW_CONTROL_DOUBTFUL, MTU_TOO_SMALL };

static const struct rule rules[] = {
	[BOND_MEMBER_DOWN] = { "bond-member-down", SEVERITY_WARNING, "A RoCE port's bond has lost a member" },
	[PFC_MISSES_TRAFFIC] = { "pfc-misses-traffic", SEVERITY_WARNING, "PFC is on, but not for RoCE's priority" },
	[PFC_WITHOUT_BUFFER] = { "pfc-without-buffer", SEVERITY_WARNING, "A priority with PFC has no receive buffer" },
	[FEC_OFF] = { "fec-off", SEVERITY_WARNING, "A link that needs error correction runs without" },
	[FLOW_CONTROL_DOUBTFUL] = { "flow-control-doubtful", SEVERITY_INFO, "PFC, pause and ECN are set oddly" },
	[MTU_TOO_SMALL] = { "mtu-too-small", SEVERITY_INFO, "An MTU just too small for RDMA packets of 4096 bytes" },
};

/* Lanes of 50 Gb/s and more use PAM4, and no link of 200 Gb/s has slower ones. */
enum { PAM4_LANE_MBPS = 50000, ALWAYS_PAM4_MBPS = 200000 };

struct subject {
	const struct host_diagnosis *diagnosis;
	const struct host_device *device;
	const struct host_port *port;
};

#define REPORT(at, rule, ...) \
	at_ports_alike((at)->diagnosis, (at)->device, (at)->port, \
		       findings_add((at)->diagnosis->findings, &rules[rule], __VA_ARGS__))

static void check_members(const struct subject *at)
{
	const struct roce_port *roce = &at->port->roce;

	FOR_EACH(link, &roce->links)
		if (!ethernet_link_works(link))
			REPORT(at, BOND_MEMBER_DOWN,
			       link->is_left_out ? "It carries nothing. Look at its cabling, and at the switch's LAG."
						 : "Look at its cable and at its port on the switch.",
			       "%s, one of the %zu members of %s, %s.", link->name, roce->links.count,
			       at->port->netdev.text,
			       link->is_left_out ? "has a link, but LACP has not joined it to the others" : "is down");
}

static bool misses_traffic(const struct roce_port *roce, const struct ethernet_settings *settings)
{
	struct value priority = roce_priority(roce, settings);

	return settings->pfc.number && value_known(priority) && !(settings->pfc.number & BIT(priority.number));
}

static uint64_t lossless_without_buffer(const struct ethernet_settings *settings)
{
	return settings->pfc.number & settings->without_buffer.number;
}

bool pfc_is_faulty(const struct roce_port *roce, const struct ethernet_settings *settings)
{
	return misses_traffic(roce, settings) || lossless_without_buffer(settings);
}

static void check_pfc(const struct subject *at, const struct ethernet_link *link)
{
	const struct roce_port *roce = &at->port->roce;
	const struct ethernet_settings *settings = &link->settings;
	char text[PRIORITIES_TEXT_SIZE];

	if (misses_traffic(roce, settings))
		REPORT(at, PFC_MISSES_TRAFFIC,
		       "Packets are dropped under load. Make the ToS, the DSCP map and PFC agree with the switch's.",
		       "ToS %" PRIu64 " is DSCP %u, which %s puts on priority %" PRIu64 "; PFC is on only for %s.",
		       roce->tos.number, tos_dscp(roce->tos.number), link->name, roce_priority(roce, settings).number,
		       priorities_text(settings->pfc.number, text));
	else if (lossless_without_buffer(settings))
		REPORT(at, PFC_WITHOUT_BUFFER,
		       "Give that buffer a size, or the priority another buffer: see 'dcb buffer'.",
		       "%s has PFC on for priority %s, whose receive buffer has the size 0.", link->name,
		       priorities_text(lossless_without_buffer(settings), text));
}

static bool has_vlan(const struct host_port *port)
{
	return ANY(gid, &port->gids, gid->netdev && strcmp(gid->netdev, port->netdev.text) != 0);
}

/* Each of these can be meant, so none drains. */
static void check_flow_control(const struct subject *at, const struct ethernet_link *link)
{
	const struct ethernet_settings *settings = &link->settings;

	if (settings->pfc.number && value_is(settings->trust, TRUST_PCP) && !has_vlan(at->port))
		REPORT(at, FLOW_CONTROL_DOUBTFUL, "Trust DSCP, or put the address on a VLAN.",
		       "%s has PFC on and takes the priority from the VLAN tag, but its address is on no VLAN.",
		       link->name);
	else if (settings->pfc.number && settings->pause.number)
		REPORT(at, FLOW_CONTROL_DOUBTFUL, "Only one can be in force: turn pause off with 'ethtool -A'.",
		       "%s has both PFC and global pause on.", link->name);
	else if (value_is(settings->pfc, 0) && value_is(settings->pause, PAUSE_OFF) && value_is(settings->ecn, 0))
		REPORT(at, FLOW_CONTROL_DOUBTFUL, "Nothing slows a sender before packets are lost: turn one on.",
		       "%s has PFC, global pause and ECN all off.", link->name);
}

static void check_fec(const struct subject *at, const struct ethernet_link *link)
{
	const struct ethernet_settings *settings = &link->settings;
	uint64_t speed = settings->speed_mbps.number, lanes = settings->lanes.number;
	bool is_pam4 = speed >= ALWAYS_PAM4_MBPS || (lanes && speed / lanes >= PAM4_LANE_MBPS);

	if (is_pam4 && value_is(settings->fec, FEC_MODE_OFF))
		REPORT(at, FEC_OFF, "Turn it on at both ends, here with 'ethtool --set-fec'.",
		       "FEC of %s: expected rs, found off. At %g Gb/s its lanes use PAM4, which makes errors without.",
		       link->name, (double)speed / 1000);
}

static void check_mtu(const struct subject *at)
{
	const struct host_port *port = at->port;

	if (port->netdev_mtu.number >= LARGEST_RDMA_MTU && port->roce.rdma_mtu.number < LARGEST_RDMA_MTU)
		REPORT(at, MTU_TOO_SMALL, "The usual choices are 4200 and 9000, on the switch too.",
		       "The MTU of %s is %" PRIu64 ", which leaves RDMA %" PRIu64 " bytes; 4096 need %u.",
		       port->netdev.text, port->netdev_mtu.number, port->roce.rdma_mtu.number,
		       LARGEST_RDMA_MTU + port->roce.header_bytes);
}

static void check_settings(const struct subject *at, bool is_for_jobs)
{
	if (is_for_jobs)
		check_mtu(at);
	FOR_EACH(link, &at->port->roce.links) {
		if (state_is_gap(link->settings.pfc.state) || state_is_gap(link->settings.fec.state))
			host_value_unread(at->diagnosis, at->device, at->port,
					  findings_text(at->diagnosis->findings, "the settings of %s", link->name));
		check_pfc(at, link);
		check_fec(at, link);
		if (is_for_jobs && !pfc_is_faulty(&at->port->roce, &link->settings))
			check_flow_control(at, link);
	}
}

/* NULL if this port leaves no doubt that pfc-misses-traffic does not apply. */
static const char *why_pfc_is_unjudged(const struct roce_port *roce)
{
	if (roce->settings.pfc.state == VALUE_NOT_IN_FILE)
		return "a saved tree has no DCB settings";
	if (!value_known(roce->settings.pfc))
		return "a port does not show its DCB settings";
	if (roce->settings.pfc.number && !value_known(roce_priority(roce, &roce->settings)))
		return "the host does not show which priority jobs use";
	return NULL;
}

static void run(const struct host_diagnosis *diagnosis)
{
	const char *unjudged = NULL;

	FOR_EACH_HOST_PORT(device, port, diagnosis->host) {
		const struct subject at = { diagnosis, device, port };
		bool is_for_jobs = !host_port_is_management(diagnosis->host, port);

		if (value_is(port->state, PORT_ACTIVE))
			check_members(&at);
		if (!roce_is_in_use(port))
			continue;
		check_settings(&at, is_for_jobs);
		if (is_for_jobs && !unjudged)
			unjudged = why_pfc_is_unjudged(&port->roce);
	}
	if (unjudged)
		findings_not_run(diagnosis->findings, &rules[PFC_MISSES_TRAFFIC], unjudged);
}

HOST_RULE_FAMILY(host_roce_port, rules, run, .reads = ROCE_RULES_READ | HOST_ROCE);
