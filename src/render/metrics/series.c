#include "render/metrics/series.h"

#include "render/metrics/parts.h"

static int compare_guids(const void *left, const void *right)
{
	return COMPARE(metric_guid_of(*(struct port *const *)left), metric_guid_of(*(struct port *const *)right));
}

/* By the index of an end port. The caller frees it. */
static bool *find_shared_guids(const struct fabric *fabric)
{
	AUTO(vector) VECTOR(struct port *) ends = { 0 };
	bool *is_shared = allocate(fabric->port_count, sizeof(*is_shared));

	FOR_EACH_NODE(node, fabric)
		FOR_EACH_END_PORT(end, node)
			if (port_reading(end, &port_info.record))
				PUSH(&ends, end);
	SORT(&ends, compare_guids);
	for (size_t at = 1; at < ends.count; at++)
		if (metric_guid_of(ends.items[at]) == metric_guid_of(ends.items[at - 1]))
			is_shared[ends.items[at]->index] = is_shared[ends.items[at - 1]->index] = true;
	return is_shared;
}

static void add_series(struct group *group, series_list *list, const struct port *port, const struct labels *labels)
{
	PUSH(list, (struct series){ port, arena_text(&group->arena, labels->text.data, labels->text.used) });
}

static void add_end(struct group *group, const struct fabric *fabric, const struct port *end, bool has_shared_guid)
{
	AUTO(labels) struct labels labels = labels_from(group->metrics, NULL);

	labels_add_guid(&labels, "guid", metric_guid_of(end));
	if (has_shared_guid) {
		struct route route = port_route(fabric, end);

		labels_add(&labels, "route", route_text(&route).text);
	}
	add_series(group, &group->ends, end, &labels);

	size_t shared = labels.text.used;

	for (const struct port *port = end + !end->number; port <= last_port_of(end); port++) {
		labels.text.used = shared;
		labels_add_number(&labels, "port", value_of(port->number));
		add_series(group, &group->ports, port, &labels);
	}
}

void groups_fill(struct group *switches, struct group *others, const struct fabric *fabric)
{
	AUTO(memory) bool *has_shared_guid = find_shared_guids(fabric);

	FOR_EACH_NODE(node, fabric)
		FOR_EACH_END_PORT(end, node)
			if (port_reading(end, &port_info.record))
				add_end(node_is_switch(node) ? switches : others, fabric, end,
					has_shared_guid[end->index]);
}

void group_cleanup(struct group *group)
{
	free(group->ends.items);
	free(group->ports.items);
	arena_cleanup(&group->arena);
}

void group_begin_family(const struct group *group, enum metric_type type, const char *name, const char *help)
{
	metrics_family(group->metrics, type, help, "infiniband_%s_%s", group->kind, name);
}

/* Not to be changed or freed. */
static struct labels borrowed_labels(const struct series *series)
{
	return (struct labels){ { (char *)series->labels, strlen(series->labels) } };
}

struct labels series_labels(const struct group *group, const struct series *series)
{
	struct labels labels = borrowed_labels(series);

	return labels_from(group->metrics, &labels);
}

void series_put(const struct group *group, const struct series *series, struct value value)
{
	struct labels labels = borrowed_labels(series);

	metrics_put(group->metrics, &labels, value);
}

void series_put_real(const struct group *group, const struct series *series, double value)
{
	struct labels labels = borrowed_labels(series);

	metrics_put_real(group->metrics, &labels, value);
}

/* Texts go in labels, and the neighbours that share a metric make one sample. */
static void put_texts(const struct group *group, const struct series *series, const struct property *first,
		      const struct property *end)
{
	AUTO(labels) struct labels labels = series_labels(group, series);

	for (const struct property *property = first; property < end; property++) {
		struct cell cell = property->get(property, series->port);

		labels_add(&labels, property->label, text_in(&cell));
	}
	labels_add(&labels, group->kind, series->port->node->name);
	metrics_put(group->metrics, &labels, value_of(1));
}

static void put_properties(const struct group *group, const struct properties *properties, const series_list *all)
{
	const struct property *last = properties->items + properties->count;

	for (const struct property *property = properties->items, *end; property < last; property = end) {
		end = property + 1;
		if (!property->metric || property->reads & ~group->reads)
			continue;
		while (end < last && strcmp(end->metric ?: "", property->metric) == 0)
			end++;
		group_begin_family(group, METRIC_GAUGE, property->metric, property->field.help);
		FOR_EACH(series, all) {
			struct cell cell = property->get(property, series->port);

			if (!value_known(cell.value))
				continue;
			if (property->label)
				put_texts(group, series, property, end);
			else if (property->notation)
				series_put_real(group, series, cell.real);
			else
				series_put(group, series, cell.value);
		}
	}
}

void group_put_properties(const struct group *group)
{
	put_properties(group, &node_properties, &group->ends);
	put_properties(group, &port_properties, &group->ports);
}
