#include <unistd.h>

#include "base/escape.h"
#include "base/parse.h"
#include "base/times.h"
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

/* An operand stands for --hosts, unless it looks like something else. */
static int take_hosts(struct job_options *job, const char **operand, struct error *error)
{
	uint64_t number;

	if (job->hosts.count || job->id)
		return fail_usage(error, "unexpected argument '%s': hosts are one list, parted by commas", *operand);
	if (is_uint(*operand, 10, &number))
		return fail_usage(error, "unexpected argument '%s': for a job, give --job %s", *operand, *operand);
	if (is_time(*operand))
		return fail_usage(error,
				  "unexpected argument '%s': a time goes after --since, in quotes if it has a space",
				  *operand);
	if (strchr(*operand, '/') || access(*operand, F_OK) == 0)
		return fail_usage(error, "unexpected argument '%s': give a file with --from, and hosts with --hosts",
				  *operand);
	job->hosts = (struct option_list){ operand, 1 };
	return 0;
}

static int run_check(struct context *context, const void *given, struct error *error)
{
	const struct check_options *options = given;
	struct fabric_check_options chosen = options->check;
	AUTO(fabric_check) struct fabric_check check = { 0 };

	if (options->csv && context->global.json)
		return fail_usage(error, "--csv and --json each name a format: give one of them");
	if ((context->operand_count && take_hosts(&chosen.job, (const char **)context->operands, error)) ||
	    fabric_check_run(&check, context, &chosen, error))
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
	out_str(out, "It changes and clears nothing. A HOSTLIST is short for --hosts.\n"
		     "Exit status: 0 healthy, 1 warnings or not everything was read, 2 errors, 3 could not "
		     "look.\n\nRules:\n");
	rules_print_text(out, OF_FABRIC);
	out_str(out, "\nThresholds:\n");
	for (const struct threshold_row *row = threshold_rows; row->name; row++)
		out_printf(out, "  %-22s %-8g %s\n", row->name, row->initial, row->help);
}

const struct command check_command = {
	.name = "check",
	.family = NATIVE_FABRIC,
	.operands = "[HOSTLIST]",
	.max_operands = 1,
	.summary = "find what is wrong with the fabric",
	.example = "--window 2",
	.describe = describe_check,
	OPTIONS(fabric_check_options, struct check_options),
	.more_options = own_options,
	.defaults = &(const struct check_options){ .check.window = 1 },
	.run = run_check,
};
