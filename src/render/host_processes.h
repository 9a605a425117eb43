/* The processes that hold a host's resources. The resources are NULL where there is no kernel to ask. */
#pragma once

#include "base/json.h"
#include "host/resources.h"

/* A blank line and a table; nothing if there are none. */
void render_host_processes(struct out *out, const struct host *host, const struct host_resources *resources);

/* The member "processes" of one device, which is null if they are not known. */
void render_device_processes_json(struct json *json, const struct device_resources *device);
