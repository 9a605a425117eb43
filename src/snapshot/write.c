#include "snapshot/snapshot.h"

#include <zlib.h>

#include "base/clock.h"
#include "base/json.h"
#include "snapshot/format.h"

enum { GZIP_WRAPPER = 16 + MAX_WBITS, FAST_LEVEL = 3, MEMORY_LEVEL = 8, CHUNK = 256 * 1024 };

struct writer {
	const struct fabric *fabric;
	uint8_t *const *levels;
	struct out text, *packed;
	struct json json;
	z_stream stream;
};

static void pack(struct writer *writer, int flush)
{
	z_stream *stream = &writer->stream;

	stream->next_in = (Bytef *)writer->text.data;
	stream->avail_in = writer->text.used;
	do {
		stream->next_out = (Bytef *)out_reserve(writer->packed, CHUNK);
		stream->avail_out = CHUNK;
		deflate(stream, flush);
		writer->packed->used += CHUNK - stream->avail_out;
	} while (!stream->avail_out);
	writer->text.used = 0;
}

static struct json *begin_line(struct writer *writer)
{
	writer->json = (struct json){ .out = &writer->text };
	json_begin_object(&writer->json, NULL);
	return &writer->json;
}

static void end_line(struct writer *writer)
{
	json_end_object(&writer->json);
	out_char(&writer->text, '\n');
	if (writer->text.used > CHUNK)
		pack(writer, Z_NO_FLUSH);
}

static void put_bytes(struct json *json, const char *key, const uint8_t *bytes, size_t size)
{
	static const char digits[] = "0123456789abcdef";

	while (size && !bytes[size - 1])
		size--;
	json_begin_value(json, key);
	out_char(json->out, '"');

	char *text = out_reserve(json->out, 2 * size);

	for (size_t at = 0; at < size; at++) {
		text[2 * at] = digits[bytes[at] >> 4];
		text[2 * at + 1] = digits[bytes[at] & 0xf];
	}
	json->out->used += 2 * size;
	out_char(json->out, '"');
}

static void put_failure(struct json *json, enum value_state state, uint16_t status)
{
	json_begin_object(json, NULL);
	json_put_string(json, "state", snapshot_state_word(state));
	json_put_uint(json, "status", status);
	json_end_object(json);
}

static void put_content(struct json *json, const struct reading *reading)
{
	const struct record *record = reading->record;
	uint8_t bytes[MAD_SIZE];

	memcpy(bytes, reading->bytes, record->size);
	FOR_EACH_FIELD(field, record)
		if (field->type == FIELD_KEY)
			field_put(field, bytes, 0);
	put_bytes(json, NULL, bytes, record->size);
	if (reading->held)
		put_bytes(json, NULL, reading->held, record->size);
}

static void put_reading(struct writer *writer, const struct reading *reading)
{
	struct json *json = &writer->json;

	json_begin_array(json, NULL);
	json_put_string(json, NULL, reading->record->key);
	json_put_uint(json, NULL, reading->modifier);
	json_put_int(json, NULL, reading->time ? (reading->time - writer->fabric->started) / MICROSECOND : 0);
	if (reading_ok(reading))
		put_content(json, reading);
	else
		put_failure(json, reading->state, reading->status);
	json_end_array(json);
}

static void put_place(struct json *json, const char *key, const struct port *port)
{
	json_begin_array(json, key);
	json_put_uint(json, NULL, port->node->index);
	json_put_uint(json, NULL, port->number);
	json_end_array(json);
}

static void write_port(struct writer *writer, const struct port *port)
{
	struct json *json = begin_line(writer);

	json_put_uint(json, "port", port->number);
	if (port->guid)
		json_put_guid(json, "guid", port->guid);
	if (port->peer)
		put_place(json, "peer", port->peer);
	if (writer->levels && writer->levels[port->index])
		put_bytes(json, "levels", writer->levels[port->index], LID_UNICAST_TOP + 1);
	json_begin_array(json, "readings");
	for (const struct stored_reading *stored = port->readings; stored; stored = stored->next)
		if (reading_ok(&stored->reading) || snapshot_state_word(stored->reading.state))
			put_reading(writer, &stored->reading);
	json_end_array(json);
	end_line(writer);
}

static void put_forwarding(struct json *json, const struct forwarding *table)
{
	json_begin_array(json, "forwarding");
	for (size_t block = 0; block < table->blocks; block++) {
		if (table->states[block] == VALUE_READ)
			put_bytes(json, NULL, table->ports + block * LIDS_IN_BLOCK, LIDS_IN_BLOCK);
		else if (snapshot_state_word(table->states[block]))
			put_failure(json, table->states[block], 0);
		else
			json_put_null(json, NULL);
	}
	json_end_array(json);
}

static void write_node(struct writer *writer, const struct node *node)
{
	struct json *json = begin_line(writer);

	json_put_uint(json, "node", node->index);
	json_put_guid(json, "guid", node->guid);
	json_put_string(json, "description", node->description);
	json_put_string(json, "kind", node_kind_name(node->kind));
	json_put_uint(json, "ports", node->port_count);
	if (node->forwarding)
		put_forwarding(json, node->forwarding);
	end_line(writer);
	for (unsigned number = 0; number <= node->port_count; number++)
		write_port(writer, &node->ports[number]);
}

static void write_header(struct writer *writer)
{
	const struct fabric *fabric = writer->fabric;
	struct json *json = begin_line(writer);

	json_put_string(json, "kind", SNAPSHOT_KIND);
	json_put_uint(json, "format", SNAPSHOT_FORMAT);
	json_put_string(json, "written_by", "rdmascope " RDMASCOPE_VERSION);
	json_put_int(json, "started_unix_us", fabric->started / MICROSECOND);
	json_put_int(json, "finished_unix_us", fabric->finished / MICROSECOND);
	put_place(json, "origin", fabric->origin);
	json_begin_array(json, "damage");
	for (size_t at = 0; at < fabric->damage_count; at++)
		json_put_string(json, NULL, fabric->damage[at]);
	json_end_array(json);
	end_line(writer);
}

size_t snapshot_write(struct out *packed, const struct fabric *fabric, uint8_t *const *levels)
{
	struct writer writer = { .fabric = fabric, .levels = levels, .packed = packed };

	if (deflateInit2(&writer.stream, FAST_LEVEL, Z_DEFLATED, GZIP_WRAPPER, MEMORY_LEVEL, Z_DEFAULT_STRATEGY) !=
	    Z_OK)
		abort(); /* out of memory, as in base/memory.h */
	write_header(&writer);
	FOR_EACH_NODE(node, fabric)
		write_node(&writer, node);
	json_put_bool(begin_line(&writer), "end", true);
	end_line(&writer);
	pack(&writer, Z_FINISH);

	size_t size = writer.stream.total_in;

	deflateEnd(&writer.stream);
	out_cleanup(&writer.text);
	return size;
}
