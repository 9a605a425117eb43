/* The views of what RDMA netlink knows: processes, and the counters of QPs. */
#include "libexec/top/sample.h"

enum { DEVICE, PID, PROCESS, USER, JOB, POD, QPS, SENT, RECEIVED };
enum { CQS = RECEIVED + 1, MRS, PDS, REGISTERED };
enum { SET = RECEIVED + 1, QP_TYPE, EVENTS, FASTEST };

/* clang-format off */
#define OWNER_COLUMNS \
	COLUMN(PID, "PID", "pid", REAL_PLAIN, "Process id"), \
	COLUMN(PROCESS, "PROCESS", "process", TEXT, "Its name; a kernel module's is in brackets"), \
	COLUMN(USER, "USER", "user", TEXT, "Its user", .rank = 2), \
	COLUMN(JOB, "JOB", "job", TEXT, "Its Slurm job", .rank = 1), \
	COLUMN(POD, "POD", "pod", TEXT, "Its Kubernetes pod", .rank = 1), \
	COLUMN(QPS, "QPS", "qps", REAL_PLAIN, "Queue pairs"), \
	COLUMN(SENT, "TX Gb/s", "tx_gbps", REAL_GBPS, "Data sent by the QPs that are counted", .rank = 1), \
	COLUMN(RECEIVED, "RX Gb/s", "rx_gbps", REAL_GBPS, "Data received by them", .rank = 1)
/* clang-format on */

static const struct property process_columns[] = {
	COLUMN(DEVICE, "DEVICE", "device", TEXT, "The device whose resources these are"),
	OWNER_COLUMNS,
	COLUMN(CQS, "CQS", "cqs", REAL_PLAIN, "Completion queues", .rank = 1),
	COLUMN(MRS, "MRS", "mrs", REAL_PLAIN, "Memory regions", .rank = 1),
	COLUMN(PDS, "PDS", "pds", REAL_PLAIN, "Protection domains", .rank = 2),
	COLUMN(REGISTERED, "MEMORY", "registered_bytes", REAL_BYTES, "Memory that is registered"),
	ID_COLUMN,
};

static const struct property qp_columns[] = {
	COLUMN(DEVICE, "PORT", "port", TEXT, "A device and its port"),
	OWNER_COLUMNS,
	COLUMN(SET, "SET", "id", REAL_PLAIN, "The set of counters that these QPs are bound to", .rank = 2),
	COLUMN(QP_TYPE, "TYPE", "qp_type", TEXT, "Their type, if they have one", .rank = 1),
	COLUMN(EVENTS, "EVENTS/s", "events_per_second", REAL_RATE, "The rate of the fastest counter",
	       .alias = "traffic"),
	COLUMN(FASTEST, "COUNTER", "fastest_counter", TEXT, "Its name; Enter shows them all"),
	ID_COLUMN,
};

static void fill_owner(struct row *row, uint32_t pid, const char *name, uint64_t qps)
{
	row->ends[0] = row->id;
	row->cells[PID].number = pid ? (double)pid : NAN;
	row->cells[PROCESS].text = name;
	row->cells[QPS].number = (double)qps;
}

static void fill_identity(struct sample *sample, struct row *row, const struct process_identity *identity)
{
	row->cells[USER].text = arena_copy(&sample->arena, identity->user);
	row->cells[JOB].text = arena_copy(&sample->arena, identity->job);
	row->cells[POD].text = arena_copy(&sample->arena, identity->pod);
}

/* The kernel gives the number of a set that has gone to the next. */
static const struct qp_counter *same_set(const struct device_resources *device, const struct qp_counter *set)
{
	if (device)
		FOR_EACH(other, &device->qp_counters)
			if (other->id == set->id && other->port == set->port && other->pid == set->pid &&
			    other->values.count == set->values.count)
				return other;
	return NULL;
}

static int64_t interval_of(const struct monitor *monitor, const struct carryover *carryover)
{
	return carryover->host && monitor->host ? monitor->host->time - carryover->host->time : 0;
}

static void add_traffic(struct row *row, const struct qp_counter *set, const struct qp_counter *earlier,
			int64_t interval)
{
	const double to_gigabits = 8 / 1e9;
	double *sent = &row->cells[SENT].number, *received = &row->cells[RECEIVED].number;

	if (!earlier)
		return;
	*sent = sum_of(*sent, to_gigabits * rate_between(earlier->traffic.sent, set->traffic.sent, interval));
	*received = sum_of(*received,
			   to_gigabits * rate_between(earlier->traffic.received, set->traffic.received, interval));
}

static struct row *add_holder(struct sample *sample, const struct device_resources *device,
			      const struct resource_holder *holder)
{
	const char *name =
		arena_format(&sample->arena, holder->in_kernel ? "[%s]" : "%s", holder->name ?: "(not visible)");
	const char *id = arena_format(&sample->arena, "%s %s %.0u", device->name, name, holder->pid);
	struct row *row = sample_add_row(sample, VIEW_PROCESSES, id, RESOURCE_HELD_KINDS);

	fill_owner(row, holder->pid, name, holder->counts[RESOURCE_QP]);
	fill_identity(sample, row, &holder->identity);
	row->cells[DEVICE].text = arena_copy(&sample->arena, device->name);
	row->cells[CQS].number = (double)holder->counts[RESOURCE_CQ];
	row->cells[MRS].number = (double)holder->counts[RESOURCE_MR];
	row->cells[PDS].number = (double)holder->counts[RESOURCE_PD];
	row->cells[REGISTERED].number = (double)holder->registered_bytes;
	for (enum resource_kind kind = 0; kind < RESOURCE_HELD_KINDS; kind++)
		row->details[row->detail_count++] =
			(struct detail){ resource_facts[kind].name, NULL, { value_of(holder->counts[kind]) }, { NAN } };
	return row;
}

/* NULL if they were read. */
static const char *why_unread(struct sample *sample, const struct monitor *monitor, enum resource_parts part)
{
	if (!sample->has_devices)
		return why_no_host(sample, monitor);
	if (!monitor->resources)
		return "The kernel cannot be asked: there is no RDMA netlink here.";
	return monitor->resource_parts & part ? NULL : "Reading...";
}

static void fill_processes(struct sample *sample, const struct monitor *monitor, const struct carryover *carryover)
{
	const char **summary = &sample->views[VIEW_PROCESSES].summary;

	*summary = why_unread(sample, monitor, READ_HOLDERS);
	if (*summary)
		return;
	*summary = "Who holds each device's resources.";
	FOR_EACH(device, &monitor->resources->devices) {
		if (device->holders_state != VALUE_READ)
			*summary = arena_format(&sample->arena, "Some processes of %s may be missing.", device->name);
		FOR_EACH(holder, &device->holders) {
			const struct device_resources *before = host_resources_of(carryover->resources, device->name);
			struct row *row = add_holder(sample, device, holder);

			FOR_EACH(set, &device->qp_counters)
				if (set->pid && set->pid == holder->pid)
					add_traffic(row, set, same_set(before, set), interval_of(monitor, carryover));
		}
	}
}

static void add_set(struct sample *sample, const char *device, const struct qp_counter *set,
		    const struct qp_counter *earlier, int64_t interval)
{
	const char *port = arena_format(&sample->arena, "%s/%u", device, set->port);
	struct row *row = sample_add_row(sample, VIEW_QPS, arena_format(&sample->arena, "%s set %u", port, set->id),
					 set->values.count);
	union stored_cell *cells = row->cells;

	fill_owner(row, set->pid, set->name ? arena_copy(&sample->arena, set->name) : NULL, set->qp_count);
	fill_identity(sample, row, &set->identity);
	add_traffic(row, set, earlier, interval);
	cells[DEVICE].text = port;
	cells[SET].number = set->id;
	cells[QP_TYPE].text = arena_copy(&sample->arena, set->qp_type);
	for (size_t at = 0; at < set->values.count; at++) {
		const char *name = arena_copy(&sample->arena, set->values.items[at].name);
		struct value now = value_of(set->values.items[at].number);
		double rate = earlier ? rate_between(value_of(earlier->values.items[at].number), now, interval) : NAN;

		row->details[row->detail_count++] = (struct detail){ name, NULL, { now }, { rate } };
		if (rate > larger_of(cells[EVENTS].number, 0))
			cells[FASTEST].text = name;
		cells[EVENTS].number = larger_of(cells[EVENTS].number, rate);
	}
}

static void fill_qps(struct sample *sample, const struct monitor *monitor, const struct carryover *carryover)
{
	struct view_rows *shown = &sample->views[VIEW_QPS];
	int64_t interval = interval_of(monitor, carryover);

	shown->summary = why_unread(sample, monitor, READ_QP_COUNTERS);
	if (shown->summary)
		return;
	FOR_EACH(device, &monitor->resources->devices)
		FOR_EACH(set, &device->qp_counters)
			add_set(sample, device->name, set,
				same_set(host_resources_of(carryover->resources, device->name), set), interval);
	shown->summary = shown->rows.count
				 ? "The counters that QPs are bound to."
				 : "No QP is counted. To start: rdma statistic qp set link DEV/PORT auto pid on";
	FOR_EACH(device, &monitor->resources->devices)
		if (state_is_gap(device->qp_counters_state))
			shown->summary = arena_format(&sample->arena, "Not all counters of %s could be listed: %s.",
						      device->name, state_name(device->qp_counters_state));
}

const struct view_facts processes_view = {
	"processes", "Processes", { process_columns, COUNT_OF(process_columns) }, QPS, fill_processes
};
const struct view_facts qps_view = { "qps", "QP counters", { qp_columns, COUNT_OF(qp_columns) }, EVENTS, fill_qps };
