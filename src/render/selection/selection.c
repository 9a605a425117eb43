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
	FOR_EACH(shown, &selection->shown)
		if (*shown == column)
			return true;
	return false;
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

int selection_sort_by(struct selection *selection, const char *keys, struct error *error)
{
	AUTO(memory) char *copy = copy_text(keys);

	for (char *rest = copy, *key; (key = strsep(&rest, ","));) {
		key = trim(key);

		struct sort_key order = { use_column(selection, key + (*key == '-' || *key == '+'), error),
					  *key == '-' };

		if (!order.column)
			return -1;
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

/* What is unknown comes last, whichever way the rest runs. */
static int compare_rows(const void *first, const void *second, void *sorted)
{
	const void *a = *(const void *const *)first, *b = *(const void *const *)second;
	const struct selection *selection = sorted;

	FOR_EACH(key, &selection->order) {
		struct cell left = column_cell(key->column, a), right = column_cell(key->column, b);
		int order = value_known(right.value) - value_known(left.value);

		if (!order && value_known(left.value))
			order = key->is_descending ? cells_compare(right, left) : cells_compare(left, right);
		if (order)
			return order;
	}
	return selection->break_tie(a, b);
}

void selection_sort(struct selection *selection)
{
	if (selection->rows.count)
		qsort_r(selection->rows.items, selection->rows.count, sizeof(*selection->rows.items), compare_rows,
			selection);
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
