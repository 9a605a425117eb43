#include "render/selection/selection.h"

#include "base/file.h"

/* Gives NULL with an error. */
static const struct property *use_column(struct selection *selection, const char *key, struct error *error)
{
	const struct property *column = column_named(&selection->columns, key, error);

	selection->reads |= column ? column->reads : 0;
	return column;
}

static bool is_shown(const struct selection *selection, const struct property *column)
{
	return ANY(shown, &selection->shown, *shown == column);
}

int selection_show(struct selection *selection, const char *keys, struct error *error)
{
	AUTO(memory) char *copy = copy_text(keys);

	for (char *rest = copy, *key; (key = strsep(&rest, ","));) {
		const struct property *column = use_column(selection, trim(key), error);

		if (!column)
			return -1;
		if (!is_shown(selection, column))
			PUSH(&selection->shown, column);
	}
	return 0;
}

static bool is_sorted_on(const struct selection *selection, const struct property *column)
{
	return ANY(key, &selection->order, key->column == column);
}

int selection_sort_by(struct selection *selection, const char *keys, struct error *error)
{
	AUTO(memory) char *copy = copy_text(keys);

	for (char *rest = copy, *key; (key = strsep(&rest, ","));) {
		key = trim(key);

		struct sort_key order = { use_column(selection, key + (*key == '-' || *key == '+'), error),
					  *key == '-' };

		if (!order.column)
			return -1;
		if (!is_sorted_on(selection, order.column))
			PUSH(&selection->order, order);
	}
	return 0;
}

int selection_filter(struct selection *selection, const char *expression, struct error *error)
{
	struct filter *filter = filter_parse(&selection->columns, expression, error);

	if (!filter)
		return -1;
	selection->reads |= filter_reads(filter);
	PUSH(&selection->filters, filter);
	return 0;
}

enum truth selection_test(const struct selection *selection, const void *row, unsigned *states)
{
	enum truth truth = TRUTH_YES;

	FOR_EACH(filter, &selection->filters) {
		enum truth more = filter_test(*filter, row, states);

		truth = MIN(truth, more);
	}
	return truth;
}

/* A cell may take long to decode, so each that is sorted on is got once. */
struct keyed_row {
	const void *row;
	const struct cell *cells;
};

int cells_in_order(const struct sort_key *key, const struct cell *a, const struct cell *b)
{
	if (!value_known(a->value) || !value_known(b->value))
		return value_known(b->value) - value_known(a->value);
	return key->is_descending ? cells_compare(b, a) : cells_compare(a, b);
}

static int compare_rows(const void *first, const void *second, void *sorted)
{
	const struct keyed_row *a = first, *b = second;
	const struct selection *selection = sorted;

	for (size_t at = 0; at < selection->order.count; at++) {
		int order = cells_in_order(&selection->order.items[at], &a->cells[at], &b->cells[at]);

		if (order)
			return order;
	}
	return selection->break_tie(a->row, b->row);
}

void selection_sort(struct selection *selection)
{
	size_t count = selection->rows.count;
	AUTO(memory) struct keyed_row *rows = allocate(count, sizeof(*rows));
	AUTO(memory) struct cell *cells = allocate(count * selection->order.count, sizeof(*cells));
	struct cell *next = cells;

	for (size_t at = 0; at < count; at++) {
		rows[at] = (struct keyed_row){ selection->rows.items[at], next };
		FOR_EACH(key, &selection->order)
			*next++ = column_cell(key->column, rows[at].row);
	}
	qsort_r(rows, count, sizeof(*rows), compare_rows, selection);
	for (size_t at = 0; at < count; at++)
		selection->rows.items[at] = rows[at].row;
}

void selection_cleanup(struct selection *selection)
{
	FOR_EACH(filter, &selection->filters)
		filter_free(*filter);
	free(selection->filters.items);
	free(selection->shown.items);
	free(selection->order.items);
	free(selection->rows.items);
}
