/* What earlier checks saw of a host, as --state keeps it: a record of named numbers for each port, and for the PCI bus.
 */
#pragma once

#include "base/error.h"
#include "host/host.h"
#include "source/sysfs/sysfs.h"

/* AUTO(host_state) frees a local one, if it started zeroed. */
struct host_state {
	struct json_object *document;
	uint64_t now, quiet; /* in seconds: an event is old once the quiet window has passed */
	bool has_changed;
};

struct state_record {
	struct host_state *state;
	struct json_object *numbers;
};

/* A file that is not there is an empty state. One that is not ours is refused, since it would be overwritten. */
int host_state_load(struct host_state *state, const char *path, uint64_t quiet_seconds, struct error *error);
int host_state_save(const struct host_state *state, const char *path, struct error *error);
void host_state_cleanup(struct host_state *state);

struct state_record host_state_of(struct host_state *state, const struct host_device *device,
				  const struct host_port *port);

/* One that is about no port, and is emptied when the machine has started again. */
struct state_record host_state_of_boot(struct host_state *state, const struct host *host, const char *name);

/* They last as long as their numbers do. */
void state_list_keys(struct state_record record, name_list *keys);

struct value state_recall(struct state_record record, const char *key);
void state_remember(struct state_record record, const char *key, uint64_t number);

/* Seconds until the event whose time is at this key is old; 0 if it is, or never happened. */
uint64_t state_time_left(struct state_record record, const char *key);

struct recent_rise {
	uint64_t count, seconds_left; /* both 0 unless the counter rose too fast within the quiet window */
};

/* Keeps track of a counter that may rise by so much in an hour. Its first reading is only a baseline. */
struct recent_rise state_rise(struct state_record record, const char *key, struct value counter,
			      unsigned allowed_per_hour);
