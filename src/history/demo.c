#include "history/demo.h"

#include "diagnose/absence/remember.h"
#include "diagnose/rules.h"
#include "fabric/sweep.h"
#include "fabric/utilisation.h"
#include "fields/vendor.h"
#include "history/hardware.h"
#include "history/recorder.h"
#include "source/image/builder.h"
#include "source/image/demo.h"

/* How the demo differed from what it is now, so many minutes ago. */
static const struct scene {
	unsigned minutes_ago;
	unsigned flaps; /* of leaf02 port 9, so far */
	bool flapper_is_down, spine_is_off, has_old_module, is_congested, cable_is_bad;
} scenes[] = {
	{ 7 * 24 * 60, .has_old_module = true },
	{ 24 * 60 + 1, .has_old_module = true },
	{ 542, .flaps = 1, .has_old_module = true },
	{ 481, .flaps = 1, .has_old_module = true, .spine_is_off = true },
	{ 477, .flaps = 1, .has_old_module = true },
	{ 395, .flaps = 2, .has_old_module = true, .flapper_is_down = true },
	{ 394, .flaps = 2, .has_old_module = true },
	{ 253, .flaps = 3, .has_old_module = true },
	{ 112, .flaps = 3 },
	{ 61, .flaps = 3 },
	{ 38, .flaps = 3, .is_congested = true },
	{ 1, .flaps = 3, .is_congested = true, .cable_is_bad = true },
};

static struct image_node *node_named(struct image *image, const char *name)
{
	struct image_node **node = image->nodes.items;

	while (strcmp((char *)image_bytes(image, (*node)->ports, &node_description.record, 0), name) != 0)
		node++;
	return *node;
}

static void stop_counting(struct image_port *port, const char *key)
{
	for (struct image_counter *counter = port->counters; counter; counter = counter->next)
		if (strcmp(counter->key, key) == 0)
			*counter = (struct image_counter){ counter->next, key };
}

/* Its two ports share it. */
static void put_old_module(struct image_port *first)
{
	for (struct image_port *port = first; port <= first + 1; port++) {
		const struct reading *info = readings_find_field(port->readings, &module_info.serial);

		memcpy((uint8_t *)field_bytes(&module_info.serial, info->bytes), "MT2241FT00077   ",
		       module_info.serial.width / 8);
	}
}

static struct image *image_of(const struct scene *scene, int64_t now)
{
	struct image *image = demo_image();
	struct image_port *flapper = &node_named(image, "leaf02")->ports[9];
	struct image_node *spine = node_named(image, "spine05");

	image->start_time = now - now % MINUTE - scene->minutes_ago * MINUTE;
	image_count(image, flapper, "link_downed", scene->flaps, 0);
	image_count(image, flapper->peer, "link_downed", scene->flaps, 0);
	image_count(image, flapper, "symbol_errors", UINT64_C(32) * scene->flaps, 0);
	if (scene->has_old_module)
		put_old_module(&node_named(image, "leaf03")->ports[21]);
	if (scene->flapper_is_down)
		image_unplug(image, flapper);
	for (unsigned number = 1; scene->spine_is_off && number <= spine->port_count; number++)
		image_unplug(image, &spine->ports[number]);
	FOR_EACH(node, &image->nodes)
		for (unsigned number = 1; !scene->is_congested && number <= (*node)->port_count; number++)
			stop_counting(&(*node)->ports[number], "xmit_wait");
	FOR_EACH_COUNTER_IN(counter, scene->cable_is_bad ? 0 : counters_with(ROLES_OF_ERRORS))
		stop_counting(&node_named(image, "leaf07")->ports[39], counter_field(counter)->key);
	return image;
}

static int record_scene(struct recorder *recorder, const struct scene *scene, int64_t now, struct fabric **remembered,
			struct error *error)
{
	AUTO(source) struct source *source = image_source(image_of(scene, now), false);
	AUTO(engine) struct engine *engine = engine_new(source, &(struct engine_settings){ 0 });
	AUTO(fabric)
	struct fabric *fabric =
		fabric_discover(engine, &(struct sweep_options){ READ_EVERYTHING | HARDWARE_READS }, error);
	AUTO(findings) struct findings findings = { 0 };

	if (!fabric ||
	    recorder_add_sweep(recorder, &(struct recording){ fabric, .clocks.time = fabric->started }, error))
		return -1;
	engine_sleep(engine, SECOND);
	if (fabric_read_counters(fabric, engine, READ_ERRORS | READ_TRAFFIC, error) ||
	    fabric_read_causes(fabric, engine, default_thresholds().congestion, error))
		return -1;

	AUTO(fabric) struct fabric *older = *remembered;

	diagnose(&(struct diagnosis){ fabric, &findings, .has_window = true, .remembered = older });
	*remembered = remember_cabling(older, fabric);
	return recorder_add_findings(recorder, &findings, true, error);
}

struct history *demo_history(struct error *error)
{
	AUTO(recorder)
	struct recorder recorder = { history_in_memory("the demo's history", error), 0, 7 * DAY };
	struct history *history = recorder.history;
	int64_t now = clock_read(CLOCK_REALTIME);
	AUTO(fabric) struct fabric *remembered = NULL;

	for (size_t at = 0; history && at < COUNT_OF(scenes); at++)
		if (record_scene(&recorder, &scenes[at], now, &remembered, error))
			return NULL;
	recorder.history = NULL;
	return history;
}
