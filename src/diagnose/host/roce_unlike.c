/* One RoCE port that is set up unlike the others of its kind, as when a script passed over it. */
#include <inttypes.h>

#include "base/out.h"
#include "diagnose/host/roce.h"

static const struct rule rules[] = {
	{ "settings-differ", SEVERITY_WARNING, "One RoCE port differs from its like in MTU, PFC, trust or ToS" },
};

/* Those from PFC on are of one link. */
enum setting { MTU, TOS, TRAFFIC_CLASS, PFC, TRUST, DSCP_MAP, SETTING_COUNT };

static const char *const setting_names[] = {
	[MTU] = "MTU", [TOS] = "ToS",	  [TRAFFIC_CLASS] = "Traffic class",
	[PFC] = "PFC", [TRUST] = "Trust", [DSCP_MAP] = "DSCP map",
};

struct member {
	const struct host_device *device;
	const struct host_port *port;
	const char *likeness;
	const char *settings[SETTING_COUNT]; /* NULL where it is not known */
};

typedef VECTOR(struct member) member_list;

static const char *number_text(struct findings *findings, struct value value)
{
	return value_known(value) ? findings_text(findings, "%" PRIu64, value.number) : NULL;
}

static void describe_link(struct findings *findings, const struct ethernet_settings *link, const char **settings)
{
	char text[PRIORITIES_TEXT_SIZE];

	settings[PFC] =
		value_known(link->pfc) ? findings_text(findings, "%s", priorities_text(link->pfc.number, text)) : NULL;
	settings[TRUST] = value_known(link->trust) ? value_name(host_trust_names, link->trust.number) : NULL;
	settings[DSCP_MAP] = link->dscp_map.text;
}

static struct member describe_port(struct findings *findings, const struct host_device *device,
				   const struct host_port *port)
{
	const struct roce_port *roce = &port->roce;
	struct member member = { device, port, host_port_likeness(device, port, findings) };

	member.settings[MTU] = number_text(findings, port->netdev_mtu);
	member.settings[TOS] = number_text(findings, roce->tos);
	if (value_known(roce->has_traffic_class))
		member.settings[TRAFFIC_CLASS] = roce->has_traffic_class.number ? "one for all traffic" : "none";
	describe_link(findings, &roce->settings, member.settings);
	return member;
}

static unsigned shared_bits(uint32_t a, uint32_t b)
{
	return a == b ? 32 : __builtin_clz(a ^ b);
}

/*
 * A storage port may be of the same model as the rails, and only its address tells. The rails' addresses count up in
 * a few bits. One that parts from them four bits before those, and before the 16th, is taken for another network's.
 */
static bool is_on_another_network(const struct member *odd, const member_list *like)
{
	enum { SLACK_BITS = 4, LONGEST_PLAN_BITS = 20 };
	const struct roce_address *own = &odd->port->roce.address, *first = NULL;
	unsigned plan_bits = LONGEST_PLAN_BITS;

	FOR_EACH(member, like) {
		const struct roce_address *address = &member->port->roce.address;

		if (!address->interface)
			continue;
		first = first ?: address;
		plan_bits = MIN(plan_bits, shared_bits(first->ipv4, address->ipv4));
	}
	return first && own->interface && shared_bits(first->ipv4, own->ipv4) + SLACK_BITS < plan_bits;
}

static size_t count_with(const member_list *members, enum setting setting, const char *value)
{
	size_t count = 0;

	FOR_EACH(member, members)
		count += member->settings[setting] && strcmp(member->settings[setting], value) == 0;
	return count;
}

/* One of the others, if this port is alone with its value, and most have that one's. Two alike may be meant. */
static const struct member *usual_unlike(const struct member *odd, const member_list *others, enum setting setting)
{
	if (!odd->settings[setting] || count_with(others, setting, odd->settings[setting]))
		return NULL;
	FOR_EACH(other, others)
		if (other->settings[setting] &&
		    2 * count_with(others, setting, other->settings[setting]) > others->count + 1)
			return other;
	return NULL;
}

static void check_port(const struct host_diagnosis *diagnosis, const struct member *odd, const member_list *all)
{
	AUTO(vector) member_list others = { 0 };
	AUTO(out) struct out differences = { 0 };
	const struct member *example = NULL;
	bool does_harm = false;

	FOR_EACH(other, all)
		if (other != odd && other->port->rate_mbps.number == odd->port->rate_mbps.number &&
		    strcmp(other->likeness, odd->likeness) == 0)
			PUSH(&others, *other);

	/* Where PFC misses the traffic, the finding that says so names the cause already. */
	enum setting end = pfc_is_faulty(&odd->port->roce, &odd->port->roce.settings) ? MTU + 1 : SETTING_COUNT;

	for (enum setting setting = 0; setting < end; setting++) {
		const struct member *usual = usual_unlike(odd, &others, setting);

		if (!usual)
			continue;
		out_printf(&differences, "%s: expected %s, found %s. ", setting_names[setting],
			   usual->settings[setting], odd->settings[setting]);
		does_harm |= setting != MTU || usual->port->roce.rdma_mtu.number != odd->port->roce.rdma_mtu.number;
		example = usual;
	}
	if (!example || is_on_another_network(odd, &others))
		return;

	struct finding *finding = findings_add(
		diagnosis->findings, rules, "Set it up as they are, unless it is meant for another network.",
		"%sSo %s is unlike the other ports of its model and rate, such as %s.", out_string(&differences),
		odd->port->netdev.text, example->port->netdev.text);

	if (!does_harm)
		finding->severity = SEVERITY_INFO;
	at_roce_port(diagnosis, odd->device, odd->port, finding);
}

/* Any member may carry any packet, so two are enough to be wrong. */
static void check_bond(const struct host_diagnosis *diagnosis, const struct member *bond)
{
	const struct roce_port *roce = &bond->port->roce;
	const char *first = NULL;

	FOR_EACH(link, &roce->links)
		if (pfc_is_faulty(roce, &link->settings))
			return;
	FOR_EACH(link, &roce->links) {
		const char *settings[SETTING_COUNT];

		if (value_is(link->is_up, false))
			continue;
		first = first ?: link->name;
		describe_link(diagnosis->findings, &link->settings, settings);
		for (enum setting setting = PFC; setting < SETTING_COUNT; setting++) {
			if (!settings[setting] || !bond->settings[setting] ||
			    strcmp(settings[setting], bond->settings[setting]) == 0)
				continue;
			at_roce_port(diagnosis, bond->device, bond->port,
				     findings_add(diagnosis->findings, rules, "Set the members up alike.",
						  "%s: %s has %s, and %s has %s. Both are members of %s.",
						  setting_names[setting], first, bond->settings[setting], link->name,
						  settings[setting], bond->port->netdev.text));
			return;
		}
	}
}

static void run(const struct host_diagnosis *diagnosis)
{
	AUTO(vector) member_list members = { 0 };

	FOR_EACH_HOST_PORT(device, port, diagnosis->host)
		if (roce_is_in_use(port))
			PUSH(&members, describe_port(diagnosis->findings, device, port));
	FOR_EACH(member, &members) {
		size_t found = diagnosis->findings->list.count;

		check_bond(diagnosis, member);
		if (diagnosis->findings->list.count == found)
			check_port(diagnosis, member, &members);
	}
}

HOST_RULE_FAMILY(host_roce_unlike, rules, run, .reads = ROCE_RULES_READ | HOST_ROCE);
