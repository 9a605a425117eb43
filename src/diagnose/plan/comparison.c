#include "diagnose/plan/comparison.h"

#include "diagnose/plan/notation.h"
#include "fabric/boxes.h"
#include "fabric/physical/physical.h"

void at_planned_end(const struct diagnosis *diagnosis, const struct plan_end *end, struct finding *finding)
{
	const struct node *node = end->node_count == 1 && !end->is_used_up ? end->nodes[0] : NULL;

	if (planned_port(end))
		at_port(diagnosis, planned_port(end), finding);
	else
		finding_add_port(diagnosis->findings, finding, node ? node->guid : end->guid,
				 node ? node->name : end->name, end->number);
}

const char *port_text(const struct diagnosis *diagnosis, const struct port *port)
{
	struct panel_label label = port_label(port);
	bool says_more = label.state == VALUE_READ && !label.is_port_number;

	return findings_text(diagnosis->findings, "%s port %u%s%s%s", label_of(diagnosis, port->node), port->number,
			     says_more ? " (cage " : "", says_more ? label.text : "", says_more ? ")" : "");
}

const char *planned_end_text(const struct diagnosis *diagnosis, const struct plan_end *end)
{
	AUTO(out) struct out label = { 0 };

	if (planned_port(end))
		return port_text(diagnosis, planned_port(end));
	out_written_port(&label, end->label);
	return findings_text(diagnosis->findings, "%s%s%s", end->name, label.used ? " port " : "", out_string(&label));
}

const char *place_in_plan(const struct diagnosis *diagnosis, const struct plan_link *link)
{
	if (!link->row.line)
		return findings_text(diagnosis->findings, "in %s", basename(link->row.path));
	return findings_text(diagnosis->findings, "in line %u of %s", link->row.line, basename(link->row.path));
}

bool is_later_plane(const struct diagnosis *diagnosis, const struct plan_link *link)
{
	FOR_EACH_END(end, link)
		if (planned_port(end) && node_is_switch(end->nodes[0]) &&
		    first_plane(diagnosis->boxes, planned_port(end)) != planned_port(end))
			return true;
	return false;
}

static const struct plan_row *keep_row(struct findings *findings, const struct plan_row *row)
{
	struct plan_row *kept = arena_allocate(&findings->arena, sizeof(*kept));
	struct plan_column *columns = arena_allocate(&findings->arena, row->column_count * sizeof(*columns));

	for (size_t at = 0; at < row->column_count; at++)
		columns[at] = (struct plan_column){ findings_text(findings, "%s", row->columns[at].name),
						    findings_text(findings, "%s", row->columns[at].text) };
	*kept = (struct plan_row){ findings_text(findings, "%s", row->path), row->line, columns, row->column_count };
	return kept;
}

static void annotate(const struct comparison *comparison, struct finding *finding)
{
	const struct finding_port *first = finding->ports.items;

	if (finding->is_link && !first->is_switch && first[1].is_switch)
		first++;

	const struct node *node = first ? fabric_node_of_guid(comparison->diagnosis->fabric, first->guid) : NULL;

	if (!node)
		return;

	bool is_of_one_cable = (finding->is_link || finding->ports.count == 1) && first->number <= node->port_count;
	const struct plan_link *link = is_of_one_cable ? comparison->planned[node->ports[first->number].index] : NULL;

	finding->rack = finding->rack ?: comparison->racks[node->index];
	if (link && !finding->plan_row && planned_cable(link))
		finding->plan_row = keep_row(comparison->diagnosis->findings, &link->row);
}

void plan_annotate(const struct comparison *comparison)
{
	struct findings *findings = comparison->diagnosis->findings;

	FOR_EACH(link, &comparison->diagnosis->plan->links) {
		struct finding *finding = comparison->unmet[link_place(comparison, link)];

		if (finding)
			finding->plan_row = keep_row(findings, &link->row);
	}
	FOR_EACH(finding, &findings->list)
		annotate(comparison, *finding);
}
