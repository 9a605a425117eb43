/* A table of nodes, links or ports: its columns, which rows it has, and their order. */
#pragma once

#include "base/out.h"
#include "render/fabric_table/filter.h"

struct sort_key {
	const struct column *column;
	bool is_descending;
};

/* Set its kind and columns, and zero the rest. AUTO(fabric_table) frees a local one. */
struct fabric_table {
	enum fabric_table_kind kind;
	struct columns columns;
	VECTOR(const struct column *) shown;
	VECTOR(struct sort_key) order;
	VECTOR(struct filter *) filters;
	unsigned reads; /* enum sweep_reads: what all these need */

	VECTOR(const struct port *) rows;
	size_t undecided; /* rows left out as a filter's value could not be had */
	enum value_state why_undecided;
};

/* Each adds to what is there. Keys are parted by commas; to sort, "-key" is descending. */
int fabric_table_show(struct fabric_table *view, const char *keys, struct error *error);
int fabric_table_sort_by(struct fabric_table *view, const char *keys, struct error *error);
int fabric_table_filter(struct fabric_table *view, const char *expression, struct error *error);

/* A link is chosen if the filters hold from either end, and that end becomes its first. */
void fabric_table_choose_rows(struct fabric_table *view, const struct fabric *fabric);

void fabric_table_print_text(struct out *out, const struct fabric_table *view, bool hide_headers);
void fabric_table_print_csv(struct out *out, const struct fabric_table *view, bool hide_headers);
void fabric_table_print_json(struct out *out, const struct fabric_table *view, bool is_complete);

void fabric_table_cleanup(struct fabric_table *view);
