/* Links that went down and came back. A node that restarts counts afresh, so only what both ends counted is a flap. */
#include "diagnose/link_downs.h"

#include <inttypes.h>

#include "base/clock.h"
#include "diagnose/absence/absence.h"
#include "diagnose/error_rates.h"
#include "diagnose/since.h"
#include "fabric/boxes.h"
#include "fabric/forwarding.h"
#include "fabric/hosts.h"

enum { LINK_FLAPPING, LINK_RESTARTED };

static const struct rule rules[] = {
	[LINK_FLAPPING] = { "link-flapping", SEVERITY_ERROR,
			    "A link keeps going down (needs a history, --since or --physical)" },
	[LINK_RESTARTED] = { "link-restarted", SEVERITY_INFO, "A link went down in the window, as in a reboot" },
};

/* The link-downs of one link that its other end counted. */
struct restart {
	const struct port *end;
	uint64_t downs;
	int64_t interval;
	const struct fabric_host *host; /* whose adapters restart together; NULL if the node has none */
};

typedef VECTOR(struct restart) restart_list;

static uint64_t downs_in_window(const struct port *port)
{
	return port_counter_rise(port, COUNTER_LINK_DOWNED).gain.number;
}

static bool counts_afresh(const struct port *port)
{
	struct rise downs = port_counter_rise(port, COUNTER_LINK_DOWNED);

	return !value_known(downs.gain) || downs.was_cleared || port_counter_rise(port, COUNTER_XMIT_DATA).was_cleared;
}

/* The chips of an XDR box restart together, and then neither end of a link between them has counted. */
static bool leads_to_other_switch(const struct port *port)
{
	uint64_t own = node_value(port->node, &node_info.system_guid).number;

	return leads_to_switch(port) &&
	       !(is_chip_of_four(port->node) && value_is(node_value(port->peer->node, &node_info.system_guid), own));
}

static bool lost_all_uplinks_unawares(const struct node *node)
{
	return !ANY_PORT(port, node,
			 leads_to_other_switch(port) && (downs_in_window(port) || !downs_in_window(port->peer)));
}

/* A host may restart one adapter. A switch takes all its links with it. */
static bool may_have_restarted(const struct port *port)
{
	if (!downs_in_window(port->peer))
		return false;
	if (counts_afresh(port))
		return true;
	if (downs_in_window(port))
		return false;
	return !node_is_switch(port->node) || (leads_to_other_switch(port) && lost_all_uplinks_unawares(port->node));
}

const struct port *end_that_restarted(const struct port *port)
{
	if (!port->peer)
		return NULL;
	return may_have_restarted(port->peer) ? port->peer : may_have_restarted(port) ? port : NULL;
}

static uint32_t machine_of(const struct restart *restart)
{
	return (restart->host ? restart->host->adapters.items[0] : restart->end->node)->index;
}

static int compare_restarts(const void *left, const void *right)
{
	const struct restart *a = left, *b = right;

	return COMPARE(machine_of(a), machine_of(b)) ?: COMPARE(b->downs, a->downs) ?: COMPARE(a->end->peer->index, b->end->peer->index);
}

static double other_errors(const struct diagnosis *diagnosis, const struct port *port)
{
	double total = 0;

	FOR_EACH_COUNTER_IN(counter, counters_with(ROLES_OF_LINK_ERRORS) & ~BIT(COUNTER_LINK_DOWNED))
		total += port_new_errors(diagnosis->thresholds, port, counter).number;
	return total;
}

/* Of one machine, with the link that fell most often first. */
static void report_restarts(const struct diagnosis *diagnosis, const struct rule *rule, const struct restart *group,
			    size_t count)
{
	struct findings *findings = diagnosis->findings;
	const char *name = group->host ? group->host->name : group->end->node->name;
	bool is_repeated = rule == &rules[LINK_FLAPPING] || group->downs >= diagnosis->thresholds->restarts;
	double errors = 0;

	for (size_t at = 0; rule == &rules[LINK_RESTARTED] && at < count; at++)
		errors += other_errors(diagnosis, group[at].end->peer);

	struct finding *finding = findings_add(
		findings, rule,
		errors && !is_repeated ? "Check again: errors that go on rising are the link's own."
				       : "If nobody restarted it, look for the cause in its log.",
		"%s went down %s in the last %s, but %s did not count that: it may have restarted.%s",
		count == 1 ? "The link" : findings_text(findings, "%zu links", count),
		group->downs == 1 ? "once" : findings_text(findings, "%" PRIu64 " times", group->downs),
		duration_text(findings, group->interval), name,
		errors ? findings_text(findings, " %.0f other errors came with it, as they may when a link trains.",
				       errors)
		       : "");

	finding->severity = is_repeated || errors ? SEVERITY_WARNING : SEVERITY_INFO;
	finding->weight = group->downs;
	for (size_t at = 0; at < count; at++)
		(count == 1 ? at_link : at_port)(diagnosis, count == 1 ? group->end->peer : group[at].end, finding);
}

static void report_by_machine(const struct diagnosis *diagnosis, const struct rule *rule, restart_list *restarts)
{
	FOR_EACH(restart, restarts)
		restart->host = host_of(diagnosis->hosts, restart->end->node);
	SORT(restarts, compare_restarts);
	FOR_EACH_RUN(first, end, restarts, machine_of(first) == machine_of(end))
		report_restarts(diagnosis, rule, first, end - first);
}

bool downs_are_many(uint64_t downs, double in_a_day, int64_t interval)
{
	int64_t days = MAX(howmany(interval - 2 * HOUR, DAY), 1); /* the last 24 hours start at a sweep before them */

	return interval > 0 && downs > (in_a_day - 1) * days;
}

static void check_flaps(const struct diagnosis *diagnosis, const struct port *old, const struct port *port,
			restart_list *restarts)
{
	struct rise near = counter_rise_between(old, port, COUNTER_LINK_DOWNED);
	struct rise far = counter_rise_between(old->peer, port->peer, COUNTER_LINK_DOWNED);
	uint64_t at_both = MIN(near.gain.number, far.gain.number), at_either = MAX(near.gain.number, far.gain.number);

	if (downs_are_many(at_both, diagnosis->thresholds->flaps, near.interval))
		at_link(diagnosis, port,
			findings_add(diagnosis->findings, &rules[LINK_FLAPPING], "Reseat or replace the cable.",
				     "It went down %" PRIu64 " times in the last %s, with both ends running.", at_both,
				     duration_text(diagnosis->findings, near.interval)))
			->weight = at_both;
	else if (at_either > at_both && downs_are_many(at_either, diagnosis->thresholds->restarts, near.interval))
		PUSH(restarts,
		     (struct restart){ near.gain.number == at_both ? port : port->peer, at_either, near.interval });
}

static uint64_t recorded_downs(const struct port *old)
{
	return old->carried ? old->carried[COUNTER_LINK_DOWNED] : 0;
}

static bool is_loss_of_link_at(const struct finding *finding, const struct port *port)
{
	bool is_loss = IS_ONE_OF(finding->rule->name, "link-lost", "node-lost");

	return is_loss && finding->ports.count == 2 &&
	       ANY(end, &finding->ports, end->guid == port->node->guid && end->number == port->number);
}

/* Then the last fall was the host's doing. One adapter alone does not show that. */
static bool went_with_whole_host(const struct diagnosis *diagnosis, const struct node *adapter)
{
	const struct losses *losses = &diagnosis->absence->losses;
	const struct node *old = fabric_node_of_guid(losses->pairing.old.fabric, adapter->guid);
	const struct loss *loss = old ? loss_of_node(losses, old) : NULL;

	return loss && loss->kind == LOSS_HOST && loss->nodes.count > 1;
}

/* Only a history knows what the ends of a lost link counted. An adapter has had no way to tell of the last fall. */
static void check_lost_link(const struct diagnosis *diagnosis, const struct port *old)
{
	const struct node *node = fabric_node_of_guid(diagnosis->fabric, old->node->guid);
	uint64_t near = recorded_downs(old), far = recorded_downs(old->peer);
	bool has_untold_fall =
		far && !node_is_switch(old->peer->node) && !went_with_whole_host(diagnosis, old->peer->node);
	uint64_t at_both = MIN(near, far + has_untold_fall);
	int64_t interval = diagnosis->fabric->started - diagnosis->since->started;

	if (!node || old->number > node->port_count || node->ports[old->number].peer ||
	    !downs_are_many(at_both, diagnosis->thresholds->flaps, interval))
		return;

	struct finding *finding =
		findings_add(diagnosis->findings, &rules[LINK_FLAPPING], "Reseat or replace the cable.",
			     "It went down %" PRIu64 " times in the last %s, and is down now.", at_both,
			     duration_text(diagnosis->findings, interval));

	finding->is_link = true;
	finding->weight = at_both;
	at_port(diagnosis, old->peer, at_port(diagnosis, old, finding));
	FOR_EACH(loss, &diagnosis->findings->list) {
		if (!is_loss_of_link_at(*loss, old))
			continue;
		(*loss)->told_by = finding;
		(*loss)->excuses_teller = true;
	}
}

static void run(const struct diagnosis *diagnosis)
{
	AUTO(vector) restart_list in_window = { 0 }, in_history = { 0 };
	size_t judged = 0;

	FOR_EACH_LINK(port, diagnosis->fabric) {
		const struct port *old = port_as_it_was(diagnosis, port);
		const struct port *end = diagnosis->has_window ? end_that_restarted(port) : NULL;

		if (end && !link_is_dead(port)) /* else link-not-active has it */
			PUSH(&in_window,
			     (struct restart){ end, downs_in_window(end->peer),
					       port_counter_rise(end->peer, COUNTER_LINK_DOWNED).interval });
		if (!link_has_history(old, port))
			continue;
		judged++;
		check_flaps(diagnosis, old, port, &in_history);
	}
	if (diagnosis->since)
		FOR_EACH_LINK(old, diagnosis->since)
			check_lost_link(diagnosis, old);
	report_by_machine(diagnosis, &rules[LINK_RESTARTED], &in_window);
	report_by_machine(diagnosis, &rules[LINK_FLAPPING], &in_history);
	needs_history(diagnosis, &rules[LINK_FLAPPING], judged);
	needs_window(diagnosis, &rules[LINK_RESTARTED]);
}

RULE_FAMILY(link_downs, rules, run);
