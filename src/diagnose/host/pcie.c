/* The way from a card to the processor. */
#include "diagnose/host/rules.h"
#include "fields/smp.h"

static const struct rule rules[] = { { "pcie-degraded", SEVERITY_WARNING,
				       "A PCIe link is below the card's capability" } };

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

static void check_link(const struct host_diagnosis *diagnosis, const struct host_device *device)
{
	const struct pcie_link *found = &device->pcie, *card = &device->pcie_capable, *slot = &device->pcie_slot;
	char expected_text[PCIE_TEXT_SIZE], found_text[PCIE_TEXT_SIZE];

	if (pcie_has_gap(found) || pcie_has_gap(card))
		host_value_unread(diagnosis, device, NULL, "the PCIe link");
	if (!is_below(found->speed_mts, card->speed_mts) && !is_below(found->width, card->width))
		return;

	bool slot_is_limit = !is_below_both(found->speed_mts, card->speed_mts, slot->speed_mts) &&
			     !is_below_both(found->width, card->width, slot->width);
	struct finding *finding = findings_add(diagnosis->findings, rules,
					       slot_is_limit ? "The slot offers no more: a better one would."
							     : "Reseat the card, and look at the slot's BIOS settings.",
					       "PCIe link: expected %s, found %s.", pcie_link_text(card, expected_text),
					       pcie_link_text(found, found_text));

	at_host_port(diagnosis, device, NULL, finding);
	if (slot_is_limit && pcie_carries_ports(device)) {
		finding->severity = SEVERITY_INFO;
		finding->advice = "The slot offers no more, and it is enough for the ports' rate.";
	}
}

static void run(const struct host_diagnosis *diagnosis)
{
	bool some_link_is_known = false;

	FOR_EACH(device, &diagnosis->host->devices) {
		some_link_is_known |= value_known(device->pcie.width) && value_known(device->pcie_capable.width);
		if (!value_is(device->is_virtual_function, true) && !value_is(device->is_planes, true))
			check_link(diagnosis, device);
	}
	if (!some_link_is_known)
		findings_not_run(diagnosis->findings, rules, "no device shows a PCIe link");
}

HOST_RULE_FAMILY(host_pcie, rules, run, .reads = HOST_LINK | HOST_PCI);
