/* A cabling plan: the links that a fabric should have. diagnose/plan/rules.c compares the two. */
#pragma once

#include "base/file.h"
#include "diagnose/repair.h"
#include "fabric/node_index.h"

/* A port as it is written: 3, or 17/2 and 1/17/2 as on a panel. Without parts, it is any port of an adapter. */
struct written_port {
	uint8_t parts[4], count;
};

struct plan_end {
	const char *name;
	uint64_t guid; /* 0 if the plan gives none; the name counts only where the fabric lacks the GUID */
	struct written_port label;
	const char *host;	 /* if the name was made of this and of an adapter's; else NULL */
	bool may_number_adapter; /* on a host, the label 2 means its second adapter */
	const char *rack;	 /* NULL if the plan gives none */

	/* From plan_bind(): the nodes that it may mean, and the port's number or 0. */
	struct node **nodes;
	size_t node_count;
	unsigned number;
	bool is_used_up; /* the only adapter's port that it may mean has the cable of another link */
};

/* Each is 0 where the plan does not say. */
struct planned_rate {
	unsigned lanes;
	enum speed speed;
	double gbps;
};

struct plan_link {
	struct plan_end ends[2];
	struct planned_rate rate;
	struct plan_row row;
	bool has_unread_rate;
	bool counts_cages;   /* in its file, 1/2 is the second port of cage 1, and not port 2 of module 1 */
	bool may_be_title;   /* it stands just above a header */
	bool may_be_comment; /* its first node's name starts with # */
	size_t order;
};

#define FOR_EACH_END(end, link) for (typeof(*(link)->ends) *end = (link)->ends; end < (link)->ends + 2; end++)

/* A node that the plan's name does not find, but its cables do. */
struct recognised_node {
	struct node *node;
	const char *planned_name;
	size_t cables;
	bool was_unnamed;
};

/* Zeroed, it is empty. AUTO(plan) frees a local one. */
struct plan {
	struct arena arena;
	VECTOR(struct plan_link) rows; /* as they were read */
	bool is_damaged;	       /* a dump may have planned more than could be read */

	/* From plan_bind(). */
	VECTOR(struct plan_link) links; /* each cable once */
	VECTOR(struct recognised_node) recognised;
	size_t adapters_unmatched; /* ends that stand for any adapter of their host, as its names are not the plan's */
	struct node_index index;
	struct arena bound;
};

/* These add the links of a text. They give 1, and add nothing, if it is not of their kind. */
int plan_add_csv(struct plan *plan, const struct file *file, struct error *error);
int plan_add_topo(struct plan *plan, struct file *file, struct error *error); /* ibdiagnet's syntax */

void plan_add_fabric(struct plan *plan, const struct fabric *fabric, const char *path);

/* Finds the nodes and ports that the rows mean. Fails if one is not clear. It may be called again for a later sweep. */
int plan_bind(struct plan *plan, const struct fabric *fabric, struct error *error);

/* Gives the switches that have factory names those of the plan, so that findings can be found in the room. */
void plan_name_switches(const struct plan *plan, struct fabric *fabric);

void plan_cleanup(struct plan *plan);

/* For the files of this folder. */
void plan_recognise_nodes(struct plan *plan, const struct fabric *fabric);
void plan_tie_loose_ends(struct plan *plan, const struct fabric *fabric);

/* These take bound links. The first gives one end of the cable that is as planned, or NULL. */
const struct port *planned_cable(const struct plan_link *link);
const struct port *planned_port(const struct plan_end *end); /* NULL unless the end can mean only one */
