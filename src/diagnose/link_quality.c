/* Links over a longer time than the window, and links whose ends disagree. */
#include <inttypes.h>

#include "base/clock.h"
#include "diagnose/error_rates.h"
#include "diagnose/rules.h"

enum { LINK_FLAPPING, BIT_ERROR_RATE, FEC_STRAINED, LINK_MISMATCH };

static const struct rule rules[] = {
	[LINK_FLAPPING] = { "link-flapping", SEVERITY_ERROR, "A link keeps going down (needs --since)" },
	[BIT_ERROR_RATE] = { "bit-error-rate", SEVERITY_ERROR, "The error rate after FEC is over the threshold" },
	[FEC_STRAINED] = { "fec-strained", SEVERITY_INFO, "The error rate before FEC leaves little margin" },
	[LINK_MISMATCH] = { "link-mismatch", SEVERITY_INFO, "The ends of a link disagree on MTU, VLs or FEC" },
};

#define DAY (SECOND * 24 * 3600)
#define TIME_TO_JUDGE (SECOND * 125 * 60)

static const char *duration_text(struct findings *findings, int64_t duration)
{
	double seconds = in_seconds(duration);

	if (seconds < 120)
		return findings_text(findings, "%.1f s", seconds);
	return seconds < 7200 ? findings_text(findings, "%.0f min", seconds / 60)
			      : findings_text(findings, "%.1f h", seconds / 3600);
}

/* The same port in the older fabric, if the same cable was in it; else NULL. */
static const struct port *as_it_was(const struct diagnosis *diagnosis, const struct port *port)
{
	const struct node *node = diagnosis->since ? fabric_node_of_guid(diagnosis->since, port->node->guid) : NULL;
	const struct port *old =
		node && !node->twin && port->number <= node->port_count ? &node->ports[port->number] : NULL;

	if (!old || !old->peer || old->peer->node->guid != port->peer->node->guid ||
	    old->peer->number != port->peer->number)
		return NULL;
	return old;
}

/* A node that reboots starts counting afresh, so only what both ends counted was involuntary. */
static void check_flaps(const struct diagnosis *diagnosis, const struct port *port, struct rise near, struct rise far)
{
	uint64_t downs = MIN(near.gain.number, far.gain.number);
	int64_t days = howmany(near.interval, DAY);

	/* Over several days, so many that some day must have had its share. */
	if (near.interval > 0 && downs > (diagnosis->thresholds->flaps - 1) * days)
		at_link(diagnosis, port,
			findings_add(diagnosis->findings, &rules[LINK_FLAPPING], "Reseat or replace the cable.",
				     "It went down %" PRIu64
				     " times in the %s since the snapshot, with both ends running.",
				     downs, duration_text(diagnosis->findings, near.interval)))
			->weight = downs;
}

static void check_rate_after_fec(const struct diagnosis *diagnosis, const struct port *old, const struct port *port)
{
	struct error_rate near = rate_after_fec(diagnosis->thresholds, old, port);
	struct error_rate far = rate_after_fec(diagnosis->thresholds, old->peer, port->peer);
	bool far_is_worse = far.errors && !(near.rate * far.limit >= far.rate * near.limit);
	struct error_rate worse = far_is_worse ? far : near;
	const struct port *receiver = far_is_worse ? port->peer : port;

	if (worse.errors < FEWEST_ERRORS_FOR_RATE || !(worse.rate > worse.limit / 2))
		return;

	struct finding *finding = findings_add(
		diagnosis->findings, &rules[BIT_ERROR_RATE], "Clean and reseat the cable, or replace it.",
		"%" PRIu64 " errors after FEC in %s at %s: a bit error rate of %.1e, where the limit is %.0e.",
		worse.errors, duration_text(diagnosis->findings, worse.interval), receiver->node->name, worse.rate,
		worse.limit);

	finding->severity = worse.rate > worse.limit ? SEVERITY_ERROR : SEVERITY_WARNING;
	at_link(diagnosis, receiver, finding)->weight = worse.rate;
}

static void check_rate_before_fec(const struct diagnosis *diagnosis, const struct port *old, const struct port *port)
{
	struct error_rate raw = rate_before_fec(diagnosis->thresholds, diagnosis->has_window ? NULL : old, port);

	if (raw.rate > raw.limit)
		at_link(diagnosis, port,
			findings_add(diagnosis->findings, &rules[FEC_STRAINED],
				     "FEC still mends them. Clean the connectors at the next chance.",
				     "A bit error rate of %.1e before FEC at %s, over %.0e.", raw.rate,
				     port->node->name, raw.limit))
			->weight = raw.rate;
}

/* Gives whether both ends had counters, then and now. */
static bool check_history(const struct diagnosis *diagnosis, const struct port *old, const struct port *port)
{
	struct rise near = counter_rise_between(old, port, COUNTER_LINK_DOWNED);
	struct rise far = counter_rise_between(old->peer, port->peer, COUNTER_LINK_DOWNED);

	check_flaps(diagnosis, port, near, far);
	/* Errors are normal while a link trains. Those that are rising now have their finding. */
	if (!near.gain.number && !far.gain.number && !diagnosis->has_link_error[port->index])
		check_rate_after_fec(diagnosis, old, port);
	return value_known(near.gain) && value_known(far.gain);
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

/* NULL if every link was judged since the snapshot. */
static const char *why_not_judged(const struct diagnosis *diagnosis, size_t judged)
{
	size_t links = diagnosis->findings->summary.links;

	if (!diagnosis->findings->summary.ports_read)
		return NO_COUNTERS(diagnosis);
	if (!diagnosis->since)
		return "the window is too short to judge: give --since a snapshot";
	if (!judged)
		return "the file of --since has no counters of these links";
	if (diagnosis->fabric->started <= diagnosis->since->started)
		return "the snapshot of --since is not older than this sweep";
	return judged == links ? NULL
			       : findings_text(diagnosis->findings,
					       "on %zu of the links, which lack counters then or now", links - judged);
}

static void note_limits(const struct diagnosis *diagnosis, size_t judged)
{
	struct findings *findings = diagnosis->findings;
	const char *reason = why_not_judged(diagnosis, judged);
	int64_t age = judged ? diagnosis->fabric->started - diagnosis->since->started : 0;

	if (age > 0 && age < TIME_TO_JUDGE)
		findings_not_run(findings, &rules[BIT_ERROR_RATE],
				 "the time since the snapshot is too short to judge low rates: that takes 125 min");
	if (reason) {
		findings_not_run(findings, &rules[LINK_FLAPPING], reason);
		findings_not_run(findings, &rules[BIT_ERROR_RATE], reason);
	}
	if (age <= 0)
		needs_window(diagnosis, &rules[FEC_STRAINED]);
}

static void run(const struct diagnosis *diagnosis)
{
	size_t judged = 0, with_settings = 0;

	FOR_EACH_LINK(port, diagnosis->fabric) {
		const struct port *old = as_it_was(diagnosis, port);

		judged += old && check_history(diagnosis, old, port);
		if (!diagnosis->has_link_error[port->index]) {
			check_rate_before_fec(diagnosis, old, port);
			check_rate_before_fec(diagnosis, old ? old->peer : NULL, port->peer);
		}
		check_agreement(diagnosis, port);
		with_settings += value_known(port_value(port, &port_info.mtu));
	}
	note_limits(diagnosis, judged);
	if (!with_settings && diagnosis->fabric->is_file)
		findings_not_run(diagnosis->findings, &rules[LINK_MISMATCH], NOT_IN_FILE);
}

RULE_FAMILY(link_quality, rules, run);
