/* The engine, on an image behind a spy that sees each try. */
#include "support/swept.h"

#include "fields/pma.h"
#include "fields/sa.h"
#include "mad/query.h"

struct
try {
	uint32_t transaction;
	int64_t sent;
	bool is_smp;
	uint8_t node[2 + MAX_HOPS + 1];
};

struct spy {
	struct source source, *inner;
	struct engine *engine;
	VECTOR(struct try) flying;
	size_t tries, sets, peak[2], peak_at_node[2];
	struct envelope last_envelope;
	int last_timeout_ms;
	unsigned loses_tables;
	bool swallows_timeouts, breaks;
};

static int64_t spy_now(struct source *source)
{
	struct source *inner = ((struct spy *)source)->inner;

	return inner->operations->now(inner);
}

static int spy_send(struct source *source, const struct envelope *to, const uint8_t *mad, int timeout_ms,
		    struct error *error)
{
	struct spy *spy = (struct spy *)source;
	struct try try = { field_get(&mad_header.transaction, mad), spy_now(source), .is_smp = !to->qp };
	size_t of_kind = 0, at_node = 0;

	memcpy(try.node, &to->lid, 2);
	if (try.is_smp)
		memcpy(try.node + 2, mad + SMP_ROUTE_AT, MAX_HOPS + 1);
	PUSH(&spy->flying, try);
	FOR_EACH(other, &spy->flying) {
		of_kind += other->is_smp == try.is_smp;
		at_node += other->is_smp == try.is_smp && !memcmp(other->node, try.node, sizeof(try.node));
	}
	spy->peak[try.is_smp] = MAX(spy->peak[try.is_smp], of_kind);
	spy->peak_at_node[try.is_smp] = MAX(spy->peak_at_node[try.is_smp], at_node);
	spy->tries++;
	spy->sets += field_get(&mad_header.method, mad) == METHOD_SET;
	spy->last_envelope = *to;
	spy->last_timeout_ms = timeout_ms;
	if (spy->loses_tables && field_get(&mad_header.method, mad) == METHOD_GET_TABLE) {
		spy->loses_tables--;
		return 0;
	}
	return spy->breaks ? fail(error, "broken")
			   : spy->inner->operations->send(spy->inner, to, mad, timeout_ms, error);
}

static int spy_receive(struct source *source, int64_t longest_wait, struct delivery *delivery, struct error *error)
{
	struct spy *spy = (struct spy *)source;
	int result = spy->inner->operations->receive(spy->inner, longest_wait, delivery, error);

	for (size_t at = 0; delivery->kind != DELIVERY_NONE && at < spy->flying.count; at++)
		if (spy->flying.items[at].transaction == field_get(&mad_header.transaction, delivery->mad))
			spy->flying.items[at] = spy->flying.items[--spy->flying.count];
	if (spy->swallows_timeouts && delivery->kind == DELIVERY_TIMEOUT)
		delivery->kind = DELIVERY_NONE;
	return result;
}

static int spy_pkey_index(UNUSED struct source *source, uint16_t pkey)
{
	return pkey == 0x7fff ? 3 : -1;
}

static struct spy *spy_on(struct image *image, struct engine_settings settings)
{
	static const struct source_operations operations = {
		.send = spy_send, .receive = spy_receive, .now = spy_now, .pkey_index = spy_pkey_index
	};
	struct spy *spy = NEW(struct spy);

	spy->inner = image_source(image, false);
	spy->source = (struct source){ &operations, spy->inner->local };
	spy->engine = engine_new(&spy->source, &settings);
	return spy;
}

static void spy_free(struct spy *spy)
{
	engine_free(spy->engine);
	source_free(spy->inner);
	free(spy->flying.items);
	free(spy);
}

DEFINE_AUTO(spy)

#define DEFAULTS ((struct engine_settings){ 0 })

static struct mad_request counters_of(struct image_port *port)
{
	return (struct mad_request){ .record = &port_counters.record,
				     .target = target_of_lid(image_get(image_end_port(port), &port_info.lid)),
				     .port = port->number };
}

static enum value_state outcome(struct spy *spy, struct mad_request request)
{
	AUTO(mad_reply) struct mad_reply reply;
	struct error error;

	mad_collect(spy->engine, &request, &reply);
	assert_int_equal(engine_run(spy->engine, &error), 0);
	return reply.reading.state;
}

TEST(a_sweep_fills_the_windows_and_never_exceeds_them)
{
	AUTO(spy) struct spy *spy = spy_on(image_fat_tree(24, 12, 3, SPEED_NDR), DEFAULTS);
	struct error error;
	AUTO(fabric)
	struct fabric *fabric =
		fabric_discover(spy->engine, &(struct sweep_options){ .reads = READ_EVERYTHING }, &error);

	assert_int_equal(fabric_read_counters(fabric, spy->engine, READ_EVERYTHING, &error), 0);
	assert_int_equal(spy->peak[true], 8);
	assert_int_equal(spy->peak_at_node[true], 2);
	assert_int_equal(spy->peak[false], 128);
	assert_int_equal(spy->peak_at_node[false], 4);
	assert_int_equal(spy->sets, 0);
}

TEST(dead_nodes_wait_side_by_side_up_to_a_limit)
{
	struct image *image = image_fat_tree(20, 20, 1, SPEED_NDR);

	for (unsigned at = 1; at <= 100; at++)
		image->nodes.items[at]->faults.silent = true;

	AUTO(spy) struct spy *spy = spy_on(image, DEFAULTS);
	struct error error;
	AUTO(fabric) struct fabric *fabric = fabric_discover(spy->engine, &(struct sweep_options){ 0 }, &error);

	assert_int_equal(spy->peak[true], 8 + 64);
	assert_in_range(fabric->finished - fabric->started, 3 * SECOND, 4 * SECOND);
}

TEST(a_silent_node_gets_three_tries_and_is_then_left_alone)
{
	struct image *image = image_fat_tree(4, 2, 1, SPEED_NDR);
	struct image_port *port = image_port_named(image, "leaf02", 1);
	AUTO(spy) struct spy *spy = spy_on(image, DEFAULTS);

	port->node->faults.pma_silent = true;
	assert_int_equal(outcome(spy, counters_of(port)), VALUE_TIMED_OUT);
	assert_int_equal(spy->tries, 3);
	assert_int_equal(spy_now(&spy->source), 1500 * MILLISECOND);

	port->node->faults.pma_silent = false;
	assert_int_equal(outcome(spy, counters_of(port + 1)), VALUE_TIMED_OUT);
	assert_int_equal(spy->tries, 3);
	engine_forget_silence(spy->engine);
	assert_int_equal(outcome(spy, counters_of(port)), VALUE_READ);
}

TEST(silence_on_an_optional_attribute_costs_only_that_value)
{
	struct image *image = image_fat_tree(4, 2, 1, SPEED_NDR);
	struct image_port *port = image_port_named(image, "leaf02", 1);
	AUTO(spy) struct spy *spy = spy_on(image, (struct engine_settings){ .timeout_ms = 70 });
	struct mad_request optional = counters_of(port);

	optional.optional = true;
	image_put_state(image, port, &port_counters.record, 0, VALUE_TIMED_OUT);
	assert_int_equal(outcome(spy, optional), VALUE_TIMED_OUT);
	assert_int_equal(spy->last_timeout_ms, 70);
	assert_int_equal(outcome(spy, counters_of(port + 1)), VALUE_READ);
}

TEST(a_send_that_gives_no_event_still_ends)
{
	AUTO(spy) struct spy *spy = spy_on(image_fat_tree(4, 2, 1, SPEED_NDR), DEFAULTS);

	spy->swallows_timeouts = true;
	assert_int_equal(
		outcome(spy, (struct mad_request){ .record = &node_info.record, .target = target_of_lid(999) }),
		VALUE_TIMED_OUT);
	assert_int_equal(spy->tries, 3);
}

TEST(busy_is_retried_with_growing_pauses_but_not_for_ever)
{
	struct image *image = image_fat_tree(4, 2, 1, SPEED_NDR);
	struct image_port *port = image_port_named(image, "leaf02", 1);
	AUTO(spy) struct spy *spy = spy_on(image, DEFAULTS);

	port->node->faults.busy_replies = 4;
	assert_int_equal(outcome(spy, counters_of(port)), VALUE_READ);
	assert_int_equal(spy->tries, 5);
	assert_in_range(spy_now(&spy->source), 150 * MILLISECOND, 155 * MILLISECOND);
	port->node->faults.busy_replies = 1000;
	assert_int_equal(outcome(spy, counters_of(port)), VALUE_FAILED);
}

TEST(a_redirect_is_followed_with_its_partition_and_remembered)
{
	struct image *image = image_fat_tree(4, 2, 1, SPEED_NDR);
	struct image_port *port = image_port_named(image, "leaf02", 1);
	AUTO(spy) struct spy *spy = spy_on(image, DEFAULTS);

	port->node->faults.redirect_qp = 77;
	assert_int_equal(outcome(spy, counters_of(port)), VALUE_READ);
	assert_int_equal(outcome(spy, counters_of(port + 1)), VALUE_READ);
	assert_int_equal(spy->tries, 3);
	assert_int_equal(spy->last_envelope.qp, 77);
	assert_int_equal(spy->last_envelope.pkey_index, 3);
}

TEST(the_sa_is_addressed_as_the_local_port_says)
{
	AUTO(spy) struct spy *spy = spy_on(image_fat_tree(4, 2, 1, SPEED_NDR), DEFAULTS);
	const struct mad_request request = { .record = &class_port_info.record, .class = CLASS_SA };

	spy->source.local.sm_sl = 5;
	spy->source.local.needs_grh = true;
	outcome(spy, request);
	assert_int_equal(spy->last_envelope.lid, 1);
	assert_int_equal(spy->last_envelope.sl, 5);
	assert_int_equal(spy->last_envelope.pkey_index, 3);
	assert_memory_equal(spy->last_envelope.gid, "\xfe\x80\0\0\0\0\0\0\x02\0\0\0\0\0\0\x02", 16);

	spy->source.local.sm_lid = 0;
	spy->tries = 0;
	assert_int_equal(outcome(spy, request), VALUE_FAILED);
	assert_int_equal(spy->tries, 0);
}

TEST(only_an_sa_that_is_alive_gets_the_long_wait_for_a_table)
{
	struct image *image = image_fat_tree(4, 2, 1, SPEED_NDR);
	AUTO(spy) struct spy *spy = spy_on(image, DEFAULTS);
	const struct mad_request table = { .record = &node_record.record, .method = METHOD_GET_TABLE };

	image->local->node->faults.silent = true;
	assert_int_equal(outcome(spy, table), VALUE_TIMED_OUT);
	assert_int_equal(spy_now(&spy->source), 2500 * MILLISECOND);

	image->local->node->faults.silent = false;
	engine_forget_silence(spy->engine);
	spy->loses_tables = 2;
	assert_int_equal(outcome(spy, table), VALUE_READ);
	assert_int_equal(spy->last_timeout_ms, 20000);
}

TEST(the_first_try_of_a_slow_table_counts_when_it_comes)
{
	struct image *image = image_fat_tree(4, 2, 1, SPEED_NDR);
	AUTO(spy) struct spy *spy = spy_on(image, DEFAULTS);

	image->network.delay = 2200 * MILLISECOND;
	assert_int_equal(
		outcome(spy, (struct mad_request){ .record = &node_record.record, .method = METHOD_GET_TABLE }),
		VALUE_READ);
	assert_in_range(spy_now(&spy->source), 2200 * MILLISECOND, 2500 * MILLISECOND);
}

TEST(a_broken_source_is_an_error_and_leaves_the_engine_usable)
{
	struct image *image = image_fat_tree(4, 2, 1, SPEED_NDR);
	AUTO(spy) struct spy *spy = spy_on(image, DEFAULTS);
	struct error error;

	spy->breaks = true;
	assert_null(fabric_discover(spy->engine, &(struct sweep_options){ 0 }, &error));
	assert_string_equal(error.message, "broken");
	spy->breaks = false;
	assert_int_equal(outcome(spy, counters_of(image->local)), VALUE_READ);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_sweep_fills_the_windows_and_never_exceeds_them),
		cmocka_unit_test(dead_nodes_wait_side_by_side_up_to_a_limit),
		cmocka_unit_test(a_silent_node_gets_three_tries_and_is_then_left_alone),
		cmocka_unit_test(silence_on_an_optional_attribute_costs_only_that_value),
		cmocka_unit_test(a_send_that_gives_no_event_still_ends),
		cmocka_unit_test(busy_is_retried_with_growing_pauses_but_not_for_ever),
		cmocka_unit_test(a_redirect_is_followed_with_its_partition_and_remembered),
		cmocka_unit_test(the_sa_is_addressed_as_the_local_port_says),
		cmocka_unit_test(only_an_sa_that_is_alive_gets_the_long_wait_for_a_table),
		cmocka_unit_test(the_first_try_of_a_slow_table_counts_when_it_comes),
		cmocka_unit_test(a_broken_source_is_an_error_and_leaves_the_engine_usable),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
