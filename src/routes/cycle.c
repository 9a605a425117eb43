#include "routes/cycle.h"

enum search_state { UNSEEN, ON_STACK, DONE };

struct vertex {
	struct channel channel;
	enum search_state state;
	unsigned edge_count, next_edge;
	struct vertex *before; /* on the stack of the first search, then on the shortest way of the second */
	unsigned edge_from_before;
	bool is_queued;
	struct witness edges[]; /* for each port and lane of the next switch */
};

struct channel_graph {
	struct arena arena;
	unsigned lane_count;
	size_t size;
	struct vertex **vertices; /* for each port and lane; NULL where no route goes on to a third switch */
};

struct channel_graph *channel_graph_new(const struct fabric *fabric, unsigned lane_count)
{
	struct channel_graph *graph = NEW(struct channel_graph);

	graph->lane_count = lane_count;
	graph->size = fabric->port_count * lane_count;
	graph->vertices = allocate(graph->size, sizeof(struct vertex *));
	return graph;
}

void channel_graph_free(struct channel_graph *graph)
{
	arena_cleanup(&graph->arena);
	free(graph->vertices);
	free(graph);
}

void channel_graph_add(struct channel_graph *graph, struct channel from, struct channel to, struct witness witness)
{
	struct vertex **vertex = &graph->vertices[(size_t)from.port->index * graph->lane_count + from.lane];

	if (!*vertex) {
		unsigned edge_count = (to.port->node->port_count + 1) * graph->lane_count;

		*vertex = arena_allocate(&graph->arena, sizeof(**vertex) + edge_count * sizeof(witness));
		(*vertex)->channel = from;
		(*vertex)->edge_count = edge_count;
	}

	struct witness *edge = &(*vertex)->edges[to.port->number * graph->lane_count + to.lane];

	if (!edge->lid)
		*edge = witness;
}

static struct vertex *successor(const struct channel_graph *graph, const struct vertex *vertex, unsigned edge)
{
	if (!vertex->edges[edge].lid)
		return NULL;

	const struct port *port = &vertex->channel.port->peer->node->ports[edge / graph->lane_count];

	return graph->vertices[(size_t)port->index * graph->lane_count + edge % graph->lane_count];
}

/* Depth first, with the stack in the vertices: a chain of channels can be as long as the fabric has links. */
static struct vertex *search_from(const struct channel_graph *graph, struct vertex *vertex)
{
	while (vertex) {
		if (vertex->next_edge == vertex->edge_count) {
			vertex->state = DONE;
			vertex = vertex->before;
			continue;
		}

		struct vertex *next = successor(graph, vertex, vertex->next_edge++);

		vertex->state = ON_STACK;
		if (next && next->state == ON_STACK)
			return next;
		if (next && next->state == UNSEEN) {
			next->before = vertex;
			vertex = next;
		}
	}
	return NULL;
}

static void find_shortest_way_round(const struct channel_graph *graph, struct vertex *start)
{
	AUTO(vector) VECTOR(struct vertex *) queue = { 0 };

	PUSH(&queue, start);
	for (size_t at = 0; at < queue.count && !start->is_queued; at++) {
		struct vertex *vertex = queue.items[at];

		for (unsigned edge = 0; edge < vertex->edge_count; edge++) {
			struct vertex *next = successor(graph, vertex, edge);

			if (!next || next->is_queued)
				continue;
			next->is_queued = true;
			next->before = vertex;
			next->edge_from_before = edge;
			PUSH(&queue, next);
		}
	}
}

channel_cycle channel_graph_cycle(struct channel_graph *graph)
{
	AUTO(vector) channel_cycle backwards = { 0 };
	channel_cycle cycle = { 0 };
	struct vertex *start = NULL;

	for (size_t at = 0; at < graph->size && !start; at++)
		if (graph->vertices[at] && graph->vertices[at]->state == UNSEEN)
			start = search_from(graph, graph->vertices[at]);
	if (!start)
		return cycle;
	find_shortest_way_round(graph, start);
	for (struct vertex *vertex = start; vertex != start || !backwards.count; vertex = vertex->before)
		PUSH(&backwards,
		     (struct cycle_link){ vertex->before->channel, vertex->before->edges[vertex->edge_from_before] });
	while (backwards.count)
		PUSH(&cycle, backwards.items[--backwards.count]);
	return cycle;
}
