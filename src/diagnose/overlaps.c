#include "diagnose/overlaps.h"

#include "diagnose/physical/physical.h"

static bool knows_where_cable_belongs(const struct finding *finding)
{
	return finding_is(finding, "plan-mismatch");
}

static bool sees_cable_out_of_place(const struct finding *finding)
{
	return IS_ONE_OF(finding->rule->name, "rail-mismatch", "looped-cable", "link-within-tier");
}

static bool sees_cable_unplanned(const struct finding *finding)
{
	return finding_is(finding, "plan-extra");
}

static bool knows_errors_go_on(const struct finding *finding)
{
	return finding->is_link && IS_ONE_OF(finding->rule->name, "link-flapping", "bit-error-rate");
}

static bool sees_only_totals(const struct finding *finding)
{
	return IS_ONE_OF(finding->rule->name, "errors-in-history", "counter-saturated");
}

static const struct overlap {
	bool (*says_more)(const struct finding *finding);
	bool (*says_less)(const struct finding *finding);
} overlaps[] = {
	{ knows_where_cable_belongs, sees_cable_out_of_place },
	{ sees_cable_out_of_place, sees_cable_unplanned },
	{ knows_errors_go_on, sees_only_totals },
};

/* One end is enough for a link. Any other finding must be told of at each of its ports. */
static struct finding *teller_of(const struct fabric *fabric, struct finding *const *tellers,
				 const struct finding *finding)
{
	struct finding *teller = NULL;

	for (size_t at = 0; at < finding_subjects(finding); at++) {
		const struct port *port = port_of_finding(fabric, &finding->ports.items[at]);
		struct finding *here = port ? tellers[port->index] : NULL;

		if (!here && port && port->peer)
			here = tellers[port->peer->index];
		if (!here && !finding->is_link)
			return NULL;
		teller = teller ?: here;
	}
	return teller;
}

void mark_overlaps(const struct diagnosis *diagnosis)
{
	for (const struct overlap *overlap = overlaps; overlap < overlaps + COUNT_OF(overlaps); overlap++) {
		AUTO(memory) struct finding **tellers = findings_at_ports(diagnosis, overlap->says_more);

		FOR_EACH(finding, &diagnosis->findings->list)
			if (overlap->says_less(*finding))
				(*finding)->told_by = teller_of(diagnosis->fabric, tellers, *finding);
	}
}
