/* Whether each port is up, has an address and can be used. */
#include <inttypes.h>

#include "diagnose/host/purpose.h"
#include "fields/smp.h"

enum { PHYSICAL_RECOVERING = 6 };

enum {
	PORT_NOT_ACTIVE,
	NO_ACTIVE_PORT,
	PORT_LOST,
	GID_UNROUTABLE,
	DEVICE_UNUSABLE,
	PORT_UNREAD,
	NO_LINK,
	PORT_WENT_DOWN,
	VALUE_UNREAD
};

static const struct rule rules[] = {
	[PORT_NOT_ACTIVE] = { "port-not-active", SEVERITY_ERROR, "A port has a link and is not active" },
	[NO_ACTIVE_PORT] = { "no-active-port", SEVERITY_ERROR, "Every port is down" },
	[PORT_LOST] = { "port-lost", SEVERITY_WARNING, "A port that was or should be in use has no link" },
	[GID_UNROUTABLE] = { "gid-unroutable", SEVERITY_WARNING, "An active RoCE port has no routable v2 GID" },
	[DEVICE_UNUSABLE] = { "device-unusable", SEVERITY_WARNING, "A device cannot be opened from here" },
	[PORT_UNREAD] = { "port-unread", SEVERITY_WARNING, "A state, rate or firmware version cannot be read" },
	[NO_LINK] = { "port-down", SEVERITY_INFO, "A port has no link" },
	[PORT_WENT_DOWN] = { "port-went-down", SEVERITY_INFO, "An active port has lost its link before" },
	[VALUE_UNREAD] = { "value-unread", SEVERITY_INFO, "A GID table, PCIe link or counter cannot be read" },
};

struct subject {
	const struct host_diagnosis *diagnosis;
	struct findings *findings;
	const struct host_device *device;
	const struct host_port *port;
	bool some_device_is_usable, some_port_is_up; /* of the whole host */
};

#define REPORT(at, rule, ...) \
	at_port_of_jobs((at)->diagnosis, (at)->device, (at)->port, \
			findings_add((at)->findings, &rules[rule], __VA_ARGS__))

#define UNREAD_ADVICE "'rdmascope host' names the files that fail; --exclude leaves a device out."

static void report_unread(const struct subject *at, const char *what)
{
	at_host_port(at->diagnosis, at->device, at->port,
		     findings_add(at->findings, &rules[PORT_UNREAD], UNREAD_ADVICE, "Could not read %s.", what));
	at->findings->incomplete = true;
}

void host_value_unread(const struct host_diagnosis *diagnosis, const struct host_device *device,
		       const struct host_port *port, const char *what)
{
	at_host_port(
		diagnosis, device, port,
		findings_add(diagnosis->findings, &rules[VALUE_UNREAD], UNREAD_ADVICE, "Could not read %s.", what));
}

static const char *advice_for_inactive(const struct host_port *port)
{
	if (!host_port_is_ethernet(port) && (port->state.number == PORT_INIT || port->state.number == PORT_ARMED))
		return "No subnet manager has brought it up: see whether one runs, and what its log says of this port.";
	return "Look at the port's network interface, and at the kernel's log.";
}

/*
 * A port without a cable has received nothing. On Ethernet only RDMA's traffic is counted, so a port that merely
 * manages the node has none; and link_downed is not to be relied on there.
 */
static bool has_carried_traffic(const struct host_port *port)
{
	return port->past_traffic.number && (host_port_is_ethernet(port) || !value_is(port->link_downed, 0));
}

/* By address, as a name may change. */
static char *key_of(const struct subject *at)
{
	return format_text("%s/%u", at->device->pci_address.text ?: at->device->name, at->port->number);
}

static struct state_record active_ports(const struct host_diagnosis *diagnosis)
{
	return host_state_of_boot(diagnosis->state, diagnosis->host, "active_ports");
}

static void remember_active(const struct subject *at)
{
	AUTO(memory) char *key = key_of(at);

	if (at->diagnosis->state && host_port_has_cable(at->device, at->port) &&
	    !host_port_is_management(at->diagnosis->host, at->port))
		state_remember(active_ports(at->diagnosis), key, true);
}

static bool has_been_active(const struct subject *at)
{
	AUTO(memory) char *key = key_of(at);

	return at->diagnosis->state && value_known(state_recall(active_ports(at->diagnosis), key));
}

/* Those of the same model, in the same place on their card. */
struct likes {
	size_t all, active;
	bool card_is_in_use; /* another port of its own card is active */
};

static struct likes count_likes(const struct subject *at)
{
	const char *board = at->device->board_id.text, *address = at->device->pci_address.text;
	struct likes likes = { 0 };

	FOR_EACH_HOST_PORT(device, port, at->diagnosis->host) {
		bool is_active = value_is(port->state, PORT_ACTIVE);
		bool is_like =
			board && strcmp(board, device->board_id.text ?: "") == 0 && port->number == at->port->number &&
			host_port_has_cable(device, port) &&
			strcmp(strchrnul(address ?: "", '.'), strchrnul(device->pci_address.text ?: "", '.')) == 0;

		likes.all += is_like;
		likes.active += is_like && is_active;
		likes.card_is_in_use |=
			is_active && (device == at->device || pci_same_slot(address, device->pci_address.text));
	}
	return likes;
}

/* Nobody cables seven rails of eight. Of ten like cards two may be spare, and of four, one. */
static bool is_one_of_the_rails(struct likes likes)
{
	return likes.all >= 8 && powerof2(likes.all) && 4 * likes.active >= 3 * likes.all && !likes.card_is_in_use;
}

/* NULL if nothing shows that the port should have a link. */
static const char *why_it_is_missed(const struct subject *at, struct likes likes)
{
	if (has_carried_traffic(at->port))
		return "has carried traffic since the machine started";
	if (has_been_active(at))
		return "was active at an earlier check";
	if (is_one_of_the_rails(likes))
		return findings_text(at->findings, "%zu of the %zu cards of its model are active", likes.active,
				     likes.all);
	return NULL;
}

static void check_down(const struct subject *at, const char *state, const char *physical)
{
	bool is_in_an_error =
		!at->some_port_is_up || host_port_has_finding(at->diagnosis, at->device, at->port, "expectation-unmet");
	struct likes likes = count_likes(at);
	const char *why = is_in_an_error ? NULL : why_it_is_missed(at, likes);

	if (why)
		REPORT(at, PORT_LOST, "Look at its cable and at the switch. If it is meant to be down, --accept it.",
		       "The port is %s (%s), and %s.", state, physical, why);
	else
		REPORT(at, NO_LINK, "If it should have a link, look at the cable, and state the count with --expect.",
		       "The port is %s (%s)%s.", state, physical,
		       likes.active > 1
			       ? findings_text(at->findings, ", while %zu of its like are active", likes.active)
			       : "");
}

static void check_inactive(const struct subject *at)
{
	const struct host_port *port = at->port;
	const char *state = value_name(host_state_names, port->state.number) ?: "an unknown state";
	const char *physical = value_name(host_physical_state_names, port->physical_state.number) ?: "unknown";

	if (port->state.number > PORT_DOWN || value_is(port->physical_state, PHYSICAL_LINK_UP) ||
	    value_is(port->physical_state, PHYSICAL_RECOVERING))
		at_ports_alike(at->diagnosis, at->device, port,
			       findings_add(at->findings, &rules[PORT_NOT_ACTIVE], advice_for_inactive(port),
					    "State: expected ACTIVE, found %s (%s).", state, physical));
	else
		check_down(at, state, physical);
}

static void check_gids(const struct subject *at)
{
	const struct host_port *port = at->port;

	if (value_known(port->gid_index))
		return;
	if (port->gids_state == VALUE_UNSUPPORTED)
		REPORT(at, VALUE_UNREAD, "A saved tree may have left it out.",
		       "Could not read the GID table: sysfs lacks it, or a part of it.");
	else if (port->gids_state != VALUE_READ)
		host_value_unread(at->diagnosis, at->device, port, "the GID table");
	else if (port->has_master)
		REPORT(at, GID_UNROUTABLE, "That is normal for a bond's standby, and below a bridge.",
		       "RoCE v2 GID: there is no routable one, as %s serves another interface.", port->netdev.text)
			->severity = SEVERITY_INFO;
	else if (port->gids.count)
		REPORT(at, GID_UNROUTABLE, "Give the port's network interface an IP address.",
		       "RoCE v2 GID: expected a routable one, found only link-local or v1 GIDs, or a tunnel's.");
	else
		REPORT(at, GID_UNROUTABLE,
		       "GIDs come from the port's network interface: in a container, move it or a child of it in.",
		       "RoCE v2 GID: expected a routable one, found an empty table.");
}

/* The halves of a Socket Direct card may have one interface between them. */
static bool other_half_has_gid(const struct host_device *device)
{
	return device->other_half && value_known(device->other_half->ports.items->gid_index);
}

static void check_active(const struct subject *at)
{
	const struct host_port *port = at->port;
	bool needs_gid =
		host_port_is_roce(at->device, port) && !port->is_switch_port && !other_half_has_gid(at->device);

	/* A device that was kept from a container has its interface, and so its GIDs, elsewhere. */
	if (needs_gid && !value_is(at->device->is_usable, false))
		check_gids(at);
	if (state_is_gap(port->link_downed.state))
		host_value_unread(at->diagnosis, at->device, port, "the counter link_downed");
	else if (port->link_downed.number)
		REPORT(at, PORT_WENT_DOWN, "With --state, a link that goes on doing so is a warning.",
		       "The link is up, and went down %s%" PRIu64 " time%s since its counters were cleared.",
		       port->link_downed.state == VALUE_SATURATED ? "at least " : "", port->link_downed.number,
		       plural(port->link_downed.number));
}

/* What the rules need of this port and lack; NULL if nothing. */
static const char *what_is_unread(const struct host_port *port)
{
	if (!value_known(port->state))
		return "the port's state";
	if (port->state.number != PORT_ACTIVE)
		return state_is_gap(port->physical_state.state) ? "the port's physical state" : NULL;
	if (!value_known(port->rate_mbps))
		return "the port's rate";
	return state_is_gap(port->link_layer.state) ? "the port's link layer" : NULL;
}

static void check_port(const struct subject *at)
{
	const char *unread = what_is_unread(at->port);

	if (unread) {
		report_unread(at, unread);
		at->findings->summary.ports_unread++;
	} else {
		at->findings->summary.ports_read++;
	}
	if (value_is(at->port->state, PORT_ACTIVE)) {
		at->findings->summary.links++;
		remember_active(at);
		check_active(at);
	} else if (value_known(at->port->state)) {
		check_inactive(at);
	}
}

/* The planes of a port are links too. The second half of a Socket Direct card speaks only if it differs. */
static bool is_judged(const struct host_device *device, const struct host_port *port)
{
	if (device->shares_port_with.text)
		return !value_is(port->state, device->other_half->ports.items->state.number);
	return !value_is(device->manages_nvlink, true) && !value_is(port->is_representor, true);
}

static void check_device(struct subject at)
{
	const struct host_device *device = at.device;
	bool is_planes = value_is(device->is_planes, true); /* the card is judged by its main device */

	if (!device->ports.count) {
		report_unread(&at, "any port of the device");
		at.findings->summary.ports_unread++;
	}
	if (state_is_gap(device->firmware.state))
		report_unread(&at, "the firmware version");
	if (device->unusable_because.text && !is_planes) {
		struct finding *finding =
			findings_add(at.findings, &rules[DEVICE_UNUSABLE], "Programs here cannot use it.",
				     "It cannot be opened: %s.", device->unusable_because.text);

		/* A job is often given only some of a node's devices. */
		if (at.some_device_is_usable)
			finding->severity = SEVERITY_INFO;
		at_ports_alike(at.diagnosis, device, NULL, finding);
	}
	FOR_EACH(port, &device->ports) {
		at.port = port;
		if (is_judged(device, port))
			check_port(&at);
	}
}

static bool has_port_error(const struct findings *findings)
{
	return ANY(finding, &findings->list,
		   (*finding)->rule == &rules[PORT_NOT_ACTIVE] && (*finding)->severity == SEVERITY_ERROR);
}

static void check_some_port_is_up(const struct host_diagnosis *diagnosis)
{
	struct findings *findings = diagnosis->findings;
	bool has_only_management = findings->summary.links && host_is_cut_off(diagnosis->host);

	if ((findings->summary.links && !has_only_management) || findings->summary.ports_unread ||
	    !diagnosis->host->devices.count || has_port_error(findings))
		return;

	struct finding *finding =
		findings_add(findings, &rules[NO_ACTIVE_PORT], "Look at the cables and at the switch.",
			     "Active %sports: expected at least 1, found 0.", has_only_management ? "InfiniBand " : "");

	FOR_EACH_HOST_PORT(device, port, diagnosis->host)
		if (is_judged(device, port) && !(has_only_management && host_port_is_ethernet(port)))
			at_host_port(diagnosis, device, port, finding);
}

static void run(const struct host_diagnosis *diagnosis)
{
	const struct host *host = diagnosis->host;
	struct subject at = { diagnosis, diagnosis->findings };

	FOR_EACH_HOST_PORT(device, port, host)
		at.some_port_is_up |= is_judged(device, port) && !value_is(port->state, PORT_DOWN);
	at.some_port_is_up &= !host_is_cut_off(host);
	FOR_EACH(device, &host->devices)
		at.some_device_is_usable |=
			value_is(device->is_usable, true) && !value_is(device->manages_nvlink, true);
	at.findings->summary.adapters = host->devices.count;
	FOR_EACH(device, &host->devices) {
		at.device = device;
		if (!value_is(device->manages_nvlink, true))
			check_device(at);
	}
	check_some_port_is_up(diagnosis);
}

HOST_RULE_FAMILY(host_ports, rules, run,
		 .reads = HOST_PLATFORM | HOST_ACCESS | HOST_NETDEV | HOST_GID_TO_USE | HOST_LINK_DOWNED);
