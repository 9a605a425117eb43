#include "render/selection/columns.h"

#include <strings.h>

#include "base/spelling.h"
#include "render/fields.h"
#include "render/table.h"

static bool is_spelled(const char *name, const char *typed)
{
	return name && strcasecmp(name, typed) == 0;
}

/* The old tools' label counts as a spelling, and so does a part of the key. NULL if none is near. */
static const struct property *nearest_column(const struct properties *columns, const char *typed)
{
	const struct property *nearest = NULL;
	size_t near_enough = MAX(strlen(typed) / 3, 2), least = near_enough + 1;

	FOR_EACH(column, columns) {
		size_t distance = edit_distance(typed, column->field.key);

		if (is_spelled(column->field.label, typed))
			return column;
		if (strcasestr(column->field.key, typed))
			distance = MIN(distance, near_enough);
		if (distance < least) {
			nearest = column;
			least = distance;
		}
	}
	return nearest;
}

const struct property *column_named(const struct properties *columns, const char *key, struct error *error)
{
	FOR_EACH(column, columns)
		if (is_spelled(column->field.key, key) || is_spelled(column->header, key) ||
		    is_spelled(column->alias, key))
			return column;

	const struct property *nearest = error && *key ? nearest_column(columns, key) : NULL;

	if (nearest)
		error_set(error, ERROR_USAGE, "there is no column '%.64s': did you mean '%s'?", key,
			  nearest->field.key);
	else if (error)
		error_set(error, ERROR_USAGE, "there is no column '%.64s': --help lists them", key);
	return NULL;
}

void columns_print_help(struct out *out, const struct properties *columns)
{
	AUTO(table) struct table table = { .indent = 2, .hide_headers = true };

	COLUMNS(&table, ALIGN_LEFT, "", "");
	FOR_EACH(column, columns) {
		if (strncmp(column->field.key, "peer_", strlen("peer_")) == 0)
			continue;
		table_add_cell(&table, column->field.key);
		table_add_cell(&table, column->field.help);
	}
	table_print(&table, out);
}

struct cell column_cell(const struct property *column, const void *row)
{
	const struct port *port = row;

	if (column->of_peer && !port->peer)
		return (struct cell){ { port_is_up(port) ? port->far_end : VALUE_NOT_ASKED } };
	return column->get(column, column->of_peer ? port->peer : row);
}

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

/* Three digits and a prefix. Something is never shown as nothing. */
static void print_scaled(struct out *out, double number, double base, const char *const *units)
{
	for (; number >= 999.5 && units[1]; units++)
		number /= base;
	if (number > 0 && number < 0.05)
		out_printf(out, "<0.1%s", *units);
	else
		out_printf(out, "%.*f%s", number > 0 && number < 9.95, number, *units);
}

static void print_real(struct out *out, enum notation notation, double real)
{
	if (notation == REAL_TENTHS)
		out_printf(out, "%.1f", real);
	else if (notation == REAL_RATIO)
		out_printf(out, "%.2g", real);
	else if (notation == REAL_GBPS)
		out_printf(out, "%.*f", real > 0 && real < 1 ? 3 : 1, real);
	else if (notation == REAL_SHARE)
		print_scaled(out, 100 * real, 1, (const char *const[]){ "%", NULL });
	else if (notation == REAL_RATE)
		print_scaled(out, real, 1000, (const char *const[]){ "", "k", "M", "G", "T", NULL });
	else if (notation == REAL_BYTES)
		print_scaled(out, real, 1024, (const char *const[]){ " B", " KiB", " MiB", " GiB", " TiB", NULL });
	else
		out_printf(out, "%.15g", real);
}

const char *cell_text(const struct property *column, struct cell cell, struct out *scratch)
{
	if (!value_known(cell.value) || cell.text)
		return cell.text;
	scratch->used = 0;
	if (*cell.copy)
		out_str(scratch, cell.copy);
	else if (column->notation)
		print_real(scratch, column->notation, cell.real);
	else
		print_number(scratch, &column->field, cell.value);
	return out_string(scratch);
}

void cell_put_json(struct json *json, const char *key, const struct property *column, struct cell cell)
{
	if (!value_known(cell.value) || text_in(&cell))
		json_put_string(json, key, text_in(&cell));
	else if (column->notation)
		json_put_real(json, key, cell.real);
	else
		render_number_json(json, key, &column->field, cell.value.number);
}
