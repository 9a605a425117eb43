#include "render/table.h"

#include "base/escape.h"

enum { COLUMN_GAP = 2 };

void table_add_column(struct table *table, const char *header, enum alignment alignment)
{
	PUSH(&table->columns, (struct table_column){ .alignment = alignment });
	table_add_cell(table, table->hide_headers ? "" : header);
}

void table_add_columns(struct table *table, enum alignment alignment, const char *const *headers)
{
	for (; *headers; headers++)
		table_add_column(table, *headers, alignment);
}

void table_add_cell(struct table *table, const char *text)
{
	out_str(&table->cells, text ?: "-");
	table_end_cell(table);
}

void table_add_cellf(struct table *table, const char *format, ...)
{
	va_list values;

	va_start(values, format);
	out_vprintf(&table->cells, format, values);
	va_end(values);
	table_end_cell(table);
}

void table_end_cell(struct table *table)
{
	struct table_column *column = &table->columns.items[table->cell_count++ % table->columns.count];

	out_char(&table->cells, '\0');

	size_t width = text_width(table->cells.data + table->cell_start);

	column->width = MAX(column->width, width);
	table->cell_start = table->cells.used;
}

/* Prints one row's cells, and returns the cell after them. */
static const char *print_row(const struct table *table, const char *cell, struct out *out)
{
	const char *end = table->cells.data + table->cell_start;
	size_t spaces = table->indent; /* owed, and written only before more text */

	FOR_EACH(column, &table->columns) {
		if (cell == end)
			break;

		size_t padding = column->width - text_width(cell);

		if (column->alignment == ALIGN_RIGHT)
			spaces += padding;
		if (*cell) {
			out_repeat(out, ' ', spaces);
			out_text(out, cell);
			spaces = 0;
		}
		spaces += COLUMN_GAP + (column->alignment == ALIGN_LEFT ? padding : 0);
		cell += strlen(cell) + 1;
	}
	out_char(out, '\n');
	return cell;
}

void table_print(const struct table *table, struct out *out)
{
	if (!table->columns.count)
		return;

	/* Hidden headers are empty cells of one byte each. */
	const char *cell = table->cells.data + (table->hide_headers ? table->columns.count : 0);

	while (cell < table->cells.data + table->cell_start)
		cell = print_row(table, cell, out);
}

void table_cleanup(struct table *table)
{
	free(table->columns.items);
	out_cleanup(&table->cells);
}
