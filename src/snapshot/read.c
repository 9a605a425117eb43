/* Reads a snapshot: a line of JSON for the header, for each node, for each of its ports, and for the end. */
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "base/parse.h"
#include "fabric/counters.h"
#include "snapshot/format.h"
#include "snapshot/like_ports.h"
#include "snapshot/snapshot.h"
#include "snapshot/values.h"
#include "source/file/load.h"

enum { LONGEST_KEY_SHOWN = 64 };
enum { NESTING_LIMIT = 32, READINGS_LIMIT = 1024, DECODED_LIMIT = 896 << 20 };

#define LATEST_MICROSECOND (INT64_MAX / MICROSECOND / 2)

struct cable {
	struct image_port *port;
	int64_t node, number;
	unsigned line;
};

struct attribute {
	const struct record *record;
	const uint8_t *held;   /* NULL if the record has no key */
	const uint8_t *errors; /* a mask of its error counters, if only those are wanted of it */
};

struct reader {
	struct file *file;
	struct image *image;
	struct json_tokener *tokener;
	struct error *error;
	unsigned reads;
	struct image_node *node;
	int last_port;
	size_t port_total, decoded; /* the second in bytes of readings and tables */
	struct cable origin;
	VECTOR(struct cable) cables;
	VECTOR(struct attribute) masks;
	struct port_line port_line; /* the one that is being read */
	struct like_ports like_ports;
	bool has_ended;
};

static int damaged(struct reader *reader, const char *what)
{
	return fail_at_line(reader->error, reader->file, "the snapshot is damaged: bad %s", what);
}

/* Zeros at the end of a value are left out of the file, so a small one can stand for gigabytes. */
static int count_decoded(struct reader *reader, size_t bytes)
{
	const struct file *file = reader->file;
	size_t unread = file->size - MIN(file->read_to, file->size);

	reader->decoded += bytes;
	if (reader->decoded + unread <= DECODED_LIMIT)
		return 0;
	return fail(reader->error, "%s takes more than the limit of %d MiB to decode", file->path, DECODED_LIMIT >> 20);
}

static bool decode_failure(struct failure failure, struct reading *reading)
{
	if (failure.status < 0 || failure.status > UINT16_MAX)
		return false;
	reading->status = failure.status;
	for (reading->state = 0; reading->state <= VALUE_FAILED; reading->state++)
		if (snapshot_state_word(reading->state) &&
		    strcmp(snapshot_state_word(reading->state), failure.state) == 0)
			return true;
	return false;
}

/* A key was saved as zero, which must not pass for its value. */
static const uint8_t *mask_without_keys(struct image *image, const struct record *record)
{
	uint8_t *held = NULL;

	FOR_EACH_FIELD(field, record) {
		if (field->type != FIELD_KEY)
			continue;
		held = held ?: memset(arena_allocate(&image->arena, record->size), UINT8_MAX, record->size);
		field_put(field, held, 0);
	}
	return held;
}

/* Most ports have no errors, and with this mask their counters take no room. NULL if the record has none. */
static const uint8_t *mask_of_errors(struct image *image, const struct record *record)
{
	uint8_t *mask = NULL;

	FOR_EACH_COUNTER_IN(counter, counters_with(ROLES_OF_ERRORS)) {
		const struct field *field =
			record->class == CLASS_PMA ? record_field(record, counter_field(counter)->key) : NULL;

		if (!field)
			continue;
		mask = mask ?: arena_allocate(&image->arena, record->size);
		field_put(field, mask, UINT64_MAX);
	}
	return mask;
}

static const struct attribute *attribute_named(struct reader *reader, const char *key)
{
	FOR_EACH(mask, &reader->masks)
		if (strcmp(mask->record->key, key) == 0)
			return mask;

	const struct record *record = record_with_key(key);

	if (!record)
		return NULL;
	PUSH(&reader->masks,
	     (struct attribute){ record, mask_without_keys(reader->image, record),
				 reader->reads & READ_TRAFFIC ? NULL : mask_of_errors(reader->image, record) });
	return &reader->masks.items[reader->masks.count - 1];
}

/* A later version may save more, and a fleet may run both. */
static int pass_over(struct reader *reader, const char *key)
{
	struct image *image = reader->image;

	if (!*key)
		return damaged(reader, "attribute");
	image->passed_over = image->passed_over ?: arena_text(&image->arena, key, strnlen(key, LONGEST_KEY_SHOWN));
	return 0;
}

static int read_reading(struct reader *reader, const struct reading_entry *entry, struct stored_reading **list,
			struct arena *arena)
{
	struct image *image = reader->image;
	const struct attribute *attribute = attribute_named(reader, entry->key);
	int64_t index = entry->index, time = entry->time;

	if (!attribute)
		return pass_over(reader, entry->key);
	if (index < 0 || index > UINT32_MAX || time < -LATEST_MICROSECOND || time > LATEST_MICROSECOND)
		return damaged(reader, "index or time");

	struct reading reading = { .record = attribute->record,
				   .held = attribute->held,
				   .time = image->start_time + time * MICROSECOND,
				   .modifier = index,
				   .state = VALUE_READ };
	size_t size = reading.record->size;

	if (count_decoded(reader, sizeof(struct stored_reading) + (entry->mask ? 2 * size : size)))
		return -1;
	if (entry->failure.state && !decode_failure(entry->failure, &reading))
		return damaged(reader, "state");
	if (entry->mask) {
		uint8_t *held = arena_allocate(&image->arena, size);

		if (!decode_hex(entry->mask, held, size))
			return damaged(reader, "mask");
		reading.held = held;
	}

	uint8_t bytes[MAD_SIZE] = { 0 };

	if (reading_ok(&reading) && !decode_hex_text(entry->hex, entry->hex_length, bytes, size))
		return damaged(reader, "bytes");
	reading.bytes = bytes;
	if (attribute->errors && !reading.held) {
		reading.held = attribute->errors;
		for (size_t at = 0; at < size; at++)
			bytes[at] &= attribute->errors[at];
	}
	readings_store(list, arena, &reading);
	return 0;
}

static int read_readings(struct reader *reader, const struct port_line *line, struct stored_reading **list,
			 struct arena *arena)
{
	FOR_EACH(entry, &line->readings)
		if (read_reading(reader, entry, list, arena))
			return -1;
	return 0;
}

static bool is_within_limits(const struct cable *cable)
{
	return cable->node >= 0 && cable->node <= FILE_PORT_LIMIT && cable->number >= 0 && cable->number < ALL_PORTS;
}

static bool decode_place(struct reader *reader, struct json_object *pair, struct cable *cable)
{
	*cable = (struct cable){ NULL, whole_number_of(item(pair, 0)), whole_number_of(item(pair, 1)),
				 reader->file->line };
	return is_within_limits(cable);
}

static bool decode_levels(struct image *image, struct image_port *port, struct json_object *levels)
{
	port->level_count = MIN(json_object_get_string_len(levels) / 2, LID_UNICAST_TOP + 1);

	uint8_t *bytes = arena_allocate(&image->arena, port->level_count);

	port->levels = bytes;
	return decode_hex(levels, bytes, port->level_count);
}

static struct image_port *next_port(struct reader *reader, int64_t number)
{
	if (!reader->node || number != reader->last_port + 1 || number > reader->node->port_count)
		return NULL;
	return &reader->node->ports[++reader->last_port];
}

static int read_port(struct reader *reader, const struct port_line *line)
{
	struct image_port *port = next_port(reader, line->number);
	struct cable cable = { port, line->peer_node, line->peer_port, reader->file->line };

	if (!port)
		return damaged(reader, "port number");
	if (line->guid && !is_uint(line->guid, 16, &port->guid))
		return damaged(reader, "GUID");
	if (line->has_peer && (!port->number || !is_within_limits(&cable)))
		return damaged(reader, "peer");
	if (line->has_peer)
		PUSH(&reader->cables, cable);
	if (line->levels && !decode_levels(reader->image, port, line->levels))
		return damaged(reader, "list of service levels");
	if (!line->has_readings || line->readings.count > READINGS_LIMIT)
		return damaged(reader, "list of readings");
	if (reader->reads & READ_TRAFFIC)
		return read_readings(reader, line, &port->readings, &reader->image->arena);

	AUTO(arena) struct arena scratch = { 0 };
	struct stored_reading *readings = NULL;

	if (read_readings(reader, line, &readings, &scratch))
		return -1;
	like_ports_store(&reader->like_ports, reader->image, port, readings);
	return 0;
}

static int read_forwarding(struct reader *reader, struct json_object *blocks)
{
	size_t count = length_of(blocks);

	if (!count || count > (LID_UNICAST_TOP + 1) / LIDS_IN_BLOCK)
		return damaged(reader, "forwarding table");
	if (count_decoded(reader, 2 * count * LIDS_IN_BLOCK)) /* what a real table takes as text */
		return -1;

	struct forwarding *table = forwarding_new(&reader->image->arena, count * LIDS_IN_BLOCK - 1);

	for (size_t at = 0; at < count; at++) {
		struct reading block = { .state = VALUE_NOT_IN_FILE };

		if (decode_hex(item(blocks, at), table->ports + at * LIDS_IN_BLOCK, LIDS_IN_BLOCK))
			block.state = VALUE_READ;
		else if (item(blocks, at) && !decode_failure(failure_of(item(blocks, at)), &block))
			return damaged(reader, "forwarding table");
		table->states[at] = block.state;
	}
	reader->node->forwarding = table;
	return 0;
}

/* Its kind and its count of ports must be those of its NodeInfo, which is all that a sweep will see. */
static int finish_node(struct reader *reader)
{
	const struct image_node *node = reader->node;
	const struct reading *info = node ? readings_find(node->ports[0].readings, &node_info.record, 0) : NULL;

	if (node && reader->last_port != node->port_count)
		return damaged(reader, "count of ports in the node before");
	if (node &&
	    (!reading_ok(info) || field_get(&node_info.port_count, info->bytes) != node->port_count ||
	     (field_get(&node_info.node_type, info->bytes) == NODE_TYPE_SWITCH) != (node->type == NODE_TYPE_SWITCH)))
		return damaged(reader, "NodeInfo in the node before");
	return 0;
}

static int read_node(struct reader *reader, struct json_object *line)
{
	const char *kind = text_of(member(line, "kind"));
	enum node_type type = strcmp(kind, "router") == 0 ? NODE_TYPE_ROUTER : NODE_TYPE_ADAPTER;
	int64_t index, port_count, count = (int64_t)reader->image->nodes.count;

	if (finish_node(reader))
		return -1;
	type = strcmp(kind, "switch") == 0 ? NODE_TYPE_SWITCH : type;
	if (!is_within(member(line, "node"), count, count, &index) ||
	    !is_within(member(line, "ports"), type != NODE_TYPE_SWITCH, ALL_PORTS - 1, &port_count))
		return damaged(reader, "node number or count of ports");
	reader->port_total += port_count + 1;
	if (reader->port_total > FILE_PORT_LIMIT)
		return fail(reader->error, "%s has more than the limit of %d ports", reader->file->path,
			    FILE_PORT_LIMIT);
	reader->node = image_add_node(reader->image, type, port_count);
	reader->last_port = -1;
	return member(line, "forwarding") ? read_forwarding(reader, member(line, "forwarding")) : 0;
}

static struct image_port *port_at(struct reader *reader, const struct cable *cable)
{
	struct image *image = reader->image;
	struct image_node *node = (size_t)cable->node < image->nodes.count ? image->nodes.items[cable->node] : NULL;

	reader->file->line = cable->line;
	return node && cable->number <= node->port_count && (cable->number || node->type == NODE_TYPE_SWITCH)
		       ? &node->ports[cable->number]
		       : NULL;
}

static int read_end(struct reader *reader)
{
	unsigned line = reader->file->line;

	if (finish_node(reader))
		return -1;
	reader->image->local = port_at(reader, &reader->origin);
	if (!reader->image->local)
		return damaged(reader, "origin");
	FOR_EACH(cable, &reader->cables)
		cable->port->peer = port_at(reader, cable);
	FOR_EACH(cable, &reader->cables) {
		const struct image_port *peer = port_at(reader, cable);

		if (!peer || peer == cable->port || peer->peer != cable->port)
			return damaged(reader, "peer");
	}
	reader->file->line = line;
	reader->has_ended = true;
	return 0;
}

static int read_header(struct reader *reader, struct json_object *line)
{
	struct image *image = reader->image;
	struct json_object *damage = member(line, "damage");
	int64_t format, started;

	if (strcmp(text_of(member(line, "kind")), SNAPSHOT_KIND) != 0)
		return fail(reader->error, "%s is JSON, but not a snapshot: 'rdmascope snapshot' makes one",
			    reader->file->path);
	if (!is_within(member(line, "format"), 1, INT64_MAX, &format))
		return damaged(reader, "format");
	if (format > SNAPSHOT_FORMAT)
		return fail(reader->error,
			    "%s is a snapshot of format %" PRId64
			    ", and this version reads up to %d: use a later rdmascope",
			    reader->file->path, format, SNAPSHOT_FORMAT);
	if (!is_within(member(line, "started_unix_us"), 0, LATEST_MICROSECOND, &started) ||
	    !decode_place(reader, member(line, "origin"), &reader->origin))
		return damaged(reader, "time or origin");
	image->start_time = started * MICROSECOND;
	for (size_t at = 0; at < length_of(damage); at++) {
		const char *text = text_of(item(damage, at));

		PUSH(&image->damage, arena_copy(&image->arena, text));
	}
	return 0;
}

static int read_object(struct reader *reader, struct json_object *line)
{
	if (!reader->origin.line)
		return read_header(reader, line);
	if (reader->has_ended)
		return damaged(reader, "line after the end");
	if (member(line, "port")) {
		port_line_of_json(&reader->port_line, line);
		return read_port(reader, &reader->port_line);
	}
	if (member(line, "node"))
		return read_node(reader, line);
	return member(line, "end") ? read_end(reader) : damaged(reader, "kind of line");
}

/* json-c 0.18, when strict, refuses all that is not ASCII. When lenient, it stops at the end of the first value. */
static struct json_object *parse_line(struct json_tokener *tokener, const char *text)
{
	int length = 0;
	bool is_ascii = true;

	for (; text[length]; length++)
		is_ascii &= !(text[length] & 0x80);
	json_tokener_reset(tokener);
	json_tokener_set_flags(tokener, is_ascii ? JSON_TOKENER_STRICT : 0);

	struct json_object *line = json_tokener_parse_ex(tokener, text, length);

	if (tokener->char_offset == length)
		return line;
	json_object_put(line);
	return NULL;
}

static int read_line(struct reader *reader, char *text)
{
	if (reader->origin.line && !reader->has_ended && port_line_of_plain_text(&reader->port_line, text))
		return read_port(reader, &reader->port_line);

	struct json_object *line = parse_line(reader->tokener, text);
	enum json_tokener_error cause = json_tokener_get_error(reader->tokener);
	int result;

	if (cause == json_tokener_error_depth)
		result = fail_at_line(reader->error, reader->file, "nested deeper than the limit of %d", NESTING_LIMIT);
	else if (!line && !reader->origin.line)
		result = fail_at_line(reader->error, reader->file, "this is no snapshot, or its header is damaged");
	else if (!line)
		result = fail_at_line(reader->error, reader->file, "the snapshot is cut or damaged: this is not JSON");
	else
		result = read_object(reader, line);
	json_object_put(line);
	return result;
}

struct image *image_of_snapshot(struct file *file, unsigned reads, struct error *error)
{
	struct reader reader = { file, image_new(), json_tokener_new_ex(NESTING_LIMIT), error, reads };
	int result = 0;

	reader.image->is_file = true;
	for (char *line; !result && (line = file_next_line(file));) {
		result = *trim(line) ? read_line(&reader, line) : 0;
		file_release_past_lines(file);
	}
	if (!result && !reader.has_ended)
		result = fail_at_line(error, file, "the snapshot is cut short here: copy it again");
	json_tokener_free(reader.tokener);
	free(reader.cables.items);
	free(reader.masks.items);
	free(reader.port_line.readings.items);
	if (!result)
		return reader.image;
	image_free(reader.image);
	return NULL;
}

bool file_is_snapshot(const struct file *file)
{
	const char *text = file->data + file->read_to;

	/* Not a tracker's {code} above a dump. */
	text += strspn(text, " \t\r\n");
	return text[0] == '{' && !isalpha((unsigned char)text[1]);
}
