/* Links over a longer time than the window, and links whose ends disagree. */
#include "diagnose/link_quality.h"

#include <inttypes.h>

#include "base/clock.h"
#include "diagnose/since.h"

enum { BIT_ERROR_RATE, FEC_STRAINED, LINK_MISMATCH };

static const struct rule rules[] = {
	[BIT_ERROR_RATE] = { "bit-error-rate", SEVERITY_ERROR, "The error rate after FEC is over the threshold" },
	[FEC_STRAINED] = { "fec-strained", SEVERITY_INFO, "The error rate before FEC leaves little margin" },
	[LINK_MISMATCH] = { "link-mismatch", SEVERITY_INFO, "The ends of a link disagree on MTU, VLs or FEC" },
};

#define TIME_TO_JUDGE (SECOND * 125 * 60)

/* Errors are normal while a link trains. Those that are rising now have their finding. */
static bool can_judge_rate(const struct diagnosis *diagnosis, const struct port *old, const struct port *port)
{
	return !counter_rise_between(old, port, COUNTER_LINK_DOWNED).gain.number &&
	       !counter_rise_between(old->peer, port->peer, COUNTER_LINK_DOWNED).gain.number &&
	       !diagnosis->has_link_error[port->index];
}

bool report_error_rate(const struct diagnosis *diagnosis, const struct port *receiver, struct error_rate rate)
{
	if (rate.verdict == SEVERITY_INFO)
		return false;

	struct finding *finding = findings_add(
		diagnosis->findings, &rules[BIT_ERROR_RATE], "Clean and reseat the cable, or replace it.",
		"%" PRIu64 " errors after FEC in %s at %s: a bit error rate of %.1e, where the limit is %.0e.",
		rate.errors, duration_text(diagnosis->findings, rate.interval), receiver->node->name, rate.rate,
		rate.limit);

	finding->severity = rate.verdict;
	at_link(diagnosis, receiver, finding)->weight = rate.rate;
	return true;
}

static void check_rate_after_fec(const struct diagnosis *diagnosis, const struct port *old, const struct port *port)
{
	struct error_rate near = rate_after_fec(diagnosis->thresholds, old, port);
	struct error_rate far = rate_after_fec(diagnosis->thresholds, old->peer, port->peer);

	if (rate_is_worse(far, near))
		report_error_rate(diagnosis, port->peer, far);
	else
		report_error_rate(diagnosis, port, near);
}

bool report_strain(const struct diagnosis *diagnosis, const struct port *receiver, struct error_rate raw)
{
	if (!(raw.rate > raw.limit))
		return false;
	at_link(diagnosis, receiver,
		findings_add(diagnosis->findings, &rules[FEC_STRAINED],
			     "FEC still mends them. Clean the connectors at the next chance.",
			     "A bit error rate of %s%.1e before FEC at %s, over %.0e.",
			     raw.is_saturated ? "at least " : "", raw.rate, receiver->node->name, raw.limit))
		->weight = raw.rate;
	return true;
}

/* Gives whether the port could not be judged, as its counter is stuck. At a rate of 1e-7, that takes NDR a day. */
static bool check_rate_before_fec(const struct diagnosis *diagnosis, const struct port *old, const struct port *port)
{
	struct error_rate raw = rate_before_fec(diagnosis->thresholds, diagnosis->has_window ? NULL : old, port);

	return !report_strain(diagnosis, port, raw) && raw.is_saturated;
}

static void check_agreement(const struct diagnosis *diagnosis, const struct port *port)
{
	static const struct {
		const struct field *field;
		const char *name;
	} settings[] = { { &port_info.mtu, "MTU" },
			 { &port_info.operational_vls, "VLs" },
			 { &port_info_extended.fec_mode, "FEC" } };

	if (!value_is(port_value(port, &port_info.state), PORT_ACTIVE))
		return;
	for (size_t at = 0; at < COUNT_OF(settings); at++) {
		const struct field *field = settings[at].field;
		struct value near = port_value(port, field), far = port_value(port->peer, field);

		if (value_known(near) && value_known(far) && near.number != far.number)
			at_link(diagnosis, port,
				findings_add(diagnosis->findings, &rules[LINK_MISMATCH],
					     "Packets may be dropped. Reset the port so that it is set up afresh.",
					     "%s: %s at %s, but %s at %s.", settings[at].name,
					     value_name(field->names, near.number) ?: "unknown", port->node->name,
					     value_name(field->names, far.number) ?: "unknown",
					     port->peer->node->name));
	}
}

static void note_limits(const struct diagnosis *diagnosis, size_t judged, size_t blind)
{
	struct findings *findings = diagnosis->findings;
	int64_t age = judged ? diagnosis->fabric->started - diagnosis->since->started : 0;

	if (age > 0 && age < TIME_TO_JUDGE && !findings_have(findings, rules[BIT_ERROR_RATE].name))
		findings_not_run(findings, &rules[BIT_ERROR_RATE],
				 "the time looked back is too short to judge low rates: that takes 125 min");
	needs_history(diagnosis, &rules[BIT_ERROR_RATE], judged);
	if (age <= 0)
		needs_window(diagnosis, &rules[FEC_STRAINED]);
	if (blind)
		findings_not_run(
			findings, &rules[FEC_STRAINED],
			findings_text(findings,
				      "on %zu of the ports, whose count of corrections is stuck at its maximum",
				      blind));
}

static void run(const struct diagnosis *diagnosis)
{
	size_t judged = 0, blind = 0, with_settings = 0;

	FOR_EACH_LINK(port, diagnosis->fabric) {
		const struct port *old = port_as_it_was(diagnosis, port);

		judged += link_has_history(old, port);
		if (old && can_judge_rate(diagnosis, old, port))
			check_rate_after_fec(diagnosis, old, port);
		if (!diagnosis->has_link_error[port->index]) {
			blind += check_rate_before_fec(diagnosis, old, port);
			blind += check_rate_before_fec(diagnosis, old ? old->peer : NULL, port->peer);
		}
		check_agreement(diagnosis, port);
		with_settings += value_known(port_value(port, &port_info.mtu));
	}
	note_limits(diagnosis, judged, blind);
	if (!with_settings && diagnosis->fabric->is_file)
		findings_not_run(diagnosis->findings, &rules[LINK_MISMATCH], NOT_IN_FILE);
}

RULE_FAMILY(link_quality, rules, run);
