#include <ctype.h>

#include "base/csv.h"
#include "render/fabric_table/fabric_table.h"
#include "render/fields.h"
#include "render/findings.h"
#include "render/table.h"

static void print_flags(struct out *out, const struct field *field, uint64_t number)
{
	const char *separator = "";

	for (const struct value_name *bit = field->names; bit->name; bit++) {
		if (!(number & bit->value))
			continue;
		out_printf(out, "%s%s", separator, bit->name);
		separator = "|";
	}
	out_str(out, *separator ? "" : "none");
}

/* Of a cell that is known and is not text. */
static void print_number(struct out *out, const struct field *field, struct value value)
{
	const char *name = field->type == FIELD_ENUM ? value_name(field->names, value.number) : NULL;

	if (name) {
		out_str(out, name);
	} else if (field->type == FIELD_BOOL) {
		out_str(out, value.number ? "true" : "false");
	} else if (field->type == FIELD_FLAGS) {
		print_flags(out, field, value.number);
	} else if (field->type == FIELD_HEX || field->type == FIELD_GUID) {
		out_str(out, "0x");
		out_hex(out, value.number, howmany(field->width, 4));
	} else {
		out_uint(out, value.number);
		out_str(out, value.state == VALUE_SATURATED ? "+" : "");
	}
}

static void add_header(struct table *table, const struct field *field)
{
	AUTO(memory) char *header = copy_text(field->key);

	for (char *letter = header; *letter; letter++)
		*letter = (char)toupper((unsigned char)*letter);
	table_add_column(table, header,
			 field->type == FIELD_UINT || field->type == FIELD_COUNTER ? ALIGN_RIGHT : ALIGN_LEFT);
}

void fabric_table_print_text(struct out *out, const struct fabric_table *view, bool hide_headers)
{
	AUTO(table) struct table table = { .hide_headers = hide_headers };

	FOR_EACH(column, &view->shown)
		add_header(&table, &(*column)->field);
	FOR_EACH(row, &view->rows) {
		FOR_EACH(column, &view->shown) {
			struct cell cell = column_cell(*column, *row);

			if (!value_known(cell.value) || cell.text) {
				table_add_cell(&table, state_is_gap(cell.value.state) ? "?" : cell.text);
				continue;
			}
			print_number(&table.cells, &(*column)->field, cell.value);
			table_end_cell(&table);
		}
	}
	table_print(&table, out);
}

void fabric_table_print_csv(struct out *out, const struct fabric_table *view, bool hide_headers)
{
	const struct column *const *last = view->shown.items + view->shown.count - 1;
	AUTO(out) struct out number = { 0 };

	for (const struct column *const *column = view->shown.items; !hide_headers && column <= last; column++)
		out_printf(out, "%s%c", (*column)->field.key, column == last ? '\n' : ',');
	FOR_EACH(row, &view->rows) {
		FOR_EACH(column, &view->shown) {
			struct cell cell = column_cell(*column, *row);

			number.used = 0;
			if (value_known(cell.value) && !cell.text)
				print_number(&number, &(*column)->field, cell.value);
			out_csv_text(out, cell.text ?: out_string(&number));
			out_char(out, column == last ? '\n' : ',');
		}
	}
}

static void put_saturated(struct json *json, const struct fabric_table *view, const struct port *port)
{
	json_begin_array(json, "saturated");
	FOR_EACH(column, &view->shown)
		if (column_cell(*column, port).value.state == VALUE_SATURATED)
			json_put_string(json, NULL, (*column)->field.key);
	json_end_array(json);
}

static void put_row(struct json *json, const struct fabric_table *view, const struct port *port)
{
	bool is_saturated = false;

	json_begin_object(json, NULL);
	if (view->kind == TABLE_OF_LINKS) {
		json_begin_array(json, "ports");
		json_put_port(json, NULL, port->node->guid, port->number, port->node->name);
		json_put_port(json, NULL, port->peer->node->guid, port->peer->number, port->peer->node->name);
		json_end_array(json);
	}
	FOR_EACH(column, &view->shown) {
		const struct field *field = &(*column)->field;
		struct cell cell = column_cell(*column, port);

		is_saturated |= cell.value.state == VALUE_SATURATED;
		if (!value_known(cell.value) || cell.text)
			json_put_string(json, field->key, cell.text);
		else
			render_number_json(json, field->key, field, cell.value.number);
	}
	if (is_saturated)
		put_saturated(json, view, port);
	json_end_object(json);
}

void fabric_table_print_json(struct out *out, const struct fabric_table *view, bool is_complete)
{
	static const char *const keys[] = {
		[TABLE_OF_NODES] = "nodes", [TABLE_OF_LINKS] = "links", [TABLE_OF_PORTS] = "ports"
	};
	struct json json = json_begin_document(out);

	json_put_bool(&json, "complete", is_complete);
	json_begin_array(&json, keys[view->kind]);
	FOR_EACH(row, &view->rows)
		put_row(&json, view, *row);
	json_end_array(&json);
	json_end_document(&json);
}
