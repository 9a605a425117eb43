/* An image, swept and diagnosed on its virtual clock. */
#pragma once

#include "support/unit.h"

#include "base/clock.h"
#include "diagnose/rules.h"
#include "fabric/sweep.h"
#include "fabric/utilisation.h"
#include "fabric/watch.h"
#include "source/image/builder.h"

/* AUTO(swept) frees a local one, and the image with it. */
struct swept {
	struct source *source;
	struct engine *engine;
	struct fabric *fabric, *opening;
	struct findings findings;
};

static inline struct swept sweep_image(struct image *image, unsigned reads)
{
	struct swept swept = { .source = image_source(image, false) };
	struct error error;

	swept.engine = engine_new(swept.source, &(struct engine_settings){ 0 });
	swept.fabric = fabric_discover(swept.engine,
				       &(struct sweep_options){ .reads = reads, .rechecks_silence = true }, &error);
	if (!swept.fabric) {
		fail_msg("%s\n", error.message);
		abort();
	}
	return swept;
}

#define CHECK_READS (READ_EVERYTHING & ~READ_IDLE_PORTS)

/* The rest of what `check` does after its sweep, with a window of one second. */
static inline void finish_check(struct swept *swept)
{
	const struct sweep_options options = { .reads = CHECK_READS, .rechecks_silence = true };
	struct error error;

	engine_sleep(swept->engine, SECOND);
	assert_int_equal(fabric_close_window(&swept->fabric, &swept->opening, swept->engine, &options, &error), 0);
	assert_int_equal(fabric_read_causes(swept->fabric, swept->engine, default_thresholds().congestion, &error), 0);
	diagnose(&(struct diagnosis){
		.fabric = swept->fabric, .findings = &swept->findings, .has_window = true, .opening = swept->opening });
}

static inline struct swept check_image(struct image *image)
{
	struct swept swept = sweep_image(image, CHECK_READS);

	finish_check(&swept);
	return swept;
}

static inline void swept_cleanup(struct swept *swept)
{
	findings_cleanup(&swept->findings);
	fabric_cleanup(&swept->fabric);
	fabric_cleanup(&swept->opening);
	engine_free(swept->engine);
	source_free(swept->source);
}

static inline struct image_port *image_port_named(struct image *image, const char *name, unsigned number)
{
	FOR_EACH(node, &image->nodes)
		if (strcmp((char *)image_bytes(image, (*node)->ports, &node_description.record, 0), name) == 0)
			return &(*node)->ports[number];
	fail_msg("no node is named %s\n", name);
	abort();
}

/* The findings are exactly these, written as "link-slow leaf01/5 spine01/1; no-sm". */
#define assert_findings(swept, expected) \
	do { \
		AUTO(out) struct out found = list_findings(&(swept)->findings); \
		assert_string_equal(out_string(&found), expected); \
	} while (0)

static inline struct out list_findings(const struct findings *findings)
{
	struct out text = { 0 };

	FOR_EACH(finding, &findings->list) {
		out_printf(&text, "%s%s", text.used ? "; " : "", (*finding)->rule->name);
		FOR_EACH(port, &(*finding)->ports)
			out_printf(&text, " %s/%u", port->name, port->number);
	}
	return text;
}
