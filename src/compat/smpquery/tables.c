/* The operations that read a table, block by block. */
#include "compat/smpquery/smpquery.h"
#include "fields/place.h"
#include "render/fields.h"

enum { PKEYS_IN_LINE = 8, GUIDS_IN_LINE = 2, FIRST_LOW_BLOCK = 1, FIRST_HIGH_BLOCK = 3, MOST_TURNS = 64 };

/* A run of blocks with consecutive indexes (fields/place.h). */
struct table {
	const struct record *record;
	bool is_switch;
	struct place first;
	unsigned entries;
	const struct reading **blocks;
};

static unsigned block_count(const struct table *table)
{
	return howmany(table->entries * table_entry_bits(table->record), table->record->size * 8u);
}

static unsigned entries_in_block(const struct table *table, unsigned block)
{
	return MIN(table->entries - block * table_entries(table->record), table_entries(table->record));
}

static uint32_t block_modifier(const struct table *table, unsigned block)
{
	return place_modifier(table->record, table->is_switch,
			      (struct place){ table->first.port, table->first.index + block });
}

static int read_table(struct target_node *node, struct table *table, struct error *error)
{
	table->blocks = arena_allocate(&node->arena, (block_count(table) + 1) * sizeof(const struct reading *));
	for (unsigned block = 0; block < block_count(table); block++)
		target_node_ask(node, table->record, block_modifier(table, block));
	for (unsigned block = 0; block < block_count(table); block++) {
		table->blocks[block] = target_node_get(node, table->record, block_modifier(table, block), error);
		if (!table->blocks[block])
			return -1;
	}
	return 0;
}

static unsigned long long entry_of(const struct table *table, const struct field *field, unsigned entry)
{
	unsigned in_block = table_entries(table->record);

	return table_get(table->record, field, table->blocks[entry / in_block]->bytes, entry % in_block);
}

/* A table that the port lacks has no blocks. */
static void put_table(struct json *json, const char *key, const struct table *table)
{
	json_begin_array(json, key);
	for (unsigned block = 0; table->blocks && block < block_count(table); block++)
		render_entries_json(json, table->blocks[block], entries_in_block(table, block));
	json_end_array(json);
}

/* A number that says how long a table is; a file may lack it. */
static int read_capacity(struct target_node *node, const struct record *record, uint32_t modifier,
			 const struct field *field, unsigned *capacity, struct error *error)
{
	const struct reading *reading = target_node_get(node, record, modifier, error);
	struct value value = field_read(field, reading, 0);

	if (!reading)
		return -1;
	if (!value_known(value))
		return fail(error, "%s of %s: %s", field->label, target_text(&node->address).text,
			    state_name(value.state));
	*capacity = value.number;
	return 0;
}

/* An adapter ignores the port in these requests, and answers for the one by which they came. */
static int find_port(struct smp_job *job, bool *is_switch, struct error *error)
{
	const struct reading *info = target_node_with_port(&job->node, job->port, error);

	if (!info)
		return -1;

	unsigned arrival = field_get(&node_info.local_port, info->bytes);

	*is_switch = node_info_is_switch(info);
	if (!*is_switch && job->port && job->port != arrival)
		return fail(error, "%s is port %u of an adapter: ask for the tables of port %u at that port's address",
			    target_text(&job->node.address).text, arrival, job->port);
	return 0;
}

static int show_list(struct smp_job *job, struct table *table, int port, unsigned in_line, const char *noun,
		     struct error *error)
{
	const struct field *field = table->record->fields;
	struct out *out = job->node.context->out;

	if (read_table(&job->node, table, error))
		return -1;
	if (job->node.context->global.json) {
		struct json json = target_node_begin_json(&job->node, port);

		put_table(&json, noun, table);
		json_end_document(&json);
		return 0;
	}
	for (unsigned first = 0; first < table->entries; first += in_line) {
		out_printf(out, "%4u:", first);
		for (unsigned entry = first; entry < first + in_line; entry++)
			out_printf(out, " 0x%0*llx", field->width / 4, entry_of(table, field, entry));
		out_char(out, '\n');
	}
	out_printf(out, "%u %s capacity for this port\n", table->entries, noun);
	return 0;
}

int show_pkey_table(struct smp_job *job, struct error *error)
{
	struct table table = { &pkey_table.record, .first.port = job->port };

	if (find_port(job, &table.is_switch, error))
		return -1;

	bool is_outer = table.is_switch && job->port;

	if (read_capacity(&job->node, is_outer ? &switch_info.record : &node_info.record, 0,
			  is_outer ? &switch_info.partition_capacity : &node_info.partition_capacity, &table.entries,
			  error))
		return -1;
	return show_list(job, &table, job->port, PKEYS_IN_LINE, "pkeys", error);
}

int show_guid_table(struct smp_job *job, struct error *error)
{
	struct table table = { &guid_table.record };

	if (read_capacity(&job->node, &port_info.record, 0, &port_info.guid_capacity, &table.entries, error))
		return -1;
	return show_list(job, &table, NO_PORT, GUIDS_IN_LINE, "guids", error);
}

static void print_sl_to_vl(const struct smp_job *job, const struct table *table)
{
	struct out *out = job->node.context->out;
	unsigned levels = table_entries(table->record);

	target_node_heading(&job->node, "SL2VL table", NO_PORT);
	out_str(out, "\n#                 SL: |");
	for (unsigned level = 0; level < levels; level++)
		out_printf(out, "%2u|", level);
	for (unsigned in = 0; in < block_count(table); in++) {
		out_printf(out, "\nports: in %2u, out %2u: |", in, table->first.port);
		for (unsigned level = 0; level < levels; level++)
			out_printf(out, "%2llu|", entry_of(table, &sl_to_vl_table.vl, in * levels + level));
	}
	out_char(out, '\n');
}

static void put_sl_to_vl(const struct smp_job *job, const struct table *table)
{
	struct json json = target_node_begin_json(&job->node, job->port);

	json_begin_array(&json, "sl_to_vl");
	for (unsigned in = 0; in < block_count(table); in++) {
		json_begin_object(&json, NULL);
		json_put_uint(&json, "in_port", in);
		json_begin_array(&json, "vls");
		render_entries_json(&json, table->blocks[in], entries_in_block(table, in));
		json_end_array(&json);
		json_end_object(&json);
	}
	json_end_array(&json);
	json_end_document(&json);
}

int show_sl_to_vl_table(struct smp_job *job, struct error *error)
{
	struct table table = { &sl_to_vl_table.record };
	unsigned last_in = 0;

	if (find_port(job, &table.is_switch, error) ||
	    (table.is_switch &&
	     read_capacity(&job->node, &node_info.record, 0, &node_info.port_count, &last_in, error)))
		return -1;
	table.first.port = table.is_switch ? job->port : 0;
	table.entries = (last_in + 1) * table_entries(table.record);
	if (read_table(&job->node, &table, error))
		return -1;
	if (job->node.context->global.json)
		put_sl_to_vl(job, &table);
	else
		print_sl_to_vl(job, &table);
	return 0;
}

static void print_turns(struct out *out, const char *priority, const struct table *table)
{
	static const char *const labels[] = { "VL    ", "WEIGHT" };

	if (table->entries)
		out_printf(out, "# %s priority VL Arbitration Table:", priority);
	for (unsigned block = 0; block < block_count(table); block++) {
		for (size_t row = 0; row < COUNT_OF(labels); row++) {
			out_printf(out, "\n%s: |", labels[row]);
			for (unsigned entry = 0; entry < entries_in_block(table, block); entry++)
				out_printf(out, "0x%-2llX|",
					   entry_of(table, &table->record->fields[row],
						    block * table_entries(table->record) + entry));
		}
		out_char(out, '\n');
	}
}

static int read_turns(struct smp_job *job, struct table *table, const struct field *capacity, struct error *error)
{
	if (read_capacity(&job->node, &port_info.record, job->port, capacity, &table->entries, error))
		return -1;
	if (table->entries > MOST_TURNS)
		return fail(error, "%s claims a %s of %u, but a table has at most %d entries",
			    target_text(&job->node.address).text, capacity->label, table->entries, MOST_TURNS);
	return read_table(&job->node, table, error);
}

int show_vl_arbitration(struct smp_job *job, struct error *error)
{
	struct out *out = job->node.context->out;
	unsigned has_tables = true; /* a switch's port 0 has them only if it is enhanced */
	bool is_switch;

	target_node_ask(&job->node, &port_info.record, job->port);
	if (find_port(job, &is_switch, error) ||
	    (is_switch && !job->port &&
	     read_capacity(&job->node, &switch_info.record, 0, &switch_info.enhanced_port0, &has_tables, error)))
		return -1;

	struct table low = { &vl_arbitration_table.record, is_switch, { job->port, FIRST_LOW_BLOCK } };
	struct table high = { &vl_arbitration_table.record, is_switch, { job->port, FIRST_HIGH_BLOCK } };

	if (has_tables && (read_turns(job, &low, &port_info.vl_low_capacity, error) ||
			   read_turns(job, &high, &port_info.vl_high_capacity, error)))
		return -1;
	if (job->node.context->global.json) {
		struct json json = target_node_begin_json(&job->node, job->port);

		put_table(&json, "low_priority", &low);
		put_table(&json, "high_priority", &high);
		json_end_document(&json);
		return 0;
	}
	target_node_heading(&job->node, has_tables ? "VLArbitration tables" : "No VLArbitration tables (BSP0)",
			    job->port);
	if (has_tables)
		out_printf(out, " LowCap %u HighCap %u", low.entries, high.entries);
	out_char(out, '\n');
	print_turns(out, "Low", &low);
	print_turns(out, "High", &high);
	return 0;
}
