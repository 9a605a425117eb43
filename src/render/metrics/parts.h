/* The metrics of a fabric, of a host, and of what a check found in either. */
#pragma once

#include "diagnose/findings.h"
#include "fabric/fabric.h"
#include "host/resources.h"
#include "render/metrics/writer.h"

/* A port is known by this GUID and its number. */
static inline uint64_t metric_guid_of(const struct port *port)
{
	return end_port(port)->guid ?: port->node->guid;
}

/* Of what these reads (enum sweep_reads) give. */
void render_fabric_metrics(struct metrics *metrics, const struct fabric *fabric, unsigned reads);
void render_link_metrics(struct metrics *metrics, const struct fabric *fabric);

/* The resources may be NULL. */
void render_host_metrics(struct metrics *metrics, const struct host *host, const struct host_resources *resources);

/* The names start with the prefix. */
void render_findings_metrics(struct metrics *metrics, const char *prefix, const struct findings *findings);
void render_recent_findings_metrics(struct metrics *metrics, const char *prefix, const struct findings *recent);
