/* Links by their registers: weak light, and the error rates and falls that they have counted since they were cleared.
 */
#include <inttypes.h>

#include "base/clock.h"
#include "diagnose/link_downs.h"
#include "diagnose/link_quality.h"
#include "diagnose/physical/cable_fault.h"
#include "diagnose/since.h"
#include "fabric/naming.h"

enum { OPTICS_WEAK };

static const struct rule rules[] = {
	[OPTICS_WEAK] = { "optics-weak", SEVERITY_WARNING, "A lane has less light than its module allows",
			  .is_physical = true },
};

/* Since the port of --since, if that has them and they were not cleared after it. */
static struct bit_errors bit_errors_of(const struct diagnosis *diagnosis, const struct port *port)
{
	const struct port *old = port_as_it_was(diagnosis, port);
	struct bit_errors now = port_bit_errors(port), then = old ? port_bit_errors(old) : (struct bit_errors){ 0 };

	if (then.received_bits < now.received_bits && then.milliseconds < now.milliseconds &&
	    then.symbol_errors <= now.symbol_errors && then.effective_errors <= now.effective_errors) {
		now.milliseconds -= then.milliseconds;
		now.received_bits -= then.received_bits;
		now.symbol_errors -= then.symbol_errors;
		now.effective_errors -= then.effective_errors;
	}
	return now;
}

static int64_t interval_of(uint64_t milliseconds)
{
	return (int64_t)MIN(milliseconds, INT64_MAX / MILLISECOND / 2) * MILLISECOND;
}

/* Up to EDR, the register of symbol errors counts those after FEC. */
static struct error_rate rate_at(const struct diagnosis *diagnosis, const struct port *port)
{
	struct bit_errors counts = bit_errors_of(diagnosis, port);
	double bits = (double)counts.received_bits;
	struct error_rate symbols = (port_speed(port) >= SPEED_HDR ? judge_symbol_errors : judge_lost_blocks)(
		diagnosis->thresholds, port, counts.symbol_errors, bits);
	struct error_rate resent = judge_lost_blocks(diagnosis->thresholds, port, counts.effective_errors, bits);

	/* An average over months may be one old burst. That is no error if it was resent, or came with a fall. */
	resent.verdict = MIN(resent.verdict, SEVERITY_WARNING);
	if (port_last_down(port).code)
		symbols.verdict = MIN(symbols.verdict, SEVERITY_WARNING);

	struct error_rate worse = resent.verdict > symbols.verdict ? resent : symbols;

	worse.interval = interval_of(counts.milliseconds);
	return worse;
}

static bool check_rate(const struct diagnosis *diagnosis, const struct port *port)
{
	struct error_rate near = rate_at(diagnosis, port), far = rate_at(diagnosis, port->peer);

	return rate_is_worse(far, near) ? report_error_rate(diagnosis, port->peer, far)
					: report_error_rate(diagnosis, port, near);
}

/* A peer that loses power looks like a failing cable to this end, so its uptime must cover the time of the count. */
static bool check_falls(const struct diagnosis *diagnosis, const struct rule *rule, const struct port *port)
{
	struct last_down down = port_last_down(port);
	uint64_t milliseconds = port_bit_errors(port).milliseconds;
	int64_t interval = interval_of(milliseconds);

	if (!down.code || down.was_meant || !downs_are_many(down.count.number, diagnosis->thresholds->flaps, interval))
		return false;

	bool peer_ran = node_firmware(port->peer->node).uptime_seconds.number >= milliseconds / 1000 ||
			downs_are_many(port_last_down(port->peer).count.number, diagnosis->thresholds->flaps, interval);

	if (!peer_ran && !downs_are_many(down.count.number, diagnosis->thresholds->restarts, interval))
		return false;

	struct findings *findings = diagnosis->findings;
	struct finding *finding = findings_add(
		findings, rule,
		peer_ran ? "Reseat or replace the cable." : "If nobody restarted it, look for the cause in its log.",
		"It went down %" PRIu64 " times in the last %s, %s.", down.count.number,
		duration_text(findings, interval),
		peer_ran ? "with both ends running"
			 : findings_text(findings, "but %s may have restarted", port->peer->node->name));

	finding->severity = peer_ran ? SEVERITY_ERROR : SEVERITY_WARNING;
	at_link(diagnosis, port, finding)->weight = down.count.number;
	return true;
}

/* For each port: the finding that has its module replaced. */
struct condemned {
	struct finding *finding;
	enum faulty_part part;
};

static struct finding *finding_of_twin(const struct condemned *condemned, const struct cable_fault *fault,
				       const struct module *module)
{
	FOR_EACH_PORT(other, fault->port->node) {
		if (!condemned[other->index].finding || condemned[other->index].part != fault->part)
			continue;

		struct module others = port_module(other);

		if (share_a_module(module, &others))
			return condemned[other->index].finding;
	}
	return NULL;
}

static bool check_light(const struct diagnosis *diagnosis, const struct port *port, struct condemned *condemned)
{
	struct findings *findings = diagnosis->findings;
	struct cable_fault fault = measured_fault(findings, port, port_lanes(port));

	if (fault.part < PART_FIBRE)
		return false;

	struct module module = port_module(fault.port);
	struct finding *finding = finding_of_twin(condemned, &fault, &module);

	if (finding) {
		finding->message = findings_text(findings, "%s Port %u of the same module is weak too.",
						 finding->message, fault.port->number);
		finding->ports.count -= finding->is_link; /* it is now about the module's ports */
		at_port(diagnosis, fault.port, finding)->is_link = false;
		return true;
	}
	finding = findings_add(findings, &rules[OPTICS_WEAK], fault.advice, "%s", fault.evidence);
	at_link(diagnosis, fault.port, finding);
	/* The halves of a transceiver have a fibre each. */
	if (fault.part == PART_SENDER || module.kind == MODULE_ACTIVE_CABLE)
		condemned[fault.port->index] = (struct condemned){ finding, fault.part };
	return true;
}

static void check_margin(const struct diagnosis *diagnosis, const struct port *port)
{
	struct error_rate raw = { .rate = port_bit_errors(port).raw_ber.number,
				  .limit = diagnosis->thresholds->raw_ber };

	report_strain(diagnosis, port, raw);
}

static bool is_strain(const struct finding *finding)
{
	return finding_is(finding, "fec-strained");
}

/* A link that is slow, or whose standard counters are stuck, may be losing traffic too. */
static bool tells_of_errors(const struct finding *finding)
{
	return finding_blames_cable(finding) &&
	       IS_ONE_OF(finding->rule->name, "link-errors", "link-flapping", "bit-error-rate");
}

/* Registers let another family's rule run with no earlier sweep. */
static void note_borrowed(const struct diagnosis *diagnosis, const char *name, size_t judged, size_t ends)
{
	const struct rule *rule = rule_named(name, OF_FABRIC);

	if (judged && findings_take_back_not_run(diagnosis->findings, rule))
		note_unjudged(diagnosis, rule, ends - judged);
}

static void run(const struct diagnosis *diagnosis)
{
	if (!needs_physical(diagnosis, rules, COUNT_OF(rules)))
		return;

	const struct rule *flapping = rule_named("link-flapping", OF_FABRIC);
	AUTO(memory) struct finding **blames = findings_at_ports(diagnosis, finding_blames_cable);
	AUTO(memory) struct finding **errors = findings_at_ports(diagnosis, tells_of_errors);
	AUTO(memory) struct finding **strains = findings_at_ports(diagnosis, is_strain);
	AUTO(memory) struct condemned *condemned = allocate(diagnosis->fabric->port_count, sizeof(*condemned));
	size_t ends = 0, with_module = 0, with_rates = 0, with_falls = 0;

	FOR_EACH_LINK(port, diagnosis->fabric) {
		if (link_is_internal(port) || port->is_left_out)
			continue;
		for (const struct port *end = port; end; end = end == port ? port->peer : NULL) {
			ends++;
			with_module += port_module(end).state == VALUE_READ;
			with_rates += port_bit_errors(end).state == VALUE_READ;
			with_falls += port_last_down(end).state == VALUE_READ;
		}
		if (errors[port->index] || check_falls(diagnosis, flapping, port) ||
		    check_falls(diagnosis, flapping, port->peer) || check_rate(diagnosis, port) ||
		    blames[port->index] || check_light(diagnosis, port, condemned) || strains[port->index])
			continue;
		check_margin(diagnosis, port);
		check_margin(diagnosis, port->peer);
	}
	note_unjudged(diagnosis, &rules[OPTICS_WEAK], ends - with_module);
	note_borrowed(diagnosis, "link-flapping", MIN(with_falls, with_rates), ends);
	note_borrowed(diagnosis, "bit-error-rate", with_rates, ends);
	note_borrowed(diagnosis, "fec-strained", with_rates, ends);
}

RULE_FAMILY(physical_links, rules, run);
