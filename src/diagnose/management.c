/* Subnet managers, and the LIDs that they give out. */
#include "diagnose/rules.h"

enum { NO_SM, SEVERAL_MASTERS, SM_PRIORITY, NO_LID };

static const struct rule rules[] = {
	[NO_SM] = { "no-sm", SEVERITY_ERROR, "There is no master subnet manager" },
	[SEVERAL_MASTERS] = { "several-masters", SEVERITY_ERROR, "More than one subnet manager is master" },
	[SM_PRIORITY] = { "sm-priority", SEVERITY_INFO, "A standby has a higher priority than the master" },
	[NO_LID] = { "no-lid", SEVERITY_INFO, "Ports that are linked have no LID" },
};

struct managers {
	VECTOR(const struct port *) ports;
	size_t masters;
	enum value_state blind_spot; /* why some port's capabilities are not known; VALUE_READ if all are */
};

static void consider(struct managers *managers, const struct port *end)
{
	struct value capabilities = port_value(end, &port_info.capability_mask);
	struct value state = port_value(end, &sm_info.state);

	if (capabilities.state != VALUE_NOT_ASKED && !value_known(capabilities))
		managers->blind_spot = capabilities.state;
	if (!(capabilities.number & PORT_IS_SM))
		return;
	if (state.state == VALUE_NOT_IN_FILE)
		managers->blind_spot = state.state;
	managers->masters += value_is(state, SM_MASTER);
	PUSH(&managers->ports, end);
}

static bool is_master(const struct port *port)
{
	return value_is(port_value(port, &sm_info.state), SM_MASTER);
}

/* The port that the fabric took for its master's as the window opened, if it had a manager; else NULL. */
static const struct port *master_at_opening(const struct fabric *opening)
{
	const struct port *port =
		opening ? fabric_port_of_lid(opening, port_value(end_port(opening->origin), &port_info.sm_lid).number)
			: NULL;

	return port && port_reading(port, &sm_info.record) ? port : NULL;
}

static void report_no_master(const struct diagnosis *diagnosis, const struct managers *managers)
{
	static const char consequence[] = "New links stay down and routes are not mended.";
	const struct port *stopped = master_at_opening(diagnosis->opening);

	if (!managers->ports.count && fabric_has_silent_peer(diagnosis->fabric)) {
		findings_add(diagnosis->findings, &rules[NO_SM],
			     "Mend that link first, and start one if there is still none.",
			     "No subnet manager was found, but one may be behind a link that is silent.");
		return;
	}
	if (!managers->ports.count && stopped) {
		at_port(diagnosis, stopped,
			findings_add(diagnosis->findings, &rules[NO_SM], "Read its log, and start it again.",
				     "The subnet manager at %s went away during the check, and no other runs. %s",
				     stopped->node->name, consequence));
		return;
	}
	if (!managers->ports.count) {
		findings_add(diagnosis->findings, &rules[NO_SM],
			     "Start opensm or UFM, or the subnet manager of a switch.",
			     "No subnet manager runs on this fabric. %s", consequence);
		return;
	}

	const struct port *first = managers->ports.items[0];
	struct value state = port_value(first, &sm_info.state);
	struct finding *finding = findings_add(
		diagnosis->findings, &rules[NO_SM], "Read its log, and restart it if it does not become master.",
		"No subnet manager is master; the one at %s %s %s. %s", first->node->name,
		value_known(state) ? "is" : "gave",
		value_known(state) ? value_name(sm_info.state.names, state.number) ?: "in an unknown state"
				   : "no answer",
		consequence);

	FOR_EACH(port, &managers->ports)
		at_port(diagnosis, *port, finding);
}

static void report_several_masters(const struct diagnosis *diagnosis, const struct managers *managers)
{
	struct finding *finding = findings_add(diagnosis->findings, &rules[SEVERAL_MASTERS],
					       "Stop all but one, and give them one SM_Key so that they can agree.",
					       "%zu subnet managers are master, and undo each other's LIDs and routes.",
					       managers->masters);

	FOR_EACH(port, &managers->ports)
		if (is_master(*port))
			at_port(diagnosis, *port, finding);
}

static void check_priorities(const struct diagnosis *diagnosis, const struct managers *managers,
			     const struct port *master)
{
	unsigned priority = port_value(master, &sm_info.priority).number;

	FOR_EACH(port, &managers->ports) {
		unsigned own = port_value(*port, &sm_info.priority).number;

		if (own > priority && value_is(port_value(*port, &sm_info.state), SM_STANDBY))
			at_port(diagnosis, master,
				at_port(diagnosis, *port,
					findings_add(diagnosis->findings, &rules[SM_PRIORITY],
						     "The handover has not happened: compare their SM_Keys and logs.",
						     "The standby at %s has priority %u, and the master only %u.",
						     (*port)->node->name, own, priority)));
	}
}

/* A port that is not active has a finding for that. */
static bool lacks_lid(const struct port *end)
{
	struct value lid = port_lid(end), state = port_value(end, &port_info.state);

	return value_known(lid) && !lid_is_unicast(lid.number) && (!value_known(state) || state.number == PORT_ACTIVE);
}

static void check_lids(const struct diagnosis *diagnosis)
{
	AUTO(vector) VECTOR(const struct port *) lacking = { 0 };

	FOR_EACH_NODE(node, diagnosis->fabric)
		FOR_EACH_END_PORT(end, node)
			if (lacks_lid(end))
				PUSH(&lacking, end);
	if (!lacking.count)
		return;

	struct finding *finding = findings_add(diagnosis->findings, &rules[NO_LID], "See the subnet manager's log.",
					       "%zu linked port%s no LID, and cannot be reached.", lacking.count,
					       lacking.count == 1 ? " has" : "s have");

	FOR_EACH(port, &lacking)
		at_port(diagnosis, *port, finding);
}

static void run(const struct diagnosis *diagnosis)
{
	struct managers managers = { .blind_spot = VALUE_READ };

	FOR_EACH_NODE(node, diagnosis->fabric)
		FOR_EACH_END_PORT(end, node)
			consider(&managers, end);
	if (!managers.masters && managers.blind_spot != VALUE_READ)
		for (size_t at = NO_SM; at <= SM_PRIORITY; at++)
			findings_not_run(diagnosis->findings, &rules[at],
					 state_is_gap(managers.blind_spot) ? "some ports were not read" : NOT_IN_FILE);
	else if (!managers.masters)
		report_no_master(diagnosis, &managers);
	if (managers.masters > 1)
		report_several_masters(diagnosis, &managers);
	FOR_EACH(port, &managers.ports)
		if (managers.masters == 1 && is_master(*port))
			check_priorities(diagnosis, &managers, *port);
	if (managers.masters || managers.blind_spot != VALUE_READ)
		check_lids(diagnosis);
	free(managers.ports.items);
}

RULE_FAMILY(management, rules, run);
