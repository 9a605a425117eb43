/* Errors that either end of a PCIe link has counted. */
#include <inttypes.h>

#include "diagnose/host/rules.h"

static const struct rule rules[] = { { "pcie-errors", SEVERITY_WARNING,
				       "A PCIe link on the way to a card has errors" } };

enum { CORRECTED_WORTH_A_NOTE = 100 };

static struct recent_rise rise_of(const struct host_diagnosis *diagnosis, const char *address, const char *kind,
				  struct value count, bool counts_from_zero)
{
	struct state_record record = host_state_of_boot(diagnosis->state, diagnosis->host, "pcie_errors");
	AUTO(memory) char *key = format_text("%s/%s", address, kind);

	if (counts_from_zero && value_known(count) && !value_known(state_recall(record, key)))
		state_remember(record, key, 0);
	return state_rise(record, key, count, 0);
}

/*
 * Probing the bus at boot often leaves a few non-fatal errors, so only their rise counts. A fatal one has reset the
 * link. With a state it drains for the quiet window; without, nothing tells how old it is.
 */
static struct finding *check_function(const struct host_diagnosis *diagnosis, const char *address,
				      const struct pcie_errors *errors)
{
	uint64_t fatal = errors->fatal.number, nonfatal = errors->nonfatal.number;
	uint64_t recent = diagnosis->state
				  ? rise_of(diagnosis, address, "fatal", errors->fatal, true).count +
					    rise_of(diagnosis, address, "nonfatal", errors->nonfatal, false).count
				  : fatal;

	if (!fatal && !nonfatal && errors->correctable.number < CORRECTED_WORTH_A_NOTE)
		return NULL;

	struct finding *finding =
		findings_add(diagnosis->findings, rules,
			     recent ? "Reseat the card or its riser; the kernel's log has the details."
				    : "With --state, more uncorrectable ones are a warning.",
			     "PCIe errors (AER) at %s since the machine started: %" PRIu64 " fatal, %" PRIu64
			     " non-fatal, %" PRIu64 " corrected.",
			     address, fatal, nonfatal, errors->correctable.number);

	finding->severity = recent ? SEVERITY_WARNING : SEVERITY_INFO;
	return finding;
}

static void run(const struct host_diagnosis *diagnosis)
{
	const struct host *host = diagnosis->host;
	struct finding *finding;

	FOR_EACH(device, &host->devices)
		if (device->pci_address.text &&
		    (finding = check_function(diagnosis, device->pci_address.text, &device->pcie_errors)))
			at_host_port(diagnosis, device, NULL, finding);
	FOR_EACH(bridge, &host->platform.bridges) {
		finding = check_function(diagnosis, (*bridge)->address, &(*bridge)->errors);
		FOR_EACH(device, &host->devices)
			if (finding && host_device_is_below(device, *bridge))
				at_host_port(diagnosis, device, NULL, finding);
	}
}

HOST_RULE_FAMILY(host_aer, rules, run, .reads = HOST_PCI_TREE | HOST_PLATFORM);
