#include "base/clock.h"
#include "fabric/physical/read.h"
#include "monitor/monitor.h"
#include "render/metrics/parts.h"

static void put_part(struct metrics *metrics, const char *prefix, const struct monitor_part *part)
{
	if (!part->is_watched)
		return;
	metrics_family(metrics, METRIC_GAUGE, "Whether the last sweep gave a result", "%s_sweep_success", prefix);
	metrics_put(metrics, NULL, value_of(!part->has_failed));
	metrics_family(metrics, METRIC_GAUGE, "Time that the last sweep took", "%s_sweep_duration_seconds", prefix);
	metrics_put_real(metrics, NULL, in_seconds(part->duration));
	metrics_family(metrics, METRIC_GAUGE, "When the last sweep ended", "%s_sweep_timestamp_seconds", prefix);
	metrics_put_real(metrics, NULL, in_seconds(part->finished));
	metrics_family(metrics, METRIC_COUNTER, "Sweeps since the start", "%s_sweeps", prefix);
	metrics_put(metrics, NULL, value_of(part->sweeps));
}

static void put_host(const struct monitor *monitor, struct metrics *metrics)
{
	AUTO(findings) struct findings findings = { 0 };

	render_host_metrics(metrics, monitor->host, monitor->resources);
	if (!monitor->host->devices.count && !monitor->expectations.list.count)
		return;
	monitor_check_host(monitor, &findings);
	render_findings_metrics(metrics, HOST_METRICS, &findings);
}

static void put_physical_read(const struct fabric_watch *watch, struct metrics *metrics)
{
	if (!watch->physical_reads)
		return;

	struct physical_coverage coverage = fabric_physical_coverage(watch->fabric);

	metrics_put_gauge(metrics, FABRIC_METRICS "_physical_timestamp_seconds",
			  "When the physical layer was last read", in_seconds(watch->physical_read_at));
	metrics_put_gauge(metrics, FABRIC_METRICS "_physical_nodes_unread",
			  "Nodes whose physical layer could not be read, or only in part",
			  physical_coverage_unread(&coverage));
}

static void put_fabric(struct monitor *monitor, const struct findings *findings, struct metrics *metrics)
{
	render_fabric_metrics(metrics, monitor->watch.fabric,
			      monitor->watch.options.reads | monitor->watch.physical_reads);
	put_physical_read(&monitor->watch, metrics);
	render_link_metrics(metrics, monitor->watch.fabric);
	render_findings_metrics(metrics, FABRIC_METRICS, findings);
	recent_findings_add(&monitor->recent, findings, clock_read(CLOCK_MONOTONIC));
	render_recent_findings_metrics(metrics, FABRIC_METRICS, &monitor->recent.findings);
	metrics_family(metrics, METRIC_COUNTER, "Sweeps that found the cabling anew", FABRIC_METRICS "_discoveries");
	metrics_put(metrics, NULL, value_of(monitor->watch.discoveries));
}

void monitor_put_metrics(struct monitor *monitor, const struct findings *of_fabric, struct metrics *metrics)
{
	put_part(metrics, HOST_METRICS, &monitor->host_part);
	if (monitor->host)
		put_host(monitor, metrics);
	put_part(metrics, FABRIC_METRICS, &monitor->fabric_part);
	if (monitor->watch.fabric)
		put_fabric(monitor, of_fabric, metrics);
}

void monitor_put_age(struct metrics *metrics, const char *prefix, int64_t finished)
{
	if (!finished)
		return;
	metrics_family(metrics, METRIC_GAUGE, "Time since the last sweep ended", "%s_sweep_age_seconds", prefix);
	metrics_put_real(metrics, NULL, in_seconds(MAX(clock_read(CLOCK_REALTIME) - finished, 0)));
}
