/* Rows as the user chose to see them: which columns, which rows, and in what order. */
#pragma once

#include "render/selection/filter.h"

struct sort_key {
	const struct property *column;
	bool is_descending;
};

/* As for qsort(). What is unknown comes last, whichever way the rest runs. */
int cells_in_order(const struct sort_key *key, const struct cell *a, const struct cell *b);

/* Set the first two, and zero the rest. AUTO(selection) frees a local one. */
struct selection {
	struct properties columns;
	int (*break_tie)(const void *row, const void *other);
	VECTOR(const struct property *) shown;
	VECTOR(struct sort_key) order;
	VECTOR(struct filter *) filters;
	unsigned reads; /* enum sweep_reads: what all these need */
	VECTOR(const void *) rows;
};

/* Each adds to what is there. Keys are parted by commas; to sort, "-key" is descending. */
int selection_show(struct selection *selection, const char *keys, struct error *error);
int selection_sort_by(struct selection *selection, const char *keys, struct error *error);
int selection_filter(struct selection *selection, const char *expression, struct error *error);

/* As filter_test(), of all the filters. */
enum truth selection_test(const struct selection *selection, const void *row, unsigned *states);
void selection_sort(struct selection *selection);

void selection_print_text(struct out *out, const struct selection *selection, bool hide_headers);
void selection_print_csv(struct out *out, const struct selection *selection, bool hide_headers);
void selection_put_cells(struct json *json, const struct selection *selection,
			 const void *row); /* in the open object */

void selection_cleanup(struct selection *selection);
