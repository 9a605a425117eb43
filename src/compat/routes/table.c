#include "compat/routes/table.h"

#include <inttypes.h>

#include "base/parse.h"

#define TABLE(member) INTO(struct table_options, member)

const struct option_row table_option_rows[] = {
	{ "all", 'a', TABLE(all), .help = "Show the LIDs that have no route too" },
	{ "no_dests", 'n', TABLE(no_destinations), .help = "Do not name the destinations; with -M, show masks" },
	{ "Multicast", 'M', TABLE(multicast), .help = "Show the multicast table" },
	{ 0 },
};

int table_choose(struct context *context, const struct table_options *options, int operand, struct table_choice *choice,
		 struct error *error)
{
	static const char *const subjects[] = { "the first LID", "the last LID" };
	uint64_t lids[COUNT_OF(subjects)] = { 0 };

	for (int at = 0; at < (int)COUNT_OF(lids) && operand + at < context->operand_count; at++)
		if (parse_uint(subjects[at], context->operands[operand + at], 0, LID_PERMISSIVE, &lids[at], error))
			return -1;
	if (lids[1] && lids[1] < lids[0])
		return fail_usage(error, "the last LID, %s, is below the first", context->operands[operand + 1]);
	*choice = (struct table_choice){ *options, context->fabric.verbose, lids[0], lids[1] };
	return 0;
}

static unsigned highest_lid(const struct switch_table *table)
{
	const struct table_options *options = &table->choice->options;
	const uint8_t *info = table->info->bytes;

	if (!options->multicast)
		return MIN(field_get(&switch_info.linear_top, info), LID_UNICAST_TOP);
	return multicast_last_lid(info, options->all);
}

static unsigned lids_in_block(const struct switch_table *table)
{
	return table->choice->options.multicast ? MLIDS_IN_BLOCK : LIDS_IN_BLOCK;
}

static unsigned run_count(const struct switch_table *table)
{
	return table->choice->options.multicast ? multicast_port_groups(table->port_count) : 1;
}

static size_t block_of(const struct switch_table *table, unsigned lid)
{
	return lid / lids_in_block(table) - table->first_lid / lids_in_block(table);
}

void table_submit(struct switch_table *table, struct arena *arena, struct engine *engine, const struct mad_target *way)
{
	bool multicast = table->choice->options.multicast;

	table->first_lid = MAX(table->choice->first_lid, multicast ? LID_MULTICAST_BASE : 0u);
	table->last_lid = MIN(table->choice->last_lid ?: LID_PERMISSIVE, highest_lid(table));
	table->runs = arena_allocate(arena, run_count(table) * sizeof(*table->runs));
	for (unsigned at = 0; at < run_count(table) && table->first_lid <= table->last_lid; at++) {
		struct block_run *run = &table->runs[at];

		run->record = multicast ? &multicast_forwarding_table.record : &linear_forwarding_table.record;
		run->target = *way;
		run->first_modifier =
			multicast ? multicast_modifier(table->first_lid, at) : table->first_lid / LIDS_IN_BLOCK;
		run->count = block_of(table, table->last_lid) + 1;
		run->states = arena_allocate(arena, run->count);
		run->bytes = arena_allocate(arena, (size_t)run->count * run->record->size);
		block_run_submit(run, engine);
	}
}

struct value table_port(const struct switch_table *table, unsigned lid)
{
	unsigned at = lid - table->first_lid / LIDS_IN_BLOCK * LIDS_IN_BLOCK;

	return (struct value){ table->runs->states[at / LIDS_IN_BLOCK], table->runs->bytes[at] };
}

struct value table_mask(const struct switch_table *table, unsigned mlid, unsigned port_group)
{
	const struct block_run *run = &table->runs[port_group];
	size_t block = block_of(table, mlid);

	return (struct value){ run->states[block], multicast_mask(run->bytes + block * run->record->size, mlid) };
}

static enum value_state lid_state(const struct switch_table *table, unsigned lid)
{
	size_t block = block_of(table, lid);

	for (unsigned at = 0; at < run_count(table); at++)
		if (table->runs[at].states[block] != VALUE_READ)
			return table->runs[at].states[block];
	return VALUE_READ;
}

bool table_shows(const struct switch_table *table, unsigned lid)
{
	bool is_shown = table->choice->options.all;

	if (!table->choice->options.multicast) {
		struct value port = table_port(table, lid);

		return value_known(port) && (is_shown || port.number <= table->port_count);
	}
	for (unsigned group = 0; group < run_count(table); group++)
		is_shown |= table_mask(table, lid, group).number != 0;
	return is_shown && lid_state(table, lid) == VALUE_READ;
}

static unsigned start_of_next_block(const struct switch_table *table, unsigned lid)
{
	return roundup(lid + 1, lids_in_block(table));
}

bool table_next_gap(const struct switch_table *table, struct table_gap *gap)
{
	unsigned lid = gap->state == VALUE_NOT_ASKED ? table->first_lid : gap->last_lid + 1;

	while (lid <= table->last_lid && lid_state(table, lid) == VALUE_READ)
		lid = start_of_next_block(table, lid);
	if (lid > table->last_lid)
		return false;
	*gap = (struct table_gap){ .first_lid = lid, .state = lid_state(table, lid) };
	while (lid <= table->last_lid && lid_state(table, lid) == gap->state)
		lid = start_of_next_block(table, lid);
	gap->last_lid = MIN(lid - 1, table->last_lid);
	return true;
}

bool table_warn_gaps(struct context *context, const struct switch_table *table)
{
	AUTO(out) struct out text = { 0 };

	for (struct table_gap gap = { 0 }; table_next_gap(table, &gap);)
		out_printf(&text, "%s0x%x-0x%x (%s)", text.used ? ", " : "", gap.first_lid, gap.last_lid,
			   state_name(gap.state));
	if (text.used)
		context_warn(context, "%s (0x%016" PRIx64 "): the routes of these LIDs were not read: %s", table->name,
			     table->guid, out_string(&text));
	return text.used;
}
