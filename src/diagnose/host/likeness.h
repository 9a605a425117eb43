/* Which devices and ports of a host can be held against each other. */
#pragma once

#include "diagnose/findings.h"
#include "host/host.h"

/* NULL if nothing tells, as for Soft-RoCE. */
const char *host_model_of(const struct host_device *device, struct findings *findings);

/* Ports with the same text are of one kind. */
const char *host_port_likeness(const struct host_device *device, const struct host_port *port,
			       struct findings *findings);
