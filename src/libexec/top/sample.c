#include "libexec/top/sample.h"

#include "access/fabric.h"
#include "base/clock.h"
#include "fabric/utilisation.h"

const struct view_facts *const views[VIEW_COUNT] = {
	[VIEW_LINKS] = &links_view,
	[VIEW_PORTS] = &ports_view,
	[VIEW_PROCESSES] = &processes_view,
	[VIEW_QPS] = &qps_view,
};

/* False if a port that waits did not tell its tick. */
static bool read_ticks(struct context *context, struct fabric *fabric)
{
	struct error error;
	struct engine *engine = context_engine(context, &error);

	FOR_EACH_NODE(node, fabric)
		FOR_EACH_PORT(port, node)
			port_ask_tick(fabric, engine, port);
	if (engine_run(engine, &error))
		return false;
	FOR_EACH_NODE(node, fabric)
		FOR_EACH_PORT(port, node)
			if (port_wait_share_at(port, 0) > 0 && !port_reading(port, &samples_control.record))
				return false;
	return true;
}

/* If the source breaks here, the next sweep says so. */
void carryover_follow_job(struct carryover *carryover, const struct monitor *monitor)
{
	struct fabric *fabric = monitor->watch.fabric;
	struct error error;

	if (!job_is_given(&carryover->job) || (fabric && carryover->scope_made_at == monitor->watch.discoveries))
		return;
	scope_cleanup(&carryover->scope);
	carryover->scope = fabric ? scope_new(fabric, &carryover->job.hosts) : NULL;
	carryover->scope_made_at = monitor->watch.discoveries;
	if (fabric && scope_read_routes(carryover->scope, context_engine(monitor->context, &error), &error))
		scope_add_routes(carryover->scope);
}

void carryover_advance(struct carryover *carryover, struct monitor *monitor)
{
	carryover_cleanup(carryover);
	carryover->host = monitor->host;
	carryover->resources = monitor->resources;
	monitor->host = NULL;
	monitor->resources = NULL;
	monitor_read(monitor);
	carryover_follow_job(carryover, monitor);
	if (monitor->watch.fabric && carryover->ticks_failed_at != monitor->watch.discoveries &&
	    !read_ticks(monitor->context, monitor->watch.fabric))
		carryover->ticks_failed_at = monitor->watch.discoveries;
}

void carryover_cleanup(struct carryover *carryover)
{
	host_resources_cleanup(&carryover->resources);
	host_cleanup(&carryover->host);
}

struct sample *sample_new(const struct monitor *monitor, const struct carryover *carryover, bool has_details)
{
	struct sample *sample = NEW(struct sample);

	sample->time = clock_read(CLOCK_REALTIME);
	sample->sweep_duration = monitor->host_part.duration + monitor->fabric_part.duration;
	sample->has_details = has_details;
	sample->has_devices = monitor->host && monitor->host->devices.count;
	for (enum view view = 0; view < VIEW_COUNT; view++)
		views[view]->fill(sample, monitor, carryover);
	return sample;
}

void sample_free(struct sample *sample)
{
	for (enum view view = 0; view < VIEW_COUNT; view++)
		free(sample->views[view].rows.items);
	arena_cleanup(&sample->arena);
	free(sample);
}

struct row *sample_add_row(struct sample *sample, enum view view, const char *id, size_t most_details)
{
	struct row *row = arena_allocate(&sample->arena, sizeof(*row));

	row->cells[ID_CELL].text = row->id = id;
	row->details = arena_allocate(&sample->arena, (most_details ?: 1) * sizeof(*row->details));
	FOR_EACH(column, &views[view]->columns)
		if (column->notation)
			row->cells[column->index].number = NAN;
	PUSH(&sample->views[view].rows, row);
	return row;
}

struct cell get_stored(const struct property *column, const void *row)
{
	union stored_cell cell = ((const struct row *)row)->cells[column->index];

	return column->notation ? real_cell(cell.number) : text_cell(cell.text);
}

void row_add_finding(struct sample *sample, struct row *row, const struct finding *finding)
{
	if (finding->severity <= row->severity)
		return;
	row->rule = finding->rule;
	row->severity = finding->severity;
	row->message = arena_copy(&sample->arena, finding->message);
	row->advice = arena_copy(&sample->arena, finding->advice ?: "");
}

const char *why_no_host(struct sample *sample, const struct monitor *monitor)
{
	if (!monitor->host_part.is_watched)
		return "This machine is not being watched.";
	if (sample->has_devices)
		return NULL;
	return arena_format(&sample->arena, "No devices: %s",
			    monitor->host ? host_why_no_devices(monitor->host) : monitor->host_part.error.message);
}

double rate_between(struct value before, struct value after, int64_t interval)
{
	if (before.state != VALUE_READ || after.state != VALUE_READ || after.number < before.number || interval <= 0)
		return NAN;
	return (double)(after.number - before.number) / in_seconds(interval);
}
