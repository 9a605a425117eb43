#include "diagnose/findings.h"

const char *severity_name(enum severity severity)
{
	static const char *const names[] = { "info", "warning", "error" };

	return names[severity];
}

const char *findings_text(struct findings *findings, const char *format, ...)
{
	va_list values;

	va_start(values, format);
	const char *text = arena_vformat(&findings->arena, format, values);
	va_end(values);
	return text;
}

struct finding *findings_add(struct findings *findings, const struct rule *rule, const char *advice, const char *format,
			     ...)
{
	struct finding *finding = arena_allocate(&findings->arena, sizeof(*finding));
	va_list values;

	*finding = (struct finding){
		.rule = rule, .severity = rule->severity, .advice = advice, .order = findings->list.count
	};
	va_start(values, format);
	finding->message = arena_vformat(&findings->arena, format, values);
	va_end(values);
	PUSH(&findings->list, finding);
	return finding;
}

void finding_add_port(struct findings *findings, struct finding *finding, uint64_t guid, const char *name,
		      unsigned number)
{
	PUSH(&finding->ports, (struct finding_port){ guid, arena_copy(&findings->arena, name), number });
}

void findings_not_run(struct findings *findings, const struct rule *rule, const char *reason)
{
	if (!ANY(known, &findings->not_run, known->rule == rule->name))
		PUSH(&findings->not_run, (struct rule_not_run){ rule->name, reason, rule->is_physical });
}

bool findings_take_back_not_run(struct findings *findings, const struct rule *rule)
{
	size_t before = findings->not_run.count;

	KEEP_IF(entry, &findings->not_run, entry->rule != rule->name);
	return findings->not_run.count < before;
}

static int compare_findings(const void *left, const void *right)
{
	const struct finding *a = *(struct finding *const *)left, *b = *(struct finding *const *)right;

	return COMPARE(b->severity, a->severity) ?: strcmp(a->rule->name, b->rule->name) ?: COMPARE(b->weight, a->weight) ?: COMPARE(a->order, b->order);
}

void findings_sort(struct findings *findings)
{
	SORT(&findings->list, compare_findings);
}

bool findings_have(const struct findings *findings, const char *rule)
{
	return ANY(finding, &findings->list, finding_is(*finding, rule));
}

size_t findings_count(const struct findings *findings, enum severity severity)
{
	size_t count = 0;

	FOR_EACH(finding, &findings->list)
		count += (*finding)->severity == severity;
	return count;
}

enum severity findings_verdict(const struct findings *findings)
{
	if (findings_count(findings, SEVERITY_ERROR))
		return SEVERITY_ERROR;
	return findings->incomplete || findings_count(findings, SEVERITY_WARNING) ? SEVERITY_WARNING : SEVERITY_INFO;
}

void findings_cleanup(struct findings *findings)
{
	FOR_EACH(finding, &findings->list)
		free((*finding)->ports.items);
	free(findings->list.items);
	free(findings->not_run.items);
	arena_cleanup(&findings->arena);
}
