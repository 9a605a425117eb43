#include "render/path.h"

#include <inttypes.h>
#include <math.h>

#include "base/clock.h"
#include "base/escape.h"
#include "render/findings.h"
#include "render/table.h"

static const char *const bottleneck_names[] = {
	[BOTTLENECK_SLOWEST] = "slowest", [BOTTLENECK_CONGESTED] = "congested"
};

static void add_share(struct table *table, double share)
{
	if (isnan(share))
		table_add_cell(table, "?");
	else
		table_add_cellf(table, "%.0f%%", 100 * share);
}

static void add_count(struct table *table, struct value count)
{
	if (value_known(count))
		table_add_cellf(table, "%" PRIu64 "%s", count.number, count.state == VALUE_SATURATED ? "+" : "");
	else
		table_add_cell(table, "?");
}

static void add_hop(struct table *table, const struct path *path, const struct path_hop *hop)
{
	const struct port *exit = hop->exit;

	table_add_cellf(table, "%s port %u", exit->node->name, exit->number);
	table_add_cellf(table, "%s port %u", exit->peer->node->name, exit->peer->number);
	if (isnan(hop->gbps))
		table_add_cell(table, "?");
	else
		table_add_cellf(table, "%ux %s", port_lanes(exit), speeds[port_speed(exit)].name);
	if (path->window) {
		add_share(table, hop->sent_gbps / hop->gbps);
		add_share(table, hop->wait_share);
		add_count(table, hop->new_errors);
	}
	add_count(table, hop->errors);
	if (hop->bottleneck)
		out_printf(&table->cells, "<- bottleneck: %s", bottleneck_names[hop->bottleneck]);
	if (hop->new_errors.number)
		out_str(&table->cells, hop->bottleneck ? "; errors are rising" : "<- errors are rising");
	table_end_cell(table);
}

static void print_hops(struct out *out, const struct path *path, const struct path_way *way)
{
	AUTO(table) struct table table = { .indent = 2 };

	COLUMNS(&table, ALIGN_LEFT, "FROM", "TO", "RATE");
	if (path->window)
		COLUMNS(&table, ALIGN_RIGHT, "LOAD", "WAIT", "NEW");
	table_add_column(&table, "ERRORS", ALIGN_RIGHT);
	table_add_column(&table, "", ALIGN_LEFT);
	for (unsigned hop = 0; hop < way->trace.hops; hop++)
		add_hop(&table, path, &way->hops[hop]);
	table_print(&table, out);
}

static void print_end(struct out *out, const char *word, const struct port *port)
{
	out_str(out, word);
	out_text(out, port->node->name);
	out_printf(out, " (LID %" PRIu64 ")", port_lid(port).number);
}

static void print_way(struct out *out, const struct path *path, const struct path_way *way)
{
	AUTO(out) struct out cause = { 0 };

	print_end(out, "From ", way->trace.from);
	print_end(out, " to ", way->to);
	out_str(out, ":\n");
	if (way->trace.hops)
		print_hops(out, path, way);
	if (way->trace.end == TRACE_ARRIVED)
		return;
	trace_explain(&cause, &way->trace);
	out_str(out, trace_is_undecided(&way->trace) ? "  The rest is not known: " : "  BROKEN: ");
	out_text(out, out_string(&cause));
	out_str(out, ".\n");
}

void path_print_text(struct out *out, const struct path *paths, const struct path_ends *ends)
{
	for (const struct path *path = paths; path < paths + ends->pairs.count; path++) {
		out_str(out, path == paths ? "" : "\n");
		print_way(out, path, &path->ways[0]);
		out_str(out, ends->are_hosts ? "" : "\n");
		print_way(out, path, &path->ways[1]);
	}
	FOR_EACH(port, &ends->unpaired) {
		out_str(out, "\nThe other host has no working adapter on the rail of ");
		out_text(out, (*port)->node->name);
		out_str(out, ".\n");
	}
	if (paths->window)
		out_printf(out, "\nLOAD, WAIT and NEW errors are over %g s, and count all traffic on the link.",
			   in_seconds(paths->window));
	out_str(out, "\nThese are the routes in the forwarding tables; adaptive routing may take others.\n");
}

static void put_hop(struct json *json, const struct path_hop *hop)
{
	unsigned lanes = port_lanes(hop->exit);

	json_begin_object(json, NULL);
	json_begin_array(json, "ports");
	json_put_fabric_port(json, NULL, hop->exit);
	json_put_fabric_port(json, NULL, hop->exit->peer);
	json_end_array(json);
	json_put_count(json, "width", unknown_if_zero(lanes));
	json_put_string(json, "speed", speeds[port_speed(hop->exit)].name);
	json_put_real(json, "capacity_gbps", hop->gbps);
	json_put_real(json, "sent_gbps", hop->sent_gbps);
	json_put_real(json, "wait_share", hop->wait_share);
	json_put_count(json, "errors", hop->errors);
	json_put_bool(json, "errors_saturated", hop->errors.state == VALUE_SATURATED);
	json_put_count(json, "new_errors", hop->new_errors);
	json_put_string(json, "bottleneck", bottleneck_names[hop->bottleneck]);
	json_end_object(json);
}

static void put_way(struct json *json, const char *key, const struct path_way *way)
{
	AUTO(out) struct out cause = { 0 };
	bool has_arrived = way->trace.end == TRACE_ARRIVED;

	trace_explain(&cause, &way->trace);
	json_begin_object(json, key);
	json_put_fabric_port(json, "from", way->trace.from);
	json_put_fabric_port(json, "to", way->to);
	json_put_uint(json, "lid", way->trace.lid);
	json_put_string(json, "status", has_arrived ? "ok" : trace_is_undecided(&way->trace) ? "unknown" : "broken");
	json_put_string(json, "message", has_arrived ? NULL : out_string(&cause));
	json_begin_array(json, "hops");
	for (unsigned hop = 0; hop < way->trace.hops; hop++)
		put_hop(json, &way->hops[hop]);
	json_end_array(json);
	json_end_object(json);
}

static void put_ways(struct json *json, const struct path *path)
{
	put_way(json, "forward", &path->ways[0]);
	put_way(json, "reverse", &path->ways[1]);
}

static void put_rails(struct json *json, const struct path *paths, const struct path_ends *ends)
{
	json_begin_array(json, "rails");
	for (const struct path *path = paths; path < paths + ends->pairs.count; path++) {
		json_begin_object(json, NULL);
		put_ways(json, path);
		json_end_object(json);
	}
	json_end_array(json);
	json_begin_array(json, "unpaired");
	FOR_EACH(port, &ends->unpaired)
		json_put_fabric_port(json, NULL, *port);
	json_end_array(json);
}

void path_print_json(struct out *out, const struct path *paths, const struct path_ends *ends)
{
	struct json json = json_begin_document(out);

	json_put_real(&json, "window_seconds", in_seconds(paths->window));
	if (ends->are_hosts)
		put_rails(&json, paths, ends);
	else
		put_ways(&json, paths);
	json_end_document(&json);
}
