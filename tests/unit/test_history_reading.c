/* A long span is read a few events at a time, and gives what it would if it were read at once. */
#include "support/recorded.h"

#include "diagnose/accept.h"
#include "history/verdict.h"

#define FIRST_GUID UINT64_C(0x1000)

static void store(struct recorded *night, struct event event, unsigned port, size_t ports)
{
	AUTO(event) struct event stored = event;

	stored.sweep = history_last(night->recorder.history).id;
	stored.until = stored.until ?: stored.time;
	while (stored.ports.count < ports)
		PUSH(&stored.ports, (struct event_port){ FIRST_GUID, port, "spine0" });
	if (event_is(&stored, EVENT_ERRORS))
		event_add_gain(&stored, (struct event_gain){ 0, "symbol_errors", 10 });
	event_store(night->recorder.history, &stored);
}

/* Event 1 starts a run of errors at port 1, which goes on after each of so many changes at port 2, a second apart. */
static void store_run_among_changes(struct recorded *night, unsigned changes, size_t ports)
{
	for (unsigned at = 1; at <= changes; at++) {
		store(night, (struct event){ .time = at * SECOND, .name = EVENT_ERRORS, .continues = at > 1 }, 1, 1);
		store(night, (struct event){ .time = at * SECOND, .name = "lid-changed" }, 2, ports);
	}
}

TEST(a_run_of_errors_is_one_event_whatever_the_batches)
{
	enum { CHANGES = 100 };
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));
	AUTO(arena) struct arena names = { 0 };
	AUTO(event_list) struct event_list list;
	AUTO(events) struct events batch = { 0 };
	AUTO(ranking) struct ranking ranking = { 0 };
	size_t total = 0, largest = 0;

	store_run_among_changes(&night, CHANGES, 200);
	event_list_open(&list, night.recorder.history, (struct event_choice){ 0, STILL_OPEN, .joins_runs = true },
			&names);
	while (event_list_next(&list, &batch)) {
		total += batch.list.count;
		largest = MAX(largest, batch.list.count);
		ranking_add(&ranking, &batch);
	}
	assert_int_equal(total, 1 + CHANGES);
	assert_in_range(largest, 1, CHANGES / 2);

	AUTO(vector) trouble_list troubles = ranking_list(&ranking);

	assert_int_equal(troubles.count, 1);
	assert_int_equal(troubles.items[0].errors, 10 * CHANGES);
	assert_int_equal(troubles.items[0].events, 1);
	assert_int_equal(troubles.items[0].last, CHANGES * SECOND);
}

static struct events newest(struct recorded *night, struct event_choice choice, size_t most)
{
	struct events events = { 0 };

	assert_int_equal(events_read(&events, night->recorder.history, choice, most, &night->error), 0);
	return events;
}

TEST(a_run_that_began_before_the_span_stands_where_it_enters_it)
{
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));

	store(&night, (struct event){ .time = SECOND, .name = EVENT_ERRORS }, 1, 1);
	store(&night, (struct event){ .time = 2 * SECOND, .name = "lid-changed" }, 2, 1);
	store(&night, (struct event){ .time = 3 * SECOND, .name = EVENT_ERRORS, .continues = 1 }, 1, 1);
	store(&night, (struct event){ .time = 4 * SECOND, .name = EVENT_ERRORS, .continues = 1 }, 1, 1);

	AUTO(events) struct events events = newest(&night, (struct event_choice){ 2 * SECOND, STILL_OPEN }, 10);

	assert_int_equal(events.list.count, 2);
	assert_int_equal(events.list.items[1]->time, 3 * SECOND);
	assert_int_equal(event_link_errors(events.list.items[1]), 20);
}

static bool is_at_port_2(const struct event *event, UNUSED const void *owner)
{
	return event->ports.items[0].number == 2;
}

TEST(the_newest_are_kept_and_the_others_of_concern_are_counted)
{
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));

	store_run_among_changes(&night, 10, 1);

	AUTO(events) struct events all = newest(&night, (struct event_choice){ 0, STILL_OPEN }, 3);
	AUTO(events)
	struct events some = newest(&night, (struct event_choice){ 0, STILL_OPEN, .concerns = is_at_port_2 }, 3);

	assert_int_equal(all.list.count, 3);
	assert_int_equal(all.list.items[0]->time, 8 * SECOND);
	assert_int_equal(all.list.items[2]->time, 10 * SECOND);
	assert_int_equal(all.left_out, 8);
	assert_int_equal(some.left_out, 7);
}

TEST(events_of_many_ports_take_the_room_of_several)
{
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));

	store_run_among_changes(&night, 10, 100);

	AUTO(events) struct events events = newest(&night, (struct event_choice){ 0, STILL_OPEN }, 10);

	assert_int_equal(events.list.count, 2);
	assert_int_equal(events.left_out, 9);
}

TEST(a_span_holds_a_finding_that_came_again_and_again_once)
{
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));
	AUTO(span) struct span span = { 0 };
	int64_t now = night.clocks.time;

	for (unsigned minutes = 9; minutes; minutes--)
		store(&night,
		      (struct event){ .time = now - minutes * MINUTE, .name = EVENT_FINDING, .rule = "congestion" },
		      1 + minutes % 2, 1);
	assert_int_equal(
		span_load(&span, night.recorder.history, &(struct span_request){ 0, STILL_OPEN }, &night.error), 0);
	assert_int_equal(span.findings.list.count, 2);
	assert_int_equal(span.findings.list.items[0]->time, now - 2 * MINUTE);
}

TEST(a_writer_does_not_take_an_old_loss_for_a_new_finding)
{
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));
	AUTO(span) struct span span = { 0 };
	AUTO(findings) struct findings findings = { 0 };

	image_unplug(night.image, port_at(&night, "gpu2 mlx5_1", 1));
	record(&night);
	for (unsigned day = 0; day < 2; day++) {
		pass(&night, DAY);
		record(&night);
	}

	AUTO(fabric) struct fabric *fabric = sweep_now(&night);
	struct span_request request = { night.clocks.time - DAY, STILL_OPEN, .writer = &night.recorder };

	assert_int_equal(span_load(&span, night.recorder.history, &request, &night.error), 0);
	diagnose(&(struct diagnosis){ fabric, &findings, .since = span.baseline });
	assert_true(findings_have(&findings, "node-lost"));
	assert_false(findings_have(&findings, "adapter-missing"));

	/* What the span brought back in the writer's state must not be lost a second time. */
	record(&night);
	assert_int_equal(SELECT_NUMBER(night.recorder.history->database,
				       "SELECT count(*) FROM events WHERE event = 'link-removed'"),
			 1);
}

static void assert_past_findings(struct recorded *night, const char *skipped, const char *expected)
{
	struct thresholds thresholds = default_thresholds();
	AUTO(acceptance) struct acceptance acceptance = { OF_FABRIC };
	AUTO(findings) struct findings findings = { 0 };
	AUTO(fabric)
	struct fabric *fabric = history_judge(night->recorder.history, &(struct span_request){ 0, STILL_OPEN },
					      &thresholds, &findings, &night->error);

	assert_non_null(fabric);
	assert_int_equal(acceptance_skip(&acceptance, skipped, &night->error), 0);
	acceptance_apply(&acceptance, OF_FABRIC, &findings);

	AUTO(out) struct out found = list_findings(&findings);

	assert_string_equal(out_string(&found), expected);
}

TEST(errors_that_were_seen_to_rise_stand_for_their_rate)
{
	AUTO(recorded) struct recorded night = start_recording(rail_image(FIRST_GUID));

	pass(&night, HOUR);
	count(&night, port_at(&night, "spine0", 1), "symbol_errors", 50000);
	record(&night);
	store(&night,
	      (struct event){
		      .time = night.clocks.time, .until = STILL_OPEN, .name = EVENT_FINDING, .rule = "link-errors" },
	      1, 1);
	assert_past_findings(&night, "congestion", "link-errors spine0/1");
	assert_past_findings(&night, "link-errors", "bit-error-rate spine0/1 leaf0/5");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_run_of_errors_is_one_event_whatever_the_batches),
		cmocka_unit_test(a_run_that_began_before_the_span_stands_where_it_enters_it),
		cmocka_unit_test(the_newest_are_kept_and_the_others_of_concern_are_counted),
		cmocka_unit_test(events_of_many_ports_take_the_room_of_several),
		cmocka_unit_test(a_writer_does_not_take_an_old_loss_for_a_new_finding),
		cmocka_unit_test(errors_that_were_seen_to_rise_stand_for_their_rate),
		cmocka_unit_test(a_span_holds_a_finding_that_came_again_and_again_once),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
