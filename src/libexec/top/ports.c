/* The view of this machine's ports. */
#include "base/clock.h"
#include "libexec/top/sample.h"

enum {
	PORT,
	LAYER,
	STATE,
	RATE,
	SENT,
	RECEIVED,
	LOAD,
	PACKETS,
	WAIT,
	PAUSED,
	PAUSING,
	MARKED,
	CNP_OUT,
	CNP_IN,
	RETRIES,
	RESENT,
	ERRORS,
	FINDING
};

static const struct property columns[] = {
	COLUMN(PORT, "PORT", "port", TEXT, "A device and its port"),
	COLUMN(LAYER, "LAYER", "link_layer", TEXT, "InfiniBand or Ethernet", .rank = 7),
	COLUMN(STATE, "STATE", "state", TEXT, "Logical state"),
	COLUMN(RATE, "Gb/s", "rate_gbps", REAL_PLAIN, "Rate of the link", .rank = 6),
	COLUMN(SENT, "TX Gb/s", "tx_gbps", REAL_GBPS, "Data sent"),
	COLUMN(RECEIVED, "RX Gb/s", "rx_gbps", REAL_GBPS, "Data received"),
	COLUMN(LOAD, "LOAD", "load_share", REAL_SHARE, "Share of the rate, in the busier direction",
	       .alias = "traffic"),
	COLUMN(PACKETS, "PKT/s", "packets_per_second", REAL_RATE, "Packets sent and received", .rank = 8),
	COLUMN(WAIT, "WAIT/s", "wait_ticks_per_second", REAL_RATE, "Ticks with data and no credit to send it",
	       .rank = 4, .alias = "waiting"),
	COLUMN(PAUSED, "PAUSE<", "paused_share", REAL_SHARE, "Share of the time for which the switch paused the port",
	       .rank = 2),
	COLUMN(PAUSING, "PAUSE>", "pausing_share", REAL_SHARE, "Share of the time for which the port paused the switch",
	       .rank = 8),
	COLUMN(MARKED, "ECN/s", "ecn_marks_per_second", REAL_RATE, "Packets received with a congestion mark",
	       .rank = 2),
	COLUMN(CNP_OUT, "CNP>/s", "cnps_sent_per_second", REAL_RATE, "Congestion notices sent", .rank = 3),
	COLUMN(CNP_IN, "CNP</s", "cnps_handled_per_second", REAL_RATE, "Congestion notices obeyed", .rank = 2),
	COLUMN(RETRIES, "RETRY/s", "retries_per_second", REAL_RATE, "Packets out of order, timeouts and RNRs",
	       .rank = 5),
	COLUMN(RESENT, "RETX/s", "retransmissions_per_second", REAL_RATE, "Times something was sent again", .rank = 8),
	COLUMN(ERRORS, "ERR/s", "errors_per_second", REAL_RATE, "Errors of the link itself", .alias = "errors"),
	COLUMN(FINDING, "FINDING", "finding", TEXT, "What 'host --check' would say; Enter shows it", .rank = 1),
	ID_COLUMN,
};

/* The counters whose rates add up to each column. */
static const struct value_name addends[] = {
	{ SENT, "xmit_bytes" },
	{ RECEIVED, "rcv_bytes" },
	{ PACKETS, "xmit_packets" },
	{ PACKETS, "rcv_packets" },
	{ WAIT, "xmit_wait" },
	{ PAUSED, "rcv_pause_microseconds" },
	{ PAUSING, "xmit_pause_microseconds" },
	{ MARKED, "np_ecn_marked_roce_packets" },
	{ CNP_OUT, "np_cnp_sent" },
	{ CNP_IN, "rp_cnp_handled" },
	{ RETRIES, "out_of_sequence" },
	{ RETRIES, "packet_seq_err" },
	{ RETRIES, "local_ack_timeout_err" },
	{ RETRIES, "rnr_nak_retry_err" },
	{ RESENT, "retransmissions" },
	{ ERRORS, "crc_errors" },
	{ ERRORS, "fec_failures" },
	{ ERRORS, "pause_storms" },
	{ ERRORS, "symbol_errors" },
	{ ERRORS, "link_recoveries" },
	{ ERRORS, "link_downed" },
	{ ERRORS, "rcv_errors" },
	{ ERRORS, "link_integrity_errors" },
	{ ERRORS, "buffer_overruns" },
};

/* Soft-RoCE has a link_downed in each folder. */
static struct value same_counter(const struct host_port *earlier, const struct host_counter *counter)
{
	FOR_EACH(other, &earlier->counters)
		if (other->is_driver_counter == counter->is_driver_counter && strcmp(other->name, counter->name) == 0)
			return other->value;
	return (struct value){ VALUE_UNSUPPORTED };
}

/* Gives a bit for each column that lacks this counter's share. */
static unsigned add_counter(struct sample *sample, struct row *row, const struct host_counter *counter,
			    const struct host_port *earlier, int64_t interval)
{
	const char *key = host_counter_key(counter);
	double rate = earlier ? rate_between(same_counter(earlier, counter), counter->value, interval) : NAN;
	unsigned partial = 0;

	row->details[row->detail_count++] =
		(struct detail){ arena_copy(&sample->arena, key), NULL, { counter->value }, { rate } };
	for (const struct value_name *addend = addends; addend < addends + COUNT_OF(addends); addend++) {
		if (!counter->row || strcmp(addend->name, key) != 0)
			continue;
		row->cells[addend->value].number = sum_of(row->cells[addend->value].number, rate);
		if (isnan(rate) && counter->value.state != VALUE_UNSUPPORTED)
			partial |= BIT(addend->value);
	}
	return partial;
}

static struct row *add_port(struct sample *sample, const struct host *host, const struct host *before,
			    const struct host_device *device, const struct host_port *port)
{
	const struct host_device *same = before ? host_device_named(before, device->name) : NULL;
	const struct host_port *earlier = same ? host_port_numbered(same, port->number) : NULL;
	const char *name = arena_format(&sample->arena, "%s/%u", device->name, port->number);
	struct row *row = sample_add_row(sample, VIEW_PORTS, name, port->counters.count);
	union stored_cell *cells = row->cells;
	unsigned partial = 0;

	FOR_EACH(counter, &port->counters)
		partial |= add_counter(sample, row, counter, earlier, earlier ? host->time - before->time : 0);
	for (size_t column = 0; column < COUNT_OF(columns); column++)
		if (partial & BIT(column))
			cells[column].number = only_if_positive(cells[column].number);
	cells[PORT].text = row->ends[0] = name;
	if (port->netdev.text)
		row->addresses[0] = arena_copy(&sample->arena, port->netdev.text);
	if (port->link_layer.text)
		cells[LAYER].text = arena_copy(&sample->arena, port->link_layer.text);
	if (value_known(port->state))
		cells[STATE].text = value_name(host_state_names, port->state.number);
	if (host_port_link_rate(port).number)
		cells[RATE].number = (double)port->rate_mbps.number / 1000;
	cells[PAUSED].number /= 1e6;
	cells[PAUSING].number /= 1e6;
	cells[SENT].number *= 8 / 1e9;
	cells[RECEIVED].number *= 8 / 1e9;
	cells[LOAD].number = larger_of(cells[SENT].number, cells[RECEIVED].number) / cells[RATE].number;
	return row;
}

static void mark_port(struct sample *sample, struct row *row, const struct findings *findings, const char *device,
		      unsigned number)
{
	FOR_EACH(finding, &findings->list)
		FOR_EACH(at, &(*finding)->ports)
			if (strcmp(at->name, device) == 0 && (!at->number || at->number == number))
				row_add_finding(sample, row, *finding);
	row->cells[FINDING].text = row->rule ? row->rule->name : NULL;
}

static void fill(struct sample *sample, const struct monitor *monitor, const struct carryover *carryover)
{
	const struct host *host = monitor->host;
	AUTO(findings) struct findings findings = { 0 };

	sample->views[VIEW_PORTS].summary = why_no_host(sample, monitor);
	if (!sample->has_devices)
		return;
	monitor_check_host(monitor, &findings);
	FOR_EACH(device, &host->devices)
		FOR_EACH(port, &device->ports)
			mark_port(sample, add_port(sample, host, carryover->host, device, port), &findings,
				  device->name, port->number);
	sample->views[VIEW_PORTS].summary =
		arena_format(&sample->arena, "This machine's ports. Errors: %zu, warnings: %zu.",
			     findings_count(&findings, SEVERITY_ERROR), findings_count(&findings, SEVERITY_WARNING));
}

const struct view_facts ports_view = { "ports", "Ports", { columns, COUNT_OF(columns) }, PORT, fill };
