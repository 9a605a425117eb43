/* The report, in the old tool's layout. */
#include "compat/ibqueryerrors/ibqueryerrors.h"
#include "compat/listed_nodes/text.h"
#include "render/fields.h"

/* As printf's %.3f, which would take most of the time of a long listing. The product is exact. */
static void out_thousandths(struct out *out, float number)
{
	double scaled = (double)number * 1000;
	uint64_t whole = (uint64_t)scaled;
	double rest = scaled - (double)whole;

	whole += rest > 0.5 || (rest >= 0.5 && whole % 2);
	out_uint(out, whole / 1000);
	out_char(out, '.');
	out_uint_padded(out, whole % 1000, 3, '0');
}

/* " (8.156KB)": in powers of 1024, and in single precision to get the old tool's digits. */
static void out_rounded(struct out *out, uint64_t number, unsigned scale)
{
	static const char *const prefixes[] = { "", "K", "M", "G", "T", "P", "E" };
	unsigned power = best_of(number) / 10;
	float amount = (float)number * (float)(scale ?: 1) / (float)BIT(10 * power);

	if (scale && amount > 1024) {
		amount /= 1024;
		power++;
	}
	out_str(out, " (");
	out_thousandths(out, amount);
	out_str(out, prefixes[power]);
	out_str(out, scale ? "B)" : ")");
}

static void out_counter(struct out *out, const struct field *field, struct value value, bool with_rounded)
{
	out_str(out, " [");
	out_str(out, field->label);
	out_str(out, " == ");
	out_uint(out, value.number);
	if (with_rounded)
		out_rounded(out, value.number, field->scale);
	out_char(out, ']');
}

static void out_details(struct out *out, const struct tally *tally, const struct record *details)
{
	FOR_EACH_FIELD(field, details) {
		struct value value = tally_detail(tally, field);

		if (field->type == FIELD_COUNTER && value.number)
			out_counter(out, field, value, false);
	}
}

static void out_counters(struct out *out, const struct query *query, const struct tally *tally)
{
	bool is_wide = port_agent_capabilities(tally->port) & PMA_HAS_EXTENDED_ERRORS;

	FOR_EACH_COUNTER_IN(counter, tally->exceeded) {
		out_counter(out, counter_field(counter), tally->values[counter], is_wide);
		if (query->with_details && details_of(counter))
			out_details(out, tally, details_of(counter));
	}
	FOR_EACH_COUNTER_IN(counter, TRAFFIC_COUNTERS) {
		struct value value = tally->values[counter];

		if (value.number || (query->traffic_only && value_known(value)))
			out_counter(out, counter_field(counter), value, true);
	}
}

static void print_link(struct out *out, const struct port *port)
{
	out_str(out, "       Link info: ");
	out_link_state(out, port, "");
	out_str(out, "==>  ");
	if (port->peer) {
		out_port_guid(out, port->peer);
		out_far_end(out, port);
	} else {
		out_str(out, NO_FAR_END);
	}
}

static void print_line(struct out *out, const struct query *query, const struct tally *tally)
{
	const struct port *port = tally->port;

	out_str(out, "   GUID 0x");
	out_hex(out, query->traffic_only ? port->node->guid : port->guid, 1);
	out_str(out, " port ");
	if (tally->is_sum)
		out_str(out, "ALL");
	else
		out_uint(out, port->number);
	out_char(out, ':');
	out_counters(out, query, tally);
	out_char(out, '\n');
	if (query->with_links && !tally->is_sum)
		print_link(out, port);
}

static void print_heading(struct out *out, const struct query *query, const struct node *node)
{
	out_str(out, query->traffic_only ? "Data Counters for " : "Errors for ");
	if (query->traffic_only || node_is_switch(node)) {
		out_str(out, "0x");
		out_hex(out, query->traffic_only ? node->guid : node->ports->guid, 1);
		out_char(out, ' ');
	}
	out_quoted(out, listed_name(node), '"');
	out_char(out, '\n');
}

static void print_summary(struct out *out, const struct limits *limits, const struct summary *summary)
{
	const struct out *thresholds = &limits->thresholds_text, *suppressed = &limits->suppressed_text;

	out_printf(out, "\n## Summary: %zu nodes checked, %zu bad nodes found\n", summary->nodes, summary->bad_nodes);
	out_printf(out, "##          %zu ports checked, %zu ports have errors beyond threshold\n", summary->ports,
		   summary->bad_ports);
	out_printf(out, "## Thresholds: %.*s\n", (int)thresholds->used, thresholds->data ?: "");
	if (summary->unread_ports)
		out_printf(out, "##          %zu PMA query failures\n", summary->unread_ports);
	out_printf(out, "## Suppressed:%.*s\n", (int)suppressed->used, suppressed->data ?: "");
}

/* A large fabric has many, so stderr gets one line for them all. */
struct saturation {
	size_t count;
	const struct port *first_port;
	enum counter first_counter;
};

static void note_saturation(struct saturation *saturation, const struct tally *line)
{
	FOR_EACH_COUNTER_IN(counter, line->is_sum ? 0 : line->exceeded | TRAFFIC_COUNTERS)
		if (line->values[counter].state == VALUE_SATURATED && !saturation->count++)
			*saturation = (struct saturation){ 1, line->port, counter };
}

static void warn_of_saturation(struct context *context, const struct saturation *saturation)
{
	if (!saturation->count)
		return;

	const struct port *port = saturation->first_port;
	const char *label = counter_field(saturation->first_counter)->label;

	if (saturation->count == 1)
		context_warn(context, "%s port %u: %s: " SATURATED_MEANS, port->node->name, port->number, label);
	else
		context_warn(context, "%s port %u: %s, and %zu more that --json lists: " SATURATED_MEANS,
			     port->node->name, port->number, label, saturation->count - 1);
}

struct summary query_print(const struct query *query)
{
	struct out *out = query->list.context->out;
	AUTO(vector) tally_list lines = { 0 };
	struct summary summary = { 0 };
	struct saturation saturation = { 0 };

	FOR_EACH_LISTED(node, &query->list) {
		query_tally_node(query, node, &lines, &summary);
		if (lines.count)
			print_heading(out, query, node);
		FOR_EACH(line, &lines) {
			print_line(out, query, line);
			note_saturation(&saturation, line);
		}
	}
	print_summary(out, &query->limits, &summary);
	warn_of_saturation(query->list.context, &saturation);
	return summary;
}
