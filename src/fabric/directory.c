#include "fabric/directory.h"

#include "fabric/ask.h"
#include "fabric/describe.h"

int directory_is_there(struct engine *engine, bool *is_there, struct error *error)
{
	struct mad_request request = { &class_port_info.record, .class = CLASS_SA, .optional = true, .is_brief = true };
	AUTO(mad_reply) struct mad_reply reply = { 0 };

	*is_there = false;
	if (engine_source(engine)->is_file)
		return 0;
	mad_collect(engine, &request, &reply);
	if (engine_run(engine, error))
		return -1;
	*is_there = reading_ok(&reply.reading);
	return 0;
}

void directory_ask(struct engine *engine, const struct sa_query *query, struct mad_reply *table)
{
	struct mad_request request = sa_request(query);

	request.optional = true;
	mad_collect(engine, &request, table);
}

static struct reading embedded(const struct field *field, const struct record *record, const struct mad_reply *table,
			       const uint8_t *bytes)
{
	return (struct reading){ record, bytes + field->offset / 8, .time = table->reading.time, .state = VALUE_READ };
}

/* An adapter has a record for each port. */
static bool add_record(struct fabric *fabric, const struct mad_reply *table, const uint8_t *bytes,
		       const struct name_map *names)
{
	struct reading info = embedded(&node_record.node_info, &node_info.record, table, bytes);
	struct reading description = embedded(&node_record.description, &node_description.record, table, bytes);
	struct node *node = fabric_node_of_guid(fabric, field_get(&node_info.node_guid, info.bytes));
	unsigned lid = field_get(&node_record.lid, bytes), number = field_get(&node_info.local_port, info.bytes);

	if (!node_info_is_sane(&info, false) || !lid_is_unicast(lid) || fabric->by_lid[lid] ||
	    (node && (node_is_switch(node) || !number || number > node->port_count)))
		return false;
	if (!node) {
		node = fabric_add_node(fabric, &info);
		port_store(fabric, node->ports, &description);
		node_take_name(fabric, node, names);
	}
	fabric->by_lid[lid] = end_port(&node->ports[number]);
	fabric->by_lid[lid]->guid = field_get(&node_info.port_guid, info.bytes);
	return true;
}

struct fabric *directory_of(const struct mad_reply *records, const struct name_map *names)
{
	if (!reading_ok(&records->reading) || !records->count)
		return NULL;

	struct fabric *fabric = fabric_new();

	fabric->by_lid = allocate(LID_UNICAST_TOP + 1, sizeof(*fabric->by_lid));
	for (size_t at = 0; at < records->count; at++) {
		if (!add_record(fabric, records, sa_record_at(records, at), names)) {
			fabric_free(fabric);
			return NULL;
		}
	}
	return fabric;
}

/* NULL if the SA has listed no such port. */
static struct port *listed_port(const struct fabric *fabric, unsigned lid, unsigned number)
{
	struct port *end = fabric_port_of_lid(fabric, lid);

	if (!end || !number || number > end->node->port_count)
		return NULL;
	return node_is_switch(end->node) || number == end->number ? &end->node->ports[number] : NULL;
}

/* Each link is listed from both its ends. */
static bool add_link(struct fabric *fabric, const uint8_t *record)
{
	struct port *from = listed_port(fabric, field_get(&link_record.from_lid, record),
					field_get(&link_record.from_port, record));
	struct port *to =
		listed_port(fabric, field_get(&link_record.to_lid, record), field_get(&link_record.to_port, record));

	if (!from || !to || from == to || (from->peer && from->peer != to) || (to->peer && to->peer != from))
		return false;
	from->peer = to;
	to->peer = from;
	from->far_end = to->far_end = VALUE_READ;
	return true;
}

struct fabric *directory_with_links(const struct mad_reply *nodes, const struct mad_reply *links,
				    const struct name_map *names)
{
	struct fabric *fabric = reading_ok(&links->reading) ? directory_of(nodes, names) : NULL;

	for (size_t at = 0; fabric && at < links->count; at++) {
		if (!add_link(fabric, sa_record_at(links, at))) {
			fabric_free(fabric);
			return NULL;
		}
	}
	return fabric;
}
