/* Links that are there, against the speed and the width that the plan gives them. */
#include "diagnose/physical/physical.h"
#include "diagnose/plan/comparison.h"
#include "fabric/boxes.h"

static const char *rate_text(struct findings *findings, struct planned_rate rate)
{
	AUTO(out) struct out text = { 0 };

	if (rate.lanes)
		out_printf(&text, "%ux ", rate.lanes);
	if (rate.speed)
		out_printf(&text, "%s ", speeds[rate.speed].name);
	if (rate.gbps)
		out_printf(&text, "%g Gb/s ", rate.gbps);
	return findings_text(findings, "%.*s", (int)text.used - 1, text.data);
}

static bool warns_of_rate(const struct finding *finding)
{
	return finding->severity > SEVERITY_INFO && IS_ONE_OF(finding->rule->name, "link-narrow", "link-slow");
}

/* A link that is better than planned is no fault. An XDR cable's lanes are spread over its planes. */
static bool check_rate(const struct diagnosis *diagnosis, const struct rule *rule, const struct plan_link *link,
		       const struct port *port)
{
	const struct box *box = box_of(diagnosis->boxes, port->node) ?: box_of(diagnosis->boxes, port->peer->node);
	struct planned_rate planned = link->rate,
			    found = { port_lanes(port) * (box ? box->planes : 1), port_speed(port) };

	if (!found.lanes || !found.speed)
		return false;
	found.gbps = found.lanes * speeds[found.speed].nominal_gbps;
	if (found.lanes >= planned.lanes && found.speed >= planned.speed && found.gbps >= planned.gbps)
		return true;
	found.gbps = planned.gbps ? found.gbps : 0;

	const char *is = rate_text(diagnosis->findings, found), *should_be = rate_text(diagnosis->findings, planned);
	struct finding *finding =
		findings_add(diagnosis->findings, rule,
			     "Check the type of the cable and what both ends have enabled, then reseat the cable. Or "
			     "correct the plan.",
			     "It runs at %s. Planned %s: %s.", is, place_in_plan(diagnosis, link), should_be);

	finding->is = is;
	finding->should_be = should_be;
	at_link(diagnosis, port_leads_link(port) ? port : port->peer, finding);
	return true;
}

void plan_check_rates(const struct diagnosis *diagnosis, const struct rule *rule)
{
	AUTO(memory) struct finding **warnings = findings_at_ports(diagnosis, warns_of_rate);
	size_t unread = 0, unknown = 0;

	FOR_EACH(link, &diagnosis->plan->links) {
		const struct port *port =
			link->rate.lanes || link->rate.speed || link->rate.gbps ? planned_cable(link) : NULL;

		unread += link->has_unread_rate;
		if (port && !warnings[port->index] && !is_later_plane(diagnosis, link))
			unknown += !check_rate(diagnosis, rule, link, port);
	}
	if (unread)
		findings_not_run(diagnosis->findings, rule,
				 findings_text(diagnosis->findings,
					       "for %zu of the planned links: write their rate as NDR, 4x or 400G",
					       unread));
	if (unknown)
		findings_not_run(diagnosis->findings, rule,
				 findings_text(diagnosis->findings, "for %zu links whose rate is not known", unknown));
}
