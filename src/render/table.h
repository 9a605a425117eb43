/* Aligned columns of text, safe for a terminal. Cells are added from left to right, and rows fill by themselves. */
#pragma once

#include "base/memory.h"
#include "base/out.h"

enum alignment { ALIGN_LEFT, ALIGN_RIGHT };

struct table_column {
	enum alignment alignment;
	size_t width;
};

/* Zeroed, it is empty. AUTO(table) frees a local one. */
struct table {
	VECTOR(struct table_column) columns;
	struct out cells; /* each ends with a NUL; the headers come first */
	size_t cell_count, cell_start;
	unsigned indent;
	bool hide_headers; /* set before the first column */
};

/* All columns come before the first cell. */
void table_add_column(struct table *table, const char *header, enum alignment alignment);

/* Several at once, by a list that ends with NULL. */
void table_add_columns(struct table *table, enum alignment alignment, const char *const *headers);
#define COLUMNS(table, alignment, ...) table_add_columns(table, alignment, (const char *const[]){ __VA_ARGS__, NULL })

/* The text is escaped when the table is printed. NULL shows as "-". */
void table_add_cell(struct table *table, const char *text);
void table_add_cellf(struct table *table, const char *format, ...) PRINTF(2, 3);

/* For a cell made of parts: write them to &table->cells, then call this. */
void table_end_cell(struct table *table);

/* Two spaces part the columns, and no line ends in a space. */
void table_print(const struct table *table, struct out *out);

void table_cleanup(struct table *table);
