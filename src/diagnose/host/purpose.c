#include "diagnose/host/purpose.h"

#include <fnmatch.h>

#include "fields/smp.h"

enum { BORDER_MBPS = 100000, FEWEST_RAILS = 4 };

static bool is_set_up_for_roce(const struct host_port *port)
{
	enum { PLAIN_MTU = 1500 };
	const struct roce_port *roce = &port->roce;

	return port->netdev_mtu.number > PLAIN_MTU || roce->settings.pfc.number || roce->tos.number ||
	       value_is(roce->settings.trust, TRUST_DSCP);
}

/*
 * Below 100 Gb/s it is enough that another port has 100 or more, and four times the rate: drivers and scripts turn PFC
 * on for such ports too. At 100 it may serve storage, so it must also lack any set-up for RoCE. One that lacks it also
 * only manages a node whose InfiniBand is as fast.
 */
bool host_port_is_management(const struct host *host, const struct host_port *port)
{
	enum { TIMES_SLOWER = 4 };
	struct value member_speed = roce_is_bond(&port->roce) ? port->roce.settings.speed_mbps : (struct value){ 0 };
	uint64_t rate = member_speed.number ?: host_port_link_rate(port).number;

	if (!host_port_is_ethernet(port) || !rate || rate > BORDER_MBPS)
		return false;
	FOR_EACH_HOST_PORT(device, other, host) {
		if (!host_port_has_cable(device, other) || !value_is(other->state, PORT_ACTIVE))
			continue;

		bool is_far_faster = other->rate_mbps.number >= MAX(TIMES_SLOWER * rate, BORDER_MBPS);
		bool is_fast_infiniband = !host_port_is_ethernet(other) && other->rate_mbps.number >= rate;

		if (is_set_up_for_roce(port) ? is_far_faster && rate < BORDER_MBPS
					     : is_far_faster || is_fast_infiniband)
			return true;
	}
	return false;
}

bool host_device_is_management(const struct host *host, const struct host_device *device)
{
	size_t active = 0, managing = 0;

	FOR_EACH(port, &device->ports) {
		active += value_is(port->state, PORT_ACTIVE);
		managing += host_port_is_management(host, port);
	}
	return managing && managing >= active;
}

bool host_is_cut_off(const struct host *host)
{
	size_t rails = 0;

	FOR_EACH_HOST_PORT(device, port, host) {
		bool is_plain = host_port_is_ethernet(port) && port->rate_mbps.number <= BORDER_MBPS &&
				!is_set_up_for_roce(port);

		if (!host_port_has_cable(device, port))
			continue;
		if (!value_is(port->state, PORT_DOWN) && !is_plain)
			return false;
		rails += !host_port_is_ethernet(port) && !value_is(device->is_virtual_function, true);
	}
	return rails >= FEWEST_RAILS;
}

/* Seen from their host, virtual functions are spare or in a guest's or a pod's hands. */
static bool is_spare(const struct host *host, const struct host_device *device)
{
	FOR_EACH(other, &host->devices)
		if (value_is(other->is_virtual_function, false) && !value_is(other->is_usable, false) &&
		    !value_is(other->manages_nvlink, true))
			return value_is(device->is_virtual_function, true);
	return false;
}

static struct finding *weighed(const struct host *host, const struct host_device *device, const struct host_port *port,
			       struct finding *finding)
{
	if (is_spare(host, device) || (port && host_port_is_management(host, port)))
		finding->severity = SEVERITY_INFO;
	return finding;
}

struct finding *at_port_of_jobs(const struct host_diagnosis *diagnosis, const struct host_device *device,
				const struct host_port *port, struct finding *finding)
{
	return at_host_port(diagnosis, device, port, weighed(diagnosis->host, device, port, finding));
}

static bool say_the_same(const struct finding *a, const struct finding *b)
{
	return a->rule == b->rule && a->severity == b->severity && strcmp(a->message, b->message) == 0;
}

struct finding *at_ports_alike(const struct host_diagnosis *diagnosis, const struct host_device *device,
			       const struct host_port *port, struct finding *latest)
{
	struct findings *findings = diagnosis->findings;

	weighed(diagnosis->host, device, port, latest);
	FOR_EACH(earlier, &findings->list) {
		if (*earlier == latest || !say_the_same(*earlier, latest))
			continue;
		findings->list.count--;
		return at_host_port(diagnosis, device, port, *earlier);
	}
	return at_host_port(diagnosis, device, port, latest);
}

static unsigned shared_bits(uint32_t a, uint32_t b)
{
	return a == b ? 32 : __builtin_clz(a ^ b);
}

struct address_range {
	uint32_t lowest, highest; /* the second is 0 if none has an IPv4 address */
};

static struct address_range range_of(const host_port_list *ports)
{
	struct address_range range = { UINT32_MAX, 0 };

	FOR_EACH(port, ports) {
		uint32_t ipv4 = (*port)->roce.address.ipv4;

		if (ipv4)
			range = (struct address_range){ MIN(range.lowest, ipv4), MAX(range.highest, ipv4) };
	}
	return range;
}

/* The rails' addresses count up in a few bits. It parts from them four bits before those, and before the 16th. */
static bool has_far_address(const struct host_port *port, const host_port_list *rails)
{
	enum { SLACK_BITS = 4, LONGEST_PLAN_BITS = 20 };
	struct address_range range = range_of(rails);
	uint32_t own = port->roce.address.ipv4;

	return own && range.highest &&
	       shared_bits(range.lowest, own) + SLACK_BITS <
		       MIN(shared_bits(range.lowest, range.highest), LONGEST_PLAN_BITS);
}

/* The length of "rail" in rail3. It is 0 for a name that the kernel or udev gave, which tells no purpose. */
static size_t stem_length(const struct host_port *port)
{
	const char *name = port->netdev.text ?: "";

	return fnmatch("en[a-zP][0-9]*", name, 0) && fnmatch("eth[0-9]*", name, 0) ? strcspn(name, "0123456789") : 0;
}

static size_t count_named_like(const struct host_port *port, const host_port_list *others)
{
	size_t length = stem_length(port), count = 0;

	FOR_EACH(other, others)
		count += stem_length(*other) == length &&
			 (!length || strncmp(port->netdev.text, (*other)->netdev.text, length) == 0);
	return count;
}

bool host_port_serves_another_network(const struct host_port *port, const host_port_list *rails)
{
	bool is_named_otherwise = stem_length(port) && !count_named_like(port, rails) &&
				  count_named_like(rails->items[0], rails) == rails->count;

	return host_port_is_ethernet(port) && (is_named_otherwise || has_far_address(port, rails));
}

bool host_port_is_among(const struct host_port *port, const host_port_list *rails)
{
	struct address_range range = range_of(rails);
	uint32_t own = port->roce.address.ipv4;
	bool has_telling_name = stem_length(port) && fnmatch("bond[0-9]*", port->netdev.text, 0);

	return (own > range.lowest && own < range.highest) || (has_telling_name && count_named_like(port, rails));
}

/* Rails come in fours, eights and sixteens. */
bool host_port_may_be_no_rail(const struct host_port *port, const host_port_list *rails)
{
	return rails->count >= FEWEST_RAILS && powerof2(rails->count) && !host_port_is_among(port, rails);
}
