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

static bool is_as_listed(struct hearsay *hearsay, const struct port *port)
{
	const struct port *listed = node_is_switch(port->peer->node) ? hearsay_peer(hearsay, port) : NULL;

	return !listed || (listed->node->guid == port->peer->node->guid && listed->number == port->peer->number) ||
	       !value_is(port_value(port, &port_info.state), PORT_ACTIVE);
}

bool hearsay_fits(struct hearsay *hearsay, const struct fabric *fabric)
{
	FOR_EACH_LINK(port, fabric)
		if (!is_as_listed(hearsay, port))
			return false;
	return true;
}
