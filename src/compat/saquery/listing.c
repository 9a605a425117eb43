#include "compat/saquery/listing.h"

#include <endian.h>

#include "base/digits.h"
#include "base/escape.h"

enum { START_ROOM = 48, LINE_ROOM = START_ROOM + 2 + MAX_DIGITS };

/* A line with all that is the same for each record worked out once: tables have tens of thousands. */
struct placed_line {
	char start[START_ROOM];
	uint8_t start_length;
	bool is_plain;		  /* a number that every record shows */
	uint8_t word_at, left_by; /* eight bytes of the record that hold the number, and the bits before it there */
	struct field field;
	struct line line;
};

struct reading embedded_reading(const struct entry *entry, const struct field *holder)
{
	struct reading inner = entry->reading;

	inner.record = sa_embedded(holder);
	inner.bytes = field_bytes(holder, inner.bytes);
	inner.held = inner.held ? field_bytes(holder, inner.held) : NULL;
	return inner;
}

void print_name(struct out *out, const struct entry *entry)
{
	out_text(out, entry->name ?: "<unknown>");
}

static struct placed_line place_line(const struct record *record, const struct layout *layout, const struct line *line)
{
	struct placed_line placed = { .line = *line, .start = "\t\t" };
	size_t length = strlen(line->label);

	memset(placed.start + 2, '.', sizeof(placed.start) - 2);
	memcpy(placed.start + 2, line->label, length);
	placed.start_length = 2 + (line->field ? (size_t)layout->column : length);
	if (!line->field)
		return placed;
	placed.field = sa_field(record, line->field);
	placed.field.offset += line->shift;
	placed.field.width = line->bits ?: placed.field.width;
	placed.word_at = MIN(placed.field.offset / 8, roundup(record->size, 8) - 8);
	placed.left_by = placed.field.offset - 8 * placed.word_at;
	placed.is_plain = line->style <= AS_TRUTH && !line->applies && placed.field.type != FIELD_KEY;
	return placed;
}

static inline uint64_t number_in(const struct placed_line *placed, const uint8_t *record)
{
	uint64_t word;

	memcpy(&word, record + placed->word_at, sizeof(word));
	return be64toh(word) << placed->left_by >> (64 - placed->field.width);
}

static inline char *write_number(char *at, const struct line *line, uint64_t number)
{
	if (line->style == AS_DECIMAL)
		return write_decimal(at, number);
	*at++ = '0';
	*at++ = 'x';
	return write_hex(at, line->style == AS_TRUTH ? number != 0 : number, line->digits,
			 line->style == AS_HEX ? UPPER_HEX : LOWER_HEX);
}

/* A copy of constant size is a few instructions, and no call. */
static inline char *write_start(char *at, const struct placed_line *placed)
{
	return (char *)memcpy(at, placed->start, START_ROOM) + placed->start_length;
}

static void end_at(struct out *out, const char *end)
{
	out->used = end - out->data;
}

static void print_value(struct out *out, const struct placed_line *placed, const struct entry *entry)
{
	const struct line *line = &placed->line;
	const struct field *field = &placed->field;
	const uint8_t *record = entry->reading.bytes;
	bool is_known = !entry->reading.held || value_known(field_read(field, &entry->reading, ALL_CAPABILITIES));
	bool is_hidden =
		field->type == FIELD_KEY && !entry->show_keys && (!line->shows_zero || number_in(placed, record));

	if (line->style == AS_NAME)
		print_name(out, entry);
	else if (is_known && field->type == FIELD_GID)
		out_gid(out, field_bytes(field, record));
	else if (!is_known || is_hidden || line->style == AS_ROW)
		render_value(out, &(struct field_view){ &entry->reading, ALL_CAPABILITIES, entry->show_keys }, field);
	else if (line->style == AS_NODE_TYPE)
		out_str(out, value_name(field->names, number_in(placed, record)) ?: "UNKNOWN");
	else
		end_at(out, write_number(out_reserve(out, LINE_ROOM), line, number_in(placed, record)));
}

static void print_line(struct out *out, const struct placed_line *placed, const struct entry *entry)
{
	if (placed->line.applies && !placed->line.applies(entry))
		return;
	end_at(out, write_start(out_reserve(out, LINE_ROOM), placed));
	if (placed->line.field)
		print_value(out, placed, entry);
	out_char(out, '\n');
}

/* Prints lines for as long as they are plain, and returns the first that is not. */
static const struct placed_line *print_plain_lines(struct out *out, const struct placed_line *placed,
						   const struct placed_line *end, const uint8_t *record)
{
	char *at = out_reserve(out, (end - placed) * LINE_ROOM);

	for (; placed < end && placed->is_plain; placed++) {
		at = write_number(write_start(at, placed), &placed->line, number_in(placed, record));
		*at++ = '\n';
	}
	end_at(out, at);
	return placed;
}

static void print_text(const struct listing *listing)
{
	const struct layout *layout = listing->layout;
	const struct entry *entry = &listing->entry;
	struct out *out = listing->out;

	if (layout->title) {
		const struct placed_line *placed = listing->lines.items, *end = placed + listing->lines.count;

		out_str(out, layout->title);
		out_char(out, '\n');
		while (placed < end) {
			if (placed->is_plain && !entry->reading.held)
				placed = print_plain_lines(out, placed, end, entry->reading.bytes);
			else
				print_line(out, placed++, entry);
		}
	}
	if (layout->print_rest)
		layout->print_rest(out, entry);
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
	struct listing listing = {
		.context = context, .out = context->out, .layout = layout, .entry.show_keys = context->fabric.show_keys
	};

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
	if (listing->saturated_ports)
		context_warn(listing->context, "a violation counter of %zu port%s is " SATURATED_MEANS,
			     listing->saturated_ports, plural(listing->saturated_ports));
	free(listing->lines.items);
}

void listing_heading(struct listing *listing, const char *text)
{
	if (!listing->json.out)
		out_printf(listing->out, "%s\n", text);
}

static bool has_saturated_counter(const struct entry *entry)
{
	struct reading info = embedded_reading(entry, &port_info_record.port_info);
	AUTO(out) struct out labels = { 0 };

	return render_saturated_labels(&labels, &(struct field_view){ &info, ALL_CAPABILITIES });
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
	if (!listing->json.out && listing->layout == &port_info_layout)
		listing->saturated_ports += has_saturated_counter(&listing->entry);
}

void listing_add_all(struct listing *listing, const struct mad_reply *table)
{
	for (size_t index = 0; index < table->count; index++)
		listing_add(listing, table, index, NULL);
}
