/* The fabric as Slurm can take it: each host stands under one leaf, and a switch has either hosts or switches. */
#pragma once

#include "render/topology/topology.h"

/* A switch, or the leaves that have the same hosts, or the few hosts of a switch that is no leaf. */
struct branch {
	node_list switches;
	name_list hosts;
	VECTOR(struct branch *) neighbours;
	const char *name;
	unsigned level;	 /* a leaf's is 1; 0 if no host is near */
	size_t part;	 /* branches that cables join have the same, from 1 */
	uint8_t *leaves; /* a bit for each leaf below it; NULL if it is left out */
	bool is_annex;	 /* its one switch is a branch too, and its parent */
};

typedef VECTOR(struct branch *) branch_list;

/* AUTO(slurm_tree) frees a local one. */
struct slurm_tree {
	branch_list branches; /* those that are not left out: by part, level and name */
	size_t leaf_count;
	name_list unplaced; /* chosen hosts that are on no switch, or whose names Slurm does not take */

	struct arena arena;
	branch_list all;
};

struct slurm_tree slurm_tree_of(const struct export *export);
void slurm_tree_cleanup(struct slurm_tree *tree);

static inline bool is_child(const struct branch *child, const struct branch *parent)
{
	return child->leaves && (child->is_annex ? !parent->is_annex : child->level + 1 == parent->level);
}

/* topology.conf, for topology/tree and for topology/block. The tree must have a leaf. */
void slurm_print_tree(struct out *out, const struct slurm_tree *tree);
void slurm_print_blocks(struct out *out, const struct slurm_tree *tree);

/* The leaf with the fewest hosts, which sets the size of all blocks. */
const struct branch *smallest_leaf(const struct slurm_tree *tree);
