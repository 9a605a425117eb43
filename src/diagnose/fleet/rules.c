#include "diagnose/fleet/rules.h"

#include "base/hostlist.h"
#include "source/sysfs/sysfs.h"

void diagnose_fleet(struct fleet_diagnosis *diagnosis)
{
	diagnosis->kinds = fleet_kinds(diagnosis->fleet);
	for (const struct rule_family *const *family = rule_families; *family; family++)
		if ((*family)->scope == OF_FLEET)
			(*family)->run_on_fleet(diagnosis);
	findings_sort(diagnosis->findings);
}

void fleet_diagnosis_cleanup(struct fleet_diagnosis *diagnosis)
{
	FOR_EACH(kind, &diagnosis->kinds)
		free(kind->hosts.items);
	free(diagnosis->kinds.items);
}

static int compare_causes(const struct oddity *a, const struct oddity *b)
{
	return strcmp(a->rule->name, b->rule->name)
		       ?: (a->message == b->message ? 0 : strverscmp(a->message, b->message));
}

static int compare_oddities(const void *left, const void *right)
{
	const struct oddity *a = left, *b = right;

	return compare_causes(a, b) ?: COMPARE(a->host, b->host) ?: strverscmp(a->place.name ?: "", b->place.name ?: "") ?: COMPARE(a->place.port, b->place.port);
}

static void report(struct findings *findings, const struct oddity *oddities, size_t count)
{
	AUTO(vector) name_list hosts = { 0 }, devices = { 0 };
	AUTO(out) struct out text = { 0 };

	for (const struct oddity *oddity = oddities; oddity < oddities + count; oddity++) {
		PUSH(&hosts, oddity->host->name);
		if (oddity->place.name)
			PUSH(&devices, oddity->place.name);
	}
	hostlist_print(&text, hosts.items, hosts.count);
	out_printf(&text, ": %s.", oddities->message);
	if (devices.count) {
		out_str(&text, " See ");
		hostlist_print(&text, devices.items, devices.count);
		out_char(&text, '.');
	}

	struct finding *finding = findings_add(findings, oddities->rule, oddities->advice, "%s", out_string(&text));

	for (const struct oddity *oddity = oddities; oddity < oddities + count; oddity++)
		PUSH(&finding->ports,
		     (struct finding_port){ oddity->place.guid, oddity->place.name ?: oddity->host->name,
					    oddity->place.port, .host = oddity->host->name });
}

void report_oddities(const struct fleet_diagnosis *diagnosis, oddity_list *oddities)
{
	SORT(oddities, compare_oddities);
	FOR_EACH_RUN(first, end, oddities, compare_causes(first, end) == 0)
		report(diagnosis->findings, first, end - first);
}
