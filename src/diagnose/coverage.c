/* What did not answer. Each of these makes the check incomplete. */
#include "diagnose/rules.h"
#include "fabric/gaps.h"

enum { UNRESPONSIVE, COUNTERS_UNREAD, ATTRIBUTE_UNREAD, FILE_DAMAGED };

static const struct rule rules[] = {
	[UNRESPONSIVE] = { "unresponsive", SEVERITY_ERROR, "A link is up and its far end is silent" },
	[COUNTERS_UNREAD] = { "counters-unread", SEVERITY_WARNING, "A performance agent does not answer" },
	[ATTRIBUTE_UNREAD] = { "attribute-unread", SEVERITY_WARNING, "A node left a management request unanswered" },
	[FILE_DAMAGED] = { "file-damaged", SEVERITY_WARNING, "The file is cut, or a line of it cannot be read" },
};

static void report_silent_peers(const struct diagnosis *diagnosis, const struct gap *gap)
{
	FOR_EACH_PORT(port, gap->node) {
		if (!isset(gap->ports, port->number))
			continue;

		struct route route = port_route(diagnosis->fabric, port);

		route_append(&route, port->number);
		at_port(diagnosis, port,
			findings_add(diagnosis->findings, &rules[UNRESPONSIVE],
				     "The node there has hung, or wants another M_Key. Reboot or power-cycle it.",
				     "The link is up, but its far end (route %s) does not answer.",
				     route_text(&route).text));
	}
}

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

static void check_agent(const struct diagnosis *diagnosis, const struct node *node)
{
	unsigned unread = 0;

	FOR_EACH_PORT(port, node)
		unread += agent_failed(port->readings) || agent_failed(port->earlier);
	if (!unread && !agent_failed(node->ports[0].readings))
		return;
	diagnosis->findings->incomplete = true;
	at_node(diagnosis, node,
		findings_add(diagnosis->findings, &rules[COUNTERS_UNREAD],
			     "Errors there would go unseen. Check the routes to it, and restart it if they are sound.",
			     "Its performance agent did not give all counters of %u port%s.", unread,
			     unread == 1 ? "" : "s"))
		->weight = unread;
}

static void run(const struct diagnosis *diagnosis)
{
	AUTO(vector) gap_list gaps = fabric_gaps(diagnosis->fabric);

	FOR_EACH(gap, &gaps) {
		diagnosis->findings->incomplete = true;
		if (!gap->reading && !gap->is_too_far)
			report_silent_peers(diagnosis, gap);
		else if (!gap->reading || gap->reading->record->class != CLASS_PMA)
			report_unread_attribute(diagnosis, gap);
	}
	FOR_EACH_NODE(node, diagnosis->fabric)
		check_agent(diagnosis, node);
	for (size_t at = 0; at < diagnosis->fabric->damage_count; at++) {
		diagnosis->findings->incomplete = true;
		findings_add(diagnosis->findings, &rules[FILE_DAMAGED],
			     "What is missing was not checked. Copy the file again, or make a new one.", "%s.",
			     diagnosis->fabric->damage[at]);
	}
}

RULE_FAMILY(coverage, rules, run);
