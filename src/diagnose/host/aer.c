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

/* A function, with the bridge at the upper end of its link. */
struct end {
	const char *address;
	const struct pcie_errors *errors;
	const struct pci_bridge *upper; /* NULL if it is not known */
	uint64_t recent;
};

typedef VECTOR(struct end) end_list;

/*
 * Probing the bus at boot often leaves a few non-fatal errors, so only their rise counts. A fatal one has reset the
 * link. With a state it drains for the quiet window; without, nothing tells how old it is.
 */
static void add_if_faulty(const struct host_diagnosis *diagnosis, end_list *ends, struct end end)
{
	const struct pcie_errors *errors = end.errors;

	end.recent = diagnosis->state
			     ? rise_of(diagnosis, end.address, "fatal", errors->fatal, true).count +
				       rise_of(diagnosis, end.address, "nonfatal", errors->nonfatal, false).count
			     : errors->fatal.number;
	if (errors->fatal.number || errors->nonfatal.number || errors->correctable.number >= CORRECTED_WORTH_A_NOTE)
		PUSH(ends, end);
}

/* Both ends, and each function of a card, may count the same error. */
static bool is_worst_of_its_link(const struct end *end, const end_list *ends)
{
	return !ANY(other, ends,
		    end->upper && other->upper == end->upper &&
			    (COMPARE(other->recent, end->recent) ?: COMPARE(end, other)) > 0);
}

static void report(const struct host_diagnosis *diagnosis, const struct end *end)
{
	const struct pcie_errors *errors = end->errors;
	struct finding *finding =
		findings_add(diagnosis->findings, rules,
			     end->recent ? "Reseat the card or its riser; the kernel's log has the details."
					 : "With --state, more uncorrectable ones are a warning.",
			     "PCIe errors (AER) at %s since the machine started: %" PRIu64 " fatal, %" PRIu64
			     " non-fatal, %" PRIu64 " corrected.",
			     end->address, errors->fatal.number, errors->nonfatal.number, errors->correctable.number);

	finding->severity = end->recent ? SEVERITY_WARNING : SEVERITY_INFO;
	FOR_EACH(device, &diagnosis->host->devices)
		if (errors == &device->pcie_errors || host_device_is_below(device, end->upper))
			at_host_port(diagnosis, device, NULL, finding);
}

static void run(const struct host_diagnosis *diagnosis)
{
	const struct host *host = diagnosis->host;
	AUTO(vector) end_list ends = { 0 };

	FOR_EACH(device, &host->devices)
		if (device->pci_address.text)
			add_if_faulty(diagnosis, &ends,
				      (struct end){ device->pci_address.text, &device->pcie_errors, device->bridge });
	FOR_EACH(entry, &host->platform.bridges) {
		const struct pci_bridge *bridge = *entry;
		bool faces_up = bridge->link.width.state != VALUE_NOT_ASKED && bridge->parent;

		add_if_faulty(diagnosis, &ends,
			      (struct end){ bridge->address, &bridge->errors, faces_up ? bridge->parent : bridge });
	}
	FOR_EACH(end, &ends)
		if (is_worst_of_its_link(end, &ends))
			report(diagnosis, end);
}

HOST_RULE_FAMILY(host_aer, rules, run, .reads = HOST_PCI_TREE | HOST_PLATFORM);
