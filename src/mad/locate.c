#include "mad/locate.h"

#include "fields/smp.h"
#include "mad/query.h"

enum { ARRIVED = 0 };

static bool has_lid(const uint8_t *info, uint16_t lid)
{
	unsigned lmc = field_get(&port_info.lmc, info);

	return field_get(&port_info.lid, info) >> lmc == (unsigned)lid >> lmc;
}

/* The port by which the LID leaves the node at the end of the route, or ARRIVED. */
static int next_port(struct engine *engine, uint16_t lid, const struct route *route, struct error *error)
{
	AUTO(mad_reply) struct mad_reply node = { 0 }, port = { 0 }, block = { 0 };
	struct mad_target here = target_of_route(route);
	struct mad_request forwarding = { &linear_forwarding_table.record, here, .modifier = lid / LIDS_IN_BLOCK };

	mad_collect(engine, &(struct mad_request){ &node_info.record, here }, &node);
	if (mad_query(engine, &(struct mad_request){ &port_info.record, here }, &port, error) ||
	    mad_require(&node, &here, error))
		return -1;
	if (has_lid(port.reading.bytes, lid))
		return ARRIVED;
	if (field_get(&node_info.node_type, node.reading.bytes) != NODE_TYPE_SWITCH) {
		if (route->hops)
			return fail(error, "the route to LID %u ends at %s, which has another LID", lid,
				    target_text(&here).text);
		return engine_source(engine)->local.number;
	}
	if (mad_query(engine, &forwarding, &block, error))
		return -1;

	uint8_t out = block.reading.bytes[lid % LIDS_IN_BLOCK];

	if (!out || out > field_get(&node_info.port_count, node.reading.bytes))
		return fail(error, "the switch at %s has no route to LID %u", target_text(&here).text, lid);
	return out;
}

int route_to_lid(struct engine *engine, uint16_t lid, struct route *route, struct error *error)
{
	*route = (struct route){ 0 };
	for (;;) {
		int port = next_port(engine, lid, route, error);

		if (port <= ARRIVED)
			return port;
		if (!route_append(route, port))
			return fail(error, "the route to LID %u goes round in a circle", lid);
	}
}
