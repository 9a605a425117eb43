#include "base/escape.h"
#include "check/fabric.h"
#include "context/command.h"
#include "render/findings.h"
#include "render/summary.h"
#include "render/work_list.h"

struct check_options {
	struct fabric_check_options check; /* first, so that its rows fit */
	bool csv;
};

static const struct option_row own_options[] = {
	{ "csv", INTO(struct check_options, csv), .help = "Print a work list: one row for each thing to do" },
	{ 0 },
};

static void print_local_port(struct out *out)
{
	if (!out->local_port)
		return;
	out_str(out, "Seen from the local port ");
	out_text(out, out->local_port);
	out_str(out, ".\n");
	out->local_port = NULL;
}

static int run_check(struct context *context, const void *given, struct error *error)
{
	const struct check_options *options = given;
	AUTO(fabric_check) struct fabric_check check = { 0 };

	if (options->csv && context->global.json)
		return fail_usage(error, "--csv and --json each choose the output: give one of them");
	if (fabric_check_run(&check, context, &options->check, error))
		return -1;
	context->out->local_port = *context->local_port ? context->local_port : NULL;
	if (options->csv) {
		work_list_print_csv(context->out, &check.findings);
		out_flush(context->out);
		findings_print_verdict(context->err, &check.findings);
	} else if (context->global.json) {
		struct json json = json_begin_document(context->out);

		findings_put_json(&json, &check.findings);
		json_end_document(&json);
	} else {
		summary_print_text(context->out, &check.findings, check.routes);
		print_local_port(context->out);
		out_char(context->out, '\n');
		findings_print_text(context->out, &check.findings, options->check.all);
	}
	return findings_verdict(&check.findings);
}

static void describe_check(struct out *out)
{
	out_str(out, "It changes and clears nothing. Exit status: 0 healthy, 1 warnings, 2 errors, 3 could not "
		     "look.\n\nRules:\n");
	rules_print_text(out, OF_FABRIC);
	out_str(out, "\nThresholds:\n");
	for (const struct threshold_row *row = threshold_rows; row->name; row++)
		out_printf(out, "  %-22s %-8g %s\n", row->name, row->initial, row->help);
}

const struct command check_command = {
	.name = "check",
	.family = NATIVE_FABRIC,
	.summary = "find what is wrong with the fabric",
	.example = "--window 2",
	.describe = describe_check,
	OPTIONS(fabric_check_options, struct check_options),
	.more_options = own_options,
	.defaults = &(const struct check_options){ .check.window = 1 },
	.run = run_check,
};
