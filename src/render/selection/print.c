#include <ctype.h>

#include "base/csv.h"
#include "render/selection/selection.h"
#include "render/table.h"

static void add_header(struct table *table, const struct property *column)
{
	AUTO(memory) char *key = copy_text(column->field.key);
	bool is_number = column->field.type == FIELD_UINT || column->field.type == FIELD_COUNTER;

	for (char *letter = key; *letter; letter++)
		*letter = (char)toupper((unsigned char)*letter);
	table_add_column(table, column->header ?: key, is_number ? ALIGN_RIGHT : ALIGN_LEFT);
}

void selection_print_text(struct out *out, const struct selection *selection, bool hide_headers)
{
	AUTO(table) struct table table = { .hide_headers = hide_headers };
	AUTO(out) struct out scratch = { 0 };

	FOR_EACH(column, &selection->shown)
		add_header(&table, *column);
	FOR_EACH(row, &selection->rows) {
		FOR_EACH(column, &selection->shown) {
			struct cell cell = column_cell(*column, *row);

			table_add_cell(&table,
				       state_is_gap(cell.value.state) ? "?" : cell_text(*column, cell, &scratch));
		}
	}
	table_print(&table, out);
}

void selection_print_csv(struct out *out, const struct selection *selection, bool hide_headers)
{
	const struct property *const *last = selection->shown.items + selection->shown.count - 1;
	AUTO(out) struct out scratch = { 0 };

	for (const struct property *const *column = selection->shown.items; !hide_headers && column <= last; column++)
		out_printf(out, "%s%c", (*column)->field.key, column == last ? '\n' : ',');
	FOR_EACH(row, &selection->rows) {
		FOR_EACH(column, &selection->shown) {
			const char *text = cell_text(*column, column_cell(*column, *row), &scratch) ?: "";

			/* The minus of a real starts no formula. */
			((*column)->notation ? out_str : out_csv_text)(out, text);
			out_char(out, column == last ? '\n' : ',');
		}
	}
}

void selection_put_cells(struct json *json, const struct selection *selection, const void *row)
{
	bool is_saturated = false;

	FOR_EACH(column, &selection->shown) {
		struct cell cell = column_cell(*column, row);

		is_saturated |= cell.value.state == VALUE_SATURATED;
		cell_put_json(json, (*column)->field.key, *column, cell);
	}
	if (!is_saturated)
		return;
	json_begin_array(json, "saturated");
	FOR_EACH(column, &selection->shown)
		if (column_cell(*column, row).value.state == VALUE_SATURATED)
			json_put_string(json, NULL, (*column)->field.key);
	json_end_array(json);
}
