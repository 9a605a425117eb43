#include "diagnose/since.h"

#include "base/clock.h"
#include "fabric/counters.h"

const struct port *port_as_it_was(const struct diagnosis *diagnosis, const struct port *port)
{
	const struct port *old =
		diagnosis->since ? fabric_port_numbered(diagnosis->since, port->node->guid, port->number) : NULL;

	if (!old || !old->peer || old->peer->node->guid != port->peer->node->guid ||
	    old->peer->number != port->peer->number)
		return NULL;
	return old;
}

bool link_has_history(const struct port *old, const struct port *port)
{
	return !port->is_left_out && old && value_known(counter_rise_between(old, port, COUNTER_LINK_DOWNED).gain) &&
	       value_known(counter_rise_between(old->peer, port->peer, COUNTER_LINK_DOWNED).gain);
}

/* NULL if every link was judged since the snapshot. */
static const char *why_not_judged(const struct diagnosis *diagnosis, size_t judged)
{
	size_t links = diagnosis->findings->summary.links;

	if (!diagnosis->findings->summary.ports_read)
		return why_no_counters(diagnosis);
	if (!diagnosis->since)
		return NO_PAST;
	if (!judged)
		return "the file of --since has no counters of these links";
	if (diagnosis->fabric->started <= diagnosis->since->started)
		return "the snapshot of --since is not older than this sweep";
	return judged == links ? NULL
			       : findings_text(diagnosis->findings,
					       "on %zu of the links, which lack counters then or now", links - judged);
}

void needs_history(const struct diagnosis *diagnosis, const struct rule *rule, size_t judged)
{
	const char *reason = why_not_judged(diagnosis, judged);

	if (reason)
		findings_not_run(diagnosis->findings, rule, reason);
}

const char *duration_text(struct findings *findings, int64_t duration)
{
	double seconds = in_seconds(duration);

	if (seconds < 120)
		return findings_text(findings, "%.1f s", seconds);
	return seconds < 7200 ? findings_text(findings, "%.0f min", seconds / 60)
			      : findings_text(findings, "%.1f h", seconds / 3600);
}
