#include "render/report.h"

#include "base/clock.h"
#include "base/times.h"
#include "diagnose/work_list.h"
#include "render/events.h"
#include "render/findings.h"
#include "render/report_nodes.h"
#include "render/report_page.h"
#include "render/summary.h"
#include "render/work_list.h"

/* What is written here is described in report/model.js. */

static void put_subjects(struct json *json, const struct findings *findings)
{
	json_begin_array(json, "subjects");
	FOR_EACH(finding, &findings->list)
		json_put_uint(json, NULL, finding_subjects(*finding));
	json_end_array(json);
	json_begin_array(json, "are_links");
	FOR_EACH(finding, &findings->list)
		json_put_bool(json, NULL, (*finding)->is_link);
	json_end_array(json);
}

struct numbered_finding {
	const struct finding *finding;
	size_t index;
};

static int compare_addresses(const void *left, const void *right)
{
	const struct numbered_finding *a = left, *b = right;

	return COMPARE((uintptr_t)a->finding, (uintptr_t)b->finding);
}

static void put_work_list(struct json *json, const struct findings *findings)
{
	AUTO(work_list) struct work_list list = work_list_of(findings);
	AUTO(vector) VECTOR(struct numbered_finding) numbered = { 0 };
	AUTO(out) struct out csv = { 0 };

	work_list_print_csv(&csv, findings);
	json_put_string(json, "work_csv", out_string(&csv));

	for (size_t at = 0; at < findings->list.count; at++)
		PUSH(&numbered, (struct numbered_finding){ findings->list.items[at], at });
	SORT(&numbered, compare_addresses);
	json_begin_array(json, "work_reasons");
	FOR_EACH(task, &list.tasks) {
		struct numbered_finding key = { task->findings.items[0] };
		const struct numbered_finding *found =
			numbered.count ? bsearch(&key, numbered.items, numbered.count, sizeof(key), compare_addresses)
				       : NULL;

		json_put_int(json, NULL, found ? (int64_t)found->index : -1);
	}
	json_end_array(json);
}

static void put_history(struct json *json, const struct report_history *history)
{
	json_begin_object(json, "history");
	json_put_time(json, "since", history->since);
	coverage_put_json(json, history->first, history->last);
	events_put_newest_json(json, &history->events);
	json_end_object(json);
}

static void put_live(struct json *json, const struct report *report)
{
	json_begin_object(json, "live");
	json_put_time(json, "sweep_time", report->finished);
	json_put_real(json, "interval_seconds", in_seconds(report->interval));
	json_put_bool(json, "has_history", report->serves_history);
	json_end_object(json);
}

static void put_data(struct out *out, const struct report *report, const char *summary)
{
	struct json json = json_begin_document(out);

	json_put_string(&json, "title", report->title);
	json_put_string(&json, "version", RDMASCOPE_VERSION);
	json_put_int(&json, "swept_seconds", report->fabric->started / SECOND);
	json_put_string(&json, "summary_text", summary);
	json_put_bool(&json, "all", report->all);
	findings_put_json(&json, report->findings);
	put_subjects(&json, report->findings);
	put_work_list(&json, report->findings);
	if (report->history)
		put_history(&json, report->history);
	if (report->interval)
		put_live(&json, report);
	report_put_nodes(&json, report->fabric);
	json_end_document(&json);
}

/* Writes the two characters that start markup as they are to be spelled here. */
static void out_without_markup(struct out *out, const char *text, const char *less_than, const char *ampersand)
{
	while (*text) {
		size_t plain = strcspn(text, "<&");

		out_bytes(out, text, plain);
		text += plain;
		if (*text)
			out_str(out, *text++ == '<' ? less_than : ampersand);
	}
}

void report_print_html(struct out *out, const struct report *report)
{
	AUTO(out) struct out text = { 0 };
	AUTO(out) struct out data = { 0 };

	summary_print_text(&text, report->findings, report->routes);
	put_data(&data, report, out_string(&text));
	out_char(&text, '\n');
	findings_print_text(&text, report->findings, true);

	out_str(out, page_before_policy);
	out_str(out, report->interval ? "; connect-src 'self'" : "");
	out_str(out, page_before_text);
	out_without_markup(out, out_string(&text), "&lt;", "&amp;");
	out_str(out, page_before_data);
	out_without_markup(out, out_string(&data), "\\u003c", "&");
	out_str(out, page_end);
}
