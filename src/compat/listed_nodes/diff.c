#include "compat/listed_nodes/diff.h"

#include <strings.h>

#include "base/file.h"
#include "compat/listed_nodes/json.h"

struct report {
	const struct diff *diff;
	struct out *out;
	struct json *json; /* NULL for text */
	bool has_heading;
};

int diff_checks_parse(const char *text, const struct value_name *keys, unsigned *checks, struct error *error)
{
	AUTO(memory) char *copy = copy_text(text);
	AUTO(out) struct out known = { 0 };
	char *rest = copy;

	for (const struct value_name *key = keys; key->name; key++)
		out_printf(&known, "%s%s", key == keys ? "" : ", ", key->name);
	*checks = 0;
	for (char *word; (word = strsep(&rest, ","));) {
		const struct value_name *key = keys;

		word = trim(word);
		while (key->name && strcasecmp(key->name, word) != 0)
			key++;
		if (!key->name && (*word || (!rest && !*checks)))
			return fail_usage(error, "--diffcheck: '%s' is none of %s", word, out_string(&known));
		*checks |= key->value;
	}
	return 0;
}

/* What was not read at one time or the other is a gap, and no change. */
static bool values_differ(struct value a, struct value b)
{
	return value_known(a) && value_known(b) && a.number != b.number;
}

static bool guids_differ(const struct port *a, const struct port *b)
{
	return a->guid && b->guid && a->guid != b->guid;
}

static bool descriptions_differ(const struct node *a, const struct node *b)
{
	return a->description && b->description && strcmp(a->description, b->description) != 0;
}

/* The edge of a partial sweep. */
static bool is_unexplored(const struct port *port)
{
	return !port->peer && port_is_up(port) && port->far_end == VALUE_NOT_ASKED;
}

static bool cables_differ(unsigned checks, const struct port *a, const struct port *b)
{
	if (!a->peer || !b->peer)
		return a->peer != b->peer && !is_unexplored(b);
	return guids_differ(a, b) || guids_differ(a->peer, b->peer) || a->peer->number != b->peer->number ||
	       a->peer->node->guid != b->peer->node->guid ||
	       (checks & CHECK_LIDS && values_differ(port_lid(a->peer), port_lid(b->peer))) ||
	       (checks & CHECK_DESCRIPTIONS && descriptions_differ(a->peer->node, b->peer->node));
}

static bool has_line(const struct diff *diff, const struct port *port)
{
	return diff->layout->links_only ? port->peer != NULL : port_is_listed(port);
}

static bool ports_differ(const struct diff *diff, const struct port *a, const struct port *b)
{
	unsigned checks = diff->checks;

	if (!has_line(diff, a) && !has_line(diff, b))
		return false;
	/* A partial sweep reaches only one port of an adapter. */
	if (diff->after->target && !port_is_listed(b))
		return false;
	return (checks & CHECK_CABLES && cables_differ(checks, a, b)) ||
	       (checks & CHECK_STATES &&
		values_differ(port_value(a, &port_info.state), port_value(b, &port_info.state))) ||
	       (checks & CHECK_LIDS && diff->layout->shows_own_lids && values_differ(port_lid(a), port_lid(b)));
}

static bool headings_differ(unsigned checks, const struct node *a, const struct node *b)
{
	return (checks & CHECK_LIDS && values_differ(node_value(a, &port_info.lid), node_value(b, &port_info.lid))) ||
	       (checks & CHECK_DESCRIPTIONS && descriptions_differ(a, b));
}

static void put_node_change(struct json *json, const struct node *before, const struct node *after)
{
	json_begin_object(json, NULL);
	json_put_string(json, "change", !before ? "node-added" : !after ? "node-removed" : "node-changed");
	json_put_identity(json, after ?: before);
	if (before)
		json_put_node(json, "before", before, NULL, NULL);
	if (after)
		json_put_node(json, "after", after, NULL, NULL);
	json_end_object(json);
}

static void put_port_change(struct json *json, const struct port *before, const struct port *after)
{
	json_begin_object(json, NULL);
	json_put_string(json, "change", "port-changed");
	json_put_identity(json, after->node);
	json_put_uint(json, "port", after->number);
	json_begin_object(json, "before");
	json_put_link(json, before);
	json_end_object(json);
	json_begin_object(json, "after");
	json_put_link(json, after);
	json_end_object(json);
	json_end_object(json);
}

static void print_heading_once(struct report *report, const struct node *node)
{
	if (!report->has_heading)
		report->diff->layout->heading(report->diff->printer, node, "");
	report->has_heading = true;
}

static void report_port(struct report *report, const struct port *before, const struct port *after)
{
	const struct diff *diff = report->diff;

	if (report->json) {
		put_port_change(report->json, before, after);
		return;
	}
	print_heading_once(report, before->node);
	if (has_line(diff, before))
		diff->layout->port(diff->printer, before, "< ");
	if (has_line(diff, after))
		diff->layout->port(diff->printer, after, "> ");
}

static void compare_nodes(struct report *report, const struct node *before, const struct node *after)
{
	const struct diff *diff = report->diff;
	bool is_resized =
		values_differ(node_value(before, &node_info.port_count), node_value(after, &node_info.port_count));

	if (!(diff->checks & ~ALL_TYPES))
		return;
	report->has_heading = headings_differ(diff->checks, before, after);
	if (report->json && (report->has_heading || is_resized)) {
		put_node_change(report->json, before, after);
	} else if (report->has_heading) {
		diff->layout->changed_heading(diff->printer, before, after);
	}
	if (is_resized && !report->json) {
		print_heading_once(report, before);
		out_printf(report->out, "< numports = %u\n> numports = %u\n", before->port_count, after->port_count);
	}
	for (unsigned number = 1; !is_resized && number <= MIN(before->port_count, after->port_count); number++)
		if (ports_differ(diff, &before->ports[number], &after->ports[number]))
			report_port(report, &before->ports[number], &after->ports[number]);
}

static void report_whole_node(struct report *report, const struct node *before, const struct node *after)
{
	if (report->json)
		put_node_change(report->json, before, after);
	else
		report->diff->layout->node(report->diff->printer, before ?: after, before ? "< " : "> ");
}

/* Nodes that share a GUID are paired in their order. */
static const struct node *counterpart(const struct fabric *own, const struct fabric *other, const struct node *node)
{
	const struct node *twin = fabric_node_of_guid(own, node->guid), *match = fabric_node_of_guid(other, node->guid);

	for (; match && twin != node; twin = twin->twin)
		match = match->twin;
	return match;
}

static void compare_fabrics(struct report *report, unsigned types)
{
	const struct fabric *earlier = report->diff->before;
	struct listed_nodes list = *report->diff->after;

	list.types &= types;
	FOR_EACH_BACKWARDS(before, earlier) {
		const struct node *after = counterpart(earlier, list.fabric, before);

		if (after && listed_nodes_has(&list, after))
			compare_nodes(report, before, after);
		else if (!after && !list.target && listed_nodes_has(&list, before))
			report_whole_node(report, before, NULL);
	}
	FOR_EACH_LISTED(after, &list)
		if (!counterpart(list.fabric, earlier, after))
			report_whole_node(report, NULL, after);
}

void diff_print(struct out *out, const struct diff *diff)
{
	struct report report = { diff, out };
	struct json json;

	if (diff->after->context->global.json) {
		json = listed_nodes_begin_json(out, diff->after);
		json_begin_array(&json, "changes");
		report.json = &json;
	}
	if (diff->layout->by_type) {
		compare_fabrics(&report, diff->checks & SWITCHES);
		compare_fabrics(&report, diff->checks & ADAPTERS);
		compare_fabrics(&report, diff->checks & ROUTERS);
	} else {
		compare_fabrics(&report, ALL_TYPES);
	}
	if (report.json) {
		json_end_array(&json);
		json_end_document(&json);
	}
}
