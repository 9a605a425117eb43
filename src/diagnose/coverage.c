/* What did not answer. Each of these makes the check incomplete. */
#include "diagnose/rules.h"
#include "diagnose/silence.h"
#include "fabric/gaps.h"
#include "fields/pma.h"
#include "routes/survey.h"

enum { UNRESPONSIVE, COUNTERS_UNREAD, ATTRIBUTE_UNREAD, FILE_DAMAGED };

static const struct rule rules[] = {
	[UNRESPONSIVE] = { "unresponsive", SEVERITY_ERROR, "A link is up and its far end is silent" },
	[COUNTERS_UNREAD] = { "counters-unread", SEVERITY_WARNING, "A performance agent does not answer" },
	[ATTRIBUTE_UNREAD] = { "attribute-unread", SEVERITY_WARNING, "A node left a management request unanswered" },
	[FILE_DAMAGED] = { "file-damaged", SEVERITY_WARNING, "The file is cut, or a line of it cannot be read" },
};

static void report_unread_attribute(const struct diagnosis *diagnosis, const struct gap *gap)
{
	AUTO(out) struct out text = { 0 };

	gap_describe(&text, gap);
	at_node(diagnosis, gap->node,
		findings_add(diagnosis->findings, &rules[ATTRIBUTE_UNREAD],
			     "What it would have shown was not checked. Run the check again, with a longer --timeout.",
			     "%s.", out_string(&text)));
}

/* A port with no LID, or one that it shares, has a finding of its own. */
static bool agent_failed(const struct stored_reading *stored)
{
	for (; stored; stored = stored->next) {
		const struct reading *reading = &stored->reading;

		if (reading->record->class == CLASS_PMA && state_is_gap(reading->state) &&
		    reading->status != STATUS_NO_LID && reading->status != STATUS_SHARED_LID)
			return true;
	}
	return false;
}

static unsigned count_unread_ports(const struct node *node)
{
	unsigned unread = 0;

	FOR_EACH_PORT(port, node)
		unread += !port->is_left_out && (agent_failed(port->readings) || agent_failed(port->earlier));
	return unread;
}

/* They answered as the window opened, and the fabric has changed since: the routes to them may not be mended yet. */
static bool was_cut_off(const struct diagnosis *diagnosis, const struct node *node)
{
	const struct node *before = diagnosis->opening ? fabric_node_of_guid(diagnosis->opening, node->guid) : NULL;

	if (before)
		FOR_EACH_END_PORT(end, before)
			if (reading_ok(port_reading(end, &class_port_info.record)))
				return true;
	return false;
}

/* Counters are asked for by LID, so a fault on the way silences many agents that are sound. NULL if none is known. */
static const char *fault_on_routes(const struct diagnosis *diagnosis, bool has_dead_switch)
{
	if (has_dead_switch)
		return "lead through the silent switch or link";
	if (diagnosis->routes && diagnosis->routes->routes_lost)
		return "be among the broken ones";
	return findings_have(diagnosis->findings, "no-sm") ? "be broken, with no manager to mend them" : NULL;
}

static void check_agents(const struct diagnosis *diagnosis, const char *route_fault)
{
	struct finding *behind_fault = NULL;

	FOR_EACH_NODE(node, diagnosis->fabric) {
		unsigned unread = count_unread_ports(node);

		if (!unread)
			continue;
		diagnosis->findings->incomplete = true;
		if (was_cut_off(diagnosis, node))
			continue; /* link-errors counts their ports as not checked */
		if (route_fault && !behind_fault) {
			behind_fault = findings_add(
				diagnosis->findings, &rules[COUNTERS_UNREAD],
				"Check again once the subnet manager has routed round it.",
				"Their performance agents did not answer; the routes to them may %s.", route_fault);
			behind_fault->severity = SEVERITY_INFO; /* the fault has its own finding */
		}
		at_node(diagnosis, node,
			behind_fault
				?: findings_add(diagnosis->findings, &rules[COUNTERS_UNREAD],
						"Errors there would go unseen. Check the routes to it, and restart it "
						"if they are sound.",
						"Its performance agent did not give all counters of %u port%s.", unread,
						plural(unread)))
			->weight += unread;
	}
}

/* A subnet manager that has hung is in the finding of no-sm. */
static bool needs_own_finding(const struct gap *gap, bool lacks_manager)
{
	if (!gap->reading)
		return gap->is_too_far;
	return gap->reading->record->class != CLASS_PMA && !(lacks_manager && gap->reading->record == &sm_info.record);
}

static void run(const struct diagnosis *diagnosis)
{
	AUTO(vector) gap_list gaps = fabric_gaps(diagnosis->fabric);
	bool lacks_manager = findings_have(diagnosis->findings, "no-sm");

	FOR_EACH(gap, &gaps) {
		diagnosis->findings->incomplete = true;
		if (needs_own_finding(gap, lacks_manager))
			report_unread_attribute(diagnosis, gap);
	}
	check_agents(diagnosis, fault_on_routes(diagnosis, report_silent_ends(diagnosis, &rules[UNRESPONSIVE])));
	for (size_t at = 0; at < diagnosis->fabric->damage_count; at++) {
		diagnosis->findings->incomplete = true;
		findings_add(diagnosis->findings, &rules[FILE_DAMAGED],
			     "What is missing was not checked. Copy the file again, or make a new one.", "%s.",
			     diagnosis->fabric->damage[at]);
	}
}

RULE_FAMILY(coverage, rules, run);
