/* What is told of a fabric's changes: one event for each cause, and none that did not happen. */
#include "support/recorded.h"

#include "diagnose/accept.h"
#include "history/verdict.h"

#define FIRST_GUID UINT64_C(0x1000)

static void rename_node(struct recorded *recorded, struct image_node *node, const char *name)
{
	snprintf((char *)image_bytes(recorded->image, node->ports, &node_description.record, 0), DESCRIPTION_SIZE, "%s",
		 name);
}

TEST(a_fabric_that_only_carries_traffic_adds_nothing_but_its_sweeps)
{
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));
	struct database *database = night.recorder.history->database;
	int64_t versions = SELECT_NUMBER(database, "SELECT count(*) FROM versions");

	count(&night, port_at(&night, "leaf1", 2), "xmit_data", 123456);
	count(&night, port_at(&night, "leaf1", 2), "fec_corrected_symbols", 99);
	image_put(night.image, night.image->local, &sm_info.activity_count, 5);
	record(&night);
	assert_events(&night, "");
	assert_int_equal(SELECT_NUMBER(database, "SELECT (SELECT count(*) FROM versions) + count(*) FROM drafts"),
			 versions);
}

TEST(a_host_that_boots_step_by_step_is_one_line_off_and_one_on)
{
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));
	struct image_port *adapters[RAILS], *leaves[RAILS];
	char name[DESCRIPTION_SIZE];

	for (unsigned rail = 0; rail < RAILS; rail++) {
		snprintf(name, sizeof(name), "gpu3 mlx5_%u", rail);
		adapters[rail] = port_at(&night, name, 1);
		leaves[rail] = adapters[rail]->peer;
		image_unplug(night.image, adapters[rail]);
		count(&night, leaves[rail], "link_downed", 1);
	}
	record(&night);
	count(&night, leaves[0], "link_downed", 2);
	record(&night);
	for (unsigned rail = 0; rail < RAILS; rail++) {
		rename_node(&night, adapters[rail]->node, "MT4123 ConnectX6 Mellanox Technologies");
		plug(&night, adapters[rail], leaves[rail]);
		if (rail % 2)
			record(&night);
	}
	for (unsigned rail = 0; rail < RAILS; rail++) {
		snprintf(name, sizeof(name), "gpu3 mlx5_%u", rail);
		rename_node(&night, adapters[rail]->node, name);
	}
	activate(&night);
	record(&night);
	assert_events(&night, "node-removed gpu3 (4 adapters) with 4 links: \n"
			      "node-added gpu3 (4 adapters) with 4 links: back after 30 s\n");
}

static void record_findings(struct recorded *recorded)
{
	AUTO(fabric) struct fabric *fabric = sweep_now(recorded);
	AUTO(findings) struct findings findings = { 0 };

	pass(recorded, 15 * SECOND);
	assert_int_equal(try_recording(recorded, &recorded->recorder, fabric, SECOND), 0);
	diagnose(&(struct diagnosis){ fabric, &findings });
	assert_int_equal(recorder_add_findings(&recorded->recorder, &findings, true, &recorded->error), 0);
}

TEST(a_finding_that_passes_with_the_rerouting_is_no_event_and_one_that_stays_is)
{
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));
	struct image_node *behind = port_at(&night, "gpu2 mlx5_1", 0)->node,
			  *hung = port_at(&night, "gpu3 mlx5_3", 0)->node;

	plug(&night, port_at(&night, "leaf1", SPARE_PORT), port_at(&night, "spine1", SPARE_PORT));
	behind->faults.pma_silent = hung->faults.pma_silent = true;
	record_findings(&night);
	image_unplug(night.image, port_at(&night, "leaf1", SPARE_PORT));
	behind->faults.pma_silent = false;
	record_findings(&night);
	record_findings(&night);
	hung->faults.pma_silent = false;
	record_findings(&night);
	assert_events(&night, "link-added spine1 port 12 <-> leaf1 port 12: \n"
			      "link-removed spine1 port 12 <-> leaf1 port 12: \n"
			      "counters-unread gpu3 mlx5_3: warning, for 15 s. Its performance agent did not give all "
			      "counters of 1 port.\n");
}

TEST(a_node_is_out_of_sight_only_if_two_sweeps_miss_it)
{
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));
	struct image_node *node = port_at(&night, "gpu2 mlx5_1", 0)->node;
	static const bool is_silent[] = { true, false, true, true, false };

	for (size_t sweep = 0; sweep < COUNT_OF(is_silent); sweep++) {
		node->faults.silent = is_silent[sweep];
		record(&night);
	}
	assert_events(&night, "node-unseen gpu2 mlx5_1: \nnode-seen gpu2 mlx5_1: \n");
}

TEST(a_leaf_takes_its_adapters_with_it_and_says_what_has_not_come_back)
{
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));
	struct image_port *ports = port_at(&night, "leaf2", 0), *peers[UPLINK + SPINES];

	for (unsigned number = 1; number < UPLINK + SPINES; number++) {
		peers[number] = ports[number].peer;
		image_unplug(night.image, &ports[number]);
	}
	record(&night);
	for (unsigned number = 2; number < UPLINK + SPINES; number++)
		plug(&night, &ports[number], peers[number]);
	activate(&night);
	record(&night);
	assert_events(&night, "node-removed leaf2 with 6 links: 4 nodes behind it\n"
			      "node-added leaf2 with 5 links: back after 15 s, without 1 of its links\n");
}

TEST(a_switch_that_restarts_between_two_sweeps_is_one_line)
{
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));

	for (unsigned number = 1; number <= RAILS; number++)
		count(&night, port_at(&night, "spine1", number)->peer, "link_downed", 1);
	record(&night);
	assert_events(&night, "node-restarted spine1 with 4 links: they went down and came back between two sweeps\n");
}

TEST(a_manager_that_restarts_between_two_sweeps_shows)
{
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));

	image_put(night.image, night.image->local, &sm_info.activity_count, 90000);
	record(&night);
	image_put(night.image, night.image->local, &sm_info.activity_count, 12);
	record(&night);
	assert_events(&night, "sm-restarted gpu1 mlx5_0 port 1: \n");
}

TEST(many_changes_of_one_kind_are_one_line)
{
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));

	for (unsigned host = 2; host <= HOSTS; host++) {
		image_put(night.image, port_at(&night, "leaf1", host)->peer, &port_info.lid, 100 + host);
		image_put(night.image, port_at(&night, "leaf2", host)->peer, &port_info.lid, 200 + host);
	}
	record(&night);
	assert_events(&night, "lid-changed gpu2 mlx5_1 port 1, gpu2 mlx5_2 port 1, gpu3 mlx5_1 port 1 and 3 more: \n");
}

TEST(errors_are_counted_once_across_a_gap_a_clearing_and_the_maximum)
{
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));
	struct image_port *port = port_at(&night, "leaf1", UPLINK);

	port->node->faults.pma_silent = true;
	count(&night, port, "symbol_errors", 40);
	record(&night);
	port->node->faults.pma_silent = false;
	record(&night);
	record(&night);
	count(&night, port, "symbol_errors", 0);
	record(&night);
	count(&night, port, "symbol_errors", 50);
	record(&night);
	count(&night, port, "symbol_errors", 7);
	record(&night);
	record(&night);
	count(&night, port, "fec_uncorrectable_blocks", UINT32_MAX);
	record(&night);
	record(&night);
	record(&night);
	assert_events(
		&night,
		"errors-rose leaf1 port 5 <-> spine0 port 2: 40 symbol errors at leaf1\n"
		"errors-rose leaf1 port 5 <-> spine0 port 2: at least 57 symbol errors at leaf1; over 15 s\n"
		"errors-rose leaf1 port 5 <-> spine0 port 2: at least 4294967295 uncorrectable FEC blocks at leaf1\n");
}

TEST(errors_that_never_stop_are_one_line_and_few_rows_and_all_counted)
{
	enum { SWEEPS = 200 };
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));
	struct database *database = night.recorder.history->database;
	int64_t versions = SELECT_NUMBER(database, "SELECT count(*) FROM versions");

	for (unsigned sweep = 1; sweep <= SWEEPS; sweep++) {
		count(&night, port_at(&night, "leaf1", UPLINK), "symbol_errors", UINT64_C(3) * sweep);
		record(&night);
	}
	assert_events(&night, "errors-rose leaf1 port 5 <-> spine0 port 2: 600 symbol errors at leaf1; over 50 min\n");
	assert_in_range(SELECT_NUMBER(database, "SELECT count(*) FROM events"), 16, 18);
	assert_in_range(SELECT_NUMBER(database, "SELECT count(*) FROM versions") - versions, 15, 17);

	AUTO(image) struct image *last = history_image_at(night.recorder.history, night.clocks.time, &night.error);

	assert_int_equal(image_get(image_port_named(last, "leaf1", UPLINK), &port_counters_extended.symbol_errors),
			 600);
}

static void put_serial(struct image_port *port, const char *serial)
{
	uint8_t *bytes = (uint8_t *)field_bytes(&module_info.serial,
						readings_find_field(port->readings, &module_info.serial)->bytes);

	strncpy((char *)bytes, serial, module_info.serial.width / 8);
}

static void fall(struct recorded *recorded, struct image_port *port, unsigned times)
{
	count(recorded, port, "link_downed", times);
	count(recorded, port->peer, "link_downed", times);
}

TEST(a_module_is_followed_from_port_to_port_and_a_fall_has_its_reason)
{
	enum { UNPLUGGED = 23 };
	struct image *image = rail_image(FIRST_GUID);
	struct image_port *first = image_port_named(image, "leaf1", UPLINK),
			  *second = image_port_named(image, "leaf3", UPLINK);

	put_serial(first, "WANDERER");
	put_serial(second, "OLD");

	AUTO(recorded) struct recorded night = start_recording(image);
	AUTO(events) struct events events = { 0 };

	put_serial(first, "NEW");
	fall(&night, first, 1);
	image_put_register(image, first, &link_down_info.reason, 0, UNPLUGGED);
	record(&night);
	put_serial(second, "WANDERER");
	fall(&night, second, 1);
	record(&night);
	assert_events(&night,
		      "module-changed leaf1 port 5 <-> spine0 port 2: WANDERER -> NEW\n"
		      "errors-rose spine0 port 2 <-> leaf1 port 5: 1 link-down at spine0; 1 link-down at leaf1; "
		      "reason: cable unplugged\n"
		      "module-changed leaf3 port 5 <-> spine0 port 4: OLD -> WANDERER\n"
		      "errors-rose spine0 port 4 <-> leaf3 port 5: 1 link-down at spine0; 1 link-down at leaf3\n");
	events_read(&events, night.recorder.history, (struct event_choice){ 0, STILL_OPEN }, SIZE_MAX, &night.error);
	events_keep_of_module(&events, "wanderer");
	assert_int_equal(events.list.count, 3);
}

TEST(a_node_that_comes_back_with_other_firmware_says_so)
{
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));
	struct image_port *adapter = port_at(&night, "gpu2 mlx5_1", 1), *leaf = adapter->peer;

	image_unplug(night.image, adapter);
	record(&night);
	image_put(night.image, adapter->node->ports, &general_info.minor, 99);
	plug(&night, adapter, leaf);
	activate(&night);
	record(&night);

	AUTO(out) struct out found = events_of(&night);

	assert_contains(out_string(&found), "link-removed leaf1 port 2 <-> gpu2 mlx5_1 port 1: \n"
					    "link-added leaf1 port 2 <-> gpu2 mlx5_1 port 1: \n"
					    "firmware-changed gpu2 mlx5_1: ");
	assert_contains(out_string(&found), ".99.");
}

static struct findings judge(struct recorded *recorded, int64_t back)
{
	AUTO(span) struct span span = { 0 };
	AUTO(fabric) struct fabric *fabric = NULL;
	struct findings findings = { 0 };

	assert_int_equal(
		span_load(&span, recorded->recorder.history,
			  &(struct span_request){ recorded->clocks.time - back, STILL_OPEN, recorded->clocks.time },
			  &recorded->error),
		0);
	engine_sleep(recorded->engine, recorded->clocks.time - engine_now(recorded->engine));
	fabric = sweep_now(recorded);
	diagnose(&(struct diagnosis){ fabric, &findings, .since = span.baseline });
	span_note(&span, &findings);
	return findings;
}

#define assert_judged(recorded, back, expected) \
	do { \
		AUTO(findings) struct findings judged = judge(recorded, back); \
		AUTO(out) struct out found = list_findings(&judged); \
		assert_string_equal(out_string(&found), expected); \
	} while (0)

TEST(flaps_are_remembered_though_the_counters_are_cleared)
{
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));

	fall(&night, port_at(&night, "leaf1", UPLINK), 3);
	record(&night);
	fall(&night, port_at(&night, "leaf1", UPLINK), 0);
	record(&night);
	record(&night);
	assert_judged(&night, DAY, "link-flapping spine0/2 leaf1/5");
	assert_judged(&night, 20 * SECOND, "");
}

TEST(two_flaps_in_a_day_count_however_long_nobody_watched_before)
{
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));

	pass(&night, 9 * DAY);
	record(&night);
	pass(&night, DAY);
	fall(&night, port_at(&night, "leaf1", UPLINK), 2);
	record(&night);
	fall(&night, port_at(&night, "leaf1", UPLINK), 0);
	assert_judged(&night, DAY, "link-flapping spine0/2 leaf1/5");
	assert_judged(&night, DAY + HOUR, "link-flapping spine0/2 leaf1/5");
}

static void fall_twice_and_stay_down(struct recorded *recorded, struct image_port *port)
{
	struct image_port *peer = port->peer;

	image_unplug(recorded->image, port);
	record(recorded);
	plug(recorded, port, peer);
	activate(recorded);
	record(recorded);
	image_unplug(recorded->image, port);
	record(recorded);
}

static void assert_shown(struct recorded *recorded, const char *accepted, const char *skipped, const char *expected)
{
	AUTO(findings) struct findings findings = judge(recorded, DAY);
	AUTO(acceptance) struct acceptance acceptance = { OF_FABRIC };

	if (accepted)
		PUSH(&acceptance.places, (struct accepted_place){ "leaf1", UPLINK, accepted });
	if (skipped)
		assert_int_equal(acceptance_skip(&acceptance, skipped, &recorded->error), 0);
	acceptance_apply(&acceptance, OF_FABRIC, &findings);

	AUTO(out) struct out found = list_findings(&findings);

	assert_string_equal(out_string(&found), expected);
	assert_int_equal(findings.summary.accepted, accepted != NULL);
}

TEST(a_link_that_flapped_and_is_down_now_is_judged)
{
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));

	fall_twice_and_stay_down(&night, port_at(&night, "gpu2 mlx5_1", 1));
	assert_shown(&night, NULL, NULL, "link-flapping leaf1/2 gpu2 mlx5_1/1");
}

TEST(a_host_that_is_switched_off_is_no_second_flap)
{
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));

	fall_twice_and_stay_down(&night, port_at(&night, "gpu2 mlx5_1", 1));
	FOR_EACH(node, &night.image->nodes)
		if (strncmp((char *)image_bytes(night.image, (*node)->ports, &node_description.record, 0), "gpu2 ",
			    5) == 0)
			image_unplug(night.image, &(*node)->ports[1]);
	record(&night);

	AUTO(findings) struct findings findings = judge(&night, DAY);

	assert_true(findings_have(&findings, "node-lost"));
	assert_int_equal(findings.list.count, 1);
}

TEST(flaps_stand_for_the_loss_and_are_accepted_with_it)
{
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));

	fall_twice_and_stay_down(&night, port_at(&night, "leaf1", UPLINK));
	assert_shown(&night, NULL, NULL, "link-flapping spine0/2 leaf1/5");
	assert_shown(&night, NULL, "link-lost", "link-flapping spine0/2 leaf1/5");
	assert_shown(&night, NULL, "link-flapping", "link-lost spine0/2 leaf1/5");
	assert_shown(&night, "link-flapping", NULL, "link-lost spine0/2 leaf1/5");
	assert_shown(&night, "link-lost", NULL, "");
}

TEST(what_came_and_went_within_the_span_is_lost_and_what_moved_is_not)
{
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));
	struct image_port *spare = port_at(&night, "leaf3", SPARE_PORT), *moved = port_at(&night, "leaf1", UPLINK);
	struct image_port *far = moved->peer;

	plug(&night, spare, port_at(&night, "spine1", SPARE_PORT));
	activate(&night);
	record(&night);
	image_unplug(night.image, spare);
	image_unplug(night.image, moved);
	record(&night);
	plug(&night, port_at(&night, "leaf1", SPARE_PORT), far);
	activate(&night);
	record(&night);
	record(&night);
	assert_judged(&night, DAY, "link-lost spine1/12 leaf3/12");
	assert_judged(&night, 20 * SECOND, "");
}

static void assert_flaps_not_judged(struct recorded *recorded, const char *expected)
{
	AUTO(findings) struct findings findings = judge(recorded, DAY);
	const char *reason = "";

	FOR_EACH(entry, &findings.not_run)
		if (strcmp(entry->rule, "link-flapping") == 0)
			reason = entry->reason;
	assert_string_equal(reason, expected);
}

TEST(a_night_that_nobody_recorded_does_not_pass_for_a_quiet_one)
{
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));

	pass(&night, 20 * HOUR);
	assert_flaps_not_judged(&night, "");
	pass(&night, 29 * DAY + 4 * HOUR);
	assert_flaps_not_judged(&night, "day by day, as nothing has been recorded for 30.0 days");
	record(&night);
	pass(&night, 4 * HOUR);
	assert_flaps_not_judged(&night, "for the first 20.0 h of the span, when nobody watched");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_fabric_that_only_carries_traffic_adds_nothing_but_its_sweeps),
		cmocka_unit_test(a_host_that_boots_step_by_step_is_one_line_off_and_one_on),
		cmocka_unit_test(a_finding_that_passes_with_the_rerouting_is_no_event_and_one_that_stays_is),
		cmocka_unit_test(a_node_is_out_of_sight_only_if_two_sweeps_miss_it),
		cmocka_unit_test(a_leaf_takes_its_adapters_with_it_and_says_what_has_not_come_back),
		cmocka_unit_test(a_switch_that_restarts_between_two_sweeps_is_one_line),
		cmocka_unit_test(a_manager_that_restarts_between_two_sweeps_shows),
		cmocka_unit_test(many_changes_of_one_kind_are_one_line),
		cmocka_unit_test(errors_are_counted_once_across_a_gap_a_clearing_and_the_maximum),
		cmocka_unit_test(errors_that_never_stop_are_one_line_and_few_rows_and_all_counted),
		cmocka_unit_test(a_module_is_followed_from_port_to_port_and_a_fall_has_its_reason),
		cmocka_unit_test(a_node_that_comes_back_with_other_firmware_says_so),
		cmocka_unit_test(flaps_are_remembered_though_the_counters_are_cleared),
		cmocka_unit_test(two_flaps_in_a_day_count_however_long_nobody_watched_before),
		cmocka_unit_test(a_link_that_flapped_and_is_down_now_is_judged),
		cmocka_unit_test(a_host_that_is_switched_off_is_no_second_flap),
		cmocka_unit_test(flaps_stand_for_the_loss_and_are_accepted_with_it),
		cmocka_unit_test(what_came_and_went_within_the_span_is_lost_and_what_moved_is_not),
		cmocka_unit_test(a_night_that_nobody_recorded_does_not_pass_for_a_quiet_one),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
