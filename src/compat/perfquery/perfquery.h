/* One run of perfquery: which counters of which ports, and what was read. */
#pragma once

#include "compat/target_node.h"
#include "fields/pma.h"
#include "mad/query.h"

struct perf_port {
	uint8_t number;
	const struct record *layout; /* NULL if it could not be told */
	struct mad_reply counters, reset;
};

struct perf_job {
	struct target_node node;
	const struct record *group;
	uint64_t capabilities; /* the performance agent's */
	VECTOR(struct perf_port) ports;
	bool as_sum;
};

/* collect.c. A port that fails is named on stderr and keeps the cause in its reply; it is no error of these. */
int perf_read_capabilities(struct perf_job *job, struct error *error);
int perf_add_every_port(struct perf_job *job, struct error *error);
int perf_find_fec_layouts(struct perf_job *job, struct error *error);
int perf_read(struct perf_job *job, struct error *error);
int perf_reset(struct perf_job *job, uint64_t mask, struct error *error); /* only the ports that were read */

/* print.c */
int perf_print(const struct perf_job *job, struct error *error);
void perf_print_resets(const struct perf_job *job);
