/* The report as JSON: the same ports, each with all the counters that were asked for. */
#include "compat/listed_nodes/json.h"

#include "compat/ibqueryerrors/ibqueryerrors.h"
#include "render/fields.h"

static void put_keys(struct json *json, const char *key, uint64_t counters)
{
	json_begin_array(json, key);
	FOR_EACH_COUNTER_IN(counter, counters)
		json_put_string(json, NULL, counter_field(counter)->key);
	json_end_array(json);
}

static void put_details(struct json *json, const struct tally *tally)
{
	json_begin_object(json, "details");
	FOR_EACH_COUNTER_IN(counter, tally->exceeded) {
		if (!details_of(counter))
			continue;
		FOR_EACH_FIELD(field, details_of(counter))
			if (field->type == FIELD_COUNTER)
				json_put_count(json, field->key, tally_detail(tally, field));
	}
	json_end_object(json);
}

static void put_tally(struct json *json, const struct query *query, const struct tally *tally)
{
	uint64_t saturated = 0;

	json_begin_object(json, "counters");
	FOR_EACH_COUNTER_IN(counter, query_counters(query)) {
		render_value_json(json, counter_field(counter), tally->values[counter]);
		saturated |= tally->values[counter].state == VALUE_SATURATED ? BIT(counter) : 0;
	}
	json_end_object(json);
	put_keys(json, "beyond_threshold", tally->exceeded);
	put_keys(json, "saturated", saturated);
	if (query->with_details)
		put_details(json, tally);
}

static void put_node(struct json *json, const struct query *query, const tally_list *lines)
{
	json_begin_object(json, NULL);
	json_put_identity(json, lines->items->port->node);
	if (lines->items->is_sum) {
		json_begin_object(json, "all_ports");
		put_tally(json, query, lines->items);
		json_end_object(json);
	}
	json_begin_array(json, "ports");
	FOR_EACH(line, lines) {
		if (line->is_sum)
			continue;
		json_begin_object(json, NULL);
		json_put_link(json, line->port);
		put_tally(json, query, line);
		json_end_object(json);
	}
	json_end_array(json);
	json_end_object(json);
}

static void put_summary(struct json *json, const struct limits *limits, const struct summary *summary)
{
	json_begin_object(json, "summary");
	json_put_uint(json, "nodes_checked", summary->nodes);
	json_put_uint(json, "bad_nodes", summary->bad_nodes);
	json_put_uint(json, "ports_checked", summary->ports);
	json_put_uint(json, "bad_ports", summary->bad_ports);
	json_put_uint(json, "ports_unread", summary->unread_ports);
	json_end_object(json);
	json_begin_object(json, "thresholds");
	FOR_EACH_COUNTER_IN(counter, limits->has_threshold)
		json_put_uint(json, counter_field(counter)->key, limits->thresholds[counter]);
	json_end_object(json);
	put_keys(json, "suppressed", limits->suppressed);
}

struct summary query_print_json(const struct query *query)
{
	struct json json = listed_nodes_begin_json(query->list.context->out, &query->list);
	AUTO(vector) tally_list lines = { 0 };
	struct summary summary = { 0 };

	json_begin_array(&json, "nodes");
	FOR_EACH_NODE(node, query->list.fabric) {
		if (!listed_nodes_has(&query->list, node))
			continue;
		query_tally_node(query, node, &lines, &summary);
		if (lines.count)
			put_node(&json, query, &lines);
	}
	json_end_array(&json);
	put_summary(&json, &query->limits, &summary);
	json_end_document(&json);
	return summary;
}
