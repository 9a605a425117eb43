#include "diagnose/rules.h"

#include "fabric/counters.h"

#define FAMILY(name) extern const struct rule_family name##_family;
#include "diagnose/families.def"
#undef FAMILY

const struct rule_family *const rule_families[] = {
#define FAMILY(name) &name##_family,
#include "diagnose/families.def"
	NULL
};

struct finding *at_port(const struct diagnosis *diagnosis, const struct port *port, struct finding *finding)
{
	finding_add_port(diagnosis->findings, finding, port->node->guid, port->node->name, port->number);
	return finding;
}

struct finding *at_link(const struct diagnosis *diagnosis, const struct port *port, struct finding *finding)
{
	finding->is_link = port->peer;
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

void diagnose(const struct diagnosis *diagnosis)
{
	summarise(diagnosis->fabric, diagnosis->findings);
	for (const struct rule_family *const *family = rule_families; *family; family++)
		(*family)->run(diagnosis);
	findings_sort(diagnosis->findings);
}
