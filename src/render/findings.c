#include "render/findings.h"

#include <inttypes.h>
#include <math.h>

#include "base/escape.h"
#include "base/parse.h"
#include "base/times.h"
#include "diagnose/repair.h"
#include "render/job.h"

enum { INDENT = 7, LINE_WIDTH = 110, PORTS_NAMED = 3 };

/* With a summary above them, findings fit in 100 lines. */
enum { MOST_LINES = 94, MOST_IN_GROUP = 30, MOST_IN_INFO_GROUP = 3 };

void rules_print_text(struct out *out, enum rule_scope scope)
{
	for (const struct rule_family *const *family = rule_families; *family; family++)
		for (const struct rule *rule = (*family)->rules; rule < (*family)->rules + (*family)->count; rule++)
			if ((*family)->scope == scope)
				out_printf(out, "  %-22s %-8s %s\n", rule->name, severity_name(rule->severity),
					   rule->summary);
}

/* Prints what was collected as a paragraph, and empties it. Its later lines go in by so much more. */
static void print_paragraph(struct out *out, struct out *paragraph, size_t indent, size_t hanging)
{
	char *rest = (char *)out_string(paragraph);
	size_t column = 0;

	for (const char *word; (word = strsep(&rest, " "));) {
		size_t width = text_width(word), gap = column ? 1 : indent;

		if (column && column + gap + width > LINE_WIDTH) {
			out_char(out, '\n');
			column = 0;
			gap = indent + hanging;
		}
		out_repeat(out, ' ', gap);
		out_text(out, word);
		column += gap + width;
	}
	out_char(out, '\n');
	paragraph->used = 0;
}

static bool has_other_label(const struct finding_port *port)
{
	uint64_t number;

	return port->label && !(is_uint(port->label, 10, &number) && number == port->number);
}

static bool has_place(const struct finding *finding)
{
	return finding->ports.count && !finding->ports.items->host;
}

static void describe_place(struct out *text, const struct finding *finding)
{
	size_t named = MIN(finding_subjects(finding), PORTS_NAMED);

	if (!has_place(finding))
		return;
	for (size_t at = 0; at < named; at++) {
		const struct finding_port *port = &finding->ports.items[at];

		out_printf(text, "%s%s", !at ? "" : finding->is_link ? " <-> " : ", ", port->name);
		if (port->is_name_vague)
			out_printf(text, " (0x%016" PRIx64 ")", port->guid);
		if (port->number)
			out_printf(text, " port %u", port->number);
		if (has_other_label(port))
			out_printf(text, " (cage %s)", port->label);
	}
	if (finding_subjects(finding) > named)
		out_printf(text, " and %zu more", finding_subjects(finding) - named);
}

static void print_heading(struct out *out, const struct finding *finding, struct out *subject)
{
	static const char *const labels[] = { "INFO ", "WARN ", "ERROR" };
	static const char *const colours[] = { "\033[1m", "\033[1;33m", "\033[1;31m" };
	bool coloured = out->is_terminal && !getenv("NO_COLOR");

	out_printf(out, "%s%s%s  %s%s", coloured ? colours[finding->severity] : "", labels[finding->severity],
		   coloured ? "\033[m" : "", finding->rule->name, subject->used ? "  " : "");
	out_text(out, out_string(subject));
	out_char(out, '\n');
	subject->used = 0;
}

static void describe_plan_row(struct out *text, const struct plan_row *row)
{
	for (size_t at = 0; row && at < row->column_count; at++)
		out_printf(text, "%s%s: %s%s", at ? ", " : " (", row->columns[at].name, row->columns[at].text,
			   at + 1 == row->column_count ? ")" : "");
}

static void describe_touched(struct out *text, const struct finding *finding)
{
	if (!finding->hosts.count || finding_is(finding, "host-not-found"))
		return;
	out_str(text, " It touches ");
	describe_host_names(text, finding->hosts);
	out_char(text, '.');
}

static void print_single(struct out *out, const struct finding *finding)
{
	AUTO(out) struct out text = { 0 };

	describe_place(&text, finding);
	print_heading(out, finding, &text);
	out_str(&text, finding->message);
	describe_plan_row(&text, finding->plan_row);
	describe_touched(&text, finding);
	out_printf(&text, " %s", finding->advice);
	print_paragraph(out, &text, INDENT, 0);
}

static void print_group(struct out *out, struct finding *const *group, size_t count, size_t shown)
{
	AUTO(out) struct out text = { 0 };

	out_printf(&text, "%zu finding%s%s", count, plural(count), shown ? "" : ": --all shows more");
	print_heading(out, group[0], &text);
	for (size_t at = 0; at < shown; at++) {
		bool is_last = at + 1 == shown;

		out_str(&text, "- ");
		describe_place(&text, group[at]);
		out_printf(&text, "%s%s", has_place(group[at]) ? ": " : "", group[at]->message);
		describe_plan_row(&text, group[at]->plan_row);
		describe_touched(&text, group[at]);
		print_paragraph(out, &text, INDENT, 2);
		if (is_last && shown < count)
			out_printf(out, "%*s- and %zu more: --all shows them.\n", INDENT, "", count - shown);
		if (is_last || strcmp(group[at]->advice, group[at + 1]->advice) != 0) {
			out_str(&text, group[at]->advice);
			print_paragraph(out, &text, INDENT, 0);
		}
	}
}

static bool stops_all_physical_rules(const struct findings *findings, const char *reason)
{
	size_t all = 0, stopped = 0;

	for (const struct rule_family *const *family = rule_families; *family; family++)
		for (size_t at = 0; at < (*family)->count; at++)
			all += (*family)->rules[at].is_physical;
	FOR_EACH(entry, &findings->not_run)
		stopped += entry->is_physical && strcmp(entry->reason, reason) == 0;
	return stopped == all;
}

static bool is_first_with_its_reason(const struct findings *findings, const struct rule_not_run *entry)
{
	const struct rule_not_run *first = findings->not_run.items;

	while (strcmp(first->reason, entry->reason) != 0)
		first++;
	return first == entry;
}

/* One paragraph for each reason. */
static void print_not_run(struct out *out, const struct findings *findings)
{
	AUTO(out) struct out text = { 0 };

	FOR_EACH(first, &findings->not_run) {
		if (!is_first_with_its_reason(findings, first))
			continue;

		bool is_whole_layer = stops_all_physical_rules(findings, first->reason);

		if (is_whole_layer)
			out_str(&text, "Not checked: the physical layer");
		FOR_EACH(other, &findings->not_run)
			if (strcmp(other->reason, first->reason) == 0 && !(is_whole_layer && other->is_physical))
				out_printf(&text, "%s%s", text.used ? ", " : "Not checked: ", other->rule);
		out_printf(&text, " (%s).", first->reason);
		print_paragraph(out, &text, 0, 2);
	}
}

static void print_verdict(struct out *out, const struct findings *findings)
{
	size_t errors = findings_count(findings, SEVERITY_ERROR), warnings = findings_count(findings, SEVERITY_WARNING);

	if (errors || warnings)
		out_printf(out, "%zu error%s, %zu warning%s.", errors, plural(errors), warnings, plural(warnings));
	else
		out_str(out, findings->incomplete ? "No faults in what was read." : "No faults found.");
	if (findings->summary.accepted)
		out_printf(out, " %zu more accepted.", findings->summary.accepted);
	out_str(out, findings->incomplete ? " The check is incomplete: not everything could be read.\n" : "\n");
}

void findings_print_verdict(struct out *out, const struct findings *findings)
{
	print_not_run(out, findings);
	print_verdict(out, findings);
}

static void print_cut_to(struct out *out, const struct findings *findings, size_t limit, size_t info_limit)
{
	FOR_EACH_RUN(group, end, &findings->list,
		     (*end)->rule == (*group)->rule && (*end)->severity == (*group)->severity) {
		size_t count = end - group;
		size_t most = group[0]->severity == SEVERITY_INFO ? info_limit : limit;

		if (count == 1 && most)
			print_single(out, group[0]);
		else
			print_group(out, group, count, MIN(count, most));
	}
	if (findings->list.count)
		out_char(out, '\n');
	findings_print_verdict(out, findings);
}

static size_t count_lines(const struct out *text)
{
	size_t lines = 0;

	for (size_t at = 0; at < text->used; at++)
		lines += text->data[at] == '\n';
	return lines;
}

void findings_print_text(struct out *out, const struct findings *findings, bool all)
{
	AUTO(out) struct out trial = { .is_terminal = out->is_terminal };

	if (all) {
		print_cut_to(out, findings, SIZE_MAX, SIZE_MAX);
		return;
	}
	for (size_t limit = MOST_IN_GROUP;; limit--) {
		trial.used = 0;
		print_cut_to(&trial, findings, limit, MIN(limit, MOST_IN_INFO_GROUP));
		if (!limit || count_lines(&trial) <= MOST_LINES)
			break;
	}
	out_bytes(out, trial.data, trial.used);
}

void json_put_finding_port(struct json *json, const char *key, const struct finding_port *port)
{
	json_begin_object(json, key);
	if (port->guid)
		json_put_guid(json, "guid", port->guid);
	else
		json_put_null(json, "guid");
	json_put_uint(json, "port", port->number);
	json_put_string(json, "name", port->name);
	if (port->host)
		json_put_string(json, "host", port->host);
	if (port->label)
		json_put_string(json, "label", port->label);
	if (port->module_serial)
		json_put_string(json, "module_serial", port->module_serial);
	json_end_object(json);
}

void json_put_port(struct json *json, const char *key, uint64_t guid, unsigned number, const char *name)
{
	json_put_finding_port(json, key, &(struct finding_port){ guid, name, number });
}

void json_put_fabric_port(struct json *json, const char *key, const struct port *port)
{
	if (port)
		json_put_port(json, key, port->node->guid, port->number, port->node->name);
	else
		json_put_null(json, key);
}

static void put_history(struct json *json, const struct findings *findings)
{
	if (!findings->summary.history)
		return;
	json_begin_object(json, "history");
	json_put_string(json, "file", findings->summary.history);
	json_put_time(json, "first_sweep", findings->summary.history_since);
	json_put_time(json, "last_sweep", findings->summary.history_until);
	json_end_object(json);
}

static void put_fabric_count(struct json *json, const struct findings *findings, const char *key, size_t count)
{
	json_put_count(json, key, findings->summary.is_of_saved_hosts ? (struct value){ 0 } : value_of(count));
}

static void put_summary(struct json *json, const struct findings *findings)
{
	json_begin_object(json, "summary");
	put_fabric_count(json, findings, "switches", findings->summary.switches);
	json_put_uint(json, "adapters", findings->summary.adapters);
	put_fabric_count(json, findings, "links", findings->summary.links);
	put_fabric_count(json, findings, "ports_read", findings->summary.ports_read);
	put_fabric_count(json, findings, "ports_unread", findings->summary.ports_unread);
	json_put_uint(json, "findings_accepted", findings->summary.accepted);
	json_put_real(json, "tiers", findings->summary.tiers ? (double)findings->summary.tiers : NAN);
	json_put_real(json, "oversubscription", findings->summary.tiers ? findings->summary.oversubscription : NAN);
	put_history(json, findings);
	if (findings->job)
		job_put_json(json, findings->job);
	json_begin_array(json, "rules_not_run");
	FOR_EACH(entry, &findings->not_run) {
		json_begin_object(json, NULL);
		json_put_string(json, "rule", entry->rule);
		json_put_string(json, "reason", entry->reason);
		json_end_object(json);
	}
	json_end_array(json);
	json_end_object(json);
}

static void put_plan_row(struct json *json, const struct plan_row *row)
{
	json_begin_object(json, "plan");
	json_put_string(json, "file", row->path);
	json_put_real(json, "line", row->line ? (double)row->line : NAN);
	json_begin_array(json, "columns");
	for (const struct plan_column *column = row->columns; column < row->columns + row->column_count; column++) {
		json_begin_object(json, NULL);
		json_put_string(json, "name", column->name);
		json_put_string(json, "text", column->text);
		json_end_object(json);
	}
	json_end_array(json);
	json_end_object(json);
}

static void put_finding(struct json *json, const struct finding *finding)
{
	json_begin_object(json, NULL);
	json_put_string(json, "rule", finding->rule->name);
	json_put_string(json, "severity", severity_name(finding->severity));
	json_put_string(json, "message", finding->message);
	json_put_string(json, "advice", finding->advice);
	if (finding->hosts.count)
		json_put_host_names(json, "hosts", finding->hosts);
	if (finding->plan_row)
		put_plan_row(json, finding->plan_row);
	json_begin_array(json, "ports");
	FOR_EACH(port, &finding->ports)
		json_put_finding_port(json, NULL, port);
	json_end_array(json);
	json_end_object(json);
}

void findings_put_json(struct json *json, const struct findings *findings)
{
	enum severity verdict = findings_verdict(findings);

	json_put_string(json, "status", verdict == SEVERITY_INFO ? "ok" : severity_name(verdict));
	json_put_bool(json, "complete", !findings->incomplete);
	put_summary(json, findings);
	json_begin_array(json, "findings");
	FOR_EACH(finding, &findings->list)
		put_finding(json, *finding);
	json_end_array(json);
}
