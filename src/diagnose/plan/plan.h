/* A cabling plan: the links that a fabric should have. diagnose/plan/rules.c compares the two. */
#pragma once

#include "base/file.h"
#include "fabric/node_index.h"

struct plan_end {
	const char *name;
	uint64_t guid;	 /* 0 if the plan gives none; the name counts only where the fabric lacks the GUID */
	unsigned number; /* 0 for any port of an adapter */

	/* From plan_bind(): the nodes that it may mean. */
	struct node **nodes;
	size_t node_count;
};

struct plan_link {
	struct plan_end ends[2];
	const char *path;
	unsigned line; /* 0 if it is not from a row */
	size_t order;
};

/* Zeroed, it is empty. AUTO(plan) frees a local one. */
struct plan {
	struct arena arena;
	VECTOR(struct plan_link) links;
	struct node_index index;
	bool is_damaged; /* a dump may have planned more than could be read */
};

/* Adds the rows of a CSV text, UFM's or ours. Gives 1, and adds nothing, if the text has no such header. */
int plan_add_csv(struct plan *plan, const struct file *file, struct error *error);

void plan_add_fabric(struct plan *plan, const struct fabric *fabric, const char *path);

/* Finds the nodes that the ends name, and drops the links that are planned twice. Fails if neither end is clear. */
int plan_bind(struct plan *plan, const struct fabric *fabric, struct error *error);

void plan_cleanup(struct plan *plan);
