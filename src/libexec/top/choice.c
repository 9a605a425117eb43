#include "libexec/top/choice.h"

#include "base/escape.h"
#include "fabric/host_set.h"

static int put_trouble_first(const void *row, const void *other)
{
	const struct row *a = row, *b = other;

	return COMPARE(b->severity, a->severity) ?: strverscmp(a->ends[0], b->ends[0]);
}

/* Parts a filter into the hostlists that it has, and its other words. */
static void split_filter(const char *filter, struct hostlist *hosts, struct out *words)
{
	AUTO(memory) char *copy = copy_text(filter);
	struct error no_hostlist;

	for (char *rest = copy, *word; (word = strsep(&rest, " "));)
		if (!strpbrk(word, "[,") || hostlist_parse(hosts, word, &no_hostlist))
			out_printf(words, "%s%s", words->used ? " " : "", word);
}

/* An end is "NAME/PORT". */
static bool ends_at(const struct row *row, const struct host_set *hosts)
{
	for (unsigned end = 0; end < 2 && row->ends[end]; end++) {
		AUTO(memory) char *name = format_text("%.*s", (int)strcspn(row->ends[end], "/"), row->ends[end]);

		if (host_set_has(hosts, name))
			return true;
	}
	return false;
}

struct selection chosen_rows(const struct sample *sample, enum view view, const struct choice *choice)
{
	struct selection selection = { views[view]->columns, put_trouble_first };
	AUTO(hostlist) struct hostlist hosts = { 0 };
	AUTO(out) struct out words = { 0 };
	unsigned states = 0;

	split_filter(choice->filter, &hosts, &words);

	AUTO(vector) struct host_set set = host_set_of(&hosts);

	PUSH(&selection.order,
	     (struct sort_key){ choice->sort, property_is_text(choice->sort) == choice->is_reversed });
	PUSH(&selection.filters, filter_of_words(&selection.columns, out_string(&words)));
	FOR_EACH(row, &sample->views[view].rows)
		if ((!set.count || ends_at(*row, &set)) && selection_test(&selection, *row, &states) == TRUTH_YES)
			PUSH(&selection.rows, *row);
	selection_sort(&selection);
	return selection;
}

bool column_is_of_use(const struct sample *sample, enum view view, const struct property *column)
{
	return ANY(row, &sample->views[view].rows, column->rank && value_known(column_cell(column, *row).value)) ||
	       (column->header && !column->rank);
}

void view_print(struct out *out, const struct sample *sample, enum view view, const struct choice *choice, size_t limit)
{
	AUTO(selection) struct selection selection = chosen_rows(sample, view, choice);
	size_t left_out = limit && selection.rows.count > limit ? selection.rows.count - limit : 0;

	selection.rows.count -= left_out;
	out_text(out, sample->views[view].summary);
	out_char(out, '\n');
	FOR_EACH(column, &selection.columns)
		if (selection.rows.count && column_is_of_use(sample, view, column))
			PUSH(&selection.shown, column);
	selection_print_text(out, &selection, false);
	if (left_out)
		out_printf(out, "and %zu more\n", left_out);
	out_char(out, '\n');
}

void view_put_json(struct json *json, const struct sample *sample, enum view view, const struct choice *choice,
		   size_t limit)
{
	AUTO(selection) struct selection selection = chosen_rows(sample, view, choice);

	PUSH(&selection.shown, column_named(&selection.columns, "row", NULL));
	FOR_EACH(column, &selection.columns)
		if (column->header)
			PUSH(&selection.shown, column);
	json_begin_array(json, views[view]->name);
	for (size_t at = 0; at < MIN(limit ?: SIZE_MAX, selection.rows.count); at++) {
		json_begin_object(json, NULL);
		selection_put_cells(json, &selection, selection.rows.items[at]);
		json_end_object(json);
	}
	json_end_array(json);
}
