#include "diagnose/rules.h"

#include "fabric/counters.h"
#include "fabric/gaps.h"
#include "fabric/naming.h"

bool needs_window(const struct diagnosis *diagnosis, const struct rule *rule)
{
	if (!diagnosis->has_window)
		findings_not_run(diagnosis->findings, rule, diagnosis->fabric->is_file ? NOT_IN_FILE : NO_WINDOW);
	return diagnosis->has_window;
}

bool fabric_has_silent_peer(const struct fabric *fabric)
{
	FOR_EACH_NODE(node, fabric)
		FOR_EACH_PORT(port, node)
			if (port_has_silent_peer(port))
				return true;
	return false;
}

struct finding *at_port(const struct diagnosis *diagnosis, const struct port *port, struct finding *finding)
{
	finding_add_port(diagnosis->findings, finding, port->node->guid, port->node->name, port->number);
	finding->ports.items[finding->ports.count - 1].is_name_vague =
		has_default_name(port->node) || port->node->kind == NODE_AGGREGATION;
	return finding;
}

struct finding *at_link(const struct diagnosis *diagnosis, const struct port *port, struct finding *finding)
{
	finding->is_link = port->peer;
	if (port->peer && finding->severity == SEVERITY_ERROR)
		diagnosis->has_link_error[port->index] = diagnosis->has_link_error[port->peer->index] = true;
	at_port(diagnosis, port, finding);
	return port->peer ? at_port(diagnosis, port->peer, finding) : finding;
}

struct finding *at_node(const struct diagnosis *diagnosis, const struct node *node, struct finding *finding)
{
	return at_port(diagnosis, node->ports, finding);
}

static void summarise(const struct fabric *fabric, struct findings *findings)
{
	FOR_EACH_NODE(node, fabric) {
		findings->summary.switches += node_is_switch(node);
		findings->summary.adapters += node->kind == NODE_ADAPTER || node->kind == NODE_AGGREGATION;
		FOR_EACH_PORT(port, node) {
			struct value errors = port_counter(port, COUNTER_SYMBOL_ERRORS);

			findings->summary.links += port_leads_link(port);
			findings->summary.ports_read += port_is_up(port) && value_known(errors);
			findings->summary.ports_unread += !port_is_down(port) && state_is_gap(errors.state);
		}
	}
}

void diagnose(const struct diagnosis *given)
{
	AUTO(shape) struct shape shape = shape_of(given->fabric);
	AUTO(memory) bool *has_link_error = allocate(given->fabric->port_count, sizeof(*has_link_error));
	struct thresholds defaults = default_thresholds();
	struct diagnosis diagnosis = *given;

	diagnosis.thresholds = given->thresholds ?: &defaults;
	diagnosis.shape = &shape;
	diagnosis.has_link_error = has_link_error;
	summarise(diagnosis.fabric, diagnosis.findings);
	diagnosis.findings->summary.tiers = shape.tier_count;
	diagnosis.findings->summary.oversubscription = shape.oversubscription;
	for (const struct rule_family *const *family = rule_families; *family; family++)
		if ((*family)->scope == OF_FABRIC)
			(*family)->run(&diagnosis);
	findings_sort(diagnosis.findings);
}
