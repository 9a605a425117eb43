/* Reads a snapshot: a JSON object for the header, for each node, for each of its ports, and for the end. */
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "base/parse.h"
#include "fabric/counters.h"
#include "snapshot/format.h"
#include "snapshot/hex.h"
#include "snapshot/like_ports.h"
#include "snapshot/snapshot.h"
#include "source/file/load.h"

enum { LONGEST_KEY_SHOWN = 64 };
enum { READINGS_LIMIT = 1024, VALUES_LIMIT = 1 << 25, DECODED_LIMIT = 896 << 20 };

#define LATEST_MICROSECOND (INT64_MAX / MICROSECOND / 2)

struct cable {
	struct image_port *port;
	int64_t node, number;
	unsigned line;
};

struct attribute {
	const struct record *record;
	size_t key_length;
	const uint8_t *held;   /* NULL if the record has no key */
	const uint8_t *errors; /* a mask of its error counters, if only those are wanted of it */
};

/* A reading on its way into the image. */
struct decoded_reading {
	struct stored_reading stored;
	uint8_t bytes[MAD_SIZE];
};

struct reader {
	struct file *file;
	struct image *image;
	struct error *error;
	unsigned reads;
	struct image_node *node;
	int last_port;
	size_t port_total, value_total, decoded; /* the last in bytes of readings and tables */
	struct cable origin;
	VECTOR(struct cable) cables;
	VECTOR(struct attribute) attributes;
	struct scanner scanner;
	struct decoded_reading *readings; /* of the port that is being read */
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
	reader->decoded += bytes;
	if (reader->decoded <= DECODED_LIMIT)
		return 0;
	return fail(reader->error, "%s takes more than the limit of %d MiB to decode", reader->file->path,
		    DECODED_LIMIT >> 20);
}

static bool decode_failure(const struct token *failure, struct reading *reading)
{
	const char *word = text_of(member(failure, "state"));
	int64_t status;

	if (!is_within(member(failure, "status"), 0, UINT16_MAX, &status))
		return false;
	reading->status = status;
	for (reading->state = 0; reading->state <= VALUE_FAILED; reading->state++)
		if (snapshot_state_word(reading->state) && strcmp(snapshot_state_word(reading->state), word) == 0)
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
		mask = mask ?: arena_allocate(&image->arena, MAD_SIZE);
		field_put(field, mask, UINT64_MAX);
	}
	return mask;
}

static void apply_mask(uint8_t *restrict bytes, const uint8_t *restrict mask)
{
	for (size_t at = 0; at < MAD_SIZE; at++)
		bytes[at] &= mask[at];
}

static const struct attribute *attribute_named(struct reader *reader, const char *key)
{
	size_t length = strlen(key);

	FOR_EACH(attribute, &reader->attributes)
		if (attribute->key_length == length && memcmp(attribute->record->key, key, length) == 0)
			return attribute;

	const struct record *record = record_with_key(key);

	if (!record)
		return NULL;
	PUSH(&reader->attributes,
	     (struct attribute){ record, length, mask_without_keys(reader->image, record),
				 reader->reads & READ_TRAFFIC ? NULL : mask_of_errors(reader->image, record) });
	return &reader->attributes.items[reader->attributes.count - 1];
}

/* A later version may save more, and a fleet may run both. */
static int pass_over(struct reader *reader, const char *key)
{
	struct image *image = reader->image;

	if (!*key)
		return damaged(reader, "attribute");
	image->passed_over = image->passed_over ?: arena_text(&image->arena, key, strnlen(key, LONGEST_KEY_SHOWN));
	return count_decoded(reader, sizeof(struct decoded_reading));
}

/* [attribute, index, time, bytes or failure, mask] */
static int read_reading(struct reader *reader, const struct token *entry, const struct attribute *attribute,
			struct decoded_reading *decoded)
{
	const struct token *content = item(entry, 3), *mask = item(entry, 4);
	struct reading *reading = &decoded->stored.reading;
	size_t size = attribute->record->size;
	int64_t index, time;

	if (!is_within(item(entry, 1), 0, UINT32_MAX, &index) ||
	    !is_within(item(entry, 2), -LATEST_MICROSECOND, LATEST_MICROSECOND, &time))
		return damaged(reader, "index or time");
	if (count_decoded(reader, sizeof(struct stored_reading) + (mask ? 2 * size : size)))
		return -1;
	*reading = (struct reading){ attribute->record, decoded->bytes,
				     attribute->held,	.time = reader->image->start_time + time * MICROSECOND,
				     .modifier = index, .state = VALUE_READ };
	if (token_is(content, TOKEN_OBJECT) && !decode_failure(content, reading))
		return damaged(reader, "state");
	if (mask) {
		uint8_t *held = arena_allocate(&reader->image->arena, size);

		if (!decode_hex(mask, held, size))
			return damaged(reader, "mask");
		reading->held = held;
	}
	memset(decoded->bytes, 0, size);
	if (reading_ok(reading) && !decode_hex(content, decoded->bytes, size))
		return damaged(reader, "bytes");
	if (attribute->errors && !reading->held) {
		reading->held = attribute->errors;
		apply_mask(decoded->bytes, attribute->errors);
	}
	return 0;
}

static int read_readings(struct reader *reader, const struct token *entries, struct image_port *port)
{
	struct decoded_reading *decoded = reader->readings;
	struct stored_reading *readings = NULL, **last = &readings;

	if (!token_is(entries, TOKEN_LIST) || entries->number > READINGS_LIMIT)
		return damaged(reader, "list of readings");
	FOR_EACH_PART(entry, entries, TOKEN_LIST)
	{
		const char *key = text_of(item(entry, 0));
		const struct attribute *attribute = attribute_named(reader, key);

		if (attribute ? read_reading(reader, entry, attribute, decoded) : pass_over(reader, key))
			return -1;
		if (attribute) {
			*last = &decoded++->stored;
			last = &(*last)->next;
		}
	}
	*last = NULL;
	like_ports_store(&reader->like_ports, reader->image, port, readings);
	return 0;
}

static bool decode_place(struct reader *reader, const struct token *pair, struct cable *cable)
{
	cable->line = reader->file->line;
	return is_within(item(pair, 0), 0, FILE_PORT_LIMIT, &cable->node) &&
	       is_within(item(pair, 1), 0, ALL_PORTS - 1, &cable->number);
}

static bool decode_levels(struct image *image, struct image_port *port, const struct token *levels)
{
	port->level_count = token_is(levels, TOKEN_STRING) ? MIN(levels->number / 2, LID_UNICAST_TOP + 1) : 0;

	uint8_t *bytes = arena_allocate(&image->arena, port->level_count);

	port->levels = bytes;
	return decode_hex(levels, bytes, port->level_count);
}

static int read_port(struct reader *reader, const struct token *line)
{
	const struct token *guid = member(line, "guid"), *peer = member(line, "peer"), *levels = member(line, "levels");
	int64_t number;

	if (!reader->node || !is_within(member(line, "port"), 0, reader->node->port_count, &number) ||
	    number != ++reader->last_port)
		return damaged(reader, "port number");

	struct image_port *port = &reader->node->ports[number];
	struct cable cable = { port };

	if (guid && !is_uint(text_of(guid), 16, &port->guid))
		return damaged(reader, "GUID");
	if (peer && (!number || !decode_place(reader, peer, &cable)))
		return damaged(reader, "peer");
	if (peer)
		PUSH(&reader->cables, cable);
	if (levels && !decode_levels(reader->image, port, levels))
		return damaged(reader, "list of service levels");
	return read_readings(reader, member(line, "readings"), port);
}

static int read_forwarding(struct reader *reader, const struct token *blocks)
{
	size_t count = token_is(blocks, TOKEN_LIST) ? blocks->number : 0, at = 0;

	if (!count || count > (LID_UNICAST_TOP + 1) / LIDS_IN_BLOCK)
		return damaged(reader, "forwarding table");
	if (count_decoded(reader, 2 * count * LIDS_IN_BLOCK)) /* a sweep will copy it */
		return -1;

	struct forwarding *table = forwarding_new(&reader->image->arena, count * LIDS_IN_BLOCK - 1);

	FOR_EACH_PART(content, blocks, TOKEN_LIST)
	{
		struct reading block = { .state = VALUE_NOT_IN_FILE };

		if (decode_hex(content, table->ports + at * LIDS_IN_BLOCK, LIDS_IN_BLOCK))
			block.state = VALUE_READ;
		else if (content->kind != TOKEN_NULL && !decode_failure(content, &block))
			return damaged(reader, "forwarding table");
		table->states[at++] = block.state;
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

static int read_node(struct reader *reader, const struct token *line)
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

static int read_header(struct reader *reader, const struct token *line)
{
	struct image *image = reader->image;
	const struct token *damage = member(line, "damage");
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
	FOR_EACH_PART(text, damage, TOKEN_LIST)
	PUSH(&image->damage, arena_copy(&image->arena, text_of(text)));
	return 0;
}

static int read_object(struct reader *reader, const struct token *line)
{
	if (!reader->origin.line)
		return read_header(reader, line);
	if (reader->has_ended)
		return damaged(reader, "line after the end");
	if (member(line, "port"))
		return read_port(reader, line);
	if (member(line, "node"))
		return read_node(reader, line);
	return member(line, "end") ? read_end(reader) : damaged(reader, "kind of line");
}

static bool is_at_line_end(const struct reader *reader)
{
	const char *at = reader->scanner.at;

	at += *at == '\n' ? 0 : strspn(at, " \t");
	return *at == '\n' || *at == '\r' || at == reader->file->data + reader->file->size;
}

/* An object has a line of its own, or several if jq has laid it out. */
static int read_next(struct reader *reader)
{
	struct scanner *scanner = &reader->scanner;
	struct file *file = reader->file;
	const char *start = scanner->at;
	const struct token *object = scan_value(scanner);

	reader->value_total += scanner->tokens.count - 1;
	if (scanner->at - start > LINE_LENGTH_LIMIT)
		return fail(reader->error, "%s line %u is longer than the limit of %d MiB", file->path, file->line,
			    LINE_LENGTH_LIMIT >> 20);
	if (reader->value_total > VALUES_LIMIT)
		return fail(reader->error, "%s has more than the limit of %d values", file->path, VALUES_LIMIT);
	if (object && is_at_line_end(reader))
		return read_object(reader, object);
	file->line = scanner->line;
	if (scanner->is_too_deep)
		return fail_at_line(reader->error, file, "nested deeper than the limit of %d", NESTING_LIMIT);
	if (!reader->origin.line)
		return fail_at_line(reader->error, file, "this is no snapshot, or its header is damaged");
	return fail_at_line(reader->error, file, "the snapshot is cut or damaged: this is not JSON");
}

static int read_all(struct reader *reader, struct stream *stream)
{
	struct scanner *scanner = &reader->scanner;
	struct file *file = reader->file;

	while (file->read_to < file->size) {
		char *start = scanner->at = file->data + file->read_to;

		scan_space(scanner);
		if (scanner->at == start) {
			file->line = scanner->line;
			if (read_next(reader))
				return -1;
		}
		file->read_to = scanner->at - file->data;
		if (stream_look_ahead(stream, reader->error))
			return -1;
	}
	return reader->has_ended ? 0
				 : fail_at_line(reader->error, file, "the snapshot is cut short here: copy it again");
}

struct image *image_of_snapshot(struct stream *stream, unsigned reads, struct error *error)
{
	struct reader reader = { &stream->file,
				 image_new(),
				 error,
				 reads,
				 .scanner.line = 1,
				 .readings = allocate(READINGS_LIMIT, sizeof(*reader.readings)),
				 .like_ports.keeps_times = reads & READ_TRAFFIC };

	reader.image->is_file = true;
	file_skip_byte_order_mark(reader.file);

	int result = read_all(&reader, stream);

	free(reader.cables.items);
	free(reader.attributes.items);
	scanner_cleanup(&reader.scanner);
	free(reader.readings);
	if (!result)
		return reader.image;
	image_free(reader.image);
	return NULL;
}

bool file_is_snapshot(const struct file *file)
{
	struct file start = *file;

	file_skip_byte_order_mark(&start);

	const char *text = start.data + start.read_to;

	/* Not a tracker's {code} above a dump. */
	text += strspn(text, " \t\r\n");
	return text[0] == '{' && !isalpha((unsigned char)text[1]);
}
