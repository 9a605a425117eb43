/* The ports of a fabric, each with the labels that all its samples have. */
#pragma once

#include "fabric/properties.h"
#include "render/metrics/writer.h"

struct series {
	const struct port *port;
	const char *labels; /* escaped */
};

typedef VECTOR(struct series) series_list;

/* The switches, or all the other nodes. */
struct group {
	struct metrics *metrics;
	const char *kind;
	bool is_switches;
	unsigned reads; /* enum sweep_reads: what needs others has no metrics */
	series_list ends, ports;
	struct arena arena;
};

void groups_fill(struct group *switches, struct group *others, const struct fabric *fabric);
void group_cleanup(struct group *group);

/* The name comes after infiniband_KIND_. */
void group_begin_family(const struct group *group, enum metric_type type, const char *name, const char *help);

/* A copy, to add to. */
struct labels series_labels(const struct group *group, const struct series *series);
void series_put(const struct group *group, const struct series *series, struct value value);
void series_put_real(const struct group *group, const struct series *series, double value);

/* Those of the registry that name a metric. */
void group_put_properties(const struct group *group);

/* What NVIDIA's devices tell that is no property: fans, supplies, and counts of bit errors. */
void group_put_hardware(const struct group *group);
