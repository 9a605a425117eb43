#include "fabric/hearsay.h"

#include "fabric/directory.h"

static void ask_for_table(struct engine *engine, const struct record *record, struct mad_reply *table)
{
	struct sa_query query = { record };
	struct mad_request request = sa_request(&query);

	request.optional = request.is_dispensable = true;
	mad_collect(engine, &request, table);
}

void hearsay_ask(struct hearsay *hearsay, struct engine *engine)
{
	if (hearsay->was_asked)
		return;
	hearsay->was_asked = true;
	ask_for_table(engine, &node_record.record, &hearsay->nodes);
	ask_for_table(engine, &link_record.record, &hearsay->links);
}

static void drop_tables(struct hearsay *hearsay)
{
	mad_reply_cleanup(&hearsay->nodes);
	mad_reply_cleanup(&hearsay->links);
}

void hearsay_cleanup(struct hearsay *hearsay)
{
	drop_tables(hearsay);
	fabric_cleanup(&hearsay->fabric);
}

const struct port *hearsay_peer(struct hearsay *hearsay, const struct port *port)
{
	if (reading_ok(&hearsay->nodes.reading) && reading_ok(&hearsay->links.reading)) {
		hearsay->fabric = directory_with_links(&hearsay->nodes, &hearsay->links, NULL);
		drop_tables(hearsay);
	}

	const struct port *same =
		hearsay->fabric ? fabric_port_numbered(hearsay->fabric, port->node->guid, port->number) : NULL;

	return same ? same->peer : NULL;
}

bool hearsay_fits_port(const struct hearsay *hearsay, const struct port *far, const struct reading *reading)
{
	return reading_ok(reading) && field_get(&port_info.state, reading->bytes) == PORT_ACTIVE &&
	       field_get(&port_info.local_port, reading->bytes) == far->number &&
	       (node_is_switch(far->node) ||
		fabric_port_of_lid(hearsay->fabric, field_get(&port_info.lid, reading->bytes)) == far);
}

bool hearsay_fits_switches(const struct hearsay *hearsay, const struct fabric *fabric)
{
	if (!hearsay->fabric)
		return true;
	FOR_EACH_NODE(node, fabric) {
		const struct node *listed = fabric_node_of_guid(hearsay->fabric, node->guid);
		/* One that has restarted has no LID yet, and no active link by which hearsay could have named it. */
		unsigned lid = node_is_switch(node) ? port_lid(node->ports).number : 0;

		if (listed && lid && fabric_port_of_lid(hearsay->fabric, lid) != listed->ports)
			return false;
	}
	return true;
}

struct reading hearsay_node_info(const struct port *far, uint8_t room[MAD_SIZE])
{
	struct reading info = *port_reading(far->node->ports, &node_info.record);

	info.bytes = memcpy(room, info.bytes, info.record->size);
	field_put(&node_info.local_port, room, far->number);
	field_put(&node_info.port_guid, room, far->guid);
	return info;
}
