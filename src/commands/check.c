#include "context/checkup.h"
#include "context/command.h"
#include "render/findings.h"
#include "render/summary.h"

static int run_check(struct context *context, const void *given, struct error *error)
{
	const struct checkup_options *options = given;
	AUTO(checkup) struct checkup checkup = { 0 };

	if (checkup_run(&checkup, context, options, error))
		return -1;
	if (context->global.json) {
		struct json json = json_begin_document(context->out);

		findings_put_json(&json, &checkup.findings);
		json_end_document(&json);
	} else {
		summary_print_text(context->out, &checkup.findings, checkup.routes);
		out_char(context->out, '\n');
		findings_print_text(context->out, &checkup.findings, options->all);
	}
	return findings_verdict(&checkup.findings);
}

static void describe_check(struct out *out)
{
	out_str(out, "It changes and clears nothing. Exit status: 0 healthy, 1 warnings, 2 errors, 3 could not "
		     "look.\n\nRules:\n");
	for (const struct rule_family *const *family = rule_families; *family; family++)
		for (const struct rule *rule = (*family)->rules; rule < (*family)->rules + (*family)->count; rule++)
			out_printf(out, "  %-22s %-8s %s\n", rule->name, severity_name(rule->severity), rule->summary);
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
	OPTIONS(checkup_options, struct checkup_options),
	.defaults = &checkup_defaults,
	.run = run_check,
};
