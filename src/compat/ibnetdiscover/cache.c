/* --cache: a file that the old tools load too. */
#include <endian.h>
#include <inttypes.h>

#include "compat/ibnetdiscover/ibnetdiscover.h"
#include "compat/listed_nodes/director.h"
#include "source/file/cache.h"

const struct file_kind cache_file = { "a cache of ibnetdiscover", "^\\+\x83\xe7\x8f" }; /* CACHE_MAGIC */

/* The format knows a node by its GUID, so it has room for one of each. */
static bool node_fits(const struct fabric *fabric, const struct node *node)
{
	return fabric_node_of_guid(fabric, node->guid) == node;
}

/* The old tools need a record for each end of a link, and for port 0 of each switch. */
static bool port_has_record(const struct port *port)
{
	if (!port->number)
		return node_is_switch(port->node);
	return port->peer || reading_ok(port_reading(port, &port_info.record));
}

static struct cache_key key_of(const struct port *port)
{
	return (struct cache_key){ htole64(port->guid), port->number };
}

static void copy_attribute(uint8_t *to, const struct port *port, const struct record *record)
{
	const struct reading *reading = port_reading(port, record);

	if (reading_ok(reading))
		memcpy(to, reading->bytes, record->size);
}

static void write_node(struct out *out, const struct node *node)
{
	struct cache_key keys[ALL_PORTS];
	struct cache_node cached = {
		.lid = htole16(node_value(node, &port_info.lid).number),
		.lmc = node_value(node, &port_info.lmc).number,
		.enhanced_port0 = node_value(node, &switch_info.enhanced_port0).number,
		.guid = htole64(node->guid),
		.type = node_value(node, &node_info.node_type).number,
		.port_count = node->port_count,
	};

	copy_attribute(cached.switch_info, node->ports, &switch_info.record);
	copy_attribute(cached.node_info, node->ports, &node_info.record);
	copy_attribute(cached.description, node->ports, &node_description.record);
	for (unsigned number = 0; number <= node->port_count; number++)
		if (port_has_record(&node->ports[number]))
			keys[cached.key_count++] = key_of(&node->ports[number]);
	out_bytes(out, &cached, sizeof(cached));
	out_bytes(out, keys, cached.key_count * sizeof(*keys));
}

static void write_port(struct out *out, const struct fabric *fabric, const struct port *port)
{
	struct cache_port cached = {
		.key = key_of(port),
		.external_number = external_port_number(port),
		.lid = htole16(port_lid(port).number),
		.lmc = port_value(end_port(port), &port_info.lmc).number,
		.node_guid = htole64(port->node->guid),
	};

	copy_attribute(cached.port_info, port, &port_info.record);
	field_put(&port_info.m_key, cached.port_info, 0);
	if (port->peer && node_fits(fabric, port->peer->node)) {
		cached.has_peer = true;
		cached.peer = key_of(port->peer);
	}
	out_bytes(out, &cached, sizeof(cached));
}

static void write_header(struct out *out, const struct fabric *fabric)
{
	uint32_t nodes = 0, ports = 0;

	FOR_EACH_NODE(node, fabric) {
		if (!node_fits(fabric, node))
			continue;
		nodes++;
		for (unsigned number = 0; number <= node->port_count; number++)
			ports += port_has_record(&node->ports[number]);
	}

	struct cache_header header = {
		.magic = htole32(CACHE_MAGIC),
		.version = htole32(CACHE_VERSION),
		.node_count = htole32(nodes),
		.port_count = htole32(ports),
		.origin_guid = htole64(fabric->origin->node->guid),
		.most_hops = htole32(fabric_most_hops(fabric)),
	};

	out_bytes(out, &header, sizeof(header));
}

static void write_cache(struct out *out, const void *owner)
{
	const struct fabric *fabric = owner;

	write_header(out, fabric);
	FOR_EACH_BACKWARDS(node, fabric)
		if (node_fits(fabric, node))
			write_node(out, node);
	FOR_EACH_BACKWARDS(node, fabric)
		for (unsigned number = 0; number <= node->port_count && node_fits(fabric, node); number++)
			if (port_has_record(&node->ports[number]))
				write_port(out, fabric, &node->ports[number]);
}

int cache_save(struct context *context, const struct fabric *fabric, const char *path, struct error *error)
{
	if (port_reading(fabric->origin->node->ports, &node_info.record)->held)
		return fail(error, "cannot write %s: a cache needs whole attributes, which a dump does not hold", path);
	FOR_EACH_BACKWARDS(node, fabric)
		if (!node_fits(fabric, node))
			context_warn(context, "%s is left out of %s: another node has its GUID 0x%016" PRIx64,
				     node->name, path, node->guid);
	return file_replace_with(path, &cache_file, &(struct file_content){ write_cache, fabric }, error);
}
