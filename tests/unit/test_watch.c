/* Repeat sweeps of a fabric that changes, also in the middle of one. */
#include "support/swept.h"

#include "fabric/counters.h"
#include "fabric/physical/physical.h"
#include "fabric/watch.h"
#include "source/image/hardware.h"

struct scene {
	struct image *image;
	struct source *source;
	struct engine *engine;
	struct fabric_watch watch;
	struct image_port *one, *other; /* adapters with 11 and 22 symbol errors */
};

static struct scene scene_of(struct image *image)
{
	struct scene scene = { .image = image };

	scene.one = &scene.image->nodes.items[5]->ports[1];
	scene.other = &scene.image->nodes.items[6]->ports[1];
	image_count(scene.image, scene.one, "symbol_errors", 11, 0);
	image_count(scene.image, scene.other, "symbol_errors", 22, 0);
	scene.image->network.service = 20 * MICROSECOND;
	scene.source = image_source(scene.image, false);
	scene.engine = engine_new(scene.source, &(struct engine_settings){ 0 });
	scene.watch = (struct fabric_watch){ { .reads = READ_ERRORS | READ_MANAGERS }, 300 * SECOND };
	return scene;
}

static void scene_cleanup(struct scene *scene)
{
	fabric_watch_cleanup(&scene->watch);
	engine_free(scene->engine);
	source_free(scene->source);
}

/* Gives whether it had to discover. */
static bool sweep(struct scene *scene)
{
	uint64_t before = scene->watch.discoveries;
	struct error error;

	engine_sleep(scene->engine, SECOND);
	assert_int_equal(fabric_watch_sweep(&scene->watch, scene->engine, &error), 0);
	return scene->watch.discoveries > before;
}

static const struct port *seen(const struct scene *scene, const struct image_port *port)
{
	return &fabric_node_of_guid(scene->watch.fabric, image_get(port->node->ports, &node_info.node_guid))->ports[1];
}

static void swap_lids(struct scene *scene)
{
	uint64_t lid = image_get(scene->one, &port_info.lid);

	image_put(scene->image, scene->one, &port_info.lid, image_get(scene->other, &port_info.lid));
	image_put(scene->image, scene->other, &port_info.lid, lid);
}

TEST(swapped_lids_give_no_port_the_others_counters)
{
	AUTO(scene) struct scene scene = scene_of(image_fat_tree(8, 4, 1, SPEED_NDR));

	sweep(&scene);
	assert_false(sweep(&scene));
	swap_lids(&scene);
	assert_true(sweep(&scene));
	assert_true(value_is(port_counter(seen(&scene, scene.one), COUNTER_SYMBOL_ERRORS), 11));
	assert_true(value_is(port_counter_rise(seen(&scene, scene.one), COUNTER_SYMBOL_ERRORS).gain, 0));
	assert_true(value_is(port_counter_rise(seen(&scene, scene.other), COUNTER_SYMBOL_ERRORS).gain, 0));
}

static void swap_at_last_node(void *owner, const struct fabric *so_far)
{
	struct scene *scene = owner;

	if (so_far->nodes.count == scene->image->nodes.count)
		swap_lids(scene);
}

TEST(lids_that_move_during_a_discovery_lose_their_counters)
{
	AUTO(scene) struct scene scene = scene_of(image_fat_tree(8, 4, 1, SPEED_NDR));

	scene.one = &scene.image->nodes.items[1]->ports[1];
	scene.watch.options.progress = swap_at_last_node;
	scene.watch.options.watcher = &scene;
	sweep(&scene);
	assert_false(value_known(port_counter(seen(&scene, scene.one), COUNTER_SYMBOL_ERRORS)));
	scene.watch.options.progress = NULL;
	assert_true(sweep(&scene));
	assert_true(value_is(port_counter(seen(&scene, scene.other), COUNTER_SYMBOL_ERRORS), 22));
}

TEST(each_change_costs_one_discovery)
{
	AUTO(scene) struct scene scene = scene_of(image_fat_tree(8, 4, 1, SPEED_NDR));
	struct image *image = scene.image;
	struct image_port *uplink = &scene.one->peer->node->ports[8], *spine = uplink->peer;

#define NOTICED(change) \
	do { \
		(change); \
		assert_true(sweep(&scene)); \
		assert_false(sweep(&scene)); \
	} while (0)
	NOTICED(image_put(image, image->local, &sm_info.activity_count, 1000));
	NOTICED(image_put(image, image->local, &sm_info.activity_count, 3));
	NOTICED(image_train(image, uplink, 2, SPEED_NDR));
	NOTICED(image_count(image, uplink, "link_downed", 1, 0));
	NOTICED(image_unplug(image, uplink));
	NOTICED(image_cable(image, uplink, spine));
	NOTICED(image_start_sm(image, image->local));
	NOTICED(scene.one->node->faults.silent = true);
	NOTICED(scene.one->node->faults.silent = false);
	NOTICED(image_put(image, scene.one->node->ports, &node_info.node_guid, 0x1234));
	NOTICED(engine_sleep(scene.engine, 300 * SECOND));
}

TEST(a_large_fabric_shows_a_disabled_link_within_its_turns)
{
	AUTO(scene) struct scene scene = scene_of(image_fat_tree(24, 12, 12, SPEED_NDR));
	unsigned discoveries = 0;

	sweep(&scene);
	image_unplug(scene.image, &scene.image->nodes.items[scene.image->nodes.count - 1]->ports[24]);
	for (unsigned turn = 0; turn < 4; turn++)
		discoveries += sweep(&scene);
	assert_int_equal(discoveries, 1);
}

TEST(a_port_that_waits_is_asked_for_its_tick)
{
	AUTO(scene) struct scene scene = scene_of(image_fat_tree(8, 4, 1, SPEED_NDR));

	scene.watch.least_wait_share = 0.1;
	image_put(scene.image, scene.one, &samples_control.tick, 31);
	image_count(scene.image, scene.one, "xmit_wait", 0, 0.25 * 400e9 / 8 / 32);
	sweep(&scene);
	sweep(&scene);
	assert_in_range((int)(1000 * port_wait_share(seen(&scene, scene.one))), 245, 255);
	assert_null(port_reading(seen(&scene, scene.other), &samples_control.record));
}

static int module_celsius(const struct scene *scene)
{
	return (int)port_module(seen(scene, scene->one)).temperature.now.number;
}

TEST(the_physical_layer_is_read_every_five_minutes_and_outlasts_a_discovery)
{
	struct image *image = image_fat_tree(8, 4, 1, SPEED_NDR);

	image_add_hardware(image);

	AUTO(scene) struct scene scene = scene_of(image);

	scene.watch.physical_reads = READ_PHYSICAL;
	image_put_register(image, scene.one, &module_info.temperature, 0, 40 * 256);
	sweep(&scene);
	image_put_register(image, scene.one, &module_info.temperature, 0, 70 * 256);
	swap_lids(&scene);
	assert_true(sweep(&scene));
	engine_sleep(scene.engine, 290 * SECOND);
	sweep(&scene);
	assert_int_equal(module_celsius(&scene), 40);
	engine_sleep(scene.engine, 10 * SECOND);
	sweep(&scene);
	assert_int_equal(module_celsius(&scene), 70);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(swapped_lids_give_no_port_the_others_counters),
		cmocka_unit_test(lids_that_move_during_a_discovery_lose_their_counters),
		cmocka_unit_test(each_change_costs_one_discovery),
		cmocka_unit_test(a_large_fabric_shows_a_disabled_link_within_its_turns),
		cmocka_unit_test(a_port_that_waits_is_asked_for_its_tick),
		cmocka_unit_test(the_physical_layer_is_read_every_five_minutes_and_outlasts_a_discovery),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
