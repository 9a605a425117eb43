#include "render/report.h"

#include "access/fabric.h"
#include "access/history.h"
#include "check/fabric.h"
#include "context/command.h"
#include "context/output.h"
#include "history/query.h"
#include "history/span.h"
#include "render/findings.h"

/* The newest are kept, so that a bad night still fits in a mail. */
enum { MOST_EVENTS = 5000 };

static const struct file_kind report_file = { "a report", "^<!DOCTYPE html>.*<title>rdmascope report</title>" };

static void announce(struct context *context, const struct findings *findings, size_t size)
{
	if (context->global.json) {
		struct json json = json_begin_document(context->out);

		json_put_string(&json, "file", context->operands[0]);
		json_put_uint(&json, "size_bytes", size);
		findings_put_json(&json, findings);
		json_end_document(&json);
	} else if (findings->incomplete) {
		context_warn(context, "wrote %s, of an incomplete check: not everything could be read",
			     context->operands[0]);
	} else if (context->err->is_terminal) {
		context_warn(context, "wrote %s", context->operands[0]);
	}
}

static bool is_port_in_scope(const struct event_port *named, const void *fabric)
{
	const struct port *port = fabric_port_of_event(fabric, named);

	return port && !port->is_left_out;
}

/* One with no ports is of the whole fabric. */
static bool is_in_scope(const struct event *event, const void *fabric)
{
	return !event_ends(event)->count || event_has_port(event, is_port_in_scope, fabric);
}

/* Those of the span that the check looked back through. The demo's check takes none unasked, and its page a day. */
static bool read_events(struct report_history *past, struct context *context, const struct fabric_check *check)
{
	const struct span *span = check->span;
	struct error error;

	if (!span->baseline && !context->global.demo)
		return false;

	AUTO(history) struct history *history = context_open_history(context, &error);

	if (history) {
		past->first = history_first(history);
		past->last = span->baseline ? span->last : history_last(history);
		past->since = span->baseline ? span->first.time : past->last.time - DEFAULT_SPAN;
	}

	struct event_choice choice = { past->since, past->last.time,
				       .concerns = check->findings.job ? is_in_scope : NULL, .owner = check->fabric };

	if (history && !events_read(&past->events, history, choice, MOST_EVENTS, &error))
		return true;
	context_warn(context, "the report has no events: %s", error.message);
	return false;
}

static int run_report(struct context *context, const void *given, struct error *error)
{
	const struct fabric_check_options *options = given;
	const char *path = context->operands[0];
	AUTO(fabric_check) struct fabric_check check = { 0 };

	if (context_may_save(context, path, &report_file, error) || fabric_check_run(&check, context, options, error))
		return -1;

	AUTO(memory) char *title = context_fabric_title(context, check.fabric);
	AUTO(out) struct out page = { 0 };
	struct report_history past = { 0 };
	bool has_past = read_events(&past, context, &check);

	report_print_html(&page, &(struct report){ title, check.fabric, &check.findings, check.routes, options->all,
						   has_past ? &past : NULL });
	events_cleanup(&past.events);
	if (file_replace(path, &report_file, page.data, page.used, error))
		return -1;
	announce(context, &check.findings, page.used);
	return 0;
}

static void describe_report(struct out *out)
{
	out_str(out, "The page has the findings of 'check' and a map, and needs no network. Exit status: 0 if it was\n"
		     "written, whatever it found; else 3.\n");
}

const struct command report_command = {
	.name = "report",
	.family = NATIVE_FABRIC,
	.operands = "FILE.html",
	.min_operands = 1,
	.max_operands = 1,
	.summary = "write the findings and a map of the fabric as one web page",
	.example = "fabric.html",
	.describe = describe_report,
	OPTIONS(fabric_check_options, struct fabric_check_options),
	.defaults = &fabric_check_defaults,
	.run = run_report,
};
