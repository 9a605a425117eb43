/*
 * Counters of a RoCE port that rose since the checks that --state remembers. Only those count that this node, or its
 * own cable, is to blame for. Retransmissions, timeouts, discards and pauses come from the path or a peer, and RNR NAKs
 * and access errors from the application: none of those is judged.
 */
#include <inttypes.h>

#include "diagnose/host/roce.h"
#include "host/counter_names.h"

enum { ETHERNET_ERRORS, PAUSE_STORM, DMA_ERRORS };

static const struct rule rules[] = {
	[ETHERNET_ERRORS] = { "ethernet-errors", SEVERITY_WARNING, "With --state: a RoCE link keeps damaging frames" },
	[PAUSE_STORM] = { "pause-storm", SEVERITY_WARNING,
			  "With --state: an adapter stalled while it paused the switch" },
	[DMA_ERRORS] = { "dma-errors", SEVERITY_WARNING, "With --state: an adapter failed to reach memory" },
};

/* A few damaged frames are normal, and a cut-through switch passes on those of other links. */
enum { ERRORS_AN_HOUR = 120, LOSSES_AN_HOUR = 1 };

struct subject {
	const struct host_diagnosis *diagnosis;
	const struct host_device *device;
	const struct host_port *port;
	struct state_record record;
};

static void report(const struct subject *at, const struct rule *rule, const char *advice, const char *what,
		   const char *where, struct recent_rise rise)
{
	at_ports_alike(at->diagnosis, at->device, at->port,
		       findings_add(at->diagnosis->findings, rule, advice,
				    "%s of %s: %" PRIu64 " of late. This clears after %" PRIu64 " s more of quiet.",
				    what, where, rise.count, rise.seconds_left));
}

static struct recent_rise rise_of(const struct subject *at, const struct ethernet_link *link,
				  enum ethernet_counter counter, unsigned allowed_per_hour)
{
	AUTO(memory) char *key = format_text("%s/%s", link->name, ethernet_counter_names[counter].row.key);

	return state_rise(at->record, key, link->counters[counter], allowed_per_hour);
}

/* A link that falls also damages frames, and a damaged frame is one that FEC failed on: each is one finding. */
static void check_link(const struct subject *at, const struct ethernet_link *link, bool is_known_to_flap)
{
	static const char cable[] = "Clean, reseat or replace the cable.";
	struct recent_rise losses = rise_of(at, link, CARRIER_LOSSES, LOSSES_AN_HOUR);
	struct recent_rise frames = rise_of(at, link, CRC_ERRORS, ERRORS_AN_HOUR);
	struct recent_rise failures = rise_of(at, link, FEC_FAILURES, ERRORS_AN_HOUR);
	struct recent_rise storms = rise_of(at, link, PAUSE_STORMS, 0);

	if (state_is_gap(link->counters[CRC_ERRORS].state))
		host_value_unread(at->diagnosis, at->device, at->port,
				  findings_text(at->diagnosis->findings, "the statistics of %s", link->name));
	if (storms.count)
		report(at, &rules[PAUSE_STORM],
		       "It could not hand packets to the host, and held up the network: look at PCIe and the kernel's "
		       "log.",
		       "Pause storms", link->name, storms);
	if (is_known_to_flap || value_is(link->is_up, false))
		return;
	if (losses.count)
		report(at, rule_named("port-flapping", OF_HOST), cable, "Link losses", link->name, losses);
	else if (failures.count)
		report(at, &rules[ETHERNET_ERRORS], cable, "Uncorrected FEC errors", link->name, failures);
	else if (frames.count)
		report(at, &rules[ETHERNET_ERRORS], cable, "CRC errors", link->name, frames);
}

static void run(const struct host_diagnosis *diagnosis)
{
	bool has_links = false, has_counters = false;

	FOR_EACH_HOST_PORT(device, port, diagnosis->host) {
		if (!port->roce.links.count)
			continue;

		const struct subject at = { diagnosis, device, port, host_state_of(diagnosis->state, device, port) };
		struct recent_rise failures = state_rise(at.record, "pci_errors", port->roce.pci_errors, 0);
		bool is_known_to_flap = host_port_has_finding(diagnosis, device, port, "port-flapping");

		if (failures.count)
			report(&at, &rules[DMA_ERRORS], "Look at the kernel's log for PCIe and IOMMU errors.",
			       "PCI errors", device->name, failures);
		FOR_EACH(link, &port->roce.links) {
			check_link(&at, link, is_known_to_flap);
			has_counters |=
				value_known(link->counters[CRC_ERRORS]) || value_known(link->counters[FEC_FAILURES]);
		}
		has_links = true;
	}
	if (has_links && !has_counters)
		findings_not_run(diagnosis->findings, &rules[ETHERNET_ERRORS], "no RoCE port shows such counters");
}

HOST_RULE_FAMILY(host_roce_errors, rules, run, .reads = ROCE_RULES_READ | HOST_ROCE_FAULTS, .needs_state = true);
