/* A table of nodes, links or ports: its columns, which rows it has, and their order. */
#pragma once

#include "base/out.h"
#include "render/sheet/filter.h"

struct sort_key {
	const struct column *column;
	bool is_descending;
};

/* Set its kind and columns, and zero the rest. AUTO(sheet) frees a local one. */
struct sheet {
	enum sheet_kind kind;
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
int sheet_show(struct sheet *sheet, const char *keys, struct error *error);
int sheet_sort_by(struct sheet *sheet, const char *keys, struct error *error);
int sheet_filter(struct sheet *sheet, const char *expression, struct error *error);

/* A link is chosen if the filters hold from either end, and that end becomes its first. */
void sheet_choose_rows(struct sheet *sheet, const struct fabric *fabric);

void sheet_print_text(struct out *out, const struct sheet *sheet, bool hide_headers);
void sheet_print_csv(struct out *out, const struct sheet *sheet, bool hide_headers);
void sheet_print_json(struct out *out, const struct sheet *sheet, bool is_complete);

void sheet_cleanup(struct sheet *sheet);
