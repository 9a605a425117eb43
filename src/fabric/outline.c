#include "fabric/outline.h"

#include <string.h>

#include "fields/vendor.h"

struct node *outline_add_node(struct fabric *outline, const struct node *original)
{
	struct reading info = *port_reading(original->ports, &node_info.record);

	if (info.held)
		info.held = memcpy(arena_allocate(&outline->arena, info.record->size), info.held, info.record->size);

	struct node *node = fabric_add_node(outline, &info);

	node->description = arena_copy(&outline->arena, original->description);
	node->name = original->name == original->description ? node->description
							     : arena_copy(&outline->arena, original->name);
	node->is_nameless = original->is_nameless;
	FOR_EACH_PORT(port, node)
		port->guid = original->ports[port->number].guid;
	return node;
}

void outline_join(struct port *port, struct port *peer)
{
	if (port == peer || port->peer || peer->peer)
		return;
	port->peer = peer;
	peer->peer = port;
}

struct fabric *outline_of_links(const struct fabric *fabric)
{
	static const struct record *const kept[] = { &port_info.record, &mlnx_port_info.record, &general_info.record };
	struct fabric *outline = fabric_new();

	FOR_EACH_NODE(node, fabric)
		outline_add_node(outline, node);
	FOR_EACH_NODE(node, fabric) {
		for (const struct port *port = node->ports; port <= node->ports + node->port_count; port++) {
			struct port *copy = &outline->nodes.items[node->index]->ports[port->number];

			copy->far_end = port->far_end;
			if (port->peer)
				copy->peer = &outline->nodes.items[port->peer->node->index]->ports[port->peer->number];
			for (size_t at = 0; at < COUNT_OF(kept); at++)
				if (port_reading(port, kept[at]))
					readings_store(&copy->readings, &outline->arena, port_reading(port, kept[at]));
		}
	}
	return outline;
}
