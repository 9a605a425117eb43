#include "diagnose/plan/plan.h"

#include <strings.h>

static struct plan_end end_at(struct plan *plan, const struct port *port)
{
	const struct node *node = port->node;

	return (struct plan_end){ arena_text(&plan->arena, node->name, strlen(node->name)), node->guid, port->number };
}

void plan_add_fabric(struct plan *plan, const struct fabric *fabric, const char *path)
{
	plan->is_damaged |= fabric->damage_count > 0;
	FOR_EACH_LINK(port, fabric)
		if (port->peer->node->kind != NODE_AGGREGATION)
			PUSH(&plan->links,
			     (struct plan_link){ { end_at(plan, port), end_at(plan, port->peer) }, path });
}

/* Gives whether its name fits several nodes. */
static bool bind_end(const struct node_index *index, struct plan_end *end)
{
	const node_list *nodes = end->guid ? node_index_with_guid(index, end->guid) : NULL;
	bool goes_by_name = !nodes;

	nodes = nodes ?: node_index_named(index, end->name);
	end->nodes = nodes ? nodes->items : NULL;
	end->node_count = nodes ? nodes->count : 0;
	return goes_by_name && end->node_count > 1;
}

/* A node may be named in several ways. */
static int compare_ends(const struct plan_end *a, const struct plan_end *b)
{
	int order = COMPARE(a->node_count, b->node_count) ?: COMPARE(a->number, b->number);

	if (order || a->node_count == 1)
		return order ?: COMPARE(a->nodes[0]->index, b->nodes[0]->index);
	return COMPARE(a->guid, b->guid) ?: strcasecmp(a->name, b->name);
}

static int compare_cables(const struct plan_link *a, const struct plan_link *b)
{
	bool a_turned = compare_ends(&a->ends[0], &a->ends[1]) > 0,
	     b_turned = compare_ends(&b->ends[0], &b->ends[1]) > 0;

	return compare_ends(&a->ends[a_turned], &b->ends[b_turned])
		       ?: compare_ends(&a->ends[!a_turned], &b->ends[!b_turned]);
}

static int compare_order(const void *a, const void *b)
{
	return COMPARE(((const struct plan_link *)a)->order, ((const struct plan_link *)b)->order);
}

static int compare_links(const void *a, const void *b)
{
	return compare_cables(a, b) ?: compare_order(a, b);
}

/* UFM lists a cable between switches from both ends. */
static void drop_repeats(struct plan *plan)
{
	size_t kept = 0;

	SORT(&plan->links, compare_links);
	FOR_EACH(link, &plan->links)
		if (!kept || compare_cables(link, &plan->links.items[kept - 1]))
			plan->links.items[kept++] = *link;
	plan->links.count = kept;
	SORT(&plan->links, compare_order);
}

int plan_bind(struct plan *plan, const struct fabric *fabric, struct error *error)
{
	plan->index = node_index_of(fabric);
	FOR_EACH(link, &plan->links) {
		struct plan_end *ends = link->ends;
		bool first_is_vague = bind_end(&plan->index, &ends[0]);
		bool second_is_vague = bind_end(&plan->index, &ends[1]);

		link->order = link - plan->links.items;
		if (!first_is_vague || !second_is_vague)
			continue;
		if (!ends[0].guid && !ends[1].guid)
			return fail(error,
				    "%s line %u: %zu nodes are called '%s' and %zu '%s': give one end's GUID, or a "
				    "name map",
				    link->path, link->line, ends[0].node_count, ends[0].name, ends[1].node_count,
				    ends[1].name);
		ends[0].node_count = ends[1].node_count = 0; /* two factory names cannot stand in for GUIDs */
	}
	drop_repeats(plan);
	return 0;
}

void plan_cleanup(struct plan *plan)
{
	node_index_cleanup(&plan->index);
	free(plan->links.items);
	arena_cleanup(&plan->arena);
}
