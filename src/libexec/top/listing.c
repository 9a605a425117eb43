#include "libexec/top/listing.h"

#include <stdio.h>

#include "base/escape.h"
#include "render/table.h"

static bool has_word(const struct view_facts *view, const struct row *row, const char *word)
{
	for (unsigned at = 0; at < view->column_count; at++)
		if (view->columns[at].kind == COLUMN_TEXT && strcasestr(row->cells[at].text ?: "", word))
			return true;
	return strcasestr(row->id, word) || strcasestr(row->addresses[1] ?: "", word);
}

static bool has_words(const struct view_facts *view, const struct row *row, const char filter[FILTER_SIZE])
{
	char copy[FILTER_SIZE];

	for (char *rest = memcpy(copy, filter, sizeof(copy)), *word; (word = strsep(&rest, " "));)
		if (*word && !has_word(view, row, word))
			return false;
	return true;
}

static bool is_known(enum column_kind kind, union cell cell)
{
	return kind == COLUMN_TEXT ? cell.text != NULL : !isnan(cell.number);
}

struct order {
	enum column_kind kind;
	const struct choice *choice;
};

/* What is unknown comes last, in either direction. Among equals, trouble comes first. */
static int compare_rows(const void *left, const void *right, void *argument)
{
	const struct row *a = *(const struct row *const *)left, *b = *(const struct row *const *)right;
	const struct order *order = argument;
	union cell x = a->cells[order->choice->sort], y = b->cells[order->choice->sort];
	int result = is_known(order->kind, y) - is_known(order->kind, x);

	if (!result && is_known(order->kind, x)) {
		result = order->kind == COLUMN_TEXT ? strverscmp(x.text, y.text) : COMPARE(y.number, x.number);
		result = order->choice->is_reversed ? -result : result;
	}
	result = result ?: COMPARE(b->severity, a->severity);
	return result ?: strverscmp(a->ends[0], b->ends[0]);
}

row_list listing_rows(const struct sample *sample, enum view view, const struct choice *choice)
{
	struct order order = { views[view]->columns[choice->sort].kind, choice };
	row_list rows = { 0 };

	FOR_EACH(row, &sample->views[view].rows)
		if (has_words(views[view], *row, choice->filter))
			PUSH(&rows, *row);
	if (rows.count)
		qsort_r(rows.items, rows.count, sizeof(*rows.items), compare_rows, &order);
	return rows;
}

int column_named(enum view view, const char *name)
{
	for (unsigned at = 0; at < views[view]->column_count; at++) {
		const struct column *column = &views[view]->columns[at];

		if (strcasecmp(name, column->header) == 0 || strcasecmp(name, column->key) == 0 ||
		    (column->alias && strcasecmp(name, column->alias) == 0))
			return (int)at;
	}
	return -1;
}

bool column_is_of_use(const struct sample *sample, enum view view, unsigned column)
{
	FOR_EACH(row, &sample->views[view].rows)
		if (is_known(views[view]->columns[column].kind, (*row)->cells[column]))
			return true;
	return !views[view]->columns[column].rank;
}

/* Three digits and a prefix. Something is never shown as nothing. */
static void write_scaled(char text[CELL_TEXT_SIZE], double number, double base, const char *const *units)
{
	for (; number >= 999.5 && units[1]; units++)
		number /= base;
	if (number > 0 && number < 0.05)
		snprintf(text, CELL_TEXT_SIZE, "<0.1%s", *units);
	else
		snprintf(text, CELL_TEXT_SIZE, "%.*f%s", number > 0 && number < 9.95, number, *units);
}

const char *cell_text(enum column_kind kind, union cell cell, char text[CELL_TEXT_SIZE])
{
	static const char *const plain[] = { "", "k", "M", "G", "T", NULL };
	static const char *const bytes[] = { " B", " KiB", " MiB", " GiB", " TiB", NULL };

	if (!is_known(kind, cell))
		return "-";
	if (kind == COLUMN_TEXT)
		return cell.text;
	if (kind == COLUMN_COUNT)
		snprintf(text, CELL_TEXT_SIZE, "%.15g", cell.number);
	else if (kind == COLUMN_GBPS)
		snprintf(text, CELL_TEXT_SIZE, "%.*f", cell.number > 0 && cell.number < 1 ? 3 : 1, cell.number);
	else if (kind == COLUMN_SHARE)
		write_scaled(text, 100 * cell.number, 1, (const char *const[]){ "%", NULL });
	else
		write_scaled(text, cell.number, kind == COLUMN_BYTES ? 1024 : 1000,
			     kind == COLUMN_BYTES ? bytes : plain);
	return text;
}

void listing_print(struct out *out, const struct sample *sample, enum view view, const struct choice *choice,
		   size_t limit)
{
	const struct column *columns = views[view]->columns;
	AUTO(vector) row_list rows = listing_rows(sample, view, choice);
	AUTO(table) struct table table = { 0 };
	size_t shown = limit ? MIN(limit, rows.count) : rows.count;
	unsigned used[MOST_COLUMNS], count = 0;
	char text[CELL_TEXT_SIZE];

	out_text(out, sample->views[view].summary);
	out_char(out, '\n');
	for (unsigned at = 0; shown && at < views[view]->column_count; at++) {
		if (!column_is_of_use(sample, view, at))
			continue;
		used[count++] = at;
		table_add_column(&table, columns[at].header,
				 columns[at].kind == COLUMN_TEXT ? ALIGN_LEFT : ALIGN_RIGHT);
	}
	for (size_t row = 0; row < shown; row++)
		for (const unsigned *at = used; at < used + count; at++)
			table_add_cell(&table, cell_text(columns[*at].kind, rows.items[row]->cells[*at], text));
	table_print(&table, out);
	if (shown < rows.count)
		out_printf(out, "and %zu more\n", rows.count - shown);
	out_char(out, '\n');
}

void listing_put_json(struct json *json, const struct sample *sample, enum view view, const struct choice *choice,
		      size_t limit)
{
	AUTO(vector) row_list rows = listing_rows(sample, view, choice);

	rows.count = limit ? MIN(limit, rows.count) : rows.count;
	json_begin_array(json, views[view]->name);
	FOR_EACH(row, &rows) {
		json_begin_object(json, NULL);
		json_put_string(json, "row", (*row)->id);
		for (unsigned at = 0; at < views[view]->column_count; at++) {
			const struct column *column = &views[view]->columns[at];
			union cell cell = (*row)->cells[at];

			if (column->kind == COLUMN_TEXT)
				json_put_string(json, column->key, cell.text);
			else
				json_put_real(json, column->key, cell.number);
		}
		json_end_object(json);
	}
	json_end_array(json);
}
