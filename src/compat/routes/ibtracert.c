#include <inttypes.h>

#include "access/address.h"
#include "base/escape.h"
#include "base/file.h"
#include "context/command.h"
#include "fabric/multicast.h"
#include "fabric/trace.h"
#include "render/findings.h"

struct ibtracert_options {
	bool force, brief;
	struct option_number mlid;
	const char *ports_file;
};

#define IBTRACERT(member) INTO(struct ibtracert_options, member)

static const struct option_row ibtracert_options[] = {
	{ "force", 'f', IBTRACERT(force), .help = "Trace as far as possible towards a LID that cannot be reached" },
	{ "no_info", 'n', IBTRACERT(brief), .help = "Show only GUIDs and ports" },
	{ "mlid", 'm', "MLID", IBTRACERT(mlid), .minimum = LID_MULTICAST_BASE, .maximum = LID_MULTICAST_TOP,
	  .help = "Follow this multicast LID's tree" },
	{ "ports-file", 0, "FILE", IBTRACERT(ports_file), .help = "Trace each pair of addresses in FILE, one a line" },
	{ 0 },
};

struct tracing {
	struct context *context;
	const struct ibtracert_options *options;
	struct explorer explorer; /* opened for the first pair, and kept for the rest */
	struct json json;	  /* likewise */
};

static const char *type_of(const struct port *port)
{
	return node_is_switch(port->node) ? "switch" : port->node->kind == NODE_ROUTER ? "router" : "ca";
}

static void print_lids_and_name(struct out *out, const struct port *port, bool as_range)
{
	struct value lid = port_lid(port);

	if (!value_known(lid))
		out_str(out, " lid ?");
	else if (as_range)
		out_printf(out, " lid %" PRIu64 "-%" PRIu64, lid.number,
			   lid.number + lids_with_lmc(port_value(end_port(port), &port_info.lmc).number) - 1);
	else
		out_printf(out, " lid %" PRIu64, lid.number);
	out_str(out, " \"");
	out_text(out, port->node->name);
	out_str(out, "\"\n");
}

/* The port is that by which the trace came in; it is shown only in a multicast trace. */
static void print_end(const struct tracing *tracing, const char *word, const struct port *port)
{
	struct out *out = tracing->context->out;
	uint64_t guid = port->node->guid;

	if (tracing->options->mlid.given) {
		out_printf(out, "%s %s 0x%" PRIx64 " port %u", word, type_of(port), guid, port->number);
	} else if (tracing->options->brief) {
		out_printf(out, "%s {0x%016" PRIx64 "}[%u]\n", word, guid, end_port(port)->number);
		return;
	} else {
		out_printf(out, "%s %s {0x%016" PRIx64 "} portnum %u", word, type_of(port), guid,
			   end_port(port)->number);
	}
	print_lids_and_name(out, port, true);
}

static void print_hops(struct out *out, const struct trace *trace, bool brief)
{
	for (unsigned hop = 0; hop < trace->hops; hop++) {
		const struct port *in = trace->exits[hop]->peer;

		out_printf(out, "[%u] -> ", trace->exits[hop]->number);
		if (lid_is_unicast(trace->lid) && brief)
			out_printf(out, "{0x%016" PRIx64 "}[%u]\n", in->guid, in->number);
		else if (lid_is_unicast(trace->lid))
			out_printf(out, "%s port {0x%016" PRIx64 "}[%u]", type_of(in), in->guid, in->number);
		else if (brief)
			out_printf(out, "%s {0x%016" PRIx64 "}[%u]\n", type_of(in), in->node->guid, in->number);
		else
			out_printf(out, "%s 0x%" PRIx64 "[%u]", type_of(in), in->node->guid, in->number);
		if (!brief)
			print_lids_and_name(out, in, lid_is_unicast(trace->lid));
	}
}

static const struct port *last_entrance(const struct trace *trace)
{
	return trace->hops ? trace->exits[trace->hops - 1]->peer : trace->from;
}

static void put_trace(struct json *json, const struct trace *trace)
{
	json_begin_object(json, NULL);
	json_put_fabric_port(json, "from", trace->from);
	json_put_uint(json, "lid", trace->lid);
	json_begin_array(json, "hops");
	for (unsigned hop = 0; hop < trace->hops; hop++) {
		json_begin_object(json, NULL);
		json_put_fabric_port(json, "from", trace->exits[hop]);
		json_put_fabric_port(json, "to", trace->exits[hop]->peer);
		json_end_object(json);
	}
	json_end_array(json);
	json_put_fabric_port(json, "to", trace->end == TRACE_ARRIVED ? trace->last : NULL);
	json_end_object(json);
}

static void print_trace(struct tracing *tracing, const struct trace *approach, const struct trace *trace)
{
	struct context *context = tracing->context;

	if (context->global.json) {
		put_trace(&tracing->json, trace);
		return;
	}
	print_end(tracing, "From", last_entrance(approach));
	print_hops(context->out, trace, tracing->options->brief);
	if (trace->end == TRACE_ARRIVED)
		print_end(tracing, "To", last_entrance(trace));
}

static int require_arrival(struct tracing *tracing, const struct trace *trace, const char *subject, struct error *error)
{
	return trace_require_arrival(&tracing->explorer, trace, error) ? fail_within(error, "%s", subject) : 0;
}

/* Follows the tables from the local port to a LID. */
static int locate(struct tracing *tracing, unsigned lid, struct trace *approach, const char *subject,
		  struct error *error)
{
	if (trace_management(&tracing->explorer, lid, approach, error))
		return -1;
	return require_arrival(tracing, approach, subject, error);
}

static int open_tracing(struct tracing *tracing, struct error *error)
{
	struct explorer *explorer = &tracing->explorer;

	explorer->engine = context_engine(tracing->context, error);
	explorer->names = explorer->engine ? context_name_map(tracing->context, error) : NULL;
	explorer->fabric = explorer->names ? explore_origin(explorer->engine, error) : NULL;
	if (!explorer->fabric)
		return -1;
	if (tracing->context->global.json) {
		tracing->json = json_begin_document(tracing->context->out);
		json_begin_array(&tracing->json, "traces");
	}
	return 0;
}

/* Gives 0 if the trace is to be shown, whether or not it arrived. */
static int follow(struct tracing *tracing, struct port *from, unsigned lid, struct trace *trace, struct error *error)
{
	const struct ibtracert_options *options = tracing->options;
	struct trace approach;

	if (options->mlid.given) {
		if (locate(tracing, lid, &approach, "cannot reach the destination", error) ||
		    trace_multicast(&tracing->explorer, from, options->mlid.value, approach.last, trace, error))
			return -1;
		return require_arrival(tracing, trace, "no multicast route", error);
	}
	if (trace_data(&tracing->explorer, from, lid, trace, error))
		return -1;
	if (trace->end == TRACE_ARRIVED || options->force)
		return 0;
	if (trace_management(&tracing->explorer, lid, &approach, error))
		return -1;
	return approach.end == TRACE_ARRIVED ? 0 : require_arrival(tracing, trace, "the trace stops", error);
}

static int trace_pair(struct tracing *tracing, const char *source, const char *destination, struct error *error)
{
	struct context *context = tracing->context;
	struct mad_target from, to;
	struct trace approach, trace;

	if (context_target(context, source, &from, error) || context_target(context, destination, &to, error) ||
	    (!tracing->explorer.fabric && open_tracing(tracing, error)) ||
	    locate(tracing, from.lid, &approach, "cannot reach the source", error))
		return -1;
	if (context->fabric.verbose && !context->global.json) {
		if (trace_read_names(&tracing->explorer, &approach, error))
			return -1;
		print_hops(context->out, &approach, false);
	}
	if (follow(tracing, approach.last, to.lid, &trace, error) ||
	    trace_read_names(&tracing->explorer, &trace, error))
		return -1;
	print_trace(tracing, &approach, &trace);
	return require_arrival(tracing, &trace, "the trace stops", error);
}

static int trace_file(struct tracing *tracing, const char *path, struct error *error)
{
	static const char blanks[] = " \t";
	AUTO(file) struct file file = { 0 };
	struct out *out = tracing->context->out;
	unsigned pairs = 0;

	if (file_read_text(&file, path, error))
		return -1;
	for (char *line, *rest; (line = file_next_line(&file));) {
		const char *source = strtok_r(line, blanks, &rest);
		const char *destination = source ? strtok_r(NULL, blanks, &rest) : NULL;

		if (!source || *source == '#')
			continue;
		if (!destination)
			return fail_at_line(error, &file, "it needs a source and a destination, with a space between");
		if (trace_pair(tracing, source, destination, error)) {
			error->kind = ERROR_FAILURE;
			return fail_within(error, "%s line %u", path, file.line);
		}
		pairs++;
	}
	if (tracing->context->global.json)
		return pairs ? 0 : open_tracing(tracing, error);
	out_printf(out, "%u lid/guid pairs processed from ", pairs);
	out_text(out, path);
	out_char(out, '\n');
	return 0;
}

static int run_ibtracert(struct context *context, const void *options, struct error *error)
{
	struct tracing tracing = { context, options };
	const char *path = tracing.options->ports_file;

	if (!path && context->operand_count < 2)
		return fail_usage(error, "it takes a source and a destination, or --ports-file");

	int result = path ? trace_file(&tracing, path, error)
			  : trace_pair(&tracing, context->operands[0], context->operands[1], error);

	if (tracing.json.out) {
		json_end_array(&tracing.json);
		json_end_document(&tracing.json);
	}
	fabric_cleanup(&tracing.explorer.fabric);
	return result;
}

const struct command ibtracert_command = {
	.name = "ibtracert",
	.family = REPLACED_DIAG,
	.operands = "SOURCE DESTINATION",
	.max_operands = 2,
	.summary = "trace the route from one port to another",
	.example = "18 40",
	OPTIONS(ibtracert_options, struct ibtracert_options),
	.without = "DK",
	.run = run_ibtracert,
};
