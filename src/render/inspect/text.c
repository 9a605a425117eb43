#include <inttypes.h>

#include "base/escape.h"
#include "render/inspect/details.h"
#include "render/inspect/inspect.h"
#include "render/table.h"

#define COLUMNS_OF_PORTS \
	"port,label,state,width,speed,peer_name,peer_port,symbol_errors,link_downed,module_serial," \
	"module_temperature_celsius,rx_power_dbm,raw_ber"

/* A column for each end. A row or a section is left out if no end has anything for it. */
struct side_by_side {
	struct table table;
	const struct port *ends[2];
	unsigned end_count;
	const char *heading; /* of a section that has no row yet */
	struct out cells[2];
};

static void side_by_side_cleanup(struct side_by_side *view)
{
	table_cleanup(&view->table);
	out_cleanup(&view->cells[0]);
	out_cleanup(&view->cells[1]);
}

static void add_blank_cells(struct side_by_side *view, unsigned count)
{
	while (count--)
		table_add_cell(&view->table, "");
}

/* Takes what was written to the cells. */
PRINTF(2, 3) static void add_row(struct side_by_side *view, const char *format, ...)
{
	va_list values;

	if (!view->cells[0].used && !view->cells[1].used)
		return;
	if (view->heading) {
		table_add_cell(&view->table, view->heading);
		add_blank_cells(view, view->end_count);
		view->heading = NULL;
	}
	out_str(&view->table.cells, "  ");
	va_start(values, format);
	out_vprintf(&view->table.cells, format, values);
	va_end(values);
	table_end_cell(&view->table);
	for (unsigned end = 0; end < view->end_count; end++) {
		table_add_cell(&view->table, view->cells[end].used ? out_string(&view->cells[end]) : NULL);
		view->cells[end].used = 0;
	}
}

static void add_detail(struct side_by_side *view, const struct property *detail, bool hides_zeros)
{
	AUTO(out) struct out scratch = { 0 };
	bool has_news = !hides_zeros;

	for (unsigned end = 0; end < view->end_count; end++)
		has_news |= column_cell(detail, view->ends[end]).value.number > 0;
	for (unsigned end = 0; has_news && end < view->end_count; end++)
		out_str(&view->cells[end], cell_text(detail, column_cell(detail, view->ends[end]), &scratch) ?: "");
	add_row(view, "%s", detail->field.key);
}

static void add_section(struct side_by_side *view, const struct details *details, enum section section,
			const char *heading)
{
	view->heading = heading;
	FOR_EACH(detail, &details->sections[section])
		add_detail(view, *detail, section == OF_THE_COUNTERS);
}

static void add_trouble(struct side_by_side *view)
{
	for (unsigned end = 0; end < view->end_count; end++) {
		struct link_trouble trouble = port_trouble(view->ends[end]);

		if (trouble.code)
			out_printf(&view->cells[end], "%s (%u)", trouble.text, trouble.code);
	}
	add_row(view, "trouble");
}

static void add_counters(struct side_by_side *view, const struct details *details)
{
	add_section(view, details, OF_THE_COUNTERS, "Counters");
	for (unsigned end = 0; end < view->end_count; end++) {
		struct value first = column_cell(details->sections[OF_THE_COUNTERS].items[0], view->ends[end]).value;

		out_str(&view->cells[end], value_known(first) ? "0" : state_name(first.state));
	}
	add_row(view, view->heading ? "all errors" : "other errors");
}

static void add_lanes(struct side_by_side *view, const struct module modules[2], const struct lane_measure *measure)
{
	view->heading = measure->heading;
	for (unsigned lane = 0; lane < MOST_MODULE_LANES; lane++) {
		for (unsigned end = 0; end < view->end_count; end++) {
			struct gauge gauge = lane_gauge(&modules[end].lanes[lane], measure);

			if (measured(gauge.now))
				out_printf(&view->cells[end], "%.2f%s", gauge.now.number,
					   gauge_is_low(gauge)	  ? " TOO LOW"
					   : gauge_is_high(gauge) ? " TOO HIGH"
								  : "");
		}
		add_row(view, "lane %u", lane + 1);
	}
	for (unsigned end = 0; end < view->end_count; end++) {
		struct gauge gauge = lane_gauge(modules[end].lanes, measure);

		if (measured(gauge.low) && measured(gauge.high))
			out_printf(&view->cells[end], "%.2f to %.2f", gauge.low.number, gauge.high.number);
	}
	add_row(view, "limits");
}

static void add_lane_rates(struct side_by_side *view, const struct module modules[2])
{
	view->heading = "Bit error rate before FEC";
	for (unsigned lane = 0; lane < MOST_MODULE_LANES; lane++) {
		for (unsigned end = 0; end < view->end_count; end++) {
			struct measurement rate = port_bit_errors(view->ends[end]).lane_ber[lane];

			if (lane < lanes_to_show(view->ends[end], &modules[end]) && measured(rate))
				out_printf(&view->cells[end], "%g", rate.number);
		}
		add_row(view, "lane %u", lane + 1);
	}
}

/* The ends of a link have one FEC, and so the same bins. Those that are empty at both are left out. */
static void add_histogram(struct side_by_side *view)
{
	struct fec_histogram histograms[2] = { 0 };

	view->heading = "FEC blocks, by symbols mended";
	for (unsigned end = 0; end < view->end_count; end++)
		histograms[end] = port_fec_histogram(view->ends[end]);
	for (unsigned at = 0; at < MOST_FEC_BINS; at++) {
		const struct fec_bin *bin = &histograms[at >= histograms[0].count].bins[at];

		if (!histograms[0].bins[at].blocks && !histograms[1].bins[at].blocks)
			continue;
		for (unsigned end = 0; end < view->end_count; end++)
			if (at < histograms[end].count)
				out_printf(&view->cells[end], "%" PRIu64, histograms[end].bins[at].blocks);
		if (bin->fewest == bin->most)
			add_row(view, "%u", bin->most);
		else
			add_row(view, "%u to %u", bin->fewest, bin->most);
	}
}

static void print_link(struct out *out, const struct details *details, const struct port *port)
{
	AUTO(side_by_side) struct side_by_side view = { .ends = { port, port->peer }, .end_count = port->peer ? 2 : 1 };
	struct module modules[2] = { 0 };

	table_add_column(&view.table, "", ALIGN_LEFT);
	for (unsigned end = 0; end < view.end_count; end++) {
		AUTO(memory)
		char *header = format_text("%s port %u", view.ends[end]->node->name, view.ends[end]->number);

		table_add_column(&view.table, header, ALIGN_LEFT);
		modules[end] = port_module(view.ends[end]);
	}
	add_section(&view, details, OF_THE_NODE, "Node");
	add_section(&view, details, OF_THE_LINK, "Link");
	add_trouble(&view);
	add_counters(&view, details);
	add_section(&view, details, OF_THE_MODULE, "Module");
	for (size_t at = 0; at < COUNT_OF(lane_measures); at++)
		add_lanes(&view, modules, &lane_measures[at]);
	add_lane_rates(&view, modules);
	add_histogram(&view);
	table_print(&view.table, out);
}

static void add_fans(struct side_by_side *view, struct fans fans)
{
	view->heading = "Fans";
	for (const struct fan *fan = fans.fans; fan < fans.fans + fans.count; fan++) {
		if (value_known(fan->rpm))
			out_printf(view->cells, "%" PRIu64 " rpm", fan->rpm.number);
		else
			out_str(view->cells, state_name(fan->rpm.state));
		out_str(view->cells, fan->is_too_slow.number   ? " TOO SLOW"
				     : fan->is_too_fast.number ? " TOO FAST"
							       : "");
		add_row(view, "fan %u", fan->number);
	}
}

static void add_supplies(struct side_by_side *view, struct supplies supplies)
{
	view->heading = "Supplies";
	for (const struct supply *supply = supplies.supplies; supply < supplies.supplies + supplies.count; supply++) {
		out_str(view->cells, !supply->is_present ? "absent" : supply->has_power ? "on" : "NO POWER");
		if (value_known(supply->watts))
			out_printf(view->cells, ", %" PRIu64 " W", supply->watts.number);
		if (*supply->serial)
			out_printf(view->cells, ", %s %s", supply->part, supply->serial);
		add_row(view, "supply %td", supply - supplies.supplies);
	}
}

static void print_node(struct out *out, struct details *details, const struct node *node)
{
	AUTO(side_by_side)
	struct side_by_side view = { .table.hide_headers = true, .ends = { node->ports }, .end_count = 1 };
	struct selection *ports = &details->table.selection;
	struct error error;

	COLUMNS(&view.table, ALIGN_LEFT, "", "");
	add_section(&view, details, OF_THE_NODE, "Node");
	add_fans(&view, node_fans(node));
	add_supplies(&view, node_supplies(node));
	table_print(&view.table, out);
	out_char(out, '\n');
	FOR_EACH_PORT(port, node)
		if (port->readings)
			PUSH(&ports->rows, port);
	selection_show(ports, COLUMNS_OF_PORTS, &error);
	selection_print_text(out, ports, false);
}

static void print_note(struct out *out, const char *lead, const char *note, const char *end)
{
	if (!note)
		return;
	out_printf(out, "\n%s", lead);
	out_text(out, note);
	out_str(out, end);
}

void inspection_print_text(struct out *out, const struct inspection *inspection)
{
	AUTO(details) struct details details = details_of_fabric();

	if (inspection->port)
		print_link(out, &details, inspection->port);
	else
		print_node(out, &details, inspection->node);
	print_note(out, "", inspection->fault, "\n");
	print_note(out, "Not read: ", inspection->unread, ".\n");
}
