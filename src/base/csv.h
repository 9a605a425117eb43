/* CSV as spreadsheets write and read it. */
#pragma once

#include "base/memory.h"
#include "base/out.h"

/* Zeroed, it is empty. AUTO(csv_row) frees a local one. */
struct csv_row {
	struct out text; /* each cell ends with a NUL */
	VECTOR(size_t) starts;
	unsigned line_count;
};

/*
 * Reads the row at *cursor and moves past it; false if a quote is never closed. A cell loses the white space around
 * it, and the apostrophe that out_csv_text() puts before a formula. Its spaces become plain ones.
 */
bool csv_read_row(struct csv_row *row, const char **cursor, char separator);

/* "" beyond the last. */
const char *csv_cell(const struct csv_row *row, size_t index);

void csv_row_cleanup(struct csv_row *row);

/* In place: no-break and other wide or narrow spaces become plain ones, and those of no width go. */
void replace_odd_spaces(char *to);

/* One cell, which no spreadsheet takes for a formula. */
void out_csv_text(struct out *out, const char *text);
