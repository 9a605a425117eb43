/* The options that `metrics`, `serve` and `top` share. */
#pragma once

#include "context/command.h"
#include "monitor/monitor.h"

struct watching_options {
	struct monitor_options monitor;
	double interval_seconds;
	const char *listen, *keep;	  /* of serve */
	const char *view, *sort, *filter; /* this and the rest of top */
	struct option_number count, limit;
};

#define WATCHING(member) INTO(struct watching_options, member)

enum { DAY_SECONDS = 86400, REDISCOVER_SECONDS = 300 };

/* clang-format off */
#define SUBJECT_ROWS \
	{ "host", WATCHING(monitor.host), .help = "Watch this machine's devices (default: and the fabric, if there is one)" }, \
	{ "fabric", WATCHING(monitor.fabric), .help = "Watch the fabric" }, \
	{ "physical", WATCHING(monitor.physical), .help = "Read modules, error rates and chassis too, every five minutes" }, \
	{ "exclude", 0, "PATTERN", WATCHING(monitor.exclude), .help = "Do not read these devices: 'mlx5_[45],irdma*'" }, \
	{ "skip", 0, "RULE[,RULE]", WATCHING(monitor.check.skip), .help = "Leave out the findings of these rules" }, \
	{ "accept", 0, "FILE", WATCHING(monitor.check.accept), .help = "Leave out the findings that this file lists" }, \
	{ "threshold", 0, "NAME=VALUE", WATCHING(monitor.check.thresholds), .help = "Change a limit, as 'check' does" }

#define EXPORT_ROWS \
	{ "expect", 0, "PORTS", WATCHING(monitor.expect), .help = "Check the host for these too, as 'host --expect' does" }, \
	{ "expect-like", 0, "FILE", WATCHING(monitor.expect_like), .help = "And for what this saved 'host --json' has" }, \
	{ "processes", WATCHING(monitor.processes), .help = "Export each process's resources, and QP counters" }, \
	{ "error-details", WATCHING(monitor.error_details), .help = "Export PortRcvErrorDetails, at one more request a port" }

#define PACE_ROWS(default_interval) \
	{ "interval", 0, "SECONDS", WATCHING(interval_seconds), .maximum = DAY_SECONDS, \
	  .help = "Start a sweep this often (default " default_interval ")" }, \
	{ "rediscover", 0, "SECONDS", WATCHING(monitor.rediscover_seconds), .maximum = DAY_SECONDS, \
	  .help = "Find the cabling anew this often, even if no change shows (default 300)" }
/* clang-format on */

extern const struct command top_command, serve_command;
