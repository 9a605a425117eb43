/* The driver's complaints in the kernel's log. */
#include <inttypes.h>

#include "diagnose/host/rules.h"

static const struct rule rules[] = { { "kernel-error", SEVERITY_ERROR,
				       "The kernel's log says that a card failed or is hot" } };

static const struct {
	enum severity severity;
	const char *advice;
} troubles[] = {
	[TROUBLE_FATAL] = { SEVERITY_ERROR, "The card or its firmware stopped working: restart the machine, and "
					    "replace the card if it recurs." },
	[TROUBLE_HEAT] = { SEVERITY_WARNING, "Look at the fans and at the air's way to the card." },
	[TROUBLE_PASSING] = { SEVERITY_INFO, "By itself this is no fault, but it may explain one." },
};

/* The card may have recovered since, and the other rules say how it is now. */
static bool is_old(const struct host_diagnosis *diagnosis, const struct kernel_message *message)
{
	return value_known(message->age_seconds) && message->age_seconds.number >= diagnosis->quiet_seconds;
}

static enum severity severity_of(const struct host_diagnosis *diagnosis, const struct kernel_message *message)
{
	return is_old(diagnosis, message) ? SEVERITY_INFO : troubles[message->pattern->trouble].severity;
}

/* A card that fails says so in several ways. */
static bool is_worst_of_its_card(const struct host_diagnosis *diagnosis, const struct kernel_message *message)
{
	FOR_EACH(other, &diagnosis->host->platform.messages) {
		int order = COMPARE(severity_of(diagnosis, other), severity_of(diagnosis, message)) ?: COMPARE(message->pattern->trouble, other->pattern->trouble) ?: COMPARE(message, other);
		bool same_card = pci_same_slot(other->address, message->address);

		if (same_card && order > 0)
			return false;
	}
	return true;
}

/* A card that has lost its device still matters. One that was excluded, or never had one, does not. */
static bool is_of_interest(const struct host *host, const struct kernel_message *message)
{
	if (!*message->address)
		return true;
	FOR_EACH(device, &host->devices)
		if (pci_same_slot(device->pci_address.text, message->address))
			return host_device_is_network(device) || message->pattern->trouble != TROUBLE_PASSING;
	return !host->excluded && message->pattern->trouble == TROUBLE_FATAL;
}

static void report(const struct host_diagnosis *diagnosis, const struct kernel_message *message)
{
	struct findings *findings = diagnosis->findings;
	const char *age = value_known(message->age_seconds)
				  ? findings_text(findings, " %" PRIu64 " min ago", message->age_seconds.number / 60)
				  : "";
	const char *repeats =
		message->count > 1 ? findings_text(findings, ", the last of %" PRIu64 " times", message->count) : "";
	struct finding *finding = findings_add(findings, rules, troubles[message->pattern->trouble].advice,
					       "The kernel said \"%.200s\"%s%s.", message->last_text, age, repeats);

	finding->severity = severity_of(diagnosis, message);
	if (is_old(diagnosis, message))
		finding->advice = "That is before the quiet window.";
	FOR_EACH(device, &diagnosis->host->devices)
		if (pci_same_slot(device->pci_address.text, message->address))
			at_host_port(diagnosis, device, NULL, finding);
	if (!finding->ports.count && *message->address)
		finding_add_port(findings, finding, 0, message->address, 0);
}

static void run(const struct host_diagnosis *diagnosis)
{
	const struct platform *platform = &diagnosis->host->platform;

	if (platform->log_state != VALUE_READ)
		findings_not_run(diagnosis->findings, rules,
				 platform->log_state == VALUE_DENIED ? NEEDS_ROOT : "there is no /dev/kmsg");
	FOR_EACH(message, &platform->messages)
		if (is_of_interest(diagnosis->host, message) && is_worst_of_its_card(diagnosis, message))
			report(diagnosis, message);
}

HOST_RULE_FAMILY(host_kernel_log, rules, run, .reads = HOST_KERNEL_LOG);
