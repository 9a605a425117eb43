/* A plan may spell a name otherwise than its node does. */
#pragma once

#include "diagnose/plan/plan.h"
#include "fabric/hosts.h"

/* Where "gpu01 mlx5_0", "gpu01/mlx5_0", "gpu01:mlx5_0" or "gpu01-ib0" goes on with the device; else its end. */
const char *device_in(const char *name);

/* These give NULL if the fabric has none. */
const struct fabric_host *host_in(const struct hosts *hosts, const char *name);
const node_list *find_named(const struct plan *plan, const struct hosts *hosts, const char *name);

bool is_director(const struct plan *plan, const char *name);
