/* The view of the fabric: a row for each link. */
#include <inttypes.h>

#include "base/clock.h"
#include "diagnose/job/job.h"
#include "fabric/utilisation.h"
#include "libexec/top/sample.h"

enum { FROM, TO, LINK, SENT, RECEIVED, LOAD, WAIT_TICKS, WAIT_SHARE, DISCARDS, ERRORS, FINDING, FAR_ADDRESS };

static const struct property columns[] = {
	COLUMN(FROM, "FROM", "from", TEXT, "A node and its port"),
	COLUMN(TO, "TO", "to", TEXT, "The far end"),
	COLUMN(LINK, "LINK", "link", TEXT, "Width and speed", .rank = 5),
	COLUMN(SENT, "TX Gb/s", "tx_gbps", REAL_GBPS, "Data sent by FROM"),
	COLUMN(RECEIVED, "RX Gb/s", "rx_gbps", REAL_GBPS, "Data sent by TO"),
	COLUMN(LOAD, "LOAD", "load_share", REAL_SHARE, "Share of the link's rate, in the busier direction",
	       .alias = "traffic"),
	COLUMN(WAIT_TICKS, "WAIT/s", "wait_ticks_per_second", REAL_RATE,
	       "Ticks in which an end had data and no credit to send it", .rank = 3, .alias = "waiting"),
	COLUMN(WAIT_SHARE, "WAIT", "wait_share", REAL_SHARE, "The same as a share of the time", .rank = 2),
	COLUMN(DISCARDS, "DROP/s", "discards_per_second", REAL_RATE, "Packets that either end discarded", .rank = 4),
	COLUMN(ERRORS, "ERR/s", "errors_per_second", REAL_RATE, "Errors of the link itself, at both ends",
	       .alias = "errors"),
	COLUMN(FINDING, "FINDING", "finding", TEXT, "What 'check' would say; Enter shows it", .rank = 1),
	COLUMN(FAR_ADDRESS, NULL, "far_address", TEXT, NULL),
	ID_COLUMN,
};

/* The port is NULL for a far end that is not known. */
static void fill_end(struct detail details[COUNTER_COUNT], unsigned end, const struct port *port)
{
	struct value totals[COUNTER_COUNT] = { 0 };
	struct rise rises[COUNTER_COUNT] = { 0 };

	if (port)
		port_all_counters(port, totals);
	if (port && port->earlier)
		port_all_counter_rises(port, rises);
	for (enum counter counter = 0; counter < COUNTER_COUNT; counter++) {
		const struct field *field = counter_field(counter);
		struct detail *detail = &details[counter];
		struct rise rise = rises[counter];
		bool has_rate = rise.gain.state == VALUE_READ && rise.interval > 0;
		unsigned scale = field->scale ?: 1;

		detail->name = field->key;
		detail->unit = field->unit;
		detail->totals[end] = (struct value){ totals[counter].state, totals[counter].number * scale };
		detail->rates[end] = has_rate ? (double)rise.gain.number * scale / in_seconds(rise.interval) : NAN;
	}
}

/* The far end's count serves for an end that was not read. */
static double gbps_from(const struct detail *details, unsigned end)
{
	double sent = details[COUNTER_XMIT_DATA].rates[end];

	return (isnan(sent) ? details[COUNTER_RCV_DATA].rates[!end] : sent) * 8 / 1e9;
}

static double rate_at_both(const struct detail *detail)
{
	return sum_of(detail->rates[0], detail->rates[1]);
}

static bool hides_its_rise(struct value total)
{
	return total.state == VALUE_SATURATED || state_is_gap(total.state);
}

static double error_rate(const struct detail *details)
{
	double sum = NAN;
	bool is_partial = false;

	for (enum counter counter = 0; counter < COUNTER_COUNT; counter++) {
		if (!counter_blames_link(counter))
			continue;
		sum = sum_of(sum, rate_at_both(&details[counter]));
		is_partial |= hides_its_rise(details[counter].totals[0]) || hides_its_rise(details[counter].totals[1]);
	}
	return is_partial ? only_if_positive(sum) : sum;
}

static void fill_rates(struct row *row, const struct port *port, const struct detail *details)
{
	union stored_cell *cells = row->cells;

	cells[SENT].number = gbps_from(details, 0);
	cells[RECEIVED].number = gbps_from(details, 1);
	cells[LOAD].number = larger_of(cells[SENT].number, cells[RECEIVED].number) / port_data_gbps(port);
	cells[WAIT_TICKS].number = larger_of(details[COUNTER_XMIT_WAIT].rates[0], details[COUNTER_XMIT_WAIT].rates[1]);
	cells[WAIT_SHARE].number = larger_of(port_wait_share(port), port->peer ? port_wait_share(port->peer) : NAN);
	if (cells[WAIT_TICKS].number > 0 && !(cells[WAIT_SHARE].number > 0))
		cells[WAIT_SHARE].number = NAN; /* the end that waits does not tell its tick */
	cells[DISCARDS].number = rate_at_both(&details[COUNTER_XMIT_DISCARDS]);
	cells[ERRORS].number = error_rate(details);
}

static void add_facts(struct sample *sample, struct fact **place, const struct port *const ends[2])
{
	AUTO(out) struct out scratch = { 0 };

	FOR_EACH(property, &port_properties) {
		struct fact fact = { property->heading };

		for (unsigned end = 0; fact.heading && end < 2 && ends[end]; end++) {
			const char *text = cell_text(property, column_cell(property, ends[end]), &scratch);

			fact.texts[end] = arena_copy(&sample->arena, text);
		}
		if (fact.texts[0] || fact.texts[1]) {
			*place = memcpy(arena_allocate(&sample->arena, sizeof(fact)), &fact, sizeof(fact));
			place = &(*place)->next;
		}
	}
}

static struct row *add_link(struct sample *sample, const struct port *port)
{
	const struct port *const ends[] = { port, port->peer };
	const char *id = arena_format(&sample->arena, "0x%016" PRIx64 "/%u", port->node->guid, port->number);
	struct row *row = sample_add_row(sample, VIEW_LINKS, id, sample->has_details ? COUNTER_COUNT : 0);
	struct detail unkept[COUNTER_COUNT], *details = sample->has_details ? row->details : unkept;

	for (unsigned end = 0; end < 2 && ends[end]; end++) {
		const struct node *node = ends[end]->node;
		struct value lid = port_lid(ends[end]);

		row->ends[end] = arena_format(&sample->arena, "%s/%u", node->name, ends[end]->number);
		row->addresses[end] =
			arena_format(&sample->arena, lid.number ? "0x%016" PRIx64 " LID %u" : "0x%016" PRIx64 "%.0u",
				     node->guid, (unsigned)lid.number);
	}
	fill_end(details, 0, port);
	fill_end(details, 1, port->peer);
	row->cells[FROM].text = row->ends[0];
	row->cells[TO].text = row->ends[1];
	row->cells[FAR_ADDRESS].text = row->addresses[1];
	if (port_lanes(port) && port_speed(port))
		row->cells[LINK].text =
			arena_format(&sample->arena, "%ux %s", port_lanes(port), speeds[port_speed(port)].name);
	fill_rates(row, port, details);
	if (sample->has_details) {
		row->detail_count = COUNTER_COUNT;
		add_facts(sample, &row->facts, ends);
	}
	return row;
}

/* Those of many ports are about the fabric, and not one link. */
static void mark_links(struct sample *sample, const struct fabric *fabric, const struct findings *findings,
		       struct row **by_port)
{
	FOR_EACH(finding, &findings->list) {
		const struct finding_port *first = (*finding)->ports.items;

		if (!(*finding)->is_link && (*finding)->ports.count != 1)
			continue;

		const struct port *port = fabric_port_numbered(fabric, first->guid, first->number);
		struct row *row = port ? by_port[port->index] : NULL;

		if (!row)
			continue;
		row_add_finding(sample, row, *finding);
		row->cells[FINDING].text = row->rule ? row->rule->name : NULL;
	}
}

static const char *summary_of(struct sample *sample, const struct findings *findings)
{
	size_t unread = findings->summary.ports_unread;

	return arena_format(&sample->arena, "%zu switches, %zu adapters, %zu links. Errors: %zu, warnings: %zu.%s",
			    findings->summary.switches, findings->summary.adapters, findings->summary.links,
			    findings_count(findings, SEVERITY_ERROR), findings_count(findings, SEVERITY_WARNING),
			    unread ? arena_format(&sample->arena, " Ports not read: %zu.", unread) : "");
}

static const char *summary_of_job(struct sample *sample, const struct findings *findings)
{
	return arena_format(&sample->arena,
			    "%zu of %zu hosts found, on %zu leaves, with %zu links. Errors: %zu, warnings: %zu.",
			    findings->job->hosts_found, findings->job->hosts.count, findings->job->leaves,
			    sample->views[VIEW_LINKS].rows.count, findings_count(findings, SEVERITY_ERROR),
			    findings_count(findings, SEVERITY_WARNING));
}

static void fill(struct sample *sample, const struct monitor *monitor, const struct carryover *carryover)
{
	const struct fabric *fabric = monitor->watch.fabric;
	const char *trouble = monitor->fabric_part.error.message;

	if (!fabric) {
		sample->views[VIEW_LINKS].summary = *trouble ? arena_format(&sample->arena, "No fabric: %s", trouble)
							     : "The fabric is not being watched.";
		return;
	}

	AUTO(memory) struct row **by_port = allocate(fabric->port_count, sizeof(*by_port));
	AUTO(findings) struct findings findings = { 0 }, of_job = { 0 };
	const struct scope *scope = carryover->scope;

	FOR_EACH_NODE(node, fabric)
		FOR_EACH_PORT(port, node)
			if ((port_leads_link(port) || (!port->peer && port_is_up(port))) &&
			    (!scope || scope_has_port(scope, port)))
				by_port[port->index] = by_port[(port->peer ?: port)->index] = add_link(sample, port);
	monitor_check_fabric(monitor, &findings);
	mark_links(sample, fabric, &findings, by_port);
	if (scope)
		findings_of_scope(&of_job, &findings, scope, &monitor->acceptance);
	sample->views[VIEW_LINKS].summary = scope ? summary_of_job(sample, &of_job) : summary_of(sample, &findings);
}

const struct view_facts links_view = { "links", "Links", { columns, COUNT_OF(columns) }, LOAD, fill };
