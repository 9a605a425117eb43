#include "fabric/outline.h"

#include <string.h>

static const char *keep(struct fabric *outline, const char *text)
{
	return text ? arena_text(&outline->arena, text, strlen(text)) : NULL;
}

struct node *outline_add_node(struct fabric *outline, const struct node *original)
{
	struct reading info = *port_reading(original->ports, &node_info.record);

	if (info.held)
		info.held = memcpy(arena_allocate(&outline->arena, info.record->size), info.held, info.record->size);

	struct node *node = fabric_add_node(outline, &info);

	node->description = keep(outline, original->description);
	node->name = original->name == original->description ? node->description : keep(outline, original->name);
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
