#include "diagnose/host/check.h"

#include <inttypes.h>

#include "fields/smp.h"

enum { PHYSICAL_RECOVERING = 6 };

const struct rule host_rules[HOST_RULE_COUNT] = {
	[HOST_PORT_NOT_ACTIVE] = { "port-not-active", SEVERITY_ERROR, "a port has a link and is not active" },
	[HOST_NO_ACTIVE_PORT] = { "no-active-port", SEVERITY_ERROR, "every port is down" },
	[HOST_EXPECTATION_UNMET] = { "expectation-unmet", SEVERITY_ERROR,
				     "fewer or slower ports than --expect states" },
	[HOST_PORT_SLOW] = { "port-slow", SEVERITY_WARNING, "a port is slower than its like siblings" },
	[HOST_PCIE_DEGRADED] = { "pcie-degraded", SEVERITY_WARNING, "a PCIe link is below the card's capability" },
	[HOST_FIRMWARE_MIXED] = { "firmware-mixed", SEVERITY_WARNING, "cards of one model differ in firmware" },
	[HOST_GID_UNROUTABLE] = { "gid-unroutable", SEVERITY_WARNING, "an active RoCE port has no routable v2 GID" },
	[HOST_PORT_FLAPPING] = { "port-flapping", SEVERITY_WARNING, "with --state: a link keeps going down" },
	[HOST_GID_INDEX_MOVED] = { "gid-index-moved", SEVERITY_WARNING, "with --state: the GID index to use changed" },
	[HOST_DEVICE_UNUSABLE] = { "device-unusable", SEVERITY_WARNING, "a device cannot be opened from here" },
	[HOST_PORT_UNREAD] = { "port-unread", SEVERITY_WARNING, "a state, rate or firmware version cannot be read" },
	[HOST_PORT_DOWN] = { "port-down", SEVERITY_INFO, "a port has no link" },
	[HOST_PORT_WENT_DOWN] = { "port-went-down", SEVERITY_INFO, "an active port has lost its link before" },
	[HOST_VALUE_UNREAD] = { "value-unread", SEVERITY_INFO, "a GID table, PCIe link or counter cannot be read" },
};

struct subject {
	struct findings *findings;
	const struct host_device *device;
	const struct host_port *port;
	bool some_device_is_usable, has_physical_function; /* of the whole host */
};

void host_finding_at(struct findings *findings, struct finding *finding, const struct host_device *device,
		     const struct host_port *port)
{
	finding_add_port(findings, finding, device->node_guid.number, device->name, port ? port->number : 0);
}

static struct finding *locate(const struct subject *at, struct finding *finding)
{
	host_finding_at(at->findings, finding, at->device, at->port);

	/* Seen from their host, virtual functions are spare or in a guest's hands: no link or address is normal. */
	if (at->has_physical_function && value_is(at->device->is_virtual_function, true) &&
	    finding->rule != &host_rules[HOST_PORT_UNREAD])
		finding->severity = SEVERITY_INFO;
	return finding;
}

#define REPORT(at, rule, ...) locate(at, findings_add((at)->findings, &host_rules[rule], __VA_ARGS__))

static void report_unread(const struct subject *at, enum host_rule rule, const char *what)
{
	REPORT(at, rule, "'rdmascope host' names the files that fail; --exclude leaves a device out.",
	       "Could not read %s.", what);
	at->findings->incomplete |= rule == HOST_PORT_UNREAD;
}

static const char *advice_for_inactive(const struct host_port *port)
{
	if (!host_port_is_ethernet(port) && (port->state.number == PORT_INIT || port->state.number == PORT_ARMED))
		return "No subnet manager has brought it up: see whether one runs, and what its log says of this port.";
	return "Look at the port's network interface, and at the kernel's log.";
}

static void check_inactive(const struct subject *at)
{
	const struct host_port *port = at->port;
	const char *state = value_name(host_state_names, port->state.number) ?: "an unknown state";
	const char *physical = value_name(host_physical_state_names, port->physical_state.number) ?: "unknown";

	if (port->state.number > PORT_DOWN || value_is(port->physical_state, PHYSICAL_LINK_UP) ||
	    value_is(port->physical_state, PHYSICAL_RECOVERING))
		REPORT(at, HOST_PORT_NOT_ACTIVE, advice_for_inactive(port), "State: expected ACTIVE, found %s (%s).",
		       state, physical);
	else
		REPORT(at, HOST_PORT_DOWN,
		       "If it should have a link, look at the cable, and state the count with --expect.",
		       "The port is %s (%s).", state, physical);
}

static void check_gids(const struct subject *at)
{
	const struct host_port *port = at->port;

	if (value_known(port->gid_index))
		return;
	if (port->gids_state != VALUE_READ)
		report_unread(at, HOST_VALUE_UNREAD, "the GID table");
	else if (port->gids.count)
		REPORT(at, HOST_GID_UNROUTABLE, "Give the port's network interface an IP address.",
		       "RoCE v2 GID: expected a routable one, found only link-local or v1 GIDs.");
	else
		REPORT(at, HOST_GID_UNROUTABLE,
		       "GIDs come from the port's network interface: in a container, move it or a child of it in.",
		       "RoCE v2 GID: expected a routable one, found an empty table.");
}

static void check_active(const struct subject *at)
{
	const struct host_port *port = at->port;
	bool is_roce = host_port_is_ethernet(port) && at->device->node_type.number <= NODE_TYPE_ADAPTER;

	/* A device that was kept from a container has its interface, and so its GIDs, elsewhere. */
	if (is_roce && !value_is(at->device->is_usable, false))
		check_gids(at);
	if (state_is_gap(port->link_downed.state))
		report_unread(at, HOST_VALUE_UNREAD, "the counter link_downed");
	else if (port->link_downed.number)
		REPORT(at, HOST_PORT_WENT_DOWN, "With --state, a link that goes on doing so is a warning.",
		       "The link is up, and went down %s%" PRIu64 " time%s since its counters were cleared.",
		       port->link_downed.state == VALUE_SATURATED ? "at least " : "", port->link_downed.number,
		       port->link_downed.number == 1 ? "" : "s");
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
		report_unread(at, HOST_PORT_UNREAD, unread);
		at->findings->summary.ports_unread++;
	} else {
		at->findings->summary.ports_read++;
	}
	if (value_is(at->port->state, PORT_ACTIVE)) {
		at->findings->summary.links++;
		check_active(at);
	} else if (value_known(at->port->state)) {
		check_inactive(at);
	}
}

static bool is_below(struct value found, struct value limit)
{
	return value_known(found) && value_known(limit) && found.number < limit.number;
}

/* Whether the link is below the card's best in this respect, and the slot is not known to be the reason. */
static bool is_below_both(struct value found, struct value card, struct value slot)
{
	return is_below(found, card) && (!value_known(slot) || is_below(found, slot));
}

static bool pcie_carries_ports(const struct host_device *device)
{
	uint64_t speed = device->pcie.speed_mts.number, needed = 0;
	double coding = speed <= 5000 ? 8.0 / 10 : 128.0 / 130;

	FOR_EACH(port, &device->ports)
		needed += value_is(port->state, PORT_ACTIVE) ? port->rate_mbps.number : 0;
	return coding * (double)(speed * device->pcie.width.number) >= (double)needed;
}

static bool pcie_has_gap(const struct pcie_link *link)
{
	return state_is_gap(link->speed_mts.state) || state_is_gap(link->width.state);
}

static void check_pcie(const struct subject *at)
{
	const struct host_device *device = at->device;
	const struct pcie_link *found = &device->pcie, *card = &device->pcie_capable, *slot = &device->pcie_slot;
	char expected_text[PCIE_TEXT_SIZE], found_text[PCIE_TEXT_SIZE];

	if (pcie_has_gap(found) || pcie_has_gap(card))
		report_unread(at, HOST_VALUE_UNREAD, "the PCIe link");
	if (!is_below(found->speed_mts, card->speed_mts) && !is_below(found->width, card->width))
		return;

	bool slot_is_limit = !is_below_both(found->speed_mts, card->speed_mts, slot->speed_mts) &&
			     !is_below_both(found->width, card->width, slot->width);
	struct finding *finding = REPORT(at, HOST_PCIE_DEGRADED,
					 slot_is_limit ? "The slot offers no more: a better one would."
						       : "Reseat the card, and look at the slot's BIOS settings.",
					 "PCIe link: expected %s, found %s.", pcie_link_text(card, expected_text),
					 pcie_link_text(found, found_text));

	if (slot_is_limit && pcie_carries_ports(device)) {
		finding->severity = SEVERITY_INFO;
		finding->advice = "The slot offers no more, and it is enough for the ports' rate.";
	}
}

static void check_device(struct subject at)
{
	const struct host_device *device = at.device;
	bool is_planes = value_is(device->is_planes, true); /* the card is judged by its main device */

	if (!device->ports.count) {
		report_unread(&at, HOST_PORT_UNREAD, "any port of the device");
		at.findings->summary.ports_unread++;
	}
	if (state_is_gap(device->firmware.state))
		report_unread(&at, HOST_PORT_UNREAD, "the firmware version");
	if (device->unusable_because.text && !is_planes) {
		struct finding *finding = REPORT(&at, HOST_DEVICE_UNUSABLE, "Programs here cannot use it.",
						 "It cannot be opened: %s.", device->unusable_because.text);

		/* A job is often given only some of a node's devices. */
		if (at.some_device_is_usable)
			finding->severity = SEVERITY_INFO;
	}
	if (!value_is(device->is_virtual_function, true) && !is_planes)
		check_pcie(&at);
	FOR_EACH(port, &device->ports) {
		at.port = port;
		check_port(&at);
	}
}

static void check_some_port_is_up(const struct host *host, struct findings *findings)
{
	if (findings->summary.links || findings->summary.ports_unread || findings_count(findings, SEVERITY_ERROR) ||
	    !findings->summary.ports_read)
		return;

	struct finding *finding =
		findings_add(findings, &host_rules[HOST_NO_ACTIVE_PORT], "Look at the cables and at the switch.",
			     "Active ports: expected at least 1, found 0.");

	FOR_EACH(device, &host->devices)
		FOR_EACH(port, &device->ports)
			host_finding_at(findings, finding, device, port);
}

void host_check(const struct host *host, struct findings *findings)
{
	struct subject at = { findings };
	bool some_pcie_is_known = false;

	FOR_EACH(device, &host->devices) {
		at.some_device_is_usable |= value_is(device->is_usable, true);
		at.has_physical_function |=
			value_is(device->is_virtual_function, false) && !value_is(device->is_usable, false);
		some_pcie_is_known |= value_known(device->pcie.width) && value_known(device->pcie_capable.width);
	}
	findings->summary.adapters = host->devices.count;
	FOR_EACH(device, &host->devices) {
		at.device = device;
		check_device(at);
	}
	if (!some_pcie_is_known)
		findings_not_run(findings, &host_rules[HOST_PCIE_DEGRADED], "no device shows a PCIe link");
	check_some_port_is_up(host, findings);
	host_check_siblings(host, findings);
}
