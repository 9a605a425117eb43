/* Clocks that step, two writers, old age and other fabrics: none may lose an event, or invent one. */
#include "support/recorded.h"

#define FIRST_GUID UINT64_C(0x1000)
#define BURST(errors) "errors-rose leaf1 port 5 <-> spine0 port 2: " #errors " symbol errors at leaf1\n"

/* Then a quiet sweep, so that the next is an event of its own. */
static void burst(struct recorded *recorded, uint64_t total)
{
	count(recorded, port_at(recorded, "leaf1", UPLINK), "symbol_errors", total);
	record(recorded);
	record(recorded);
}

static uint64_t errors_at(struct recorded *recorded, int64_t time)
{
	AUTO(image) struct image *image = history_image_at(recorded->recorder.history, time, &recorded->error);

	assert_non_null(image);
	return image_get(image_port_named(image, "leaf1", UPLINK), &port_counters_extended.symbol_errors);
}

TEST(a_clock_that_leaps_ahead_and_back_costs_nothing)
{
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));

	burst(&night, 10);
	night.clocks.time += 3650 * DAY;
	burst(&night, 30);
	night.clocks.time -= 3650 * DAY;
	burst(&night, 60);
	assert_events(&night, BURST(10) BURST(20) BURST(30));
	assert_int_equal(errors_at(&night, night.clocks.time), 60);
	assert_int_equal(errors_at(&night, night.clocks.time - MINUTE), 10);
}

TEST(a_clock_that_is_set_back_keeps_the_order_and_the_later_pass_counts)
{
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));

	burst(&night, 10);
	burst(&night, 30);
	night.clocks.time -= 50 * SECOND;
	burst(&night, 60);
	assert_events(&night, BURST(10) BURST(20) BURST(30));
	assert_int_equal(errors_at(&night, night.clocks.time + 14 * SECOND), 60);
}

TEST(a_boot_with_a_wrong_clock_forgets_nothing)
{
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));

	burst(&night, 10);
	night.clocks = (struct clocks){ night.clocks.time + 3650 * DAY, "another boot", MINUTE };
	record(&night);
	assert_events(&night, BURST(10) "unwatched : nobody watched for 3650.0 days\n");
}

TEST(a_pause_is_an_event_and_what_happened_in_it_is_not_lost)
{
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));

	pass(&night, 3 * HOUR);
	burst(&night, 10);
	assert_events(&night, "unwatched : nobody watched for 3.0 h\n" BURST(10));
}

TEST(a_sweep_that_another_writer_has_overtaken_is_left_out)
{
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));
	struct recorder other = { night.recorder.history };

	burst(&night, 10);

	AUTO(fabric) struct fabric *slow = sweep_now(&night);

	count(&night, port_at(&night, "leaf1", UPLINK), "symbol_errors", 30);
	record(&night);
	pass(&night, SECOND);
	assert_int_equal(try_recording(&night, &other, slow, 16 * SECOND), 0);
	assert_true(night.last.is_overtaken);

	/* One that is not overtaken is added, and the first writer goes on from it. */
	record(&night);
	count(&night, port_at(&night, "leaf1", UPLINK), "symbol_errors", 60);

	AUTO(fabric) struct fabric *fresh = sweep_now(&night);

	pass(&night, 5 * SECOND);
	assert_int_equal(try_recording(&night, &other, fresh, SECOND), 0);
	record(&night);
	assert_events(&night, BURST(10) BURST(20) BURST(30));
	other.history = NULL;
	recorder_cleanup(&other);
}

TEST(a_sweep_that_cannot_be_stored_is_made_up_for_by_the_next)
{
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));
	struct database *database = night.recorder.history->database;

	count(&night, port_at(&night, "leaf1", UPLINK), "symbol_errors", 10);
	database_script(database,
			"CREATE TEMP TRIGGER full BEFORE INSERT ON sweeps BEGIN SELECT RAISE(FAIL, 'full'); END");

	AUTO(fabric) struct fabric *fabric = sweep_now(&night);

	pass(&night, 15 * SECOND);
	assert_int_equal(try_recording(&night, &night.recorder, fabric, SECOND), -1);
	assert_events(&night, "");
	database_script(database, "DROP TRIGGER full");
	record(&night);
	assert_events(&night, BURST(10));
}

TEST(what_is_too_old_goes_and_the_oldest_moment_stays_whole)
{
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));
	struct database *database = night.recorder.history->database;
	int64_t nodes = SELECT_NUMBER(database, "SELECT count(*) FROM nodes");

	night.recorder.keep = 2 * MINUTE;
	burst(&night, 10);
	night.recorder.keep = 0; /* the file remembers */
	image_unplug(night.image, port_at(&night, "gpu4 mlx5_3", 1));
	for (unsigned sweep = 0; sweep < 10; sweep++)
		record(&night);
	burst(&night, 30);
	assert_events(&night, BURST(20));
	assert_int_equal(errors_at(&night, night.clocks.time - 2 * MINUTE), 10);
	assert_null(history_image_at(night.recorder.history, night.clocks.time - 3 * MINUTE, &night.error));
	assert_contains(night.error.message, "does not reach back so far");
	assert_int_equal(SELECT_NUMBER(database, "SELECT count(*) FROM nodes"), nodes - 1);
}

static int record_other_image(struct recorded *night, struct image *image)
{
	AUTO(swept) struct swept other = sweep_image(image, READ_EVERYTHING);

	pass(night, 15 * SECOND);
	return recorder_add_sweep(&night->recorder, &(struct recording){ other.fabric, .clocks = night->clocks },
				  &night->error);
}

static void give_guid(struct image *image, struct image_node *node, uint64_t guid)
{
	image_put(image, node->ports, &node_info.node_guid, guid);
	image_put(image, node->ports, &node_info.system_guid, guid);
}

TEST(a_fabric_is_known_by_most_of_its_nodes)
{
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));
	struct image *other = rail_image(0x9000), *renewed = rail_image(FIRST_GUID);

	/* The asker and one switch were carried over. */
	give_guid(other, other->local->node, image_get(night.image->local->node->ports, &node_info.node_guid));
	give_guid(other, other->nodes.items[0], FIRST_GUID);
	assert_int_equal(record_other_image(&night, other), -1);
	assert_contains(night.error.message, "another fabric");
	assert_events(&night, "");

	FOR_EACH(node, &renewed->nodes)
		if ((*node)->type == NODE_TYPE_SWITCH)
			give_guid(renewed, *node, 0x50000 + (*node)->index);
	assert_int_equal(record_other_image(&night, renewed), 0);
}

TEST(no_key_is_stored)
{
	struct image *image = rail_image(FIRST_GUID);

	image_put(image, image->local, &port_info.m_key, UINT64_C(0x1122334455667788));
	image_put(image, image->local, &sm_info.sm_key, UINT64_C(0x1122334455667788));

	AUTO(recorded) struct recorded night = start_recording(image);
	const char *sql = "SELECT count(*) FROM versions WHERE instr(hex(bytes), ?)";

	assert_int_equal(SELECT_NUMBER(night.recorder.history->database, sql, SQL_TEXT("11223344")), 0);
	assert_int_not_equal(SELECT_NUMBER(night.recorder.history->database, sql, SQL_TEXT("6C656166")),
			     0); /* "leaf" */
}

TEST(a_file_that_is_upgraded_under_its_writer_is_left_alone)
{
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));
	AUTO(fabric) struct fabric *fabric = sweep_now(&night);
	struct history *history = night.recorder.history;

	database_script(history->database, "PRAGMA user_version = 2");
	pass(&night, 15 * SECOND);
	night.last = (struct recording){ fabric, .clocks = night.clocks };
	assert_int_equal(recorder_add_sweep(&night.recorder, &night.last, &night.error), -1);
	assert_contains(night.error.message, "version 2");
	assert_int_equal(history_last(history).id, history_first(history).id);
}

TEST(an_event_that_is_dated_in_the_future_grows_old_all_the_same)
{
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));
	AUTO(events) struct events of_two_minutes = { 0 }, of_one = { 0 };
	struct history *history = night.recorder.history;

	night.clocks.time += 400 * DAY;
	burst(&night, 10);
	night.clocks.time -= 400 * DAY;
	for (unsigned sweep = 0; sweep < 4; sweep++)
		record(&night);
	events_load(&of_two_minutes, history, NULL, night.clocks.time - 2 * MINUTE, STILL_OPEN);
	events_load(&of_one, history, NULL, night.clocks.time - MINUTE, STILL_OPEN);
	assert_int_equal(of_two_minutes.list.count, 1);
	assert_int_equal(of_one.list.count, 0);
	assert_events(&night, BURST(10));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_clock_that_leaps_ahead_and_back_costs_nothing),
		cmocka_unit_test(a_clock_that_is_set_back_keeps_the_order_and_the_later_pass_counts),
		cmocka_unit_test(a_boot_with_a_wrong_clock_forgets_nothing),
		cmocka_unit_test(a_pause_is_an_event_and_what_happened_in_it_is_not_lost),
		cmocka_unit_test(a_sweep_that_another_writer_has_overtaken_is_left_out),
		cmocka_unit_test(a_sweep_that_cannot_be_stored_is_made_up_for_by_the_next),
		cmocka_unit_test(what_is_too_old_goes_and_the_oldest_moment_stays_whole),
		cmocka_unit_test(a_fabric_is_known_by_most_of_its_nodes),
		cmocka_unit_test(no_key_is_stored),
		cmocka_unit_test(a_file_that_is_upgraded_under_its_writer_is_left_alone),
		cmocka_unit_test(an_event_that_is_dated_in_the_future_grows_old_all_the_same),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
