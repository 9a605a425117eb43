/* Slurm's topology.conf. */
#include "base/escape.h"
#include "fabric/naming.h"
#include "render/topology/slurm_tree.h"

/* A comment must not end in a backslash, which would join the next line to it. */
static void print_merged(struct out *out, const struct branch *branch)
{
	if (branch->is_annex)
		out_str(out, "# These hosts are on a switch that is no leaf.\n");
	if (branch->switches.count < 2)
		return;
	out_printf(out, "# %zu leaves with the same hosts:", branch->switches.count);
	FOR_EACH(node, &branch->switches) {
		struct short_name name = node_short_name(*node);
		AUTO(memory) char *text = format_text("%.*s%s", (int)name.length, name.text, name.module);

		out_char(out, ' ');
		if (node_is_unnamed(*node))
			out_guid(out, (*node)->guid);
		else
			out_text(out, text);
	}
	out_str(out, ".\n");
}

static void print_leaf(struct out *out, const char *key, const struct branch *leaf)
{
	print_merged(out, leaf);
	out_printf(out, "%s=%s Nodes=", key, leaf->name);
	hostlist_print(out, leaf->hosts.items, leaf->hosts.count);
	out_char(out, '\n');
}

static void print_parent(struct out *out, const struct branch *branch)
{
	AUTO(vector) name_list names = { 0 };

	FOR_EACH(child, &branch->neighbours)
		if (is_child(*child, branch))
			PUSH(&names, (*child)->name);
	out_printf(out, "SwitchName=%s Switches=", branch->name);
	hostlist_print(out, names.items, names.count);
	out_char(out, '\n');
}

static size_t count_leaves(const struct slurm_tree *tree, const struct branch *branch)
{
	size_t count = 0;

	for (size_t at = 0; at < howmany(tree->leaf_count, NBBY); at++)
		count += __builtin_popcount(branch->leaves[at]);
	return count;
}

/* The first by name; NULL if it has none. */
static const struct branch *parent_of(const struct branch *branch)
{
	const struct branch *first = NULL;

	FOR_EACH(other, &branch->neighbours)
		if ((*other)->leaves && is_child(branch, *other) &&
		    (!first || strverscmp((*other)->name, first->name) < 0))
			first = *other;
	return first;
}

/* Hosts can share a job only below one switch. */
static void print_part(struct out *out, const struct slurm_tree *tree, struct branch **first, struct branch **end)
{
	AUTO(vector) name_list tops = { 0 };
	size_t leaves = 0, most_joined = 0;

	for (struct branch **branch = first; branch < end; branch++) {
		if ((*branch)->level == 1)
			print_leaf(out, "SwitchName", *branch);
		else
			print_parent(out, *branch);
		leaves += (*branch)->level == 1;
		most_joined = MAX(most_joined, count_leaves(tree, *branch));
		if (!parent_of(*branch))
			PUSH(&tops, (*branch)->name);
	}
	if (most_joined == leaves)
		return;
	out_printf(out,
		   "# No switch is above all of these, so this one stands for the cables between them.\n"
		   "SwitchName=fabric-root-%zu Switches=",
		   (*first)->part);
	hostlist_print(out, tops.items, tops.count);
	out_char(out, '\n');
}

void slurm_print_tree(struct out *out, const struct slurm_tree *tree)
{
	struct branch **last = tree->branches.items + tree->branches.count;

	out_str(out, "# topology.conf for TopologyPlugin=topology/tree, from rdmascope\n");
	for (struct branch **first = tree->branches.items, **end; first < last; first = end) {
		for (end = first; end < last && (*end)->part == (*first)->part;)
			end++;
		print_part(out, tree, first, end);
	}
}

const struct branch *smallest_leaf(const struct slurm_tree *tree)
{
	const struct branch *smallest = tree->branches.items[0];

	FOR_EACH(branch, &tree->branches)
		if ((*branch)->level == 1 && (*branch)->hosts.count < smallest->hosts.count)
			smallest = *branch;
	return smallest;
}

/* Slurm pairs blocks in their order, so those below the same spines go together. */
static int compare_blocks(const void *left, const void *right)
{
	const struct branch *a = *(struct branch *const *)left, *b = *(struct branch *const *)right;
	const struct branch *above_a = parent_of(a) ?: a, *above_b = parent_of(b) ?: b;

	return COMPARE(a->part, b->part) ?: COMPARE(a->is_annex, b->is_annex) ?: strverscmp(above_a->name, above_b->name) ?: strverscmp(a->name, b->name);
}

void slurm_print_blocks(struct out *out, const struct slurm_tree *tree)
{
	AUTO(vector) branch_list blocks = { 0 };

	FOR_EACH(branch, &tree->branches)
		if ((*branch)->level == 1)
			PUSH(&blocks, *branch);
	SORT(&blocks, compare_blocks);
	out_str(out, "# topology.conf for TopologyPlugin=topology/block, from rdmascope\n");
	FOR_EACH(block, &blocks)
		print_leaf(out, "BlockName", *block);
	for (size_t together = 1; together <= blocks.count; together *= 2)
		out_printf(out, "%s%zu", together == 1 ? "BlockSizes=" : ",",
			   together * smallest_leaf(tree)->hosts.count);
	out_char(out, '\n');
}
