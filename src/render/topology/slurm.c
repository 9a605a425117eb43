/*
 * Slurm's topology.conf for topology/tree. A switch with hosts is a leaf, and each other is as many levels up as it is
 * cables from the nearest leaf. A line has either hosts or switches, and hosts can share a job only below one switch.
 */
#include <ctype.h>
#include <inttypes.h>
#include <strings.h>

#include "base/hostlist.h"
#include "fabric/naming.h"
#include "render/topology/topology.h"

typedef VECTOR(const char *) name_list;

struct entry {
	const struct node *node;
	const char *name;
	unsigned level;	 /* a leaf's is 1; 0 if no host is near */
	size_t part;	 /* switches that cables join have the same, from 1 */
	uint8_t *leaves; /* a bit for each leaf below it; NULL if the switch is left out */
	bool has_parent;
};

struct tree {
	struct arena arena;
	const regex_t *adapters;
	struct entry *entries;		 /* for each node */
	VECTOR(struct entry *) by_level; /* the switches */
	size_t leaf_count, chosen, unnamed;
};

static bool is_name_character(char character)
{
	return isalnum((unsigned char)character) || (character && strchr("-_.", character));
}

/* NULL if it has none that Slurm would take. */
static const char *host_name(struct tree *tree, const struct node *node)
{
	struct short_name name = node_short_name(node);

	for (size_t at = 0; at < name.length; at++)
		if (!is_name_character(name.text[at]))
			return NULL;
	return node_is_unnamed(node) ? NULL : arena_text(&tree->arena, name.text, name.length);
}

static struct entry *entry_behind(const struct tree *tree, const struct port *port)
{
	return port->peer ? &tree->entries[port->peer->node->index] : NULL;
}

static bool is_host(const struct entry *entry)
{
	return entry && entry->name && !node_is_switch(entry->node);
}

static void find_leaves(struct tree *tree, const struct fabric *fabric)
{
	FOR_EACH_NODE(node, fabric) {
		struct entry *entry = &tree->entries[node->index];

		entry->node = node;
		if (node->kind != NODE_ADAPTER || !node_is_exported(node, tree->adapters))
			continue;
		entry->name = host_name(tree, node);
		tree->chosen++;
		tree->unnamed += !entry->name;
	}
	FOR_EACH_LINK(port, fabric) {
		struct entry *leaf = &tree->entries[port->node->index];

		if (node_is_switch(port->node) && !leaf->level && is_host(entry_behind(tree, port))) {
			leaf->level = 1;
			PUSH(&tree->by_level, leaf);
		}
	}
	tree->leaf_count = tree->by_level.count;
}

static bool is_child(const struct entry *child, const struct entry *parent)
{
	return child && child->leaves && child->level + 1 == parent->level;
}

/* A switch that joins nothing is left out. Else a leaf without chosen hosts would become the parent of its spines. */
static void gather_leaves(struct tree *tree, struct entry *entry, size_t place)
{
	size_t size = howmany(tree->leaf_count, NBBY);
	uint8_t *leaves = arena_allocate(&tree->arena, size);
	bool joins = place < tree->leaf_count;

	if (joins)
		setbit(leaves, place);
	FOR_EACH_PORT(port, entry->node) {
		const struct entry *child = entry_behind(tree, port);

		for (size_t at = 0; is_child(child, entry) && at < size; at++)
			leaves[at] |= child->leaves[at];
		joins |= is_child(child, entry);
	}
	FOR_EACH_PORT(port, entry->node)
		if (is_child(entry_behind(tree, port), entry))
			joins &= memcmp(leaves, entry_behind(tree, port)->leaves, size) != 0;
	entry->leaves = joins ? leaves : NULL;
}

static void find_levels(struct tree *tree)
{
	for (size_t at = 0; at < tree->by_level.count; at++) {
		struct entry *entry = tree->by_level.items[at];

		gather_leaves(tree, entry, at);
		FOR_EACH_PORT(port, entry->node) {
			struct entry *next = entry_behind(tree, port);

			if (next && node_is_switch(next->node) && !next->level) {
				next->level = entry->level + 1;
				PUSH(&tree->by_level, next);
			}
		}
	}
}

static const char *name_by_guid(struct tree *tree, const struct node *node)
{
	AUTO(memory) char *name = format_text("switch-%016" PRIx64, node->guid);

	return arena_text(&tree->arena, name, strlen(name));
}

static const char *switch_name(struct tree *tree, const struct node *node)
{
	struct short_name whole = node_short_name(node);
	AUTO(memory)
	char *name = whole.text == node->name ? copy_text(node->name)
					      : format_text("%.*s%s", (int)whole.length, whole.text, whole.module);

	for (char *at = name; *at; at++)
		*at = is_name_character(*at) ? *at : '-';
	return node_is_unnamed(node) ? name_by_guid(tree, node) : arena_text(&tree->arena, name, strlen(name));
}

static int compare_names(const void *a, const void *b)
{
	return strcasecmp((*(struct entry *const *)a)->name, (*(struct entry *const *)b)->name);
}

static int compare_places(const void *first, const void *second)
{
	const struct entry *a = *(struct entry *const *)first, *b = *(struct entry *const *)second;

	return COMPARE(a->part, b->part) ?: COMPARE(a->level, b->level) ?: strverscmp(a->name, b->name);
}

static void name_switches(struct tree *tree)
{
	struct entry **entries = tree->by_level.items;

	FOR_EACH(entry, &tree->by_level)
		(*entry)->name = switch_name(tree, (*entry)->node);
	SORT(&tree->by_level, compare_names);
	for (size_t first = 0, end; first < tree->by_level.count; first = end) {
		for (end = first + 1; end < tree->by_level.count && compare_names(&entries[first], &entries[end]) == 0;)
			end++;
		for (size_t at = first; end - first > 1 && at < end; at++)
			entries[at]->name = name_by_guid(tree, entries[at]->node);
	}
}

static void mark_part(struct tree *tree, struct entry *start, size_t part)
{
	AUTO(vector) VECTOR(struct entry *) pending = { 0 };

	start->part = part;
	PUSH(&pending, start);
	while (pending.count) {
		const struct node *node = pending.items[--pending.count]->node;

		FOR_EACH_PORT(port, node) {
			struct entry *next = entry_behind(tree, port);

			if (next && next->level && !next->part) {
				next->part = part;
				PUSH(&pending, next);
			}
		}
	}
}

static void print_switch(struct out *out, struct tree *tree, const struct entry *entry)
{
	AUTO(vector) name_list names = { 0 };

	FOR_EACH_PORT(port, entry->node) {
		struct entry *below = entry_behind(tree, port);

		if (entry->level == 1 ? !is_host(below) : !is_child(below, entry))
			continue;
		below->has_parent = true;
		PUSH(&names, below->name);
	}
	out_printf(out, "SwitchName=%s %s=", entry->name, entry->level == 1 ? "Nodes" : "Switches");
	hostlist_print(out, names.items, names.count);
	out_char(out, '\n');
}

static size_t count_leaves(const struct tree *tree, const struct entry *entry)
{
	size_t count = 0;

	for (size_t at = 0; at < howmany(tree->leaf_count, NBBY); at++)
		count += __builtin_popcount(entry->leaves[at]);
	return count;
}

static void print_part(struct out *out, struct tree *tree, struct entry **first, struct entry **end)
{
	AUTO(vector) name_list tops = { 0 };
	size_t leaves = 0, most_joined = 0;

	for (struct entry **entry = first; entry < end; entry++) {
		if (!(*entry)->leaves)
			continue;
		print_switch(out, tree, *entry);
		leaves += (*entry)->level == 1;
		most_joined = MAX(most_joined, count_leaves(tree, *entry));
	}
	if (most_joined == leaves)
		return;
	for (struct entry **entry = first; entry < end; entry++)
		if ((*entry)->leaves && !(*entry)->has_parent)
			PUSH(&tops, (*entry)->name);
	out_printf(out,
		   "# No switch is above all of these, so this one stands for the cables between them.\n"
		   "SwitchName=fabric-root-%zu Switches=",
		   (*first)->part);
	hostlist_print(out, tops.items, tops.count);
	out_char(out, '\n');
}

static void print_tree(struct out *out, struct tree *tree)
{
	struct entry **last = tree->by_level.items + tree->by_level.count;
	size_t parts = 0;

	name_switches(tree);
	FOR_EACH(entry, &tree->by_level)
		if (!(*entry)->part)
			mark_part(tree, *entry, ++parts);
	SORT(&tree->by_level, compare_places);
	out_str(out, "# topology.conf for TopologyPlugin=topology/tree, from rdmascope\n");
	for (struct entry **first = tree->by_level.items, **end; first < last; first = end) {
		for (end = first; end < last && (*end)->part == (*first)->part;)
			end++;
		print_part(out, tree, first, end);
	}
}

static int explain_no_hosts(const struct tree *tree, struct error *error)
{
	if (tree->unnamed)
		return fail(error,
			    "no adapter on a switch has a host's name, and %zu have factory defaults: run rdma-ndd on "
			    "the hosts, or name them with --node-name-map",
			    tree->unnamed);
	if (tree->adapters && !tree->chosen)
		return fail(error, "no adapter's name matches --adapters: 'rdmascope nodes' lists them");
	return fail(error, "no host is cabled to a switch, so there is no tree");
}

int topology_print_slurm(struct out *out, const struct fabric *fabric, const regex_t *adapters, size_t *unnamed,
			 struct error *error)
{
	struct tree tree = { .adapters = adapters, .entries = allocate(fabric->nodes.count, sizeof(struct entry)) };

	find_leaves(&tree, fabric);
	find_levels(&tree);
	if (tree.leaf_count)
		print_tree(out, &tree);
	*unnamed = tree.unnamed;
	free(tree.by_level.items);
	free(tree.entries);
	arena_cleanup(&tree.arena);
	return tree.leaf_count ? 0 : explain_no_hosts(&tree, error);
}
