/* `top` and `serve` are declared here and run by programs of their own, so that no other command loads their libraries.
 */
#pragma once

#include "context/command.h"
#include "context/monitor.h"

struct watching_options {
	struct monitor_options monitor;
	double interval_seconds;
	const char *listen;		  /* of serve */
	const char *view, *sort, *filter; /* this and the rest of top */
	struct option_number count, limit;
};

extern const struct command top_command, serve_command;
