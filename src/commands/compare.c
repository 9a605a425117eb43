#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "check/accept.h"
#include "context/command.h"
#include "render/findings.h"
#include "render/fleet.h"

struct compare_options {
	bool all;
	struct option_list skip, accept;
};

#define OPTION(member) INTO(struct compare_options, member)

static const struct option_row option_rows[] = {
	{ "skip", 0, "RULE[,RULE]", OPTION(skip), .help = "Leave out these rules" },
	{ "accept", 0, "FILE", OPTION(accept), .help = "Leave out the findings that this file lists, as RULE HOST" },
	{ "all", OPTION(all), .help = "Show every finding of a long group" },
	{ 0 },
};

static int read_file(struct fleet *fleet, const char *path, struct error *error)
{
	AUTO(file) struct file file = { 0 };

	return file_read_text_within(&file, path, FLEET_FILE_SIZE_LIMIT, error) || fleet_parse(fleet, &file, error) ? -1
														    : 0;
}

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

static int read_folder(struct fleet *fleet, const char *folder, struct error *error)
{
	AUTO(memory) struct dirent **entries = NULL;
	int count = scandir(folder, &entries, is_visible, versionsort), result = 0;

	if (count < 0)
		return fail(error, "cannot list %s: %s", folder, strerror(errno));
	for (int at = 0; at < count; at++) {
		AUTO(memory) char *path = format_text("%s/%s", folder, entries[at]->d_name);
		struct stat status;

		if (!result && (stat(path, &status) || S_ISREG(status.st_mode)))
			result = read_file(fleet, path, error);
		free(entries[at]);
	}
	return result;
}

static int read_fleet(struct context *context, struct fleet *fleet, struct error *error)
{
	if (context->global.demo && (!context->operand_count || access(context->operands[0], F_OK)))
		return fleet_add_demo(fleet, error);
	if (!context->operand_count)
		return fail_usage(error, "name the saved documents of 'rdmascope host --json', or a folder of them");
	for (int at = 0; at < context->operand_count; at++) {
		const char *path = context->operands[at];
		struct stat status;
		bool is_folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);

		if ((is_folder ? read_folder : read_file)(fleet, path, error))
			return -1;
	}

	const char *repeated = fleet_settle(fleet);

	if (repeated)
		context_warn(context, "some hosts, such as %s, have several documents: one of each is used", repeated);
	FOR_EACH(host, &fleet->hosts)
		if (!host->silence)
			return fleet->hosts.count > 1
				       ? 0
				       : fail(error, "there is only %s, and nothing to compare it with", host->name);
	if (!fleet->hosts.count)
		return fail(error, "%s holds no file", context->operands[0]);
	return fail(error, "no document of 'rdmascope host --json' is there; of %s there is only: %s",
		    fleet->hosts.items->name, fleet->hosts.items->silence);
}

static int run_compare(struct context *context, const void *given, struct error *error)
{
	const struct compare_options *options = given;
	AUTO(acceptance) struct acceptance acceptance = { OF_FLEET };
	AUTO(fleet) struct fleet fleet = { 0 };
	AUTO(findings) struct findings findings = { 0 };
	AUTO(fleet_diagnosis) struct fleet_diagnosis diagnosis = { &fleet, &findings };

	if (context->global.from || context->global.sysroot)
		return fail_usage(
			error, "compare reads only the files that it is given, and takes no --from, --at or --sysroot");
	if (check_read_acceptance(&acceptance, &options->skip, &options->accept, error) ||
	    read_fleet(context, &fleet, error))
		return -1;
	diagnose_fleet(&diagnosis);
	acceptance_apply(&acceptance, OF_FLEET, &findings);
	if (context->global.json) {
		struct json json = json_begin_document(context->out);

		findings_put_json(&json, &findings);
		fleet_put_json(&json, &diagnosis);
		json_end_document(&json);
	} else {
		fleet_print_text(context->out, &diagnosis);
		findings_print_text(context->out, &findings, options->all);
	}
	return findings_verdict(&findings);
}

static void describe_compare(struct out *out)
{
	out_str(out,
		"A FILE has what 'rdmascope host --json' printed, alone or by way of pdsh or clush. It may be a "
		"folder\n"
		"of such files, or - for standard input:  clush -a rdmascope host --json 2>&1 | rdmascope compare -\n"
		"Exit status: 0 all alike, 1 warnings, 2 errors, 3 could not compare.\n\nRules:\n");
	rules_print_text(out, OF_FLEET);
}

const struct command compare_command = {
	.name = "compare",
	.family = NATIVE_HOST,
	.operands = "FILE...",
	.max_operands = ANY_NUMBER,
	.summary = "name the odd ones out among many hosts",
	.example = "saved-hosts/",
	.describe = describe_compare,
	OPTIONS(option_rows, struct compare_options),
	.run = run_compare,
};
