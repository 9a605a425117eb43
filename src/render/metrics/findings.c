#include "render/metrics/parts.h"

static struct labels labels_of_rule(const struct metrics *metrics, const struct finding *finding)
{
	struct labels labels = labels_from(metrics, NULL);

	labels_add(&labels, "rule", finding->rule->name);
	labels_add(&labels, "severity", severity_name(finding->severity));
	return labels;
}

static struct labels labels_of_place(const struct metrics *metrics, const struct finding *finding)
{
	struct labels labels = labels_of_rule(metrics, finding);
	const struct finding_port *ports = finding->ports.items;

	if (finding->ports.count) {
		labels_add_guid(&labels, "node_guid", ports[0].guid);
		labels_add(&labels, "name", ports[0].name);
		labels_add_number(&labels, "port", value_of(ports[0].number));
	}
	if (finding->is_link) {
		labels_add(&labels, "peer_name", ports[1].name);
		labels_add_number(&labels, "peer_port", value_of(ports[1].number));
	}
	return labels;
}

static int compare_labels(const void *left, const void *right)
{
	const struct out *a = &((const struct labels *)left)->text, *b = &((const struct labels *)right)->text;

	return memcmp(a->data, b->data, MIN(a->used, b->used)) ?: COMPARE(a->used, b->used);
}

/* One sample for each set of labels: how many findings have it. */
static void put_tally(struct metrics *metrics, const struct findings *findings, enum severity least,
		      struct labels (*labels_of)(const struct metrics *, const struct finding *))
{
	AUTO(vector) VECTOR(struct labels) all = { 0 };

	FOR_EACH(finding, &findings->list)
		if ((*finding)->severity >= least)
			PUSH(&all, labels_of(metrics, *finding));
	SORT(&all, compare_labels);
	FOR_EACH_RUN(first, end, &all, compare_labels(first, end) == 0)
		metrics_put(metrics, first, value_of(end - first));
	FOR_EACH(labels, &all)
		labels_cleanup(labels);
}

static void put_rules_not_run(struct metrics *metrics, const struct findings *findings)
{
	FOR_EACH(entry, &findings->not_run) {
		AUTO(labels) struct labels labels = labels_from(metrics, NULL);

		labels_add(&labels, "rule", entry->rule);
		labels_add(&labels, "reason", entry->reason);
		metrics_put(metrics, &labels, value_of(1));
	}
}

void render_findings_metrics(struct metrics *metrics, const char *prefix, const struct findings *findings)
{
	metrics_family(metrics, METRIC_GAUGE, "Verdict of the check: 0 healthy, 1 warnings or incomplete, 2 errors",
		       "%s_check_status", prefix);
	metrics_put(metrics, NULL, value_of(findings_verdict(findings)));
	metrics_family(metrics, METRIC_GAUGE, "Findings of each rule that has any", "%s_findings", prefix);
	put_tally(metrics, findings, SEVERITY_INFO, labels_of_rule);
	metrics_family(metrics, METRIC_GAUGE, "Warnings and errors, by where they are", "%s_port_findings", prefix);
	put_tally(metrics, findings, SEVERITY_WARNING, labels_of_place);
	metrics_family(metrics, METRIC_GAUGE, "A rule that could not run, or not everywhere", "%s_rules_not_run",
		       prefix);
	put_rules_not_run(metrics, findings);
}

void render_recent_findings_metrics(struct metrics *metrics, const char *prefix, const struct findings *recent)
{
	metrics_family(metrics, METRIC_GAUGE, "Warnings and errors of the last ten minutes, by where they were",
		       "%s_port_recent_findings", prefix);
	put_tally(metrics, recent, SEVERITY_WARNING, labels_of_place);
}
