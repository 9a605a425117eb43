/* RoCE ports of one host in one subnet. Linux takes an address to be the host's, and answers for it on any port. */
#include <arpa/inet.h>
#include <string.h>

#include "diagnose/host/roce.h"

enum { ARP_CROSSED, RP_FILTER_STRICT };

static const struct rule rules[] = {
	[ARP_CROSSED] = { "arp-crossed", SEVERITY_WARNING, "RoCE ports in one subnet answer ARP for each other" },
	[RP_FILTER_STRICT] = { "rp-filter-strict", SEVERITY_INFO,
			       "A port drops IP packets that the routes send by another" },
};

enum { STRICT = 1 }; /* of rp_filter */

struct member {
	const struct host_device *device;
	const struct host_port *port;
	const struct roce_address *address;
};

static int compare_subnets(const struct roce_address *a, const struct roce_address *b)
{
	return strcmp(a->vrf ?: "", b->vrf ?: "") ?: COMPARE(roce_subnet(a), roce_subnet(b));
}

static int compare_members(const void *left, const void *right)
{
	const struct member *a = left, *b = right;

	return compare_subnets(a->address, b->address) ?: COMPARE(a->device, b->device) ?: COMPARE(a->port, b->port);
}

/*
 * With arp_ignore 1 or 2 an interface answers only for its own addresses, and with 8 for none. With arp_filter or a
 * strict rp_filter it answers only if the routes would send that address out by it, which source routing prevents.
 */
static bool answers_for(const struct roce_address *own, const struct roce_address *other)
{
	bool keeps_to_own =
		value_is(own->arp_ignore, 1) || value_is(own->arp_ignore, 2) || value_is(own->arp_ignore, 8);
	bool asks_routes = own->arp_filter.number || value_is(own->rp_filter, STRICT);

	if (own->index.number == other->index.number || !value_known(own->arp_ignore) || keeps_to_own)
		return false;
	return !asks_routes || value_is(other->leaves_by, own->index.number);
}

static const char *subnet_text(struct findings *findings, const struct roce_address *address)
{
	char text[INET_ADDRSTRLEN];

	inet_ntop(AF_INET, &(struct in_addr){ htonl(roce_subnet(address)) }, text, sizeof(text));
	return findings_text(findings, "%s/%u", text, (unsigned)address->prefix_length.number);
}

static struct finding *find_crossed_arp(struct findings *findings, const struct member *group, size_t count)
{
	for (const struct member *own = group; own < group + count; own++)
		for (const struct member *other = group; other < group + count; other++)
			if (answers_for(own->address, other->address))
				return findings_add(
					findings, &rules[ARP_CROSSED],
					"Peers then send RoCE packets to the wrong port. Set arp_ignore=1 and "
					"arp_announce=2.",
					"These %zu ports are in %s, and %s answers ARP for the address of %s.", count,
					subnet_text(findings, own->address), own->address->interface,
					other->address->interface);
	return NULL;
}

static struct finding *find_strict_filter(struct findings *findings, const struct member *group, size_t count)
{
	for (const struct member *member = group; member < group + count; member++) {
		const struct roce_address *address = member->address;
		bool leaves_by_another =
			value_known(address->leaves_by) && address->leaves_by.number != address->index.number;

		if (value_is(address->rp_filter, STRICT) && leaves_by_another)
			return findings_add(
				findings, &rules[RP_FILTER_STRICT],
				"Add a routing rule for each address, or set rp_filter=2.",
				"These %zu ports are in %s. The routes lead there by another than %s, whose "
				"rp_filter=1 then drops what comes from there.",
				count, subnet_text(findings, address), address->interface);
	}
	return NULL;
}

static void check_subnet(const struct host_diagnosis *diagnosis, const struct member *group, size_t count)
{
	struct finding *finding = find_crossed_arp(diagnosis->findings, group, count)
					  ?: find_strict_filter(diagnosis->findings, group, count);

	for (const struct member *member = group; finding && member < group + count; member++)
		at_host_port(diagnosis, member->device, member->port, finding);
}

static void run(const struct host_diagnosis *diagnosis)
{
	AUTO(vector) VECTOR(struct member) members = { 0 };
	size_t unknown = 0;

	FOR_EACH_HOST_PORT(device, port, diagnosis->host) {
		const struct roce_address *address = &port->roce.address;

		if (!roce_is_in_use(port) || !address->interface || host_port_is_management(diagnosis->host, port))
			continue;
		if (value_known(address->prefix_length) && value_known(address->arp_ignore))
			PUSH(&members, (struct member){ device, port, address });
		else
			unknown++;
	}
	if (unknown && unknown + members.count > 1)
		findings_not_run(diagnosis->findings, &rules[ARP_CROSSED],
				 "a port's subnet or ARP settings are not known");
	SORT(&members, compare_members);
	FOR_EACH_RUN(first, end, &members, !compare_subnets(end->address, first->address))
		if (end - first > 1)
			check_subnet(diagnosis, first, end - first);
}

HOST_RULE_FAMILY(host_roce_subnets, rules, run, .reads = ROCE_RULES_READ | HOST_ROCE);
