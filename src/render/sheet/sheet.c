#include "render/sheet/sheet.h"

#include "base/file.h"

/* Gives NULL with an error. */
static const struct column *use_column(struct sheet *sheet, const char *key, struct error *error)
{
	const struct column *column = column_named(&sheet->columns, key, error);

	sheet->reads |= column ? column->reads : 0;
	return column;
}

static bool is_shown(const struct sheet *sheet, const struct column *column)
{
	FOR_EACH(shown, &sheet->shown)
		if (*shown == column)
			return true;
	return false;
}

int sheet_show(struct sheet *sheet, const char *keys, struct error *error)
{
	AUTO(memory) char *copy = copy_text(keys);

	for (char *rest = copy, *key; (key = strsep(&rest, ","));) {
		const struct column *column = use_column(sheet, trim(key), error);

		if (!column)
			return -1;
		if (!is_shown(sheet, column))
			PUSH(&sheet->shown, column);
	}
	return 0;
}

int sheet_sort_by(struct sheet *sheet, const char *keys, struct error *error)
{
	AUTO(memory) char *copy = copy_text(keys);

	for (char *rest = copy, *key; (key = strsep(&rest, ","));) {
		key = trim(key);

		struct sort_key order = { use_column(sheet, key + (*key == '-' || *key == '+'), error), *key == '-' };

		if (!order.column)
			return -1;
		PUSH(&sheet->order, order);
	}
	return 0;
}

int sheet_filter(struct sheet *sheet, const char *expression, struct error *error)
{
	struct filter *filter = filter_parse(&sheet->columns, expression, error);

	if (!filter)
		return -1;
	sheet->reads |= filter_reads(filter);
	PUSH(&sheet->filters, filter);
	return 0;
}

static enum truth passes(const struct sheet *sheet, const struct port *port, unsigned *states)
{
	enum truth truth = TRUTH_YES;

	FOR_EACH(filter, &sheet->filters) {
		enum truth more = filter_test(*filter, port, states);

		truth = MIN(truth, more);
	}
	return truth;
}

/* Not to have a value, as a port that is down has no speed, is no reason to speak up. */
static void note_undecided(struct sheet *sheet, unsigned states)
{
	for (enum value_state state = VALUE_FAILED; state > VALUE_READ; state--) {
		if (states & BIT(state) && state != VALUE_UNSUPPORTED) {
			sheet->why_undecided = state;
			sheet->undecided++;
			return;
		}
	}
}

static void consider(struct sheet *sheet, const struct port *port)
{
	unsigned states = 0;
	enum truth near = passes(sheet, port, &states), far = TRUTH_NO;

	if (near != TRUTH_YES && sheet->kind == SHEET_LINKS)
		far = passes(sheet, port->peer, &states);
	if (near == TRUTH_YES || far == TRUTH_YES)
		PUSH(&sheet->rows, near == TRUTH_YES ? port : port->peer);
	else if (near == TRUTH_UNKNOWN || far == TRUTH_UNKNOWN)
		note_undecided(sheet, states);
}

/* What is unknown comes last, whichever way the rest runs. */
static int compare_rows(const void *first, const void *second, void *sorted)
{
	const struct port *a = *(const struct port *const *)first, *b = *(const struct port *const *)second;
	const struct sheet *sheet = sorted;

	FOR_EACH(key, &sheet->order) {
		struct cell left = column_cell(key->column, a), right = column_cell(key->column, b);
		int order = value_known(right.value) - value_known(left.value);

		if (!order && value_known(left.value))
			order = key->is_descending ? cells_compare(right, left) : cells_compare(left, right);
		if (order)
			return order;
	}
	if (a->node == b->node)
		return COMPARE(a->number, b->number);
	return strverscmp(a->node->name, b->node->name) ?: COMPARE(a->node->guid, b->node->guid) ?:
							    COMPARE(a->node->index, b->node->index);
}

void sheet_choose_rows(struct sheet *sheet, const struct fabric *fabric)
{
	FOR_EACH_NODE(node, fabric) {
		if (sheet->kind == SHEET_NODES) {
			consider(sheet, node->ports);
			continue;
		}
		/* An adapter answers only for the ports by which it was reached. */
		FOR_EACH_PORT(port, node)
			if (sheet->kind == SHEET_LINKS ? port_leads_link(port) : port->readings != NULL)
				consider(sheet, port);
	}
	if (sheet->rows.count)
		qsort_r(sheet->rows.items, sheet->rows.count, sizeof(*sheet->rows.items), compare_rows, sheet);
}

void sheet_cleanup(struct sheet *sheet)
{
	FOR_EACH(filter, &sheet->filters)
		filter_free(*filter);
	free(sheet->filters.items);
	free(sheet->shown.items);
	free(sheet->order.items);
	free(sheet->rows.items);
	columns_cleanup(&sheet->columns);
}
