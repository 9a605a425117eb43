/* An image whose sweeps go into a history, on clocks that the test moves. */
#pragma once

#include <stdio.h>

#include "support/swept.h"

#include "history/moment.h"
#include "history/query.h"
#include "history/recorder.h"
#include "history/span.h"
#include "render/events.h"
#include "source/image/hardware.h"

enum { HOSTS = 4, RAILS = 4, SPINES = 2, UPLINK = 5, SPARE_PORT = 12, RADIX = 40 };

/* AUTO(recorded) frees a local one. */
struct recorded {
	struct image *image;
	struct source *source;
	struct engine *engine;
	struct recorder recorder;
	struct clocks clocks;
	struct recording last;
	struct error error;
};

static inline struct image_port *port_at(const struct recorded *recorded, const char *name, unsigned number)
{
	return image_port_named(recorded->image, name, number);
}

static inline struct image_node *add_named(struct image *image, uint64_t first_guid, const char *kind, unsigned first,
					   unsigned second)
{
	char name[DESCRIPTION_SIZE];

	snprintf(name, sizeof(name), "%s%u mlx5_%u", kind, first, second);
	if (strcmp(kind, "gpu") == 0)
		return image_add_adapter(image, first_guid + 16 * image->nodes.count, name, 1, SPEED_HDR);
	*strchr(name, ' ') = '\0';
	return image_add_switch(image, first_guid + 16 * image->nodes.count, name, RADIX, SPEED_HDR);
}

/* "gpuH mlx5_R" is at port H of "leafR". Each leaf has a cable to each spine, from UPLINK on. The asker is gpu1. */
static inline struct image *rail_image(uint64_t first_guid)
{
	struct image *image = image_new();
	struct image_node *spines[SPINES];

	for (unsigned spine = 0; spine < SPINES; spine++)
		spines[spine] = add_named(image, first_guid, "spine", spine, 0);
	for (unsigned rail = 0; rail < RAILS; rail++) {
		struct image_node *leaf = add_named(image, first_guid, "leaf", rail, 0);

		for (unsigned spine = 0; spine < SPINES; spine++)
			image_cable(image, &leaf->ports[UPLINK + spine], &spines[spine]->ports[rail + 1]);
		for (unsigned host = 1; host <= HOSTS; host++)
			image_cable(image, &leaf->ports[host],
				    &add_named(image, first_guid, "gpu", host, rail)->ports[1]);
	}
	image->local = image_port_named(image, "gpu1 mlx5_0", 1);
	image_start_sm(image, image->local);
	image_add_hardware(image);
	return image;
}

static inline struct fabric *sweep_now(struct recorded *recorded)
{
	engine_forget_silence(recorded->engine);

	struct fabric *fabric =
		fabric_discover(recorded->engine, &(struct sweep_options){ READ_EVERYTHING }, &recorded->error);

	assert_non_null(fabric);
	return fabric;
}

static inline void pass(struct recorded *recorded, int64_t time)
{
	recorded->clocks.time += time;
	recorded->clocks.uptime += time;
}

static inline int try_recording(struct recorded *recorded, struct recorder *recorder, struct fabric *fabric,
				int64_t age)
{
	recorded->last = (struct recording){ fabric, .clocks = recorded->clocks, .age = age };
	return recorder_read_hardware(recorder, fabric, recorded->engine, &recorded->error)
		       ?: recorder_add_sweep(recorder, &recorded->last, &recorded->error);
}

/* A sweep, 15 s after the last. */
static inline void record(struct recorded *recorded)
{
	AUTO(fabric) struct fabric *fabric = sweep_now(recorded);

	pass(recorded, 15 * SECOND);
	if (try_recording(recorded, &recorded->recorder, fabric, SECOND))
		fail_msg("%s\n", recorded->error.message);
}

/* It takes the image over, and records its first sweep. */
static inline struct recorded start_recording(struct image *image)
{
	struct recorded recorded = { image, image_source(image, false), .clocks = { 20000 * DAY, "a boot", HOUR } };

	recorded.engine = engine_new(recorded.source, &(struct engine_settings){ 0 });
	recorded.recorder = (struct recorder){ history_in_memory("history", &recorded.error), 0, 15 * SECOND };
	assert_non_null(recorded.recorder.history);
	record(&recorded);
	return recorded;
}

static inline void recorded_cleanup(struct recorded *recorded)
{
	recorder_cleanup(&recorded->recorder);
	engine_free(recorded->engine);
	source_free(recorded->source);
}

/* All events as `events` prints them, without their times. */
static inline struct out events_of(struct recorded *recorded)
{
	AUTO(events) struct events events = { 0 };
	struct out text = { 0 };

	assert_int_equal(events_read(&events, recorded->recorder.history, (struct event_choice){ 0, STILL_OPEN },
				     SIZE_MAX, &recorded->error),
			 0);
	FOR_EACH(event, &events.list) {
		out_printf(&text, "%s ", (*event)->rule ?: (*event)->name);
		event_describe_place(&text, *event);
		out_str(&text, ": ");
		event_describe(&text, *event);
		out_char(&text, '\n');
	}
	return text;
}

#define assert_events(recorded, expected) \
	do { \
		AUTO(out) struct out found = events_of(recorded); \
		assert_string_equal(out_string(&found), expected); \
	} while (0)

static inline void count(struct recorded *recorded, struct image_port *port, const char *key, uint64_t value)
{
	image_count(recorded->image, port, key, value, 0);
}

/* The subnet manager has not come by yet. */
static inline void plug(struct recorded *recorded, struct image_port *port, struct image_port *peer)
{
	image_cable(recorded->image, port, peer);
}

static inline void activate(struct recorded *recorded)
{
	image_start_sm(recorded->image, recorded->image->local);
}
