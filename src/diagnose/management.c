/* Subnet managers. */
#include "diagnose/rules.h"

enum { NO_SM };

static const struct rule rules[] = {
	[NO_SM] = { "no-sm", SEVERITY_ERROR, "There is no master subnet manager" },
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

static void report_no_master(const struct diagnosis *diagnosis, const struct managers *managers)
{
	static const char consequence[] = "New links stay down and routes are not mended.";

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

static void run(const struct diagnosis *diagnosis)
{
	struct managers managers = { .blind_spot = VALUE_READ };

	FOR_EACH_NODE(node, diagnosis->fabric)
		FOR_EACH_END_PORT(end, node)
			consider(&managers, end);
	if (!managers.masters && managers.blind_spot != VALUE_READ)
		findings_not_run(diagnosis->findings, &rules[NO_SM],
				 state_is_gap(managers.blind_spot) ? "some ports were not read" : "not in the file");
	else if (!managers.masters)
		report_no_master(diagnosis, &managers);
	free(managers.ports.items);
}

RULE_FAMILY(management, rules, run);
