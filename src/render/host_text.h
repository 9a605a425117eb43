/* The host's model as tables. A value that could not be read is "?"; one that does not apply is "-". */
#pragma once

#include "base/out.h"
#include "host/host.h"

/* A line for each port, and then one for each device that cannot be used. */
void render_host_ports(struct out *out, const struct host *host);

void render_host_gids(struct out *out, const struct host *host);
void render_host_counters(struct out *out, const struct host *host);
