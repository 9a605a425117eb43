#include "render/fields.h"

#include <stdio.h>

#include "base/escape.h"
#include "fields/smp.h"

enum { LABEL_WIDTH = 32 };

static bool is_hidden(const struct field_view *view, const struct field *field)
{
	return field->type == FIELD_KEY && !view->show_keys;
}

static int hex_digits(const struct field *field)
{
	return 2 * howmany(field->width, 8);
}

/* The text of a field that is wider than a number, not yet escaped. */
static const char *wide_text(struct out *text, const struct field *field, const uint8_t *record_bytes)
{
	const uint8_t *bytes = field_bytes(field, record_bytes);

	if (field->type == FIELD_TEXT) {
		out_bytes(text, bytes, field->width / 8);
	} else if (field->type == FIELD_GID) {
		out_gid(text, bytes);
	} else {
		out_str(text, "0x");
		for (unsigned at = 0; at < field->width / 8u; at++)
			out_hex(text, bytes[at], 2);
	}
	return out_string(text);
}

uint64_t unnamed_bits(const struct value_name *names, uint64_t number)
{
	for (const struct value_name *bit = names; bit->name; bit++)
		number &= ~bit->value;
	return number;
}

static void render_enum(struct out *out, const struct field *field, unsigned number)
{
	const char *name = value_name(field->names, number);

	if (field->old_style == OLD_NUMBER)
		out_uint(out, number);
	else if (name)
		out_str(out, name);
	else if (field->old_style == OLD_UNDEFINED)
		out_printf(out, "undefined (%u)", number);
	else
		out_printf(out, "?(%u)%s", number, field->old_style == OLD_QUERIED ? "?" : "");
}

static void render_flags(struct out *out, const struct field *field, unsigned number)
{
	const char *separator = "";
	bool all_named = !unnamed_bits(field->names, number);

	for (const struct value_name *bit = field->names; bit->name; bit++) {
		if (!(number & bit->value))
			continue;
		out_str(out, separator);
		out_str(out, bit->name);
		separator = " or ";
	}
	if (!number || !all_named)
		out_printf(out, "%sundefined (%u)", separator, number);
	if (field->standard && all_named && !(field->standard & BIT(number)))
		out_str(out, " (IBA extension)");
}

static void render_hex(struct out *out, const struct field *field, uint64_t number)
{
	out_str(out, "0x");
	out_hex(out, number, field->names ? 1 : hex_digits(field));
	for (const struct value_name *bit = field->names; bit && bit->name; bit++) {
		if (!(number & bit->value))
			continue;
		out_str(out, "\n\t\t\t\t");
		out_str(out, bit->name);
	}
}

static void render_number(struct out *out, const struct field *field, uint64_t number)
{
	const char *old_name = value_name(field->old_names, number);

	if (old_name)
		out_str(out, old_name);
	else if (field->type == FIELD_ENUM)
		render_enum(out, field, number);
	else if (field->type == FIELD_FLAGS)
		render_flags(out, field, number);
	else if (field->type == FIELD_UINT || field->type == FIELD_BOOL || field->type == FIELD_COUNTER)
		out_uint(out, number);
	else
		render_hex(out, field, number);
}

void render_label(struct out *out, const char *label)
{
	out_str(out, label);
	out_char(out, ':');
	out_repeat(out, '.', LABEL_WIDTH - (ptrdiff_t)strlen(label));
}

void render_value(struct out *out, const struct field_view *view, const struct field *field)
{
	struct value value = field_read(field, view->reading, view->capabilities);
	AUTO(out) struct out text = { 0 };

	if (is_hidden(view, field))
		out_str(out, "<not displayed>");
	else if (!value_known(value))
		out_printf(out, "<%s>", state_name(value.state));
	else if (field->width > 64)
		out_text(out, wide_text(&text, field, view->reading->bytes));
	else
		render_number(out, field, value.number);
}

bool render_saturated_labels(struct out *out, const struct field_view *view)
{
	size_t start = out->used;

	FOR_EACH_FIELD(field, view->reading->record) {
		if (field->type != FIELD_COUNTER || !field->label ||
		    field_read(field, view->reading, view->capabilities).state != VALUE_SATURATED)
			continue;
		out_str(out, out->used > start ? ", " : "");
		out_str(out, field->label);
	}
	return out->used > start;
}

void render_field(struct out *out, const struct field_view *view, const struct field *field)
{
	out_str(out, view->indent ?: "");
	render_label(out, field->label);
	render_value(out, view, field);
	out_char(out, '\n');
}

/* XDR's speeds took a gap in the middle of PortInfo, but their lines come last. */
static bool is_printed_last(const struct field *field)
{
	return field->needs == PORT_HAS_EXTENDED_SPEEDS2;
}

void render_record(struct out *out, const struct field_view *view)
{
	FOR_EACH_FIELD(field, view->reading->record)
		if (field->label && !is_printed_last(field))
			render_field(out, view, field);
	FOR_EACH_FIELD(field, view->reading->record)
		if (field->label && is_printed_last(field))
			render_field(out, view, field);
}

static void put_enum(struct json *json, const char *key, const struct field *field, unsigned number)
{
	char digits[16];

	snprintf(digits, sizeof(digits), "%u", number);
	json_put_string(json, key, value_name(field->names, number) ?: digits);
}

void render_flags_json(struct json *json, const char *key, const struct value_name *names, uint64_t number)
{
	json_begin_array(json, key);
	for (const struct value_name *bit = names; bit->name; bit++)
		if (number & bit->value)
			json_put_string(json, NULL, bit->name);
	if (unnamed_bits(names, number))
		json_put_hex(json, NULL, unnamed_bits(names, number), 1);
	json_end_array(json);
}

void render_number_json(struct json *json, const char *key, const struct field *field, uint64_t number)
{
	if (field->type == FIELD_ENUM)
		put_enum(json, key, field, number);
	else if (field->type == FIELD_FLAGS)
		render_flags_json(json, key, field->names, number);
	else if (field->type == FIELD_BOOL)
		json_put_bool(json, key, number);
	else if (field->type == FIELD_UINT || field->type == FIELD_COUNTER)
		json_put_uint(json, key, number);
	else
		json_put_hex(json, key, number, hex_digits(field));
}

static void put_scaled(struct json *json, const struct field *field, struct value value)
{
	char key[64];
	uint64_t scaled;

	snprintf(key, sizeof(key), "%s_%s", field->key, field->unit);
	if (value_known(value) && !__builtin_mul_overflow(value.number, field->scale, &scaled))
		json_put_uint(json, key, scaled);
	else
		json_put_null(json, key);
}

void render_value_json(struct json *json, const struct field *field, struct value value)
{
	if (value_known(value))
		render_number_json(json, field->key, field, value.number);
	else
		json_put_null(json, field->key);
	if (field->scale)
		put_scaled(json, field, value);
}

void render_field_json(struct json *json, const struct field_view *view, const struct field *field)
{
	struct value value = field_read(field, view->reading, view->capabilities);
	AUTO(out) struct out text = { 0 };

	if (is_hidden(view, field))
		json_put_null(json, field->key);
	else if (field->width > 64 && value_known(value))
		json_put_string(json, field->key, wide_text(&text, field, view->reading->bytes));
	else
		render_value_json(json, field, value);
}

void render_record_json(struct json *json, const struct field_view *view)
{
	bool has_counters = false;

	FOR_EACH_FIELD(field, view->reading->record) {
		render_field_json(json, view, field);
		has_counters |= field->type == FIELD_COUNTER;
	}
	if (!has_counters)
		return;
	json_begin_array(json, "saturated");
	FOR_EACH_FIELD(field, view->reading->record)
		if (field_read(field, view->reading, view->capabilities).state == VALUE_SATURATED)
			json_put_string(json, NULL, field->key);
	json_end_array(json);
}

void render_object_json(struct json *json, const struct field_view *view)
{
	json_begin_object(json, view->reading->record->key);
	render_record_json(json, view);
	json_end_object(json);
}

void render_entries_json(struct json *json, const struct reading *block, unsigned count)
{
	const struct record *table = block->record;
	bool has_objects = table->count > 1;

	for (unsigned entry = 0; entry < MIN(count, table_entries(table)); entry++) {
		if (has_objects)
			json_begin_object(json, NULL);
		FOR_EACH_FIELD(field, table)
			render_number_json(json, has_objects ? field->key : NULL, field,
					   table_get(table, field, block->bytes, entry));
		if (has_objects)
			json_end_object(json);
	}
}
