#include "render/diff.h"

#include "access/files.h"
#include "access/history.h"
#include "access/sweep.h"
#include "context/command.h"

enum { EXIT_SAME, EXIT_DIFFERENT };

static int compare(struct context *context, const struct fabric *old, const struct fabric *new)
{
	AUTO(diff) struct diff diff = diff_of(old, new);
	bool old_is_whole = !context_warn_gaps_as(context, "old: ", old) && !old->damage_count;
	bool new_is_whole = !context_warn_gaps_as(context, "new: ", new) && !new->damage_count;
	bool could_compare = !diff.uncompared && !old->damage_count && !new->damage_count;

	if (context->global.json)
		diff_print_json(context->out, &diff, old_is_whole && new_is_whole);
	else if (diff.changes.count)
		diff_print_text(context->out, &diff);
	else
		out_str(context->out,
			old_is_whole && new_is_whole ? "No changes.\n" : "No changes in what was read.\n");
	if (!could_compare)
		context_warn(context, "not everything could be compared: one side lacks what the other has read");
	return diff.changes.count ? EXIT_DIFFERENT : could_compare ? EXIT_SAME : EXIT_UNKNOWN;
}

static int run_diff(struct context *context, UNUSED const void *options, struct error *error)
{
	const struct global_options *global = &context->global;
	bool has_new = context->operand_count == 2;

	if (has_new && (global->from || (global->demo && !names_a_time(context->operands[1]))))
		return fail_usage(error, "NEW and %s each name the new fabric: give one of them",
				  global->at	 ? "--at"
				  : global->demo ? "--demo"
						 : "--from");

	const char *old_name = context->operands[0];

	if (!has_new && names_a_time(old_name) && parse_start("the time", old_name, &(int64_t){ 0 }, error))
		return -1;

	AUTO(fabric) struct fabric *old = context_open_fabric(context, old_name, diff_reads(NULL), error);

	if (!old)
		return -1;

	const struct sweep_options sweep = { .reads = diff_reads(old) };
	AUTO(fabric)
	struct fabric *new = has_new ? context_open_fabric(context, context->operands[1], sweep.reads, error)
				     : context_sweep(context, sweep, error);

	return new ? compare(context, old, new) : -1;
}

static void describe_diff(struct out *out)
{
	out_str(out, "OLD and NEW are snapshots, the output of ibnetdiscover or iblinkinfo, or times in the history\n"
		     "(8h, 03:00). Without NEW, it sweeps the fabric.\n"
		     "Exit status: 0 the same, 1 different, 3 could not tell.\n");
}

const struct command diff_command = {
	.name = "diff",
	.family = NATIVE_FABRIC,
	.operands = "OLD [NEW]",
	.min_operands = 1,
	.max_operands = 2,
	.summary = "show what changed since a snapshot or a time",
	.example = "today.snapshot",
	.describe = describe_diff,
	.run = run_diff,
};
