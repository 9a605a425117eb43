/* The host that the options chose. */
#pragma once

#include "context/context.h"
#include "host/collect.h"

/* A line on stderr for each file that could not be read. */
void context_warn_of_host_gaps(struct context *context, const struct host *host);

/* The demo's, the one below --sysroot, or this machine's. A host_collector takes it over. */
struct sysfs *context_open_sysfs(const struct context *context, struct error *error);
