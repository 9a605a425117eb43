#include "render/topology/slurm_tree.h"

#include <ctype.h>
#include <inttypes.h>
#include <strings.h>

#include "base/sets.h"
#include "diagnose/shape.h"
#include "fabric/naming.h"

#define ANNEX "-hosts"

enum { LONGEST_SWITCH_NAME = 64 };

struct builder {
	struct slurm_tree *tree;
	const struct export *export;
	struct shape shape;
	uint32_t *groups;	   /* of the nodes: leaves with the same hosts are one set */
	unsigned *host_counts;	   /* for each switch */
	struct branch **of_switch; /* for each node */
	struct branch **annex_of;  /* for each node */
	branch_list by_level;
};

static bool is_name_character(char character)
{
	return isalnum((unsigned char)character) || (character && strchr("-_.", character));
}

static bool is_slurm_name(const char *name)
{
	while (is_name_character(*name))
		name++;
	return !*name;
}

/* Sites hang a few service hosts on a spine. */
static bool is_leaf(const struct builder *builder, const struct node *node)
{
	return !builder->shape.tier_count || tier_of(&builder->shape, node) <= 1;
}

static void add_once(node_list *nodes, struct node *node)
{
	if (!ANY(known, nodes, *known == node))
		PUSH(nodes, node);
}

/* For each host, the switches that its chosen adapters are on. */
static node_list *find_switches_of_hosts(struct builder *builder)
{
	const struct export *export = builder->export;
	node_list *switches = allocate(export->hosts.list.count, sizeof(*switches));

	FOR_EACH_LINK(port, export->fabric) {
		const struct fabric_host *host = host_of(&export->hosts, port->peer->node);

		if (host && node_is_switch(port->node) && link_is_exported(export, port))
			add_once(&switches[host->index], port->node);
	}
	FOR_EACH(host, &export->hosts.list)
		FOR_EACH(node, &switches[(*host)->index])
			builder->host_counts[(*node)->index]++;
	return switches;
}

static bool is_first_of_its_host(const struct export *export, const struct port *port, const struct fabric_host *host)
{
	for (const struct port *earlier = port->node->ports + 1; earlier < port; earlier++)
		if (earlier->peer && link_is_exported(export, earlier) &&
		    host_of(&export->hosts, earlier->peer->node) == host)
			return false;
	return true;
}

/* The rails of a unit share over half their hosts. A manager that is cabled to two units does not make them one. */
static void merge_rails(struct builder *builder, const struct node *leaf, const node_list *switches, unsigned *shared)
{
	const struct export *export = builder->export;
	AUTO(vector) node_list others = { 0 };

	FOR_EACH_PORT(port, leaf) {
		const struct fabric_host *host = port->peer ? host_of(&export->hosts, port->peer->node) : NULL;

		if (!host || !link_is_exported(export, port) || !is_first_of_its_host(export, port, host))
			continue;
		FOR_EACH(other, &switches[host->index])
			if (!shared[(*other)->index]++)
				PUSH(&others, *other);
	}
	FOR_EACH(other, &others) {
		unsigned most = MAX(builder->host_counts[leaf->index], builder->host_counts[(*other)->index]);

		if (is_leaf(builder, *other) && 2 * shared[(*other)->index] > most)
			sets_join(builder->groups, leaf->index, (*other)->index);
		shared[(*other)->index] = 0;
	}
}

static struct branch *new_branch(struct slurm_tree *tree)
{
	struct branch *branch = arena_allocate(&tree->arena, sizeof(*branch));

	PUSH(&tree->all, branch);
	return branch;
}

static void join(struct branch *a, struct branch *b)
{
	PUSH(&a->neighbours, b);
	PUSH(&b->neighbours, a);
}

static void make_branches(struct builder *builder)
{
	struct branch **of_switch = builder->of_switch;

	FOR_EACH_NODE(node, builder->export->fabric) {
		if (!node_is_switch(node))
			continue;
		of_switch[node->index] = of_switch[set_of(builder->groups, node->index)] ?: new_branch(builder->tree);
		PUSH(&of_switch[node->index]->switches, node);
	}
	FOR_EACH_LINK(port, builder->export->fabric)
		if (leads_to_switch(port) && is_first_link_to_peer(port))
			join(of_switch[port->node->index], of_switch[port->peer->node->index]);
}

static struct branch *annex_of(struct builder *builder, struct node *node)
{
	struct branch **annex = &builder->annex_of[node->index];

	if (!*annex) {
		*annex = new_branch(builder->tree);
		(*annex)->is_annex = true;
		PUSH(&(*annex)->switches, node);
		join(*annex, builder->of_switch[node->index]);
	}
	return *annex;
}

/* A leaf before a spine; then where it has the most leaves; then the fuller one; then by GUID, to be the same daily. */
static struct node *best_switch(const struct builder *builder, const node_list *switches)
{
	struct node *best = switches->items[0];
	size_t best_count = 0;

	FOR_EACH(node, switches) {
		size_t count = 0;

		FOR_EACH(other, switches)
			count += is_leaf(builder, *node) &&
				 builder->of_switch[(*other)->index] == builder->of_switch[(*node)->index];

		int by_hosts = COMPARE(builder->host_counts[(*node)->index], builder->host_counts[best->index]);

		if ((COMPARE(count, best_count) ?: by_hosts ?: COMPARE(best->guid, (*node)->guid)) > 0) {
			best = *node;
			best_count = count;
		}
	}
	return best;
}

static void place_host(struct builder *builder, const char *name, const node_list *switches)
{
	struct node *node = switches->count ? best_switch(builder, switches) : NULL;

	if (!node || !is_slurm_name(name))
		PUSH(&builder->tree->unplaced, name);
	else if (is_leaf(builder, node))
		PUSH(&builder->of_switch[node->index]->hosts, name);
	else
		PUSH(&annex_of(builder, node)->hosts, name);
}

static void place_hosts(struct builder *builder)
{
	const struct export *export = builder->export;
	AUTO(memory) node_list *switches = find_switches_of_hosts(builder);
	AUTO(memory) unsigned *shared = allocate(export->fabric->nodes.count, sizeof(*shared));

	FOR_EACH_NODE(node, export->fabric)
		if (builder->host_counts[node->index] && is_leaf(builder, node))
			merge_rails(builder, node, switches, shared);
	make_branches(builder);
	FOR_EACH(host, &export->hosts.list) {
		if (host_is_exported(export, *host))
			place_host(builder, export->host_names[(*host)->index], &switches[(*host)->index]);
		free(switches[(*host)->index].items);
	}
}

static void set_level(struct builder *builder, struct branch *branch, unsigned level)
{
	if (branch->level)
		return;
	branch->level = level;
	PUSH(&builder->by_level, branch);
}

/* Breadth first. An annex does not pull its switch down, unless no leaf is near that. */
static void find_levels(struct builder *builder)
{
	branch_list *order = &builder->by_level;

	FOR_EACH(branch, &builder->tree->all)
		if ((*branch)->hosts.count)
			set_level(builder, *branch, 1);
	builder->tree->leaf_count = order->count;
	for (size_t at = 0, annexes = 0; at < order->count; at++) {
		struct branch *branch = order->items[at];

		FOR_EACH(next, &branch->neighbours)
			if (!branch->is_annex)
				set_level(builder, *next, branch->level + 1);
		for (; at + 1 == order->count && annexes < builder->tree->leaf_count; annexes++)
			if (order->items[annexes]->is_annex)
				set_level(builder, order->items[annexes]->neighbours.items[0], 2);
	}
}

/* A switch that joins nothing is left out. Else a leaf without chosen hosts would become the parent of its spines. */
static void gather_leaves(struct slurm_tree *tree, struct branch *branch, size_t place)
{
	size_t size = howmany(tree->leaf_count, NBBY);
	uint8_t *leaves = arena_allocate(&tree->arena, size);
	bool joins = place < tree->leaf_count;

	if (joins)
		setbit(leaves, place);
	FOR_EACH(child, &branch->neighbours) {
		if (!is_child(*child, branch))
			continue;
		for (size_t at = 0; at < size; at++)
			leaves[at] |= (*child)->leaves[at];
		joins = true;
	}
	FOR_EACH(child, &branch->neighbours)
		if (is_child(*child, branch))
			joins &= memcmp(leaves, (*child)->leaves, size) != 0;
	branch->leaves = joins ? leaves : NULL;
	if (joins)
		PUSH(&tree->branches, branch);
}

static int compare_switches(const void *left, const void *right)
{
	const struct node *a = *(struct node *const *)left, *b = *(struct node *const *)right;

	return strverscmp(a->name, b->name) ?: COMPARE(a->guid, b->guid);
}

static const char *name_by_guid(struct slurm_tree *tree, const struct branch *branch)
{
	AUTO(memory)
	char *name =
		format_text("switch-%016" PRIx64 "%s", branch->switches.items[0]->guid, branch->is_annex ? ANNEX : "");

	return arena_copy(&tree->arena, name);
}

static const char *name_of(struct slurm_tree *tree, const struct branch *branch)
{
	const struct node *node = branch->switches.items[0];
	struct short_name managed = node_short_name(node);
	int length = (int)(managed.text == node->name ? strlen(node->name) : managed.length);
	AUTO(memory)
	char *name = format_text("%.*s%s%s", length, managed.text, managed.module, branch->is_annex ? ANNEX : "");

	for (char *at = name; *at; at++)
		*at = is_name_character(*at) ? *at : '-';
	if (node_is_unnamed(node) || strlen(name) > LONGEST_SWITCH_NAME)
		return name_by_guid(tree, branch);
	return arena_copy(&tree->arena, name);
}

static int compare_names(const void *a, const void *b)
{
	return strcasecmp((*(struct branch *const *)a)->name, (*(struct branch *const *)b)->name);
}

static void name_branches(struct slurm_tree *tree)
{
	FOR_EACH(branch, &tree->branches) {
		SORT(&(*branch)->switches, compare_switches);
		(*branch)->name = name_of(tree, *branch);
	}
	SORT(&tree->branches, compare_names);
	FOR_EACH_RUN(first, end, &tree->branches, !compare_names(first, end)) {
		for (struct branch **branch = first; end - first > 1 && branch < end; branch++)
			(*branch)->name = name_by_guid(tree, *branch);
	}
}

static void mark_part(struct branch *start, size_t part)
{
	AUTO(vector) branch_list pending = { 0 };

	start->part = part;
	PUSH(&pending, start);
	while (pending.count) {
		const struct branch *branch = pending.items[--pending.count];

		FOR_EACH(next, &branch->neighbours) {
			if (!(*next)->part) {
				(*next)->part = part;
				PUSH(&pending, *next);
			}
		}
	}
}

static int compare_places(const void *first, const void *second)
{
	const struct branch *a = *(struct branch *const *)first, *b = *(struct branch *const *)second;

	return COMPARE(a->part, b->part) ?: COMPARE(a->level, b->level) ?: strverscmp(a->name, b->name);
}

struct slurm_tree slurm_tree_of(const struct export *export)
{
	size_t nodes = export->fabric->nodes.count, parts = 0;
	struct slurm_tree tree = { 0 };
	AUTO(shape) struct shape shape = shape_of(export->fabric);
	AUTO(memory) uint32_t *groups = sets_new(nodes);
	AUTO(memory) unsigned *host_counts = allocate(nodes, sizeof(*host_counts));
	AUTO(memory) struct branch **of_switch = allocate(nodes, sizeof(*of_switch));
	AUTO(memory) struct branch **annexes = allocate(nodes, sizeof(*annexes));
	struct builder builder = { &tree, export, shape, groups, host_counts, of_switch, annexes };

	place_hosts(&builder);
	find_levels(&builder);
	for (size_t at = 0; at < builder.by_level.count; at++)
		gather_leaves(&tree, builder.by_level.items[at], at);
	free(builder.by_level.items);
	name_branches(&tree);
	FOR_EACH(branch, &tree.branches)
		if (!(*branch)->part)
			mark_part(*branch, ++parts);
	SORT(&tree.branches, compare_places);
	return tree;
}

void slurm_tree_cleanup(struct slurm_tree *tree)
{
	FOR_EACH(branch, &tree->all) {
		free((*branch)->switches.items);
		free((*branch)->hosts.items);
		free((*branch)->neighbours.items);
	}
	free(tree->all.items);
	free(tree->branches.items);
	free(tree->unplaced.items);
	arena_cleanup(&tree->arena);
}
