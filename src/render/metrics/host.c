#include <limits.h>

#include "host/fields.h"
#include "render/metrics/parts.h"

static struct labels labels_of_device(const struct metrics *metrics, const char *device)
{
	struct labels labels = labels_from(metrics, NULL);

	labels_add(&labels, "device", device);
	return labels;
}

static struct labels labels_of_port(const struct metrics *metrics, const char *device, unsigned port)
{
	struct labels labels = labels_of_device(metrics, device);

	labels_add_number(&labels, "port", value_of(port));
	return labels;
}

/* Text and GUIDs are the labels of an info metric; numbers have metrics of their own. */
static void add_info_labels(struct labels *labels, const struct host_field *fields, const void *owner)
{
	char text[PRIORITIES_TEXT_SIZE];

	for (const struct host_field *field = fields; field->key; field++) {
		if (field->type == HOST_TEXT && host_field_text(field, owner)->text)
			labels_add(labels, field->key, host_field_text(field, owner)->text);
		if (field->type == HOST_PRIORITIES && value_known(*host_field_value(field, owner)))
			labels_add(labels, field->key, priorities_text(host_field_value(field, owner)->number, text));
		if (field->type == HOST_GUID && value_known(*host_field_value(field, owner)))
			labels_add_guid(labels, field->key, host_field_value(field, owner)->number);
	}
}

static bool begin_number(struct metrics *metrics, const char *owner, const struct host_field *field)
{
	if (field->type == HOST_TEXT || field->type == HOST_GUID || field->type == HOST_HEX ||
	    field->type == HOST_PRIORITIES || field->part == HOST_LINK_DOWNED)
		return false;
	metrics_family(metrics, METRIC_GAUGE, field->help, "rdma_%s_%s%s", owner, field->key,
		       field->names ? "_id" : "");
	metrics_explain_values(metrics, field->names);
	return true;
}

static void put_devices(struct metrics *metrics, const struct host *host)
{
	metrics_family(metrics, METRIC_GAUGE, "What the device is", "rdma_device_info");
	FOR_EACH(device, &host->devices) {
		AUTO(labels) struct labels labels = labels_of_device(metrics, device->name);

		add_info_labels(&labels, host_device_fields, device);
		metrics_put(metrics, &labels, value_of(1));
	}
	for (const struct host_field *field = host_device_fields; field->key; field++) {
		if (!begin_number(metrics, "device", field))
			continue;
		FOR_EACH(device, &host->devices) {
			AUTO(labels) struct labels labels = labels_of_device(metrics, device->name);

			metrics_put(metrics, &labels, *host_field_value(field, device));
		}
	}
}

static void put_ports(struct metrics *metrics, const struct host *host)
{
	metrics_family(metrics, METRIC_GAUGE, "What the port is", "rdma_port_info");
	FOR_EACH_HOST_PORT(device, port, host) {
		AUTO(labels) struct labels labels = labels_of_port(metrics, device->name, port->number);

		add_info_labels(&labels, host_port_fields, port);
		metrics_put(metrics, &labels, value_of(1));
	}
	for (const struct host_field *field = host_port_fields; field->key; field++) {
		bool is_rate = field->offset == offsetof(struct host_port, rate_mbps);

		if (is_rate)
			metrics_family(metrics, METRIC_GAUGE, field->help, "rdma_port_rate_bytes_per_second");
		else if (!begin_number(metrics, "port", field))
			continue;
		FOR_EACH_HOST_PORT(device, port, host) {
			AUTO(labels) struct labels labels = labels_of_port(metrics, device->name, port->number);
			struct value value = is_rate ? host_port_link_rate(port) : *host_field_value(field, port);

			value.number *= is_rate ? 1000000 / CHAR_BIT : 1;
			metrics_put(metrics, &labels, value);
		}
	}
}

struct port_counter {
	const char *device;
	unsigned port;
	const struct host_counter *counter;
	size_t order;
};

/* A driver's own counters share one family, as their names need not be fit for a metric. */
static const char *family_of(const struct port_counter *entry)
{
	return entry->counter->row ? host_counter_key(entry->counter) : "driver_events";
}

static int compare_families(const void *left, const void *right)
{
	const struct port_counter *a = left, *b = right;

	return strcmp(family_of(a), family_of(b)) ?: COMPARE(a->order, b->order);
}

/* Prometheus wants time in seconds. */
static const char *microseconds_in(const char *family)
{
	return strstr(family, "_microseconds");
}

static void put_port_counter(struct metrics *metrics, const struct port_counter *entry, bool with_name,
			     struct value value)
{
	AUTO(labels) struct labels labels = labels_of_port(metrics, entry->device, entry->port);

	if (with_name)
		labels_add(&labels, "counter", host_counter_key(entry->counter));
	if (microseconds_in(family_of(entry)) && value_known(value))
		metrics_put_real(metrics, &labels, (double)value.number / 1e6);
	else
		metrics_put(metrics, &labels, value);
}

static void begin_counters(struct metrics *metrics, const struct port_counter *entry)
{
	const struct host_counter_row *row = entry->counter->row;
	const char *help = row ? row->help ?: row->field->help : "Other counters, by the driver's name";
	const char *family = family_of(entry), *unit = microseconds_in(family);

	if (unit)
		metrics_family(metrics, METRIC_COUNTER, help, "rdma_port_%.*s_seconds", (int)(unit - family), family);
	else
		metrics_family(metrics, METRIC_COUNTER, help, "rdma_port_%s", family);
}

static void put_counters(struct metrics *metrics, const struct host *host)
{
	AUTO(vector) VECTOR(struct port_counter) all = { 0 };

	FOR_EACH_HOST_PORT(device, port, host)
		FOR_EACH(counter, &port->counters)
			PUSH(&all, (struct port_counter){ device->name, port->number, counter, all.count });
	SORT(&all, compare_families);
	FOR_EACH(entry, &all) {
		if (entry == all.items || strcmp(family_of(entry), family_of(entry - 1)) != 0)
			begin_counters(metrics, entry);
		put_port_counter(metrics, entry, !entry->counter->row, entry->counter->value);
	}
	metrics_family(metrics, METRIC_GAUGE, "A counter is stuck at its maximum, and shows no more",
		       "rdma_port_saturated");
	FOR_EACH(entry, &all)
		if (entry->counter->value.state == VALUE_SATURATED)
			put_port_counter(metrics, entry, true, value_of(1));
}

static void put_kind(struct metrics *metrics, const struct labels *owner, enum resource_kind kind, struct value count)
{
	AUTO(labels) struct labels labels = labels_from(metrics, owner);

	labels_add(&labels, "kind", resource_facts[kind].name);
	metrics_put(metrics, &labels, count);
}

static void put_totals(struct metrics *metrics, const struct host_resources *resources)
{
	metrics_family(metrics, METRIC_GAUGE, "Resources in use", "rdma_device_resources");
	FOR_EACH(device, &resources->devices) {
		AUTO(labels) struct labels labels = labels_of_device(metrics, device->name);

		for (enum resource_kind kind = 0; kind < RESOURCE_HELD_KINDS; kind++)
			put_kind(metrics, &labels, kind, device->totals[kind]);
	}
}

/* Prometheus has a label "job" of its own. */
static void add_owner(struct labels *labels, uint32_t pid, const char *name, const struct process_identity *identity)
{
	labels_add_number(labels, "pid", unknown_if_zero(pid));
	labels_add(labels, "process", name);
	if (identity->user)
		labels_add(labels, "user", identity->user);
	if (identity->job)
		labels_add(labels, "slurm_job", identity->job);
	if (identity->pod)
		labels_add(labels, "pod", identity->pod);
}

static void put_holders(struct metrics *metrics, const struct host_resources *resources, bool of_memory)
{
	metrics_family(metrics, METRIC_GAUGE,
		       of_memory ? "Memory that a process has registered" : "Resources that a process or module holds",
		       "rdma_process_%s", of_memory ? "registered_bytes" : "resources");
	FOR_EACH(device, &resources->devices) {
		FOR_EACH(holder, &device->holders) {
			AUTO(labels) struct labels labels = labels_of_device(metrics, device->name);

			add_owner(&labels, holder->pid, holder->name, &holder->identity);
			if (of_memory)
				metrics_put(metrics, &labels, value_of(holder->registered_bytes));
			for (enum resource_kind kind = 0; !of_memory && kind < RESOURCE_HELD_KINDS; kind++)
				put_kind(metrics, &labels, kind, value_of(holder->counts[kind]));
		}
	}
}

static void put_qp_counter(struct metrics *metrics, const char *device, const struct qp_counter *set)
{
	for (size_t at = 0; at < set->values.count; at++) {
		AUTO(labels) struct labels labels = labels_of_port(metrics, device, set->port);

		labels_add_number(&labels, "id", value_of(set->id));
		add_owner(&labels, set->pid, set->name, &set->identity);
		labels_add(&labels, "qp_type", set->qp_type);
		labels_add(&labels, "counter", set->values.items[at].name);
		metrics_put(metrics, &labels, value_of(set->values.items[at].number));
	}
}

/* For each set: a sum over a process's sets would fall when one ends, which Prometheus takes for a restart. */
static void put_traffic(struct metrics *metrics, const struct host_resources *resources, bool is_sent)
{
	metrics_family(metrics, METRIC_COUNTER,
		       is_sent ? "Data sent by a process's counted QPs" : "Data received by a process's counted QPs",
		       "rdma_process_%s_bytes", is_sent ? "xmit" : "rcv");
	FOR_EACH(device, &resources->devices) {
		FOR_EACH(set, &device->qp_counters) {
			AUTO(labels) struct labels labels = labels_of_port(metrics, device->name, set->port);

			labels_add_number(&labels, "id", value_of(set->id));
			add_owner(&labels, set->pid, set->name, &set->identity);
			if (set->pid)
				metrics_put(metrics, &labels, is_sent ? set->traffic.sent : set->traffic.received);
		}
	}
}

void render_host_metrics(struct metrics *metrics, const struct host *host, const struct host_resources *resources)
{
	metrics_put_gauge(metrics, "rdma_devices", "Devices, but for those excluded", (double)host->devices.count);
	metrics_put_gauge(metrics, "rdma_sweep_gaps", "Files that could not be read", (double)host->gaps.count);
	put_devices(metrics, host);
	put_ports(metrics, host);
	put_counters(metrics, host);
	if (!resources)
		return;
	put_totals(metrics, resources);
	put_holders(metrics, resources, false);
	put_holders(metrics, resources, true);
	put_traffic(metrics, resources, true);
	put_traffic(metrics, resources, false);
	metrics_family(metrics, METRIC_COUNTER, "Counters of the QPs that are bound to one set", "rdma_qp_events");
	FOR_EACH(device, &resources->devices)
		FOR_EACH(set, &device->qp_counters)
			put_qp_counter(metrics, device->name, set);
}
