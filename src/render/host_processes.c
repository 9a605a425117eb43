#include "render/host_processes.h"

#include <inttypes.h>

#include "render/table.h"

static const struct {
	enum resource_kind kind;
	const char *header;
} shown_kinds[] = { { RESOURCE_QP, "QPS" }, { RESOURCE_CQ, "CQS" }, { RESOURCE_MR, "MRS" } };

static void add_size(struct table *table, uint64_t bytes)
{
	static const char *const units[] = { "B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB" };
	unsigned unit = bytes ? (63 - __builtin_clzll(bytes)) / 10 : 0;

	table_add_cellf(table, "%.*f %s", unit > 0, (double)bytes / (double)BIT(10 * unit), units[unit]);
}

/* A column that no process has a value for is left out. */
struct optional_columns {
	bool job, pod, traffic;
};

static struct optional_columns columns_for(const struct host_resources *resources)
{
	struct optional_columns columns = { 0 };

	FOR_EACH(device, &resources->devices) {
		FOR_EACH(holder, &device->holders) {
			columns.job |= holder->identity.job != NULL;
			columns.pod |= holder->identity.pod != NULL;
			columns.traffic |= value_known(holder->traffic.sent) || value_known(holder->traffic.received);
		}
	}
	return columns;
}

static void add_bytes(struct table *table, struct value bytes)
{
	if (value_known(bytes))
		add_size(table, bytes.number);
	else
		table_add_cell(table, NULL);
}

static void add_process(struct table *table, struct optional_columns columns, const char *device,
			const struct resource_holder *holder)
{
	table_add_cell(table, device);
	if (holder->pid)
		table_add_cellf(table, "%" PRIu32, holder->pid);
	else
		table_add_cell(table, "?");
	table_add_cell(table, holder->name ?: holder->pid ? "?" : "(not visible from here)");
	for (size_t at = 0; at < COUNT_OF(shown_kinds); at++)
		table_add_cellf(table, "%" PRIu64, holder->counts[shown_kinds[at].kind]);
	add_size(table, holder->registered_bytes);
	if (columns.traffic) {
		add_bytes(table, holder->traffic.sent);
		add_bytes(table, holder->traffic.received);
	}
	table_add_cell(table, holder->identity.user ?: "?");
	if (columns.job)
		table_add_cell(table, holder->identity.job);
	if (columns.pod)
		table_add_cell(table, holder->identity.pod);
}

void render_host_processes(struct out *out, const struct host *host, const struct host_resources *resources)
{
	if (!resources)
		return;

	AUTO(table) struct table table = { 0 };
	struct optional_columns columns = columns_for(resources);

	table_add_column(&table, "DEVICE", ALIGN_LEFT);
	table_add_column(&table, "PID", ALIGN_RIGHT);
	table_add_column(&table, "PROCESS", ALIGN_LEFT);
	for (size_t at = 0; at < COUNT_OF(shown_kinds); at++)
		table_add_column(&table, shown_kinds[at].header, ALIGN_RIGHT);
	table_add_column(&table, "REGISTERED", ALIGN_RIGHT);
	if (columns.traffic)
		COLUMNS(&table, ALIGN_RIGHT, "SENT", "RECEIVED");
	table_add_column(&table, "USER", ALIGN_LEFT);
	if (columns.job)
		table_add_column(&table, "JOB", ALIGN_LEFT);
	if (columns.pod)
		table_add_column(&table, "POD", ALIGN_LEFT);
	FOR_EACH(device, &host->devices) {
		const struct device_resources *held = host_resources_of(resources, device->name);

		if (!held)
			continue;
		FOR_EACH(holder, &held->holders)
			if (!holder->in_kernel)
				add_process(&table, columns, device->name, holder);
	}
	if (table.cell_count == table.columns.count)
		return;
	out_char(out, '\n');
	table_print(&table, out);
}

static void put_process(struct json *json, const struct resource_holder *holder)
{
	json_begin_object(json, NULL);
	json_put_count(json, "pid", unknown_if_zero(holder->pid));
	json_put_string(json, "name", holder->name);
	json_put_string(json, "user", holder->identity.user);
	json_put_string(json, "job", holder->identity.job);
	json_put_string(json, "pod", holder->identity.pod);
	for (int kind = 0; kind < RESOURCE_HELD_KINDS; kind++)
		json_put_uint(json, resource_facts[kind].name, holder->counts[kind]);
	json_put_uint(json, "registered_bytes", holder->registered_bytes);
	json_put_count(json, "xmit_bytes", holder->traffic.sent);
	json_put_count(json, "rcv_bytes", holder->traffic.received);
	json_end_object(json);
}

void render_device_processes_json(struct json *json, const struct device_resources *device)
{
	if (!device || (device->holders_state != VALUE_READ && !device->holders.count)) {
		json_put_null(json, "processes");
		return;
	}
	json_begin_array(json, "processes");
	FOR_EACH(holder, &device->holders)
		if (!holder->in_kernel)
			put_process(json, holder);
	json_end_array(json);
}
