/* The host and the fabric that the options chose, read again and again. One that fails is tried anew each time. */
#pragma once

#include "access/host.h"
#include "check/fabric.h"
#include "diagnose/host/expect.h"
#include "diagnose/plan/plan.h"
#include "diagnose/recent.h"
#include "fabric/watch.h"
#include "host/resources.h"
#include "render/metrics/writer.h"

struct monitor_options {
	bool host, fabric; /* with neither, whatever there is */
	bool processes, error_details, physical;
	struct option_list exclude, expect;
	const char *expect_like;
	double rediscover_seconds;
	struct fabric_check_options check; /* only its site rules and plans */
};

/* How the last read of the host or of the fabric went. */
struct monitor_part {
	bool is_watched, has_failed;
	struct error error;
	uint64_t sweeps;
	int64_t duration, finished; /* the second since the epoch */
};

/* The plans of the options, bound anew to each discovery. */
struct standing_plan {
	struct plan bound;
	bool is_bound;
	struct error error; /* why it is not */
};

/* AUTO(monitor) frees a local one, if it started zeroed. */
struct monitor {
	struct context *context;
	const struct monitor_options *options;
	struct monitor_part host_part, fabric_part;

	struct host_collector collector;
	struct expectations expectations;
	enum resource_parts resource_parts; /* may be changed between reads */
	struct host *host;		    /* this and the next are NULL unless they were read */
	struct host_resources *resources;

	struct fabric_watch watch;
	bool reads_once;	    /* its owner may set this: no cabling is then remembered */
	struct fabric *remembered;  /* its cabling, with all that earlier sweeps had and it has lost */
	const struct fabric *since; /* its owner may set this, as in struct diagnosis */
	struct standing_plan plan;
	struct recent_findings recent;
	struct thresholds thresholds;
	struct acceptance acceptance;
	struct local_port local; /* the one that was first opened */
};

/* Fails for options or files that are wrong. */
int monitor_open(struct monitor *monitor, struct context *context, const struct monitor_options *options,
		 struct error *error);
void monitor_read(struct monitor *monitor);
void monitor_cleanup(struct monitor *monitor);

/* Fails if the last read gave neither a device nor a fabric. */
int monitor_require_anything(const struct monitor *monitor, struct error *error);

/* Of what was last read, which must be there. */
void monitor_check_host(const struct monitor *monitor, struct findings *findings);
void monitor_check_fabric(const struct monitor *monitor, struct findings *findings);

/* All that was last read. The findings are monitor_check_fabric()'s, and are remembered as recent. */
void monitor_put_metrics(struct monitor *monitor, const struct findings *of_fabric, struct metrics *metrics);

#define HOST_METRICS "rdma"
#define FABRIC_METRICS "infiniband"

/* Of a part that finished then; nothing if that is 0. */
void monitor_put_age(struct metrics *metrics, const char *prefix, int64_t finished);
