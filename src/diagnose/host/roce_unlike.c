/* RoCE ports that are set up unlike most of their kind, as when a script passed over them. */
#include <inttypes.h>

#include "base/out.h"
#include "diagnose/host/roce.h"

static const struct rule rules[] = {
	{ "settings-differ", SEVERITY_WARNING, "A RoCE port differs from its like in MTU, PFC, trust or ToS" },
};

/* Those from PFC on are of one link. */
enum setting { MTU, TOS, TRAFFIC_CLASS, PFC, TRUST, DSCP_MAP, SETTING_COUNT };

static const struct {
	const char *name, *term; /* the second is that of --expect */
} labels[] = {
	[MTU] = { "MTU", "mtu" }, [TOS] = { "ToS", "tos" },	  [TRAFFIC_CLASS] = { "Traffic class", "tos" },
	[PFC] = { "PFC", "pfc" }, [TRUST] = { "Trust", "trust" }, [DSCP_MAP] = { "DSCP map", "trust" },
};

struct member {
	const struct host_device *device;
	const struct host_port *port;
	const char *likeness;
	const char *settings[SETTING_COUNT]; /* NULL where it is not known */

	const char *differences; /* from the usual ones of its like, or NULL */
	const struct member *example;
	enum severity severity;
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

static bool are_alike(const struct member *a, const struct member *b)
{
	return a->port->rate_mbps.number == b->port->rate_mbps.number && strcmp(a->likeness, b->likeness) == 0;
}

static bool agree(const struct member *a, const struct member *b, enum setting setting)
{
	return a->settings[setting] && b->settings[setting] && strcmp(a->settings[setting], b->settings[setting]) == 0;
}

static void list_agreeing(const struct member *own, const member_list *all, enum setting setting,
			  host_port_list *agreeing)
{
	agreeing->count = 0;
	FOR_EACH(other, all)
		if (agree(own, other, setting) && are_alike(own, other))
			PUSH(agreeing, other->port);
}

/* A port that a script passed over has a small MTU, and lacks the rest. */
static bool is_set_up_further(const struct host_port *a, const struct host_port *b)
{
	const struct roce_port *left = &a->roce, *right = &b->roce;

	return (COMPARE(a->netdev_mtu.number, b->netdev_mtu.number) ?: COMPARE(left->settings.pfc.number, right->settings.pfc.number) ?: COMPARE(left->settings.trust.number, right->settings.trust.number) ?: COMPARE(left->tos.number, right->tos.number)) > 0;
}

/* The first of this member's like with their most common setting, if two or more have it; or NULL. */
static const struct member *find_usual(const struct member *own, const member_list *all, enum setting setting,
				       host_port_list *agreeing)
{
	const struct member *usual = NULL;
	size_t most = 1;

	FOR_EACH(member, all) {
		if (!member->settings[setting] || !are_alike(own, member) ||
		    member != FIND(first, all, agree(first, member, setting) && are_alike(first, member)))
			continue;
		list_agreeing(member, all, setting, agreeing);
		if (agreeing->count > most ||
		    (usual && agreeing->count == most && is_set_up_further(member->port, usual->port))) {
			most = agreeing->count;
			usual = member;
		}
	}
	if (usual)
		list_agreeing(usual, all, setting, agreeing);
	return usual;
}

static size_t count_like(const struct member *own, const member_list *all)
{
	size_t count = 0;

	FOR_EACH(other, all)
		count += are_alike(own, other);
	return count;
}

static bool are_mixed(const host_port_list *a, const host_port_list *b)
{
	return ANY(port, a, host_port_is_among(*port, b)) || ANY(port, b, host_port_is_among(*port, a));
}

static void find_differences(const struct host_diagnosis *diagnosis, struct member *odd, const member_list *all)
{
	AUTO(vector) host_port_list rails = { 0 }, as_odd = { 0 };
	AUTO(out) struct out text = { 0 };

	/* Where PFC misses the traffic, the finding that says so names the cause already. */
	enum setting end = pfc_is_faulty(&odd->port->roce, &odd->port->roce.settings) ? MTU + 1 : SETTING_COUNT;

	odd->severity = SEVERITY_INFO;
	for (enum setting setting = 0; setting < end; setting++) {
		const struct member *usual = odd->settings[setting] ? find_usual(odd, all, setting, &rails) : NULL;

		if (!usual || agree(odd, usual, setting) || host_port_serves_another_network(odd->port, &rails) ||
		    host_port_is_short_of(diagnosis, odd->device, odd->port, labels[setting].term))
			continue;
		list_agreeing(odd, all, setting, &as_odd);

		/* Of two halves either may be the rails. */
		if (as_odd.count == rails.count && host_port_serves_another_network(usual->port, &as_odd))
			continue;

		/* Without a majority they may be two networks, unless names or addresses show otherwise. */
		bool has_majority = 2 * rails.count > count_like(odd, all);
		bool is_rail = has_majority ? !host_port_may_be_no_rail(odd->port, &rails) : are_mixed(&rails, &as_odd);
		bool does_harm = setting != MTU || usual->port->roce.rdma_mtu.number != odd->port->roce.rdma_mtu.number;

		out_printf(&text, "%s: expected %s, found %s. ", labels[setting].name, usual->settings[setting],
			   odd->settings[setting]);
		if (does_harm && is_rail)
			odd->severity = SEVERITY_WARNING;
		odd->example = usual;
	}
	if (odd->example)
		odd->differences = findings_text(diagnosis->findings, "%s", out_string(&text));
}

/* With the later ones that differ in the same way. */
static void report_differences(const struct host_diagnosis *diagnosis, struct member *first, const member_list *all)
{
	const struct member odd = *first;
	struct finding *finding =
		findings_add(diagnosis->findings, rules, "Set up alike what is not meant for another network.", "%s",
			     odd.differences);
	AUTO(out) struct out names = { 0 };

	finding->severity = odd.severity;
	FOR_EACH(member, all) {
		if (member->example != odd.example || member->severity != odd.severity ||
		    strcmp(member->differences, odd.differences) != 0)
			continue;
		out_printf(&names, "%s%s", names.used ? ", " : "", member->port->netdev.text);
		at_port_of_jobs(diagnosis, member->device, member->port, finding);
		member->example = NULL;
	}
	finding->message =
		findings_text(diagnosis->findings, "%sSo %s %s unlike other ports of that model and rate, such as %s.",
			      odd.differences, out_string(&names), finding->ports.count > 1 ? "are" : "is",
			      odd.example->port->netdev.text);
}

/* Any member may carry any packet, so two are enough to be wrong. */
static bool check_bond(const struct host_diagnosis *diagnosis, const struct member *bond)
{
	const struct roce_port *roce = &bond->port->roce;
	const char *first = NULL;

	if (ANY(link, &roce->links, pfc_is_faulty(roce, &link->settings)))
		return false;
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
			at_ports_alike(diagnosis, bond->device, bond->port,
				       findings_add(diagnosis->findings, rules, "Set the members up alike.",
						    "%s: %s has %s, and %s has %s. Both are members of %s.",
						    labels[setting].name, first, bond->settings[setting], link->name,
						    settings[setting], bond->port->netdev.text));
			return true;
		}
	}
	return false;
}

static void run(const struct host_diagnosis *diagnosis)
{
	AUTO(vector) member_list members = { 0 };

	FOR_EACH_HOST_PORT(device, port, diagnosis->host)
		if (roce_is_in_use(port))
			PUSH(&members, describe_port(diagnosis->findings, device, port));
	FOR_EACH(member, &members)
		if (!check_bond(diagnosis, member))
			find_differences(diagnosis, member, &members);
	FOR_EACH(member, &members)
		if (member->example)
			report_differences(diagnosis, member, &members);
}

HOST_RULE_FAMILY(host_roce_unlike, rules, run, .reads = ROCE_RULES_READ | HOST_ROCE);
