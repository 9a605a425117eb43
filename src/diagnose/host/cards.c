/* Cards that should have an RDMA device, and have none. */
#include "diagnose/host/purpose.h"

static const struct rule rules[] = {
	{ "device-missing", SEVERITY_WARNING, "A card lacks the RDMA device that its like has, or that it had" },
};

static const struct pci_card *card_at(const struct host *host, const char *address)
{
	return FIND(card, &host->platform.cards, strcmp(card->address, address) == 0);
}

/* One device stands for both functions of a bond, and of a card with several ports. */
static bool is_served_by_a_neighbour(const struct host *host, const struct pci_card *card)
{
	return ANY(other, &host->platform.cards,
		   card->driver && other->has_rdma && pci_same_slot(other->address, card->address));
}

static bool lacks_device(const struct host *host, const struct pci_card *card)
{
	return !card->has_rdma && !pci_card_is_lent(card) && !is_served_by_a_neighbour(host, card);
}

static const struct pci_card *working_like(const struct host *host, const struct pci_card *card)
{
	return FIND(other, &host->platform.cards, other->has_rdma && other->model == card->model);
}

static void report(const struct host_diagnosis *diagnosis, const char *address, const char *evidence)
{
	const struct pci_card *card = card_at(diagnosis->host, address);
	const char *sign = !card	      ? ""
			   : !card->driver    ? " No driver is bound to it."
			   : card->has_netdev ? " It has a network interface, so RDMA may be switched off."
					      : "";

	/* A card's other functions went with it. */
	if (ANY(earlier, &diagnosis->findings->list,
		(*earlier)->rule == rules && pci_same_slot((*earlier)->ports.items->name, address)))
		return;
	finding_add_port(diagnosis->findings,
			 findings_add(diagnosis->findings, rules,
				      "Look for its address in the kernel's log, and at lspci.",
				      "The card at %s has no RDMA device, though %s.%s", address, evidence, sign),
			 0, address, 0);
}

/* Where the bus cannot be seen, an excluded device looks like a lost one. */
static bool is_lost(const struct host *host, const char *address)
{
	const struct pci_card *card = card_at(host, address);

	if (card)
		return lacks_device(host, card) && !working_like(host, card);
	return !host_device_at(host, address) && (host->platform.bus_state == VALUE_READ || !host->excluded);
}

/* By address, since a name may change. Virtual functions come and go, and so does a cloud's management port. */
static void check_against_state(const struct host_diagnosis *diagnosis)
{
	struct state_record seen = host_state_of_boot(diagnosis->state, diagnosis->host, "devices");
	AUTO(vector) name_list addresses = { 0 };

	state_list_keys(seen, &addresses);
	FOR_EACH(address, &addresses)
		if (is_pci_address(*address) && is_lost(diagnosis->host, *address))
			report(diagnosis, *address, "it had one at an earlier check");
	FOR_EACH(device, &diagnosis->host->devices)
		if (value_is(device->is_virtual_function, false) && !host_device_is_management(diagnosis->host, device))
			state_remember(seen, device->pci_address.text, true);
}

static void run(const struct host_diagnosis *diagnosis)
{
	const struct host *host = diagnosis->host;

	FOR_EACH(card, &host->platform.cards) {
		const struct pci_card *like = lacks_device(host, card) ? working_like(host, card) : NULL;

		if (like)
			report(diagnosis, card->address,
			       findings_text(diagnosis->findings, "its like at %s has one", like->address));
	}
	if (diagnosis->state)
		check_against_state(diagnosis);
	else if (host->platform.bus_state != VALUE_READ)
		findings_not_run(diagnosis->findings, rules, "the PCI bus cannot be seen");
}

HOST_RULE_FAMILY(host_cards, rules, run, .reads = HOST_PCI_BUS | HOST_PLATFORM);
