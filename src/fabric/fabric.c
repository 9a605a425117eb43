#include "fabric/fabric.h"

#include "fields/devices.h"
#include "source/source.h"

struct fabric *fabric_new(void)
{
	return NEW(struct fabric);
}

void fabric_free(struct fabric *fabric)
{
	HASH_CLEAR(hh, fabric->by_guid);
	arena_cleanup(&fabric->arena);
	free(fabric->nodes.items);
	free(fabric->islands.items);
	free(fabric->by_lid);
	free(fabric);
}

/* Few masks differ: most readings of a record have the same. */
typedef VECTOR(struct reading) mask_list;

static const uint8_t *own_mask(struct fabric *fabric, mask_list *latest, const struct reading *reading)
{
	size_t size = reading->record->size, at = 0;

	while (at < latest->count && latest->items[at].record != reading->record)
		at++;
	if (at == latest->count)
		PUSH(latest, (struct reading){ reading->record });

	struct reading *same = &latest->items[at];

	if (!same->held || memcmp(same->held, reading->held, size) != 0)
		same->held = memcpy(arena_allocate(&fabric->arena, size), reading->held, size);
	return same->held;
}

void fabric_detach(struct fabric *fabric)
{
	AUTO(vector) mask_list latest = { 0 };
	const char **damage = arena_allocate(&fabric->arena, fabric->damage_count * sizeof(*damage));

	for (size_t at = 0; at < fabric->damage_count; at++)
		damage[at] = arena_copy(&fabric->arena, fabric->damage[at]);
	fabric->damage = damage;
	FOR_EACH_NODE(node, fabric)
		for (struct port *port = node->ports; port <= node->ports + node->port_count; port++)
			for (struct stored_reading *stored = port->readings; stored; stored = stored->next)
				if (stored->reading.held)
					stored->reading.held = own_mask(fabric, &latest, &stored->reading);
}

const struct value_name node_kind_names[] = {
	{ NODE_SWITCH, "switch" },
	{ NODE_ADAPTER, "adapter" },
	{ NODE_ROUTER, "router" },
	{ NODE_AGGREGATION, "aggregation" },
	{ 0 },
};

const char *node_kind_name(enum node_kind kind)
{
	return value_name(node_kind_names, kind);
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

bool node_info_is_sane(const struct reading *info, bool came_by_cable)
{
	unsigned port_count = field_get(&node_info.port_count, info->bytes);
	unsigned arrival = field_get(&node_info.local_port, info->bytes);

	return port_count < ALL_PORTS && arrival <= port_count &&
	       (arrival || (kind_of(info->bytes) == NODE_SWITCH && !came_by_cable));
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

struct ordering {
	struct node **order;
	bool *is_placed;
	size_t count;
};

static void place_node(struct ordering *ordering, struct port *entrance, unsigned hops)
{
	if (!entrance || ordering->is_placed[entrance->node->index])
		return;
	ordering->is_placed[entrance->node->index] = true;
	entrance->node->entrance = entrance;
	entrance->node->hops = MIN(hops, UINT8_MAX);
	ordering->order[ordering->count++] = entrance->node;
}

static void place_all_from(struct ordering *ordering, struct port *start)
{
	size_t at = ordering->count;

	place_node(ordering, start, 0);
	if (!node_is_switch(start->node))
		place_node(ordering, start->peer, 1);
	for (; at < ordering->count; at++)
		if (node_is_switch(ordering->order[at]))
			FOR_EACH_PORT(port, ordering->order[at])
				place_node(ordering, port->peer, port->node->hops + 1);
}

static void order_nodes(struct fabric *fabric)
{
	AUTO(memory) bool *is_placed = allocate(fabric->nodes.count, sizeof(*is_placed));
	struct ordering ordering = { fabric->nodes.items, is_placed };

	place_all_from(&ordering, fabric->origin);
	FOR_EACH(start, &fabric->islands)
		place_all_from(&ordering, *start);
	for (size_t at = 0; at < ordering.count; at++)
		ordering.order[at]->index = at;
}

static void index_lids(struct fabric *fabric, struct port *end)
{
	unsigned base = port_lid(end).number, count = lids_with_lmc(port_value(end, &port_info.lmc).number);

	for (unsigned lid = base; base && lid < base + count && lid <= LID_UNICAST_TOP; lid++)
		fabric->by_lid[lid] = fabric->by_lid[lid] ?: end;
}

void fabric_arrange(struct fabric *fabric)
{
	order_nodes(fabric);
	free(fabric->by_lid);
	fabric->by_lid = allocate(LID_UNICAST_TOP + 1, sizeof(*fabric->by_lid));
	FOR_EACH_NODE(node, fabric)
		FOR_EACH_END_PORT(end, node)
			index_lids(fabric, end);
}

struct node *fabric_node_of_guid(const struct fabric *fabric, uint64_t guid)
{
	struct node *node;

	HASH_FIND(hh, fabric->by_guid, &guid, sizeof(guid), node);
	return node;
}

struct port *fabric_port_numbered(const struct fabric *fabric, uint64_t node_guid, unsigned number)
{
	const struct node *node = fabric_node_of_guid(fabric, node_guid);

	return node && !node->twin ? node_port(node, number) : NULL;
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

struct route island_route(uint32_t island)
{
	return (struct route){ ISLAND_HOPS, { ALL_PORTS, island >> 16, island >> 8, island } };
}

/* An adapter's port answers only by its own cable. */
static const struct port *entrance_of(const struct port *port)
{
	return node_is_switch(port->node) || !(port->peer || port->island) ? port->node->entrance : port;
}

static struct route cabled_route(const struct fabric *fabric, const struct port *port)
{
	const struct port *entrance = entrance_of(port);
	uint8_t backwards[MAX_HOPS];
	unsigned hops = 0;

	for (; entrance != fabric->origin && !entrance->island && hops < MAX_HOPS;
	     entrance = entrance_of(entrance->peer))
		backwards[hops++] = entrance->peer->number;

	struct route route = entrance->island ? island_route(entrance->island) : fabric->origin_route;

	while (hops && route.hops < MAX_HOPS)
		route.ports[route.hops++] = backwards[--hops];
	return route;
}

static struct route shortcut_to(const struct node *node)
{
	struct route route = { SHORTCUT_HOPS, { ALL_PORTS, ALL_PORTS } };

	bits_put(route.ports + 2, 0, 64, node->guid);
	return route;
}

struct route port_route(const struct fabric *fabric, const struct port *port)
{
	struct route route = cabled_route(fabric, port);
	const struct port *before = entrance_of(port)->peer;

	if (route.hops < MAX_HOPS || !fabric->is_file)
		return route;
	if (node_is_switch(port->node))
		return shortcut_to(port->node);
	if (before && node_is_switch(before->node)) {
		route = shortcut_to(before->node);
		route_append(&route, before->number);
	}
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
	/* Without the capabilities, or the vendor's attribute, a higher speed would pass for QDR. */
	if ((aspect == LINK_ACTIVE && !port_is_up(port)) ||
	    !reading_ok(port_reading(end_port(port), &port_info.record)))
		return 0;

	const struct reading *info = port_reading(port, &port_info.record);
	uint64_t capabilities = port_capabilities(port), standard = link_speeds(info, NULL, capabilities, aspect);

	/* To find that a port lacks an attribute takes a walk through all its readings. */
	if (aspect == LINK_ACTIVE && best_of(standard) > SPEED_FDR10)
		return standard;

	const struct reading *mlnx_info = port_reading(port, &mlnx_port_info.record);

	return state_is_gap(reading_state(mlnx_info)) ? 0 : link_speeds(info, mlnx_info, capabilities, aspect);
}
