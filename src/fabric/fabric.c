#include "fabric/fabric.h"

enum { AGGREGATION_NODE_DEVICE = 0xcf09 };

struct fabric *fabric_new(void)
{
	return NEW(struct fabric);
}

void fabric_free(struct fabric *fabric)
{
	HASH_CLEAR(hh, fabric->by_guid);
	arena_cleanup(&fabric->arena);
	free(fabric->nodes.items);
	free(fabric->by_lid);
	free(fabric);
}

const char *node_kind_name(enum node_kind kind)
{
	static const char *const names[] = {
		[NODE_SWITCH] = "switch",
		[NODE_ADAPTER] = "adapter",
		[NODE_ROUTER] = "router",
		[NODE_AGGREGATION] = "aggregation",
	};

	return names[kind];
}

static enum node_kind kind_of(const uint8_t *info)
{
	switch (field_get(&node_info.node_type, info)) {
	case NODE_TYPE_SWITCH:
		return NODE_SWITCH;
	case NODE_TYPE_ROUTER:
		return NODE_ROUTER;
	default:
		return field_get(&node_info.device_id, info) == AGGREGATION_NODE_DEVICE ? NODE_AGGREGATION
											: NODE_ADAPTER;
	}
}

struct node *fabric_add_node(struct fabric *fabric, const struct reading *info)
{
	struct node *node = arena_allocate(&fabric->arena, sizeof(*node));

	node->guid = field_get(&node_info.node_guid, info->bytes);
	node->kind = kind_of(info->bytes);
	node->port_count = field_get(&node_info.port_count, info->bytes);
	node->index = fabric->nodes.count;
	node->ports = arena_allocate(&fabric->arena, (node->port_count + 1) * sizeof(*node->ports));
	for (unsigned number = 0; number <= node->port_count; number++)
		node->ports[number] = (struct port){
			.node = node,
			.number = number,
			.index = fabric->port_count++,
			.guid = node_is_switch(node) ? field_get(&node_info.port_guid, info->bytes) : 0,
		};
	readings_store(&node->ports[0].readings, &fabric->arena, info);
	PUSH(&fabric->nodes, node);

	struct node *last = fabric_node_of_guid(fabric, node->guid);

	while (last && last->twin)
		last = last->twin;
	if (last)
		last->twin = node;
	else
		HASH_ADD(hh, fabric->by_guid, guid, sizeof(node->guid), node);
	return node;
}

static void order_nodes(struct fabric *fabric)
{
	AUTO(memory) bool *is_placed = allocate(fabric->nodes.count, sizeof(*is_placed));
	struct node **order = fabric->nodes.items;
	size_t count = 1;

	order[0] = fabric->origin->node;
	is_placed[order[0]->index] = true;
	for (size_t at = 0; at < count; at++) {
		FOR_EACH_PORT(port, order[at]) {
			struct node *next = port->peer ? port->peer->node : NULL;

			if (!next || is_placed[next->index] || !(node_is_switch(port->node) || port == fabric->origin))
				continue;
			is_placed[next->index] = true;
			next->entrance = port->peer;
			next->hops = port->node->hops + 1;
			order[count++] = next;
		}
	}
	for (size_t at = 0; at < count; at++)
		order[at]->index = at;
}

static void index_lids(struct fabric *fabric, struct port *end)
{
	unsigned base = port_lid(end).number, count = BIT(port_value(end, &port_info.lmc).number);

	for (unsigned lid = base; base && lid < base + count && lid <= LID_UNICAST_TOP; lid++)
		fabric->by_lid[lid] = fabric->by_lid[lid] ?: end;
}

void fabric_arrange(struct fabric *fabric)
{
	order_nodes(fabric);
	free(fabric->by_lid);
	fabric->by_lid = allocate(LID_UNICAST_TOP + 1, sizeof(*fabric->by_lid));
	FOR_EACH_NODE(node, fabric)
		for (unsigned number = 0; number <= (node_is_switch(node) ? 0 : node->port_count); number++)
			index_lids(fabric, &node->ports[number]);
}

struct node *fabric_node_of_guid(const struct fabric *fabric, uint64_t guid)
{
	struct node *node;

	HASH_FIND(hh, fabric->by_guid, &guid, sizeof(guid), node);
	return node;
}

struct port *fabric_port_of_lid(const struct fabric *fabric, unsigned lid)
{
	return lid_is_unicast(lid) ? fabric->by_lid[lid] : NULL;
}

struct port *fabric_follow(const struct fabric *fabric, const struct route *route)
{
	unsigned hop = fabric->origin_route.hops;
	struct port *port = fabric->origin;

	if (route->hops < hop || memcmp(route->ports, fabric->origin_route.ports, hop) != 0)
		return NULL;
	for (; port && hop < route->hops; hop++) {
		bool forwards = node_is_switch(port->node) || (!hop && route->ports[hop] == port->number);

		port = forwards && route->ports[hop] <= port->node->port_count
			       ? port->node->ports[route->ports[hop]].peer
			       : NULL;
	}
	return port;
}

struct route port_route(const struct fabric *fabric, const struct port *port)
{
	struct route route = fabric->origin_route;
	/* An adapter's port answers only by its own cable. */
	const struct port *entrance = node_is_switch(port->node) || !port->peer ? port->node->entrance : port;

	if (entrance == fabric->origin)
		return route;
	route.hops = MIN(route.hops + entrance->peer->node->hops + 1, MAX_HOPS);
	for (unsigned hop = route.hops; hop > fabric->origin_route.hops; entrance = entrance->peer->node->entrance)
		route.ports[--hop] = entrance->peer->number;
	return route;
}

uint64_t port_capabilities(const struct port *port)
{
	return port_info_capabilities(port_reading(end_port(port), &port_info.record));
}

uint64_t port_agent_capabilities(const struct port *port)
{
	return class_capabilities(port_reading(end_port(port), &class_port_info.record));
}

struct value port_value(const struct port *port, const struct field *field)
{
	const struct reading *reading = readings_find_field(port->readings, field);

	if (!reading || !field->needs)
		return field_read(field, reading, 0);
	return field_read(field, reading,
			  reading->record->class == CLASS_PMA ? port_agent_capabilities(port)
							      : port_capabilities(port));
}

struct value node_value(const struct node *node, const struct field *field)
{
	return port_value(&node->ports[0], field);
}

struct value port_lid(const struct port *port)
{
	return port_value(end_port(port), &port_info.lid);
}

bool port_is_up(const struct port *port)
{
	return port->peer || port_value(port, &port_info.state).number > PORT_DOWN;
}

bool port_is_down(const struct port *port)
{
	return !port->peer && value_is(port_value(port, &port_info.state), PORT_DOWN);
}

uint64_t port_widths(const struct port *port, enum link_aspect aspect)
{
	if (aspect == LINK_ACTIVE && !port_is_up(port))
		return 0;
	return link_widths(port_reading(port, &port_info.record), aspect);
}

uint64_t port_speeds(const struct port *port, enum link_aspect aspect)
{
	const struct reading *mlnx_info = port_reading(port, &mlnx_port_info.record);

	/* Without the capabilities, any speed beyond QDR would pass for QDR. */
	if ((aspect == LINK_ACTIVE && !port_is_up(port)) ||
	    !reading_ok(port_reading(end_port(port), &port_info.record)))
		return 0;
	return link_speeds(port_reading(port, &port_info.record), mlnx_info, port_capabilities(port), aspect);
}
