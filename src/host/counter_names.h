/* One set of names for the counters that each driver names in its own way. */
#pragma once

#include "host/host.h"

struct counter_names {
	struct host_counter_row row;

	/* The drivers' names, with # for a digit, and NULL at the end. Those that one port has add up. */
	const char *const *names;
};

extern const struct counter_names ethernet_counter_names[ETHERNET_COUNTER_COUNT];

/* Those of hw_counters, which end with a zeroed one. */
extern const struct counter_names driver_counter_names[];

/* Each gives NULL if there is none. */
const struct host_counter_row *host_counter_row(const char *file);
const struct counter_names *driver_counter_with_key(const char *key);

bool is_name_of(const struct counter_names *counter, const char *name);

/* A part that is missing adds nothing, and one that could not be read spoils the sum. */
void counter_add(struct value *sum, struct value part);
