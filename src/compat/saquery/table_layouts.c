/* The layouts of records that hold a block of a table. */
#include "compat/saquery/layout.h"

enum { COLUMN = 27, ENTRIES_IN_ROW = 16, PKEYS_IN_ROW = 8 };

static uint64_t entry_at(const struct reading *block, const struct field *field, unsigned at)
{
	return table_get(block->record, field, block->bytes, at);
}

static void print_row(struct out *out, const char *label, const struct reading *block, const struct field *field,
		      unsigned first)
{
	out_str(out, label);
	for (unsigned at = first; at < first + ENTRIES_IN_ROW; at++) {
		out_uint_padded(out, entry_at(block, field, at), 2, ' ');
		out_char(out, '|');
	}
	out_char(out, '\n');
}

static void print_lanes(struct out *out, const struct entry *entry)
{
	struct reading block = embedded_reading(entry, &sl_to_vl_record.entries);

	out_str(out, "\t\tSL: 0| 1| 2| 3| 4| 5| 6| 7| 8| 9|10|11|12|13|14|15|\n");
	print_row(out, "\t\tVL:", &block, &sl_to_vl_table.vl, 0);
}

const struct layout sl_to_vl_layout = {
	"SL2VLTableRecord dump:",
	COLUMN,
	LINES({ "LID", &sl_to_vl_record.lid }, { "InPort", &sl_to_vl_record.in_port },
	      { "OutPort", &sl_to_vl_record.out_port }),
	.print_rest = print_lanes,
};

static void print_turns(struct out *out, const struct entry *entry)
{
	struct reading block = embedded_reading(entry, &vl_arbitration_record.entries);

	for (unsigned first = 0; first < table_entries(block.record); first += ENTRIES_IN_ROW) {
		print_row(out, "\t\tVL    :", &block, &vl_arbitration_table.vl, first);
		print_row(out, "\t\tWeight:", &block, &vl_arbitration_table.weight, first);
	}
}

const struct layout vl_arbitration_layout = {
	"VLArbTableRecord dump:",
	COLUMN,
	LINES({ "LID", &vl_arbitration_record.lid }, { "Port", &vl_arbitration_record.port },
	      { "Block", &vl_arbitration_record.block }),
	.print_rest = print_turns,
};

static void print_pkeys(struct out *out, const struct entry *entry)
{
	struct reading block = embedded_reading(entry, &pkey_record.entries);

	out_str(out, "\t\tPKey Table:");
	for (unsigned at = 0; at < table_entries(block.record); at++) {
		out_str(out, at % PKEYS_IN_ROW ? " 0x" : "\n\t\t0x");
		out_hex(out, entry_at(&block, &pkey_table.pkey, at), 4);
	}
	out_str(out, "\n\n");
}

const struct layout pkey_layout = {
	"PKeyTableRecord dump:",
	COLUMN,
	LINES({ "LID", &pkey_record.lid }, { "Port", &pkey_record.port }, { "Block", &pkey_record.block }),
	.print_rest = print_pkeys,
};

static void print_guids(struct out *out, const struct entry *entry)
{
	struct reading block = embedded_reading(entry, &guid_record.entries);

	for (unsigned at = 0; at < table_entries(block.record); at++) {
		out_str(out, "\t\tGUID ");
		out_uint(out, at);
		out_str(out, ".....................");
		out_guid(out, entry_at(&block, &guid_table.guid, at));
		out_char(out, '\n');
	}
}

const struct layout guid_layout = {
	"GUIDInfo Record dump:",
	COLUMN,
	LINES({ "LID", &guid_record.lid }, { "Block", &guid_record.block }),
	.print_rest = print_guids,
};

static void print_ports(struct out *out, const struct entry *entry)
{
	struct reading block = embedded_reading(entry, &linear_forwarding_record.entries);
	unsigned first_lid = field_get(&linear_forwarding_record.block, entry->reading.bytes) * LIDS_IN_BLOCK;

	out_str(out, "\t\tLFT:\n\t\tLID\tPort Number");
	for (unsigned at = 0; at < LIDS_IN_BLOCK; at++) {
		out_str(out, "\n\t\t");
		out_uint(out, first_lid + at);
		out_char(out, '\t');
		out_uint(out, entry_at(&block, &linear_forwarding_table.port, at));
	}
	out_str(out, "\n\n");
}

const struct layout linear_forwarding_layout = {
	"LFT Record dump:",
	COLUMN,
	LINES({ "LID", &linear_forwarding_record.lid }, { "Block", &linear_forwarding_record.block }),
	.print_rest = print_ports,
};

static void print_port_masks(struct out *out, const struct entry *entry)
{
	struct reading block = embedded_reading(entry, &multicast_forwarding_record.entries);
	unsigned count = table_entries(block.record);
	unsigned first_lid =
		LID_MULTICAST_BASE + field_get(&multicast_forwarding_record.block, entry->reading.bytes) * count;

	out_str(out, "\t\tMFT:\n\t\tMLID\tPort Mask");
	for (unsigned at = 0; at < count; at++) {
		out_str(out, "\n\t\t0x");
		out_hex(out, first_lid + at, 4);
		out_str(out, "\t0x");
		out_hex(out, entry_at(&block, &multicast_forwarding_table.port_mask, at), 4);
	}
	out_str(out, "\n\n");
}

const struct layout multicast_forwarding_layout = {
	"MFT Record dump:",
	COLUMN,
	LINES({ "LID", &multicast_forwarding_record.lid }, { "Position", &multicast_forwarding_record.position },
	      { "Block", &multicast_forwarding_record.block }),
	.print_rest = print_port_masks,
};
