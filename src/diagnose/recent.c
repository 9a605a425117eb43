#include "diagnose/recent.h"

#include <string.h>

struct sighting {
	const struct finding *finding;
	int64_t time;
};

static size_t ports_of_place(const struct finding *finding)
{
	return MIN(finding->ports.count, finding->is_link ? 2 : 1);
}

static int compare_ports(const struct finding_port *a, const struct finding_port *b)
{
	return COMPARE(a->guid, b->guid) ?: COMPARE(a->number, b->number);
}

static const struct finding_port *least_port(const struct finding *finding)
{
	const struct finding_port *ports = finding->ports.items;

	return finding->is_link && compare_ports(&ports[1], &ports[0]) < 0 ? &ports[1] : ports;
}

static int compare_places(const struct finding *a, const struct finding *b)
{
	int order = strcmp(a->rule->name, b->rule->name) ?: COMPARE(a->severity, b->severity) ?: COMPARE(ports_of_place(a), ports_of_place(b));

	return order || !a->ports.count ? order : compare_ports(least_port(a), least_port(b));
}

static int compare_sightings(const void *left, const void *right)
{
	const struct sighting *a = left, *b = right;

	return compare_places(a->finding, b->finding) ?: COMPARE(a->time, b->time);
}

static void keep(struct recent_findings *recent, const struct finding *finding, int64_t last_seen)
{
	struct finding *copy = findings_add(&recent->findings, finding->rule, "", "%s", "");

	copy->severity = finding->severity;
	copy->is_link = finding->is_link;
	for (size_t at = 0; at < ports_of_place(finding); at++) {
		const struct finding_port *port = &finding->ports.items[at];

		finding_add_port(&recent->findings, copy, port->guid, port->name, port->number);
	}
	PUSH(&recent->last_seen, last_seen);
}

void recent_findings_add(struct recent_findings *recent, const struct findings *findings, int64_t now)
{
	AUTO(recent_findings) struct recent_findings before = *recent;
	AUTO(vector) VECTOR(struct sighting) all = { 0 };

	for (size_t at = 0; at < before.last_seen.count; at++)
		if (now - before.last_seen.items[at] < RECENT_FOR)
			PUSH(&all, (struct sighting){ before.findings.list.items[at], before.last_seen.items[at] });
	FOR_EACH(finding, &findings->list)
		if ((*finding)->severity >= SEVERITY_WARNING)
			PUSH(&all, (struct sighting){ *finding, now });
	SORT(&all, compare_sightings);
	*recent = (struct recent_findings){ 0 };
	FOR_EACH_RUN(first, end, &all, compare_places(first->finding, end->finding) == 0)
		keep(recent, first->finding, end[-1].time);
}

void recent_findings_cleanup(struct recent_findings *recent)
{
	findings_cleanup(&recent->findings);
	free(recent->last_seen.items);
}
