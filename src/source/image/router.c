/* Shortest routes for a made-up image, spread over equal ports by the adapters that each already serves. */
#include <string.h>

#include "source/image/builder.h"

struct router {
	struct image *image;
	VECTOR(struct image_node *) by_distance; /* switches, from the one that the LID is behind */
	unsigned *distance;
	unsigned (*load)[ALL_PORTS + 1]; /* for each switch that is to be routed */
	unsigned *load_row;		 /* for each node: its row above, from 1; or 0 */
};

static bool leads_to_switch(const struct image_port *port)
{
	return port->peer && port->peer->node->type == NODE_TYPE_SWITCH;
}

static void measure_from(struct router *router, struct image_node *last)
{
	FOR_EACH(node, &router->by_distance)
		router->distance[(*node)->index] = 0;
	router->by_distance.count = 0;
	router->distance[last->index] = 1;
	PUSH(&router->by_distance, last);
	for (size_t at = 0; at < router->by_distance.count; at++) {
		struct image_node *node = router->by_distance.items[at];

		for (struct image_port *port = node->ports; port <= node->ports + node->port_count; port++) {
			if (!leads_to_switch(port) || router->distance[port->peer->node->index])
				continue;
			router->distance[port->peer->node->index] = router->distance[node->index] + 1;
			PUSH(&router->by_distance, port->peer->node);
		}
	}
}

static uint8_t least_loaded_step(const struct router *router, const struct image_node *node, const unsigned *load)
{
	uint8_t best = 0;

	for (const struct image_port *port = node->ports; port <= node->ports + node->port_count; port++)
		if (leads_to_switch(port) &&
		    router->distance[port->peer->node->index] < router->distance[node->index] &&
		    (!best || load[port->number] < load[best]))
			best = port->number;
	return best;
}

/* The last port is that by which the LID leaves the switch that the distances are measured from. */
static void route_lids(struct router *router, const struct image_port *end, uint8_t last_port)
{
	unsigned base = image_get(end, &port_info.lid),
		 count = base ? lids_with_lmc(image_get(end, &port_info.lmc)) : 0;

	for (unsigned lid = base; lid < base + count; lid++) {
		FOR_EACH(at, &router->by_distance) {
			struct image_node *node = *at;

			if (!router->load_row[node->index] || lid >= node->forwarding->blocks * LIDS_IN_BLOCK)
				continue;

			unsigned *load = router->load[router->load_row[node->index] - 1];
			uint8_t port = least_loaded_step(router, node, load) ?: last_port;

			node->forwarding->ports[lid] = port;
			load[port] += last_port != 0;
		}
	}
}

void image_route(struct image *image)
{
	struct router router = { .image = image,
				 .distance = allocate(image->nodes.count, sizeof(unsigned)),
				 .load_row = allocate(image->nodes.count, sizeof(unsigned)) };
	unsigned rows = 0;

	FOR_EACH(at, &image->nodes) {
		struct image_node *node = *at;

		if (node->type != NODE_TYPE_SWITCH || node->forwarding)
			continue;
		node->forwarding = forwarding_new(&image->arena, image_get(node->ports, &switch_info.linear_top));
		memset(node->forwarding->states, VALUE_READ, node->forwarding->blocks);
		memset(node->forwarding->ports, NO_ROUTE, node->forwarding->blocks * LIDS_IN_BLOCK);
		router.load_row[node->index] = ++rows;
	}
	router.load = allocate(rows, sizeof(*router.load));
	FOR_EACH(at, &image->nodes) {
		struct image_node *node = *at;

		if (!rows || node->type != NODE_TYPE_SWITCH)
			continue;
		measure_from(&router, node);
		route_lids(&router, node->ports, 0);
		for (struct image_port *port = node->ports; port <= node->ports + node->port_count; port++)
			if (port->peer && !leads_to_switch(port))
				route_lids(&router, port->peer, port->number);
	}
	free(router.by_distance.items);
	free(router.distance);
	free(router.load);
	free(router.load_row);
}
