/* The PCIe links between each card and the processor. */
#include "diagnose/host/likeness.h"
#include "diagnose/host/purpose.h"
#include "fields/smp.h"

static const struct rule rules[] = { { "pcie-degraded", SEVERITY_WARNING,
				       "A PCIe link on the way to a card is slower than it could be" } };

/* A link as it is, and the best of its two ends. */
struct hop {
	const struct pcie_link *found, *lower, *upper;
};

static bool is_below(struct value found, struct value limit)
{
	return value_known(found) && value_known(limit) && found.number < limit.number;
}

static struct value lesser(struct value a, struct value b)
{
	return is_below(b, a) ? b : a;
}

static bool is_below_lower_end(struct hop hop)
{
	return is_below(hop.found->speed_mts, hop.lower->speed_mts) || is_below(hop.found->width, hop.lower->width);
}

/* Whether the link is below one end's best in this respect, and the other end is not known to be the reason. */
static bool is_below_both(struct value found, struct value lower, struct value upper)
{
	return is_below(found, lower) && (!value_known(upper) || is_below(found, upper));
}

static bool trained_badly(struct hop hop)
{
	return is_below_both(hop.found->speed_mts, hop.lower->speed_mts, hop.upper->speed_mts) ||
	       is_below_both(hop.found->width, hop.lower->width, hop.upper->width);
}

static double capacity_mbps(const struct pcie_link *link)
{
	double coding = link->speed_mts.number <= 5000 ? 8.0 / 10 : 128.0 / 130;

	return coding * (double)link->speed_mts.number * (double)link->width.number;
}

static bool is_judged(const struct host_device *device)
{
	return host_device_is_network(device) && !value_is(device->is_virtual_function, true);
}

/* The functions of one slot share its link. */
static bool share_link(const struct host_device *a, const struct host_device *b)
{
	return is_judged(b) && (a == b || pci_same_slot(a->pci_address.text, b->pci_address.text));
}

static double needed_mbps(const struct host *host, const struct host_device *device)
{
	double needed = 0;

	FOR_EACH_HOST_PORT(other, port, host)
		if (share_link(device, other) && value_is(port->state, PORT_ACTIVE) &&
		    !value_is(port->is_representor, true))
			needed += (double)port->rate_mbps.number;
	return needed;
}

/* Each half of a Socket Direct card may claim the lanes of the whole. One that is short of the other is not excused. */
static bool has_lanes_in_other_half(const struct host_device *device)
{
	const struct pcie_link *other = device->other_half ? &device->other_half->pcie : NULL;

	return other && !is_below(device->pcie.width, other->width) &&
	       device->pcie.width.number * 2 >= device->pcie_capable.width.number;
}

static bool is_first_on_its_link(const struct host *host, const struct host_device *device)
{
	for (const struct host_device *other = host->devices.items; other < device; other++)
		if (share_link(device, other) && value_known(other->pcie.width))
			return false;
	return true;
}

static bool only_manages(const struct host *host, const struct host_device *device)
{
	double managing = 0;

	FOR_EACH_HOST_PORT(other, port, host)
		if (share_link(device, other) && host_port_is_management(host, port))
			managing += (double)port->rate_mbps.number;
	return managing > 0 && managing >= needed_mbps(host, device);
}

static bool has_like_with_better_link(const struct host_diagnosis *diagnosis, const struct host_device *device)
{
	const char *model = host_model_of(device, diagnosis->findings);

	return ANY(other, &diagnosis->host->devices,
		   model && strcmp(model, host_model_of(other, diagnosis->findings) ?: "") == 0 &&
			   capacity_mbps(&other->pcie) > capacity_mbps(&device->pcie));
}

static void check_card(const struct host_diagnosis *diagnosis, const struct host_device *device)
{
	struct pcie_link best = device->pcie_capable;
	struct hop hop = { &device->pcie, &best, &device->pcie_slot };
	char expected[PCIE_TEXT_SIZE], found[PCIE_TEXT_SIZE];

	if (has_lanes_in_other_half(device))
		best.width = device->pcie.width;
	if (!is_below_lower_end(hop) || !is_first_on_its_link(diagnosis->host, device))
		return;
	if (value_is(diagnosis->host->platform.is_guest, true) && !has_like_with_better_link(diagnosis, device)) {
		findings_not_run(diagnosis->findings, rules, "the links that a guest sees may be made up");
		return;
	}

	double capacity =
		capacity_mbps(hop.found) + (device->other_half ? capacity_mbps(&device->other_half->pcie) : 0);
	double needed = needed_mbps(diagnosis->host, device);
	struct finding *finding = findings_add(
		diagnosis->findings, rules, "Reseat the card, and look at the slot's BIOS settings.",
		"PCIe link: expected %s, found %s.", pcie_link_text(&best, expected), pcie_link_text(hop.found, found));

	if (!trained_badly(hop) && capacity >= needed) {
		finding->severity = SEVERITY_INFO;
		finding->advice = "The slot offers no more, and it is enough for the ports' rate.";
	} else if (capacity >= needed && only_manages(diagnosis->host, device)) {
		finding->severity = SEVERITY_INFO;
	} else if (!trained_badly(hop)) {
		finding->advice = findings_text(
			diagnosis->findings,
			"The slot offers no more: it carries %.0f of the ports' %.0f Gb/s. A better one would.",
			capacity / 1000, needed / 1000);
	}
	FOR_EACH(other, &diagnosis->host->devices)
		if (share_link(device, other))
			at_host_port(diagnosis, other, NULL, finding);
}

/* Whether it is slower than both a card's ports and that card's own link. */
static bool holds_a_card_back(const struct host *host, const struct pci_bridge *bridge)
{
	return ANY(device, &host->devices,
		   is_judged(device) && host_device_is_below(device, bridge) &&
			   capacity_mbps(&bridge->link) < MIN(needed_mbps(host, device), capacity_mbps(&device->pcie)));
}

/* One that is narrow by design may be no fault where there are GPUs, whose traffic need not leave the switch. */
static void check_uplink(const struct host_diagnosis *diagnosis, const struct pci_bridge *bridge)
{
	const struct host *host = diagnosis->host;
	struct hop hop = { &bridge->link, &bridge->capable, &bridge->parent->capable };
	char expected[PCIE_TEXT_SIZE], found[PCIE_TEXT_SIZE];
	struct finding *finding = NULL;
	struct pcie_link best = { lesser(hop.lower->speed_mts, hop.upper->speed_mts),
				  lesser(hop.lower->width, hop.upper->width) };
	bool is_by_design = !trained_badly(hop);

	if (!value_known(hop.found->speed_mts) || !value_known(hop.found->width) ||
	    (is_by_design && !holds_a_card_back(host, bridge)))
		return;
	FOR_EACH(device, &host->devices) {
		if (!is_judged(device) || !host_device_is_below(device, bridge))
			continue;
		finding = finding
				  ?: findings_add(diagnosis->findings, rules,
						  is_by_design ? "It can do no more, and is too slow for the card: try "
								 "another slot."
							       : "Reseat the switch's board or its cable, and look at "
								 "the BIOS settings.",
						  "PCIe link above the card, from %s to %s: expected %s, found %s.",
						  bridge->address, bridge->parent->address,
						  pcie_link_text(is_by_design ? &device->pcie : &best, expected),
						  pcie_link_text(hop.found, found));
		at_host_port(diagnosis, device, NULL, finding);
	}
	if (finding && is_by_design && host->platform.has_gpu)
		finding->severity = SEVERITY_INFO;
}

static bool has_gap(const struct pcie_link *link)
{
	return state_is_gap(link->speed_mts.state) || state_is_gap(link->width.state);
}

static void run(const struct host_diagnosis *diagnosis)
{
	const struct host *host = diagnosis->host;
	bool some_link_is_known = false;

	FOR_EACH(device, &host->devices) {
		some_link_is_known |= value_known(device->pcie.width) && value_known(device->pcie_capable.width);
		if (!is_judged(device))
			continue;
		if (has_gap(&device->pcie) || has_gap(&device->pcie_capable))
			host_value_unread(diagnosis, device, NULL, "the PCIe link");
		check_card(diagnosis, device);
	}

	/* The switches that a guest sees are made up. */
	FOR_EACH(bridge, &host->platform.bridges)
		if ((*bridge)->parent && !value_is(host->platform.is_guest, true))
			check_uplink(diagnosis, *bridge);
	if (!some_link_is_known)
		findings_not_run(diagnosis->findings, rules, "no device shows a PCIe link");
}

HOST_RULE_FAMILY(host_pcie, rules, run, .reads = HOST_PCI_TREE | HOST_PCI_BUS);
