#include "source/file/cache.h"

#include <endian.h>
#include <inttypes.h>
#include <string.h>

#include "source/file/load.h"

struct reader {
	const struct file *file;
	size_t at, port_total;
	struct image *image;
	VECTOR(struct image_port *) ports; /* those that the nodes list; once all are in, sorted by their keys */
};

bool file_is_cache(const struct file *file)
{
	const uint32_t magic = htole32(CACHE_MAGIC);

	return file->size >= sizeof(magic) && memcmp(file->data, &magic, sizeof(magic)) == 0;
}

static const void *take(struct reader *reader, size_t size, struct error *error)
{
	if (reader->file->size - reader->at < size) {
		fail(error, "%s is cut short: copy or write it again", reader->file->path);
		return NULL;
	}
	reader->at += size;
	return reader->file->data + reader->at - size;
}

static int damaged(const struct reader *reader, const char *what, struct error *error)
{
	return fail(error, "%s is damaged before byte %zu: %s", reader->file->path, reader->at, what);
}

static void store(struct reader *reader, struct image_port *port, const struct record *record, const uint8_t *bytes)
{
	memcpy(image_bytes(reader->image, port, record, 0), bytes, record->size);
}

static bool is_blank(const uint8_t *attribute)
{
	static const uint8_t zeros[CACHE_ATTRIBUTE_SIZE];

	return memcmp(attribute, zeros, sizeof(zeros)) == 0;
}

static int read_keys(struct reader *reader, struct image_node *node, unsigned count, struct error *error)
{
	const struct cache_key *keys = take(reader, count * sizeof(*keys), error);

	if (!keys)
		return -1;
	for (const struct cache_key *key = keys; key < keys + count; key++) {
		if (key->number > node->port_count)
			return damaged(reader, "a node lists a port that it does not have", error);
		node->ports[key->number].guid = le64toh(key->port_guid);
		PUSH(&reader->ports, &node->ports[key->number]);
	}
	return 0;
}

static int read_node(struct reader *reader, uint64_t origin_guid, struct error *error)
{
	const struct cache_node *cached = take(reader, sizeof(*cached), error);

	if (!cached)
		return -1;

	unsigned entrance = field_get(&node_info.local_port, cached->node_info);

	if (cached->port_count == ALL_PORTS || entrance > cached->port_count ||
	    cached->port_count != field_get(&node_info.port_count, cached->node_info) ||
	    cached->type != field_get(&node_info.node_type, cached->node_info) ||
	    le64toh(cached->guid) != field_get(&node_info.node_guid, cached->node_info))
		return damaged(reader, "a node contradicts its NodeInfo", error);
	reader->port_total += cached->port_count + 1;
	if (reader->port_total > FILE_PORT_LIMIT)
		return fail(error, "%s has more than the limit of %d ports", reader->file->path, FILE_PORT_LIMIT);

	struct image_node *node = image_add_node(reader->image, cached->type, cached->port_count);

	store(reader, node->ports, &node_info.record, cached->node_info);
	store(reader, node->ports, &node_description.record, cached->description);
	if (!is_blank(cached->switch_info))
		store(reader, node->ports, &switch_info.record, cached->switch_info);
	image_end_port(&node->ports[entrance])->guid = field_get(&node_info.port_guid, cached->node_info);
	if (le64toh(cached->guid) == origin_guid)
		reader->image->local = &node->ports[entrance];
	return read_keys(reader, node, cached->key_count, error);
}

static int compare_keys(const void *left, const void *right)
{
	const struct image_port *a = *(struct image_port *const *)left, *b = *(struct image_port *const *)right;

	return COMPARE(a->guid, b->guid) ?: COMPARE(a->number, b->number);
}

static struct image_port *port_of_key(const struct reader *reader, struct cache_key key)
{
	const struct image_port *wanted = &(struct image_port){ .guid = le64toh(key.port_guid), .number = key.number };
	struct image_port **found = reader->ports.count ? bsearch(&wanted, reader->ports.items, reader->ports.count,
								  sizeof(*found), compare_keys)
							: NULL;

	return found ? *found : NULL;
}

/* The far end may have no record of its own: libibnetdisc leaves out a port whose PortInfo it did not get. */
static int read_port(struct reader *reader, struct error *error)
{
	const struct cache_port *cached = take(reader, sizeof(*cached), error);

	if (!cached)
		return -1;

	struct image_port *port = port_of_key(reader, cached->key);
	struct image_port *peer = cached->has_peer ? port_of_key(reader, cached->peer) : NULL;

	if (!port || (cached->has_peer && !peer))
		return damaged(reader, "no node has this port or its far end", error);
	if (!is_blank(cached->port_info))
		store(reader, port, &port_info.record, cached->port_info);
	if (peer && peer != port && !port->peer && !peer->peer)
		image_join(port, peer);
	return 0;
}

static int read_cache(struct reader *reader, struct error *error)
{
	const char *path = reader->file->path;
	const struct cache_header *header = take(reader, sizeof(*header), error);

	if (!header)
		return -1;
	if (le32toh(header->version) != CACHE_VERSION)
		return fail(error, "%s is a cache of version %" PRIu32 ", and only version %d is known", path,
			    le32toh(header->version), CACHE_VERSION);
	for (uint32_t left = le32toh(header->node_count); left; left--)
		if (read_node(reader, le64toh(header->origin_guid), error))
			return -1;
	SORT(&reader->ports, compare_keys);
	for (uint32_t left = le32toh(header->port_count); left; left--)
		if (read_port(reader, error))
			return -1;
	if (reader->at < reader->file->size)
		return damaged(reader, "more follows the last port", error);
	return reader->image->local ? 0 : damaged(reader, "it lacks the node from which it was made", error);
}

struct image *image_of_cache(const struct file *file, struct error *error)
{
	struct reader reader = { file, .image = image_new() };

	reader.image->is_file = true;
	if (read_cache(&reader, error)) {
		image_free(reader.image);
		reader.image = NULL;
	}
	free(reader.ports.items);
	return reader.image;
}
