#include "render/inspect/inspect.h"
#include "access/fabric.h"
#include "access/sweep.h"
#include "base/parse.h"
#include "context/command.h"
#include "diagnose/physical/cable_fault.h"
#include "fabric/counters.h"
#include "fabric/explore.h"
#include "fabric/find.h"
#include "fabric/gaps.h"
#include "fabric/physical/read.h"

static const_port_list ports_of(const struct node *node)
{
	const_port_list ports = { 0 };

	for (unsigned number = 0; number <= node->port_count; number++)
		PUSH(&ports, &node->ports[number]);
	return ports;
}

/* By its number, or by its label on the panel. */
static const struct port *find_port(const struct explorer *explorer, const struct node *node, const char *text,
				    struct error *error)
{
	uint64_t number;

	if (is_uint(text, 0, &number) && number >= 1 && number <= node->port_count)
		return &node->ports[number];

	AUTO(vector) const_port_list ports = ports_of(node);

	if (fabric_read_physical_at(explorer->fabric, explorer->engine, READ_LABELS, ports.items, ports.count, error))
		return NULL;
	FOR_EACH_PORT(port, node) {
		struct panel_label label = port_label(port);

		if (label.state == VALUE_READ && strcmp(label.text, text) == 0)
			return port;
	}
	fail(error, "%s has no port '%s': give a number from 1 to %u, or a label that 'rdmascope inspect NODE' lists",
	     node->name, text, node->port_count);
	return NULL;
}

static bool is_inspected(const void *owner, const struct node *node)
{
	const struct inspection *inspection = owner;
	const struct port *far = inspection->port ? inspection->port->peer : NULL;

	return node == inspection->node || (far && node == far->node);
}

static int read_details(const struct explorer *explorer, const struct inspection *inspection,
			const const_port_list *ports, struct error *error)
{
	FOR_EACH(port, ports)
		if ((*port)->number && port_is_up(*port) && port_capabilities(*port) & PORT_HAS_INFO_EXTENDED)
			explore_attribute(explorer, &(*port)->node->ports[(*port)->number], &port_info_extended.record,
					  0);
	if (engine_run(explorer->engine, error) ||
	    fabric_read_counters_of(explorer->fabric, explorer->engine, READ_ERRORS | READ_FEC | READ_IDLE_PORTS,
				    is_inspected, inspection, error))
		return -1;
	return fabric_read_physical_at(explorer->fabric, explorer->engine,
				       READ_PHYSICAL | (inspection->port ? READ_LINK_DETAILS : 0), ports->items,
				       ports->count, error);
}

/* Gives whether all was read that the devices, or the file, could have told. */
static bool describe_unread(struct out *text, const struct fabric *fabric, const struct inspection *inspection,
			    const const_port_list *ports)
{
	struct physical_coverage coverage = { 0 };
	bool lacks_counters = false, lacks_peer = false;

	FOR_EACH_NODE(node, fabric)
		if (is_inspected(inspection, node))
			physical_coverage_add(&coverage, node);
	physical_coverage_describe(text, &coverage, true);
	FOR_EACH(port, ports) {
		lacks_counters |= (*port)->number && state_is_gap(port_counter(*port, COUNTER_SYMBOL_ERRORS).state);
		lacks_peer |= port_has_silent_peer(*port);
	}
	if (lacks_counters)
		out_printf(text, "%ssome counters did not come", text->used ? "; " : "");
	if (lacks_peer)
		out_printf(text, "%sa link is up, and its far end does not answer", text->used ? "; " : "");
	return !lacks_counters && !lacks_peer && (fabric->is_file || physical_coverage_is_complete(&coverage));
}

static int show(struct context *context, const struct explorer *explorer, struct inspection inspection,
		struct error *error)
{
	const struct port *port = inspection.port;
	AUTO(vector) const_port_list ports = port ? (const_port_list){ 0 } : ports_of(inspection.node);
	AUTO(findings) struct findings texts = { 0 };
	AUTO(out) struct out unread = { 0 };

	if (port)
		PUSH(&ports, port);
	if (port && port->peer)
		PUSH(&ports, port->peer);
	if (read_details(explorer, &inspection, &ports, error))
		return -1;

	struct cable_fault fault =
		port && port->peer ? measured_fault(&texts, port, port_lanes(port)) : (struct cable_fault){ 0 };

	inspection.fault = fault.part ? findings_text(&texts, "%s %s", fault.evidence, fault.advice) : NULL;
	inspection.is_complete = describe_unread(&unread, explorer->fabric, &inspection, &ports);
	inspection.unread = unread.used ? out_string(&unread) : NULL;
	(context->global.json ? inspection_print_json : inspection_print_text)(context->out, &inspection);
	return inspection.is_complete ? EXIT_HEALTHY : EXIT_WARNINGS;
}

static int run_inspect(struct context *context, UNUSED const void *options, struct error *error)
{
	AUTO(fabric) struct fabric *fabric = context_sweep(context, (struct sweep_options){ 0 }, error);
	const struct port *end = fabric ? fabric_find(fabric, context->operands[0], error) : NULL;

	if (!end) {
		if (fabric)
			context_warn_gaps(context, fabric); /* the node may be in one of them */
		return -1;
	}

	struct explorer explorer = { fabric, context_engine(context, error) };
	struct inspection inspection = { end->node };

	if (context->operand_count > 1) {
		inspection.port = find_port(&explorer, end->node, context->operands[1], error);
		if (!inspection.port)
			return -1;
	}
	return show(context, &explorer, inspection, error);
}

static void describe_inspect(struct out *out)
{
	out_str(out,
		"NODE is a name, a GUID, a LID or a directed route. PORT is a number, or a label of the panel such as "
		"20/1.\nExit status: 0 all was read, 1 something did not answer, 3 could not look.\n");
}

const struct command inspect_command = {
	.name = "inspect",
	.family = NATIVE_FABRIC,
	.operands = "NODE [PORT]",
	.min_operands = 1,
	.max_operands = 2,
	.summary = "show all that is known of a node, or of both ends of a link",
	.example = "leaf07 39",
	.describe = describe_inspect,
	.run = run_inspect,
};
