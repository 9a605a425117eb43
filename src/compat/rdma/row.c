#include "compat/rdma/row.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/escape.h"

enum { DRIVER_LINE_WIDTH = 80 };

static void print_guid(struct printer *printer, const char *key, uint64_t guid)
{
	char text[sizeof("0000:0000:0000:0000")];

	snprintf(text, sizeof(text), "%04x:%04x:%04x:%04x", (uint16_t)(guid >> 48), (uint16_t)(guid >> 32),
		 (uint16_t)(guid >> 16), (uint16_t)guid);
	printer_word(printer, key, text);
}

static void print_flags(struct printer *printer, const struct nldev_field *field, uint64_t flags)
{
	struct printer_list list = { printer, field->key, "caps: <", ", ", ">" };

	printer_indent(printer);
	printer_list_begin(&list);
	for (unsigned bit = 0; bit < 64; bit++)
		if (flags & BIT(bit))
			printer_list_text(&list, nldev_value_name(field, bit));
	printer_list_end(&list);
}

static void print_number(struct printer *printer, const struct nldev_field *field, struct value value)
{
	if (!value_known(value))
		return;
	if (field->type == NLDEV_UINT)
		printer_uint(printer, field->key, value.number);
	else if (field->type == NLDEV_ENUM)
		printer_word(printer, field->key, nldev_value_name(field, value.number));
	else if (field->type == NLDEV_HEX)
		printer_hex(printer, field->key, value.number);
	else if (field->type == NLDEV_ON_OFF)
		printer_on_off(printer, field->key, value.number);
	else if (field->type == NLDEV_GUID)
		print_guid(printer, field->key, value.number);
	else
		print_flags(printer, field, value.number);
}

static void print_address(struct printer *printer, const char *key, const struct nlattr *attribute)
{
	struct socket_address address;
	char text[sizeof(address.host) + sizeof(":65535")];

	if (!attribute_address(attribute, &address))
		return;
	snprintf(text, sizeof(text), "%s:%u", address.host, address.port);
	printer_word(printer, key, text);
}

static void print_owner(struct printer *printer, struct owner owner)
{
	if (owner.thread)
		printer_uint(printer, "pid", owner.thread);
	if (owner.in_kernel && !printer->json) {
		out_str(printer->out, "comm [");
		out_text(printer->out, owner.name);
		out_str(printer->out, "] ");
	} else if (owner.name) {
		printer_text(printer, "comm", owner.name);
	}
}

static void print_range(struct printer_list *list, uint64_t first, uint64_t last)
{
	char text[48];

	snprintf(text, sizeof(text), first == last ? "%" PRIu64 : "%" PRIu64 "-%" PRIu64, first, last);
	printer_list_text(list, text);
}

static void print_qp_ranges(struct printer *printer, struct attribute_span table, const struct ranges *wanted)
{
	struct printer_list list = { printer, "lqpn", "lqpn ", ",", " " };

	if (!table.size)
		return;
	printer_list_begin(&list);
	for (struct number_range qps; qp_range_next(&table, &qps);) {
		const struct number_range *part = wanted ? ranges_from(wanted, qps.first) : NULL;

		if (!wanted)
			print_range(&list, qps.first, qps.last);
		for (; part && part < wanted->items + wanted->count && part->first <= qps.last; part++)
			print_range(&list, MAX(part->first, qps.first), MIN(part->last, qps.last));
	}
	printer_list_end(&list);
}

static void print_qp_list(struct printer *printer, struct attribute_span table)
{
	struct printer_list list = { printer, "lqpn", "LQPN: <", ",", ">" };

	printer_indent(printer);
	printer_list_begin(&list);
	for (struct number_range qps; qp_range_next(&table, &qps);)
		printer_list_uint(&list, qps.first);
	printer_list_end(&list);
}

void print_hardware_counters(struct printer *printer, struct attribute_span table)
{
	for (struct named_number counter; named_number_next(&table, &counter);) {
		printer_indent(printer);
		printer_foreign_key(printer, counter.name);
		printer_uint(printer, NULL, counter.number);
	}
}

void print_raw_data(struct printer *printer, struct attribute_span data)
{
	struct printer_list list = { printer, "data", "data <", ",", ">" };

	printer_list_begin(&list);
	for (size_t at = 0; at < data.size; at++)
		printer_list_uint(&list, data.bytes[at]);
	printer_list_end(&list);
}

/* A driver's table is a run of these: a name, perhaps a print type, and a value. */
struct driver_entry {
	const char *name;
	bool in_hex;
	const struct nlattr *value;
};

static bool driver_entry_next(struct attribute_span *table, struct driver_entry *entry)
{
	*entry = (struct driver_entry){ attribute_text(span_next(table)) };
	while (entry->name && (entry->value = span_next(table))) {
		if (attribute_type(entry->value) == ATTR(DRIVER_PRINT_TYPE))
			entry->in_hex = value_is(attribute_number(entry->value), RDMA_NLDEV_PRINT_TYPE_HEX);
		else if (attribute_type(entry->value) != ATTR(PAD))
			return true;
	}
	return false;
}

/* JSON needs distinct keys, so a name's second use is drv_NAME_2. */
static char *driver_key(const struct printer *printer, struct attribute_span table, const struct driver_entry *entry)
{
	unsigned use = 1;

	for (struct driver_entry earlier;
	     printer->json && driver_entry_next(&table, &earlier) && earlier.value != entry->value;)
		use += strcmp(earlier.name, entry->name) == 0;
	return use > 1 ? format_text("drv_%s_%u", entry->name, use) : format_text("drv_%s", entry->name);
}

static void print_driver_value(struct printer *printer, const struct driver_entry *entry)
{
	uint64_t number = attribute_number(entry->value).number;
	unsigned type = attribute_type(entry->value);

	if (type == ATTR(DRIVER_STRING))
		printer_text(printer, NULL, attribute_text(entry->value) ?: "");
	else if (entry->in_hex && !printer->json)
		printer_hex(printer, NULL, number);
	else if (type == ATTR(DRIVER_S32) || type == ATTR(DRIVER_S64))
		printer_int(printer, NULL, type == ATTR(DRIVER_S32) ? (int32_t)number : (int64_t)number);
	else
		printer_uint(printer, NULL, number);
}

/* Only numbers count towards the width at which a line is broken. */
static size_t driver_width(const char *key, const struct driver_entry *entry)
{
	AUTO(out) struct out value = { 0 };

	if (attribute_type(entry->value) == ATTR(DRIVER_STRING))
		return 0;
	print_driver_value(&(struct printer){ &value }, entry);
	return strlen(key) + 1 + value.used;
}

static void print_driver_table(struct printer *printer, struct attribute_span table)
{
	struct attribute_span rest = table;
	size_t width = 0;

	printer_indent(printer);
	for (struct driver_entry entry; driver_entry_next(&rest, &entry);) {
		AUTO(memory) char *key = driver_key(printer, table, &entry);

		if (width > DRIVER_LINE_WIDTH) {
			printer_indent(printer);
			width = 0;
		}
		printer_foreign_key(printer, key);
		print_driver_value(printer, &entry);
		width += driver_width(key, &entry);
	}
}

static void print_pool_key(struct printer *printer, const char *key, const struct attributes *pool)
{
	char text[80];

	snprintf(text, sizeof(text), "%" PRIx64 ":%" PRIx64 ":%" PRIx64 ":%" PRIx64,
		 attributes_number(pool, ATTR(FRMR_POOL_KEY_VENDOR_KEY)).number,
		 attributes_number(pool, ATTR(FRMR_POOL_KEY_NUM_DMA_BLOCKS)).number,
		 attributes_number(pool, ATTR(FRMR_POOL_KEY_ACCESS_FLAGS)).number,
		 attributes_number(pool, ATTR(FRMR_POOL_KEY_ATS)).number);
	printer_text(printer, key, text);
}

static void print_field(struct printer *printer, const struct nldev_field *field, const struct nlattr *attribute,
			const struct nldev_row *row)
{
	switch (field->type) {
	case NLDEV_TEXT:
		printer_text(printer, field->key, attribute_text(attribute) ?: "");
		break;
	case NLDEV_ADDRESS:
		print_address(printer, field->key, attribute);
		break;
	case NLDEV_QP_RANGES:
		print_qp_ranges(printer, span_of(attribute), row->wanted_qps);
		break;
	case NLDEV_QP_LIST:
		print_qp_list(printer, span_of(attribute));
		break;
	case NLDEV_COUNTERS:
		print_hardware_counters(printer, span_of(attribute));
		break;
	case NLDEV_DRIVER:
		if (printer->details > 1)
			print_driver_table(printer, span_of(attribute));
		break;
	case NLDEV_POOL_KEY:
		print_pool_key(printer, field->key, &row->attributes);
		break;
	default:
		print_number(printer, field, attribute_number(attribute));
	}
}

static bool is_shown(const struct printer *printer, const struct nldev_field *field)
{
	if (field->shown == SHOWN_ALWAYS || field->shown == SHOWN_NEVER)
		return field->shown == SHOWN_ALWAYS;
	return printer->details || (printer->json && field->shown == SHOWN_IN_JSON_OR_DETAIL);
}

void print_nldev_fields(struct printer *printer, const struct nldev_field *fields, const struct nldev_row *row)
{
	for (const struct nldev_field *field = fields; field->key; field++) {
		const struct nlattr *attribute = attributes_get(&row->attributes, field->attribute);

		if (field->type == NLDEV_OWNER)
			print_owner(printer, row->owner);
		else if (attribute && is_shown(printer, field))
			print_field(printer, field, attribute, row);
	}
}
