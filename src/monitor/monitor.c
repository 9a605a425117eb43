#include "monitor/monitor.h"

#include "access/expectations.h"
#include "access/fabric.h"
#include "access/files.h"
#include "access/netlink.h"
#include "access/sweep.h"
#include "base/clock.h"
#include "diagnose/absence/remember.h"
#include "diagnose/host/rules.h"
#include "diagnose/physical/evidence.h"
#include "host/processes.h"

enum { HOST_READS = HOST_ADDRESSES | HOST_NETDEV | HOST_ROCE | HOST_COUNTERS };
enum { FABRIC_READS = READ_ERRORS | READ_TRAFFIC | READ_FEC | READ_IDLE_PORTS | READ_MANAGERS };

static int open_host(struct monitor *monitor, struct error *error)
{
	const struct monitor_options *options = monitor->options;

	/* Whether the monitor itself may open a device says nothing about the jobs. */
	unsigned parts = (host_parts_to_check(false) & ~(HOST_ACCESS | HOST_ROCE_MODULES)) | HOST_READS;

	if (expectations_read(&monitor->expectations, &options->expect, options->expect_like, error))
		return -1;
	monitor->resource_parts = options->processes ? READ_HOLDERS | READ_QP_COUNTERS : 0;
	monitor->collector = (struct host_collector){ .sysfs = context_open_sysfs(monitor->context, error),
						      .parts = parts,
						      .exclude = &options->exclude };
	return monitor->collector.sysfs ? 0 : -1;
}

/* The name map is read anew whenever the fabric is opened. */
static int configure_sweeps(struct monitor *monitor, struct error *error)
{
	monitor->watch.oldest_cabling = (int64_t)(monitor->options->rediscover_seconds * SECOND);
	monitor->watch.least_wait_share = monitor->thresholds.congestion;
	monitor->watch.physical_reads = monitor->options->physical ? READ_PHYSICAL : 0;
	monitor->watch.options = (struct sweep_options){
		.reads = FABRIC_READS | (monitor->options->error_details ? READ_ERROR_DETAILS : 0),
		.rechecks_silence = true,
	};
	return context_configure_sweep(monitor->context, &monitor->watch.options, error);
}

static int read_plans(struct monitor *monitor, struct error *error)
{
	struct standing_plan *plan = &monitor->plan;

	FOR_EACH(path, &monitor->options->check.plans)
		if (context_read_plan(monitor->context, &plan->bound, *path, error))
			return -1;
	return 0;
}

/* A plan that no longer fits the fabric's names must not stop the metrics. */
static void bind_plan(struct monitor *monitor)
{
	struct standing_plan *plan = &monitor->plan;
	struct error before = plan->error;

	plan->is_bound = !plan_bind(&plan->bound, monitor->watch.fabric, &plan->error);
	if (plan->is_bound)
		plan_name_switches(&plan->bound, monitor->watch.fabric);
	else if (strcmp(before.message, plan->error.message) != 0)
		context_warn(monitor->context, "the plan is not checked: %s", plan->error.message);
}

int monitor_open(struct monitor *monitor, struct context *context, const struct monitor_options *options,
		 struct error *error)
{
	const struct global_options *global = &context->global;
	bool is_chosen = options->host || options->fabric;

	*monitor = (struct monitor){
		.context = context,
		.options = options,
		.thresholds = default_thresholds(),
		.acceptance.scopes = OF_FABRIC | OF_HOST,
		.host_part.is_watched = is_chosen ? options->host : global->sysroot || !global->from,
		.fabric_part.is_watched = is_chosen ? options->fabric : global->from || !global->sysroot,
	};
	context->watching = true;
	if (fabric_check_read_site_rules(&options->check, &monitor->thresholds, &monitor->acceptance, error) ||
	    (monitor->host_part.is_watched && open_host(monitor, error)))
		return -1;
	if (!monitor->fabric_part.is_watched)
		return 0;
	if (configure_sweeps(monitor, error) || read_plans(monitor, error))
		return -1;
	return global->from && !context_engine(context, error) ? -1 : 0;
}

static void forget_host(struct monitor *monitor)
{
	host_resources_cleanup(&monitor->resources);
	host_cleanup(&monitor->host);
	monitor->resources = NULL;
	monitor->host = NULL;
}

/* Without netlink, as in many containers, only the resources are unknown. */
static int read_host(struct monitor *monitor, struct error *error)
{
	forget_host(monitor);
	monitor->host = host_collect(&monitor->collector, error);
	if (!monitor->host)
		return -1;

	AUTO(netlink)
	struct netlink *nldev = monitor->host->devices.count ? context_open_nldev(monitor->context, error) : NULL;

	if (nldev)
		monitor->resources = host_resources_read(nldev, monitor->host, monitor->resource_parts, error);
	if (monitor->resources)
		host_processes_identify(monitor->resources, monitor->collector.sysfs);
	return 0;
}

/* Another port of this machine may be on another fabric, so it must not stand in while this one is down. */
static void keep_to_port(struct monitor *monitor, const struct local_port *local)
{
	monitor->local = *local;
	monitor->context->fabric.device = monitor->local.device;
	monitor->context->fabric.port = (struct option_number){ true, local->number };
}

static void remember(struct monitor *monitor)
{
	AUTO(fabric) struct fabric *older = monitor->remembered;

	monitor->remembered = remember_cabling(older, monitor->watch.fabric);
}

static int sweep_fabric(struct monitor *monitor, struct error *error)
{
	struct engine *engine = configure_sweeps(monitor, error) ? NULL : context_engine(monitor->context, error);
	uint64_t discoveries = monitor->watch.discoveries;

	if (!engine)
		return -1;
	keep_to_port(monitor, &engine_source(engine)->local);
	if (fabric_watch_sweep(&monitor->watch, engine, error))
		return -1;
	if (port_is_down(monitor->watch.fabric->origin) && !monitor->watch.fabric->is_file)
		return fail(error, "%s port %u is down", monitor->local.device, monitor->local.number);
	if (monitor->watch.discoveries != discoveries && !monitor->watch.fabric->is_file && !monitor->reads_once)
		remember(monitor);
	if (monitor->watch.discoveries != discoveries && monitor->options->check.plans.count)
		bind_plan(monitor);
	return 0;
}

/* A device that was reset needs to be opened again. */
static int read_fabric(struct monitor *monitor, struct error *error)
{
	if (!sweep_fabric(monitor, error))
		return 0;
	fabric_watch_cleanup(&monitor->watch);
	context_close(monitor->context);
	return -1;
}

static void read_part(struct monitor *monitor, struct monitor_part *part,
		      int (*read)(struct monitor *monitor, struct error *error))
{
	int64_t start = clock_read(CLOCK_MONOTONIC);

	if (!part->is_watched)
		return;
	part->has_failed = read(monitor, &part->error) != 0;
	part->duration = clock_read(CLOCK_MONOTONIC) - start;
	part->finished = clock_read(CLOCK_REALTIME);
	part->sweeps++;
}

static bool is_roce_only(const struct host *host)
{
	FOR_EACH(device, &host->devices)
		if (!EVERY(port, &device->ports, host_port_is_ethernet(port)))
			return false;
	return host->devices.count;
}

void monitor_read(struct monitor *monitor)
{
	struct monitor_part *fabric = &monitor->fabric_part;

	read_part(monitor, &monitor->host_part, read_host);
	read_part(monitor, fabric, read_fabric);
	if (fabric->has_failed && !*monitor->local.device && !monitor->options->fabric && monitor->host &&
	    is_roce_only(monitor->host))
		*fabric = (struct monitor_part){ .error = fabric->error };
}

int monitor_require_anything(const struct monitor *monitor, struct error *error)
{
	if (monitor->watch.fabric ||
	    (monitor->host && (monitor->host->devices.count || monitor->expectations.list.count)))
		return 0;
	if (monitor->fabric_part.has_failed || monitor->host_part.has_failed)
		return fail(
			error, "%s",
			(monitor->fabric_part.has_failed ? &monitor->fabric_part : &monitor->host_part)->error.message);
	return fail(error, "%s", host_why_no_devices(monitor->host));
}

void monitor_check_host(const struct monitor *monitor, struct findings *findings)
{
	const struct host_diagnosis diagnosis = { monitor->host, findings, &monitor->expectations, &monitor->acceptance,
						  .quiet_seconds = DEFAULT_QUIET_SECONDS };

	diagnose_host(&diagnosis);
	acceptance_apply(&monitor->acceptance, OF_HOST, findings);
	host_join_by_cause(&diagnosis);
}

void monitor_check_fabric(const struct monitor *monitor, struct findings *findings)
{
	const struct fabric_watch *watch = &monitor->watch;
	bool has_earlier_sweep = watch->has_window || watch->discoveries > 1;

	diagnose(&(struct diagnosis){ .fabric = watch->fabric,
				      .findings = findings,
				      .has_window = watch->has_window,
				      .plan = monitor->plan.is_bound ? &monitor->plan.bound : NULL,
				      .since = monitor->since,
				      .is_physical = monitor->options->physical,
				      .remembered = has_earlier_sweep ? monitor->remembered : NULL,
				      .thresholds = &monitor->thresholds });
	findings->incomplete |= monitor->options->check.plans.count && !monitor->plan.is_bound;
	acceptance_apply(&monitor->acceptance, OF_FABRIC, findings);
	findings_add_evidence(findings, watch->fabric);
}

void monitor_cleanup(struct monitor *monitor)
{
	forget_host(monitor);
	fabric_watch_cleanup(&monitor->watch);
	fabric_cleanup(&monitor->remembered);
	plan_cleanup(&monitor->plan.bound);
	host_collector_cleanup(&monitor->collector);
	recent_findings_cleanup(&monitor->recent);
	acceptance_cleanup(&monitor->acceptance);
	expectations_cleanup(&monitor->expectations);
}
