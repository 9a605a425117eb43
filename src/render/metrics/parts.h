/* The metrics of a fabric, of a host, and of what a check found in either. */
#pragma once

#include "diagnose/findings.h"
#include "fabric/fabric.h"
#include "host/resources.h"
#include "render/metrics/writer.h"

void render_fabric_metrics(struct metrics *metrics, const struct fabric *fabric);

/* The resources may be NULL. */
void render_host_metrics(struct metrics *metrics, const struct host *host, const struct host_resources *resources);

/* The names start with the prefix. */
void render_findings_metrics(struct metrics *metrics, const char *prefix, const struct findings *findings);
