#include "render/fabric_table/fabric_table.h"

#include "base/file.h"

/* Gives NULL with an error. */
static const struct column *use_column(struct fabric_table *view, const char *key, struct error *error)
{
	const struct column *column = column_named(&view->columns, key, error);

	view->reads |= column ? column->reads : 0;
	return column;
}

static bool is_shown(const struct fabric_table *view, const struct column *column)
{
	FOR_EACH(shown, &view->shown)
		if (*shown == column)
			return true;
	return false;
}

int fabric_table_show(struct fabric_table *view, const char *keys, struct error *error)
{
	AUTO(memory) char *copy = copy_text(keys);

	for (char *rest = copy, *key; (key = strsep(&rest, ","));) {
		const struct column *column = use_column(view, trim(key), error);

		if (!column)
			return -1;
		if (!is_shown(view, column))
			PUSH(&view->shown, column);
	}
	return 0;
}

int fabric_table_sort_by(struct fabric_table *view, const char *keys, struct error *error)
{
	AUTO(memory) char *copy = copy_text(keys);

	for (char *rest = copy, *key; (key = strsep(&rest, ","));) {
		key = trim(key);

		struct sort_key order = { use_column(view, key + (*key == '-' || *key == '+'), error), *key == '-' };

		if (!order.column)
			return -1;
		PUSH(&view->order, order);
	}
	return 0;
}

int fabric_table_filter(struct fabric_table *view, const char *expression, struct error *error)
{
	struct filter *filter = filter_parse(&view->columns, expression, error);

	if (!filter)
		return -1;
	view->reads |= filter_reads(filter);
	PUSH(&view->filters, filter);
	return 0;
}

static enum truth passes(const struct fabric_table *view, const struct port *port, unsigned *states)
{
	enum truth truth = TRUTH_YES;

	FOR_EACH(filter, &view->filters) {
		enum truth more = filter_test(*filter, port, states);

		truth = MIN(truth, more);
	}
	return truth;
}

/* Not to have a value, as a port that is down has no speed, is no reason to speak up. */
static void note_undecided(struct fabric_table *view, unsigned states)
{
	for (enum value_state state = VALUE_FAILED; state > VALUE_READ; state--) {
		if (states & BIT(state) && state != VALUE_UNSUPPORTED) {
			view->why_undecided = state;
			view->undecided++;
			return;
		}
	}
}

static void consider(struct fabric_table *view, const struct port *port)
{
	unsigned states = 0;
	enum truth near = passes(view, port, &states), far = TRUTH_NO;

	if (near != TRUTH_YES && view->kind == TABLE_OF_LINKS)
		far = passes(view, port->peer, &states);
	if (near == TRUTH_YES || far == TRUTH_YES)
		PUSH(&view->rows, near == TRUTH_YES ? port : port->peer);
	else if (near == TRUTH_UNKNOWN || far == TRUTH_UNKNOWN)
		note_undecided(view, states);
}

/* What is unknown comes last, whichever way the rest runs. */
static int compare_rows(const void *first, const void *second, void *sorted)
{
	const struct port *a = *(const struct port *const *)first, *b = *(const struct port *const *)second;
	const struct fabric_table *view = sorted;

	FOR_EACH(key, &view->order) {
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

void fabric_table_choose_rows(struct fabric_table *view, const struct fabric *fabric)
{
	FOR_EACH_NODE(node, fabric) {
		if (view->kind == TABLE_OF_NODES) {
			consider(view, node->ports);
			continue;
		}
		/* An adapter answers only for the ports by which it was reached. */
		FOR_EACH_PORT(port, node)
			if (view->kind == TABLE_OF_LINKS ? port_leads_link(port) : port->readings != NULL)
				consider(view, port);
	}
	if (view->rows.count)
		qsort_r(view->rows.items, view->rows.count, sizeof(*view->rows.items), compare_rows, view);
}

void fabric_table_cleanup(struct fabric_table *view)
{
	FOR_EACH(filter, &view->filters)
		filter_free(*filter);
	free(view->filters.items);
	free(view->shown.items);
	free(view->order.items);
	free(view->rows.items);
	columns_cleanup(&view->columns);
}
