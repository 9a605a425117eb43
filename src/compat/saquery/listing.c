#include "compat/saquery/listing.h"

#include "base/escape.h"

/* A line with all that is the same for each record worked out once. */
struct placed_line {
	const struct line *line;
	struct field field;
	char start[48];
	size_t start_length;
};

struct reading embedded_reading(const struct entry *entry, const struct field *holder)
{
	struct reading inner = entry->reading;

	inner.record = sa_embedded(holder);
	inner.bytes = field_bytes(holder, inner.bytes);
	inner.held = inner.held ? field_bytes(holder, inner.held) : NULL;
	return inner;
}

void print_upper_hex(struct out *out, uint64_t number, int digits)
{
	int count = MAX(digits, howmany(64 - __builtin_clzll(number | 1), 4));
	char *text = out_reserve(out, 2 + count);

	text[0] = '0';
	text[1] = 'x';
	for (int at = count; at > 0; at--, number >>= 4)
		text[1 + at] = "0123456789ABCDEF"[number & 0xf];
	out->used += 2 + count;
}

void print_name(struct out *out, const struct entry *entry)
{
	out_text(out, entry->name ?: "<unknown>");
}

static struct placed_line place_line(const struct record *record, const struct layout *layout, const struct line *line)
{
	struct placed_line placed = { .line = line, .start = "\t\t" };
	size_t length = strlen(line->label);

	memset(placed.start + 2, '.', sizeof(placed.start) - 2);
	memcpy(placed.start + 2, line->label, length);
	placed.start_length = 2 + (line->field ? (size_t)layout->column : length);
	if (line->field) {
		placed.field = sa_field(record, line->field);
		placed.field.offset += line->shift;
		placed.field.width = line->bits ?: placed.field.width;
	}
	return placed;
}

static void print_number(struct out *out, const struct line *line, uint64_t number)
{
	switch (line->style) {
	case AS_HEX:
		print_upper_hex(out, number, line->digits);
		break;
	case AS_LOWER_HEX:
		out_str(out, "0x");
		out_hex(out, number, line->digits);
		break;
	case AS_TRUTH:
		out_str(out, number ? "0x1" : "0x0");
		break;
	case AS_NODE_TYPE:
		out_str(out, value_name(line->field->names, number) ?: "UNKNOWN");
		break;
	default:
		out_uint(out, number);
	}
}

static void print_value(struct out *out, const struct placed_line *placed, const struct entry *entry)
{
	const struct line *line = placed->line;
	const struct field *field = &placed->field;

	if (line->style == AS_NAME) {
		print_name(out, entry);
		return;
	}

	bool is_known = !entry->reading.held || value_known(field_read(field, &entry->reading, ALL_CAPABILITIES));
	uint64_t number = line->style == AS_ROW ? 0 : field_get(field, entry->reading.bytes);
	bool is_hidden = field->type == FIELD_KEY && !entry->show_keys && (number || !line->shows_zero);

	if (line->style == AS_ROW || is_hidden || !is_known)
		render_value(out, &(struct field_view){ &entry->reading, ALL_CAPABILITIES, entry->show_keys }, field);
	else
		print_number(out, line, number);
}

static void print_text(const struct listing *listing)
{
	const struct layout *layout = listing->layout;
	struct out *out = listing->out;

	if (layout->title) {
		out_str(out, layout->title);
		out_char(out, '\n');
	}
	FOR_EACH(placed, &listing->lines) {
		if (placed->line->applies && !placed->line->applies(&listing->entry))
			continue;
		/* A copy of constant size is a few instructions, and no call. */
		memcpy(out_reserve(out, sizeof(placed->start)), placed->start, sizeof(placed->start));
		out->used += placed->start_length;
		if (placed->line->field)
			print_value(out, placed, &listing->entry);
		out_char(out, '\n');
	}
	if (layout->print_rest)
		layout->print_rest(out, &listing->entry);
}

static void put_embedded(struct json *json, const struct entry *entry, const struct field *holder)
{
	struct reading inner = embedded_reading(entry, holder);

	if (strcmp(holder->key, "entries") == 0) {
		json_begin_array(json, holder->key);
		render_entries_json(json, &inner, table_entries(inner.record));
		json_end_array(json);
	} else {
		json_begin_object(json, holder->key);
		render_record_json(json, &(struct field_view){ &inner, ALL_CAPABILITIES, entry->show_keys });
		json_end_object(json);
	}
}

static void put_json(struct json *json, const struct entry *entry)
{
	struct field_view view = { &entry->reading, ALL_CAPABILITIES, entry->show_keys };

	json_begin_object(json, NULL);
	FOR_EACH_FIELD(field, entry->reading.record) {
		if (field->type == FIELD_BYTES && sa_embedded(field))
			put_embedded(json, entry, field);
		else
			render_field_json(json, &view, field);
	}
	if (entry->name)
		json_put_string(json, "name", entry->name);
	json_end_object(json);
}

struct listing listing_begin(struct context *context, const struct record *record, const struct layout *layout)
{
	struct listing listing = { .out = context->out,
				   .layout = layout,
				   .entry.show_keys = context->fabric.show_keys };

	if (context->global.json) {
		listing.json = json_begin_document(context->out);
		json_put_string(&listing.json, "record", record->name);
		json_begin_array(&listing.json, "records");
	}
	for (const struct line *line = layout->lines; line && line->label; line++)
		PUSH(&listing.lines, place_line(record, layout, line));
	return listing;
}

void listing_cleanup(struct listing *listing)
{
	if (listing->json.out) {
		json_end_array(&listing->json);
		json_end_document(&listing->json);
	}
	free(listing->lines.items);
}

void listing_heading(struct listing *listing, const char *text)
{
	if (!listing->json.out)
		out_printf(listing->out, "%s\n", text);
}

void listing_add(struct listing *listing, const struct mad_reply *table, size_t index, const char *name)
{
	listing->entry.reading = table->reading;
	listing->entry.reading.bytes = sa_record_at(table, index);
	listing->entry.name = name;
	if (listing->json.out)
		put_json(&listing->json, &listing->entry);
	else
		print_text(listing);
}

void listing_add_all(struct listing *listing, const struct mad_reply *table)
{
	for (size_t index = 0; index < table->count; index++)
		listing_add(listing, table, index, NULL);
}
