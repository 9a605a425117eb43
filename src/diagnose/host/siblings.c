/* Rules that hold a device against the others of its model. */
#include <string.h>

#include "diagnose/host/likeness.h"
#include "diagnose/host/purpose.h"
#include "fields/smp.h"

enum { PORT_SLOW, FIRMWARE_MIXED };

static const struct rule rules[] = {
	[PORT_SLOW] = { "port-slow", SEVERITY_WARNING, "A port is slower than its like siblings" },
	[FIRMWARE_MIXED] = { "firmware-mixed", SEVERITY_WARNING, "Cards of one model differ in firmware" },
};

struct member {
	const char *likeness; /* those with the same are compared */
	const struct host_device *device;
	const struct host_port *port;
};

typedef VECTOR(struct member) member_list;
typedef void group_check(const struct member *group, size_t count, const struct host_diagnosis *diagnosis);

static void check_groups(const member_list *members, group_check *check, const struct host_diagnosis *diagnosis)
{
	FOR_EACH_RUN(first, end, members, strcmp(end->likeness, first->likeness) == 0)
		check(first, end - first, diagnosis);
}

static int fastest_first(const void *left, const void *right)
{
	const struct member *a = left, *b = right;

	return strcmp(a->likeness, b->likeness) ?: COMPARE(b->port->rate_mbps.number, a->port->rate_mbps.number) ?: COMPARE(a->device, b->device) ?: COMPARE(a->port->number, b->port->number);
}

/* The fastest that is faster than this member, or NULL. Three or more with one rate show which network is theirs. */
static const struct member *faster_like(const struct member *group, const struct member *member)
{
	enum { FEWEST_RAILS = 3 };

	for (const struct member *next = group; group->port->rate_mbps.number > member->port->rate_mbps.number;
	     group = next) {
		AUTO(vector) host_port_list rails = { 0 };

		while (next->port->rate_mbps.number == group->port->rate_mbps.number)
			PUSH(&rails, next++->port);
		if (rails.count < FEWEST_RAILS || !host_port_serves_another_network(member->port, &rails))
			return group;
	}
	return NULL;
}

static void check_group_rates(const struct member *group, size_t count, const struct host_diagnosis *diagnosis)
{
	char expected[RATE_TEXT_SIZE], found[RATE_TEXT_SIZE];

	for (const struct member *member = group; member < group + count; member++) {
		const struct member *like = faster_like(group, member);

		if (!like || host_port_is_short_of(diagnosis, member->device, member->port, "rate"))
			continue;

		struct finding *finding =
			findings_add(diagnosis->findings, &rules[PORT_SLOW],
				     "Reseat or replace the cable, and look at the switch's port.",
				     "Rate: expected %s, found %s; %s port %u is of the same model.",
				     host_port_rate_text(like->port, expected),
				     host_port_rate_text(member->port, found), like->device->name, like->port->number);

		/* By the faster one, since a rail that is slow enough looks like a management port. */
		if (host_port_is_management(diagnosis->host, like->port))
			finding->severity = SEVERITY_INFO;
		at_host_port(diagnosis, member->device, member->port, finding);
	}
}

static int newest_first(const void *left, const void *right)
{
	const struct member *a = left, *b = right;

	return strcmp(a->likeness, b->likeness) ?: strverscmp(b->device->firmware.text, a->device->firmware.text) ?: COMPARE(a->device, b->device);
}

static bool have_same_firmware(const struct member *a, const struct member *b)
{
	return strcmp(a->device->firmware.text, b->device->firmware.text) == 0;
}

/* The most common version is the expected one, and of two as common, the newer. */
static void check_group_firmware(const struct member *group, size_t count, const struct host_diagnosis *diagnosis)
{
	const struct member *usual = group;
	ptrdiff_t most = 0;

	FOR_EACH_RUN_IN(first, end, group, count, have_same_firmware(first, end)) {
		if (end - first > most) {
			most = end - first;
			usual = first;
		}
	}
	for (const struct member *member = group; member < group + count; member++) {
		const struct host_device *device = member->device;

		if (have_same_firmware(member, usual) ||
		    (device->ports.count && host_port_is_short_of(diagnosis, device, device->ports.items, "firmware")))
			continue;

		struct finding *finding = findings_add(
			diagnosis->findings, &rules[FIRMWARE_MIXED], "Give all cards of one model the same firmware.",
			"Firmware: expected %s, found %s; %td of the %zu devices of model %s run the former.",
			usual->device->firmware.text, member->device->firmware.text, most, count, member->likeness);

		at_ports_alike(diagnosis, member->device, NULL, finding);
	}
}

/* A bond that has lost a member is slower for that reason, which has a rule of its own. */
static bool has_rate_of_its_own(const struct host_device *device, const struct host_port *port)
{
	bool is_a_link = host_port_has_cable(device, port) || value_is(device->is_planes, true);

	return is_a_link && value_is(port->state, PORT_ACTIVE) && value_known(port->rate_mbps) &&
	       !roce_has_member_down(&port->roce);
}

static void run(const struct host_diagnosis *diagnosis)
{
	struct findings *findings = diagnosis->findings;
	AUTO(vector) member_list devices = { 0 };
	AUTO(vector) member_list ports = { 0 };

	FOR_EACH(device, &diagnosis->host->devices) {
		const char *model = host_model_of(device, findings);

		if (!model)
			continue;
		if (device->firmware.text && !value_is(device->is_planes, true))
			PUSH(&devices, (struct member){ model, device, NULL });
		FOR_EACH(port, &device->ports)
			if (has_rate_of_its_own(device, port))
				PUSH(&ports,
				     (struct member){ host_port_likeness(device, port, findings), device, port });
	}
	SORT(&ports, fastest_first);
	check_groups(&ports, check_group_rates, diagnosis);
	SORT(&devices, newest_first);
	check_groups(&devices, check_group_firmware, diagnosis);
}

HOST_RULE_FAMILY(host_siblings, rules, run, .reads = 0);
