#include "history/verdict.h"

#include "base/times.h"
#include "diagnose/physical/evidence.h"
#include "diagnose/registry.h"
#include "diagnose/rules.h"
#include "history/rule_places.h"

static void add_places_of(struct rule_places *places, struct finding *finding)
{
	rule_place_of(places, finding->rule, 0, 0)->finding = finding;
	for (size_t at = 0; at < MIN(finding->ports.count, 2); at++)
		rule_place_of(places, finding->rule, finding->ports.items[at].guid, finding->ports.items[at].number)
			->finding = finding;
}

/* As in a check of the present, errors that were seen to rise stand for the rate and the totals that they leave. */
static void mark_what_errors_tell(struct rule_places *places, struct findings *findings)
{
	const struct rule *link_errors = rule_named("link-errors", OF_FABRIC);

	FOR_EACH(at, &findings->list) {
		struct finding *finding = *at;
		const struct finding_port *first = finding->ports.items;

		if (first && !finding->told_by && IS_ONE_OF(finding->rule->name, "bit-error-rate", "errors-in-history"))
			finding->told_by = rule_place_of(places, link_errors, first->guid, first->number)->finding;
	}
}

/* These were found over another span than the one that is asked about. */
static bool looks_back(const struct rule *rule)
{
	return strcmp(rule->name, "link-flapping") == 0 || strcmp(rule->name, "bit-error-rate") == 0;
}

static struct finding *add_finding(struct findings *findings, const struct rule *rule, const struct event *event,
				   int64_t until)
{
	AUTO(out) struct out when = { 0 };

	out_local_time(&when, event->time);
	if (event->until <= until) {
		out_str(&when, ", for ");
		out_span(&when, event->until - event->time);
	}

	struct finding *finding =
		findings_add(findings, rule, findings_text(findings, "%s", event->advice ?: ""), "%s %s: %s",
			     event->until <= until ? "From" : "Since", out_string(&when), event->message ?: "");

	for (enum severity severity = SEVERITY_INFO; severity <= SEVERITY_ERROR; severity++)
		if (strcmp(severity_name(severity), event->severity ?: "") == 0)
			finding->severity = severity;
	finding->is_link = event->is_link;
	FOR_EACH(port, &event->ports)
		finding_add_port(findings, finding, port->guid, port->name, port->number);
	return finding;
}

void span_add_recorded_findings(const struct span *span, int64_t since, struct findings *findings)
{
	AUTO(rule_places) struct rule_places places = { 0 };

	FOR_EACH(finding, &findings->list)
		add_places_of(&places, *finding);
	for (size_t at = span->findings.list.count; at--;) {
		const struct event *event = span->findings.list.items[at];
		const struct rule *rule = rule_named(event->rule, OF_FABRIC);
		struct event_port first = event->ports.count ? event->ports.items[0] : (struct event_port){ 0 };
		bool is_in_span = event->until > MIN(since, span->last.time);

		if (!is_in_span || looks_back(rule) || rule_place_of(&places, rule, first.guid, first.number)->finding)
			continue;
		add_places_of(&places, add_finding(findings, rule, event, span->last.time));
		findings_take_back_not_run(findings, rule);
	}
	mark_what_errors_tell(&places, findings);
	findings_sort(findings);
}

/* Counters bridge a time with no sweeps, but do not tell on which of its days a link fell. */
static void note_blindness(const struct span *span, struct findings *findings)
{
	AUTO(out) struct out reason = { 0 };

	if (span->idle > DAY + 2 * HOUR) {
		out_str(&reason, "day by day, as nothing has been recorded for ");
		out_span(&reason, span->idle);
	} else if (span->unwatched > 2 * HOUR) {
		out_str(&reason, "for the first ");
		out_span(&reason, span->unwatched);
		out_str(&reason, " of the span, when nobody watched");
	}
	if (reason.used)
		findings_not_run(findings, rule_named("link-flapping", OF_FABRIC),
				 findings_text(findings, "%s", out_string(&reason)));
}

void span_note(const struct span *span, struct findings *findings)
{
	if (!span->baseline)
		return;
	findings->summary.history = findings_text(findings, "%s", span->name);
	findings->summary.history_since = span->first.time;
	findings->summary.history_until = span->last.time;
	note_blindness(span, findings);
}

struct fabric *history_judge(struct history *history, const struct span_request *request,
			     const struct thresholds *thresholds, struct findings *findings, struct error *error)
{
	AUTO(span) struct span span = { 0 };
	struct span_request with_end = *request;

	with_end.now = 0;
	with_end.wants_last = true;
	if (span_load(&span, history, &with_end, error))
		return NULL;

	struct fabric *fabric = span.at_last;

	span.at_last = NULL;
	diagnose(&(struct diagnosis){ fabric, findings, .since = span.baseline, .thresholds = thresholds });
	span_add_recorded_findings(&span, request->since, findings);
	findings_add_evidence(findings, fabric);
	span_note(&span, findings);
	return fabric;
}
