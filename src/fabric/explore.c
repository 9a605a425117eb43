#include "fabric/explore.h"

#include "fabric/ask.h"
#include "fabric/describe.h"
#include "mad/query.h"

/* A node whose port is taken by another cable is a second one with that GUID. */
static struct port *arrive(struct fabric *fabric, const struct port *from, const struct reading *info)
{
	unsigned number = field_get(&node_info.local_port, info->bytes);
	struct node *node = fabric_node_of_guid(fabric, field_get(&node_info.node_guid, info->bytes));

	while (node && (number > node->port_count || (node->ports[number].peer && node->ports[number].peer != from)))
		node = node->twin;
	if (!node) {
		node = fabric_add_node(fabric, info);
		node->entrance = &node->ports[number];
		node->hops = from ? from->node->hops + 1 : 0;
	}
	node->ports[number].guid = field_get(&node_info.port_guid, info->bytes);
	return &node->ports[number];
}

struct fabric *explore_origin(struct engine *engine, struct error *error)
{
	struct mad_request request = { .record = &node_info.record, .target.directed = true };
	AUTO(mad_reply) struct mad_reply reply = { 0 };

	if (mad_query(engine, &request, &reply, error))
		return NULL;
	if (!node_info_is_sane(&reply.reading, false)) {
		error_set(error, ERROR_FAILURE, "the local NodeInfo names a port that the node does not have");
		return NULL;
	}

	struct fabric *fabric = fabric_new();

	fabric->is_file = engine_source(engine)->is_file;
	fabric->origin = arrive(fabric, NULL, &reply.reading);
	return fabric;
}

void explore_attribute(const struct explorer *explorer, struct port *port, const struct record *record, uint32_t index)
{
	if (readings_find(port->readings, record, index))
		return;
	readings_store(&port->readings, &explorer->fabric->arena, &(struct reading){ record, .modifier = index });
	port_ask(explorer->fabric, explorer->engine, port, record, index, false);
}

static void peer_answered(void *fabric, void *subject, const struct mad_reply *reply)
{
	struct port *from = subject;

	if (from->peer)
		return;
	from->far_end = reply->reading.state;
	if (!reading_ok(&reply->reading))
		return;
	if (!node_info_is_sane(&reply->reading, true)) {
		from->far_end = VALUE_FAILED;
		return;
	}
	from->peer = arrive(fabric, from, &reply->reading);
	from->peer->peer = from;
	from->peer->far_end = VALUE_READ;
}

void explore_peer(const struct explorer *explorer, struct port *port)
{
	if (port->peer || port->far_end != VALUE_NOT_ASKED || port_is_down(port))
		return;

	struct route route = port_route(explorer->fabric, port);

	if (!route_append(&route, port->number)) {
		port->is_too_far = true;
		port->far_end = VALUE_FAILED;
		return;
	}
	engine_submit(explorer->engine, &(struct mad_request){ .record = &node_info.record,
							       .target = target_of_route(&route),
							       .done = peer_answered,
							       .owner = explorer->fabric,
							       .subject = port });
}

static void name_answered(void *owner, void *port0, const struct mad_reply *reply)
{
	struct explorer *explorer = owner;

	port_store(explorer->fabric, port0, &reply->reading);
	node_take_name(explorer->fabric, ((struct port *)port0)->node, explorer->names);
}

void explore_name(struct explorer *explorer, struct node *node)
{
	if (node->name)
		return;

	struct mad_request request = port_request(explorer->fabric, node->ports, &node_description.record, 0);

	node_take_name(explorer->fabric, node, explorer->names); /* its GUID, until the reply is in */
	request.done = name_answered;
	request.owner = explorer;
	engine_submit(explorer->engine, &request);
}
