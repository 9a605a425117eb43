#include "diagnose/rules.h"

#include <math.h>

#include "diagnose/absence/absence.h"
#include "diagnose/job/job.h"
#include "diagnose/overlaps.h"
#include "diagnose/plane_findings.h"
#include "fabric/counters.h"
#include "fabric/gaps.h"
#include "fabric/node_labels.h"
#include "fabric/physical/physical.h"
#include "routes/scope.h"

const char *why_no_counters(const struct diagnosis *diagnosis)
{
	if (diagnosis->fabric->is_file)
		return NOT_IN_FILE;
	return diagnosis->scope && !diagnosis->scope->hosts_found ? "no host was found" : "no counters could be read";
}

bool needs_window(const struct diagnosis *diagnosis, const struct rule *rule)
{
	if (!diagnosis->has_window)
		findings_not_run(diagnosis->findings, rule, diagnosis->fabric->is_file ? NOT_IN_FILE : NO_WINDOW);
	return diagnosis->has_window;
}

bool fabric_has_silent_peer(const struct fabric *fabric)
{
	FOR_EACH_NODE(node, fabric)
		if (ANY_PORT(port, node, port_has_silent_peer(port)))
			return true;
	return false;
}

const char *label_of(const struct diagnosis *diagnosis, const struct node *node)
{
	return node_label(diagnosis->labels, node);
}

struct finding *at_port(const struct diagnosis *diagnosis, const struct port *port, struct finding *finding)
{
	finding_add_port(diagnosis->findings, finding, port->node->guid, port->node->name, port->number);

	struct finding_port *added = &finding->ports.items[finding->ports.count - 1];
	struct panel_label label = port_label(port);

	added->is_name_vague = label_needs_guid(diagnosis->labels, port->node);
	added->is_switch = node_is_switch(port->node);
	added->label = label.state == VALUE_READ ? findings_text(diagnosis->findings, "%s", label.text) : NULL;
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

static void summarise(const struct diagnosis *diagnosis)
{
	struct findings *findings = diagnosis->findings;

	findings->summary.tiers = diagnosis->by_box->shape->tier_count;
	findings->summary.oversubscription = diagnosis->scope ? NAN : diagnosis->by_box->shape->oversubscription;
	FOR_EACH_NODE(node, diagnosis->fabric) {
		const struct box *box = box_of(diagnosis->boxes, node);

		if (node->ports[0].is_left_out)
			continue;
		findings->summary.chips += box != NULL;
		findings->summary.switches += node_is_switch(node) && (!box || node == box->first);
		findings->summary.adapters += node->kind == NODE_ADAPTER || node->kind == NODE_AGGREGATION;
		FOR_EACH_PORT(port, node) {
			struct value errors = port_counter(port, COUNTER_SYMBOL_ERRORS);

			if (port->is_left_out)
				continue;
			findings->summary.links += port_leads_link(port);
			findings->summary.ports_read += port_is_up(port) && value_known(errors);
			findings->summary.ports_unread += !port_is_down(port) && state_is_gap(errors.state);
		}
	}
}

/* What the rules know of one fabric. */
struct study {
	struct shape shape;
	struct hosts hosts;
	struct node_labels labels;
};

static void study_fabric(struct study *study, struct diagnosis *diagnosis, const struct fabric *fabric)
{
	*study = (struct study){ shape_of(fabric), hosts_of(fabric), node_labels_of(fabric) };
	diagnosis->fabric = fabric;
	diagnosis->shape = &study->shape;
	diagnosis->hosts = &study->hosts;
	diagnosis->labels = &study->labels;
}

static void study_cleanup(struct study *study)
{
	shape_cleanup(&study->shape);
	hosts_cleanup(&study->hosts);
	node_labels_cleanup(&study->labels);
}

void diagnose(const struct diagnosis *given)
{
	AUTO(boxes) struct boxes boxes = boxes_of(given->fabric);
	AUTO(study) struct study whole = { 0 }, folded = { 0 };
	AUTO(absence) struct absence absence = { 0 };
	AUTO(memory) bool *has_link_error = allocate(given->fabric->port_count, sizeof(*has_link_error));
	struct thresholds defaults = default_thresholds();
	struct diagnosis diagnosis = *given, by_box;

	diagnosis.thresholds = given->thresholds ?: &defaults;
	diagnosis.has_link_error = has_link_error;
	diagnosis.boxes = &boxes;
	diagnosis.absence = &absence;
	diagnosis.by_box = &by_box;
	study_fabric(&whole, &diagnosis, given->fabric);
	by_box = diagnosis;
	if (boxes.folded != given->fabric)
		study_fabric(&folded, &by_box, boxes.folded);
	absence = absence_of(&diagnosis);
	summarise(&diagnosis);
	if (diagnosis.scope)
		summarise_job(&diagnosis);
	for (const struct rule_family *const *family = rule_families; *family; family++)
		if ((*family)->scope == OF_FABRIC)
			(*family)->run(&diagnosis);
	merge_findings_of_planes(&diagnosis);
	mark_overlaps(&diagnosis);
	findings_sort(diagnosis.findings);
}
