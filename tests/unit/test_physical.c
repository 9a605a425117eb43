/* Reading the hardware where devices are silent, refuse, or differ from the usual; and decoding what is rare. */
#include "support/swept.h"

#include "fabric/gaps.h"
#include "fabric/physical/physical.h"
#include "fabric/physical/read.h"
#include "source/image/hardware.h"
#include "support/saved.h"

#define LEAF "leaf01"

static struct image *tree_of(unsigned radix, unsigned leaves)
{
	struct image *image = image_fat_tree(radix, leaves, 1, SPEED_NDR);

	image->network = (struct image_network){ .delay = 20 * MICROSECOND, .service = 200 * MICROSECOND };
	image_add_hardware(image);
	return image;
}

static struct port *port_named(const struct swept *swept, const char *name, unsigned number)
{
	FOR_EACH_NODE(node, swept->fabric)
		if (strcmp(node->name, name) == 0)
			return &node->ports[number];
	fail_msg("no node is named %s\n", name);
	abort();
}

static int64_t duration_of(const struct swept *swept)
{
	return swept->fabric->finished - swept->fabric->started;
}

static void assert_coverage(const struct swept *swept, const char *expected)
{
	struct physical_coverage coverage = fabric_physical_coverage(swept->fabric);
	AUTO(vector) gap_list gaps = fabric_gaps(swept->fabric);
	AUTO(out) struct out text = { 0 };

	physical_coverage_describe(&text, &coverage, true);
	assert_string_equal(out_string(&text), expected);
	assert_int_equal(gaps.count, 0);
}

TEST(a_fabric_that_ignores_vendor_mads_costs_one_short_wait)
{
	struct image *image = tree_of(32, 16);

	FOR_EACH(node, &image->nodes)
		(*node)->faults.vendor_silent = true;

	AUTO(swept) struct swept plain = sweep_image(tree_of(32, 16), READ_ERRORS);
	AUTO(swept) struct swept swept = sweep_image(image, READ_ERRORS | READ_FIRMWARE);
	const struct port *port = port_named(&swept, "leaf16", 1);
	uint64_t sent = engine_mads_sent(swept.engine);
	struct error error;

	assert_in_range(duration_of(&swept) - duration_of(&plain), 0, 100 * MILLISECOND);
	assert_in_range(sent - engine_mads_sent(plain.engine), 1, 40);
	assert_int_equal(fabric_physical_coverage(swept.fabric).silent, swept.fabric->nodes.count);
	assert_int_equal(fabric_read_physical_at(swept.fabric, swept.engine, READ_PHYSICAL, &port, 1, &error), 0);
	assert_int_equal(engine_mads_sent(swept.engine), sent);
	assert_int_equal(port_module(port).state, VALUE_TIMED_OUT);
	assert_true(value_known(port_counter(port, COUNTER_SYMBOL_ERRORS)));
}

TEST(firmware_that_was_lost_on_the_way_is_asked_for_again)
{
	struct image *image = tree_of(32, 32);

	image->network.loss = 0.02;

	AUTO(swept) struct swept swept = sweep_image(image, READ_FIRMWARE);

	/* With one try each, about ten of the 560 would be lost. */
	assert_in_range(fabric_physical_coverage(swept.fabric).silent, 0, 1);
}

TEST(silent_adapters_do_not_cost_the_switches_their_values)
{
	struct image *image = tree_of(16, 4);

	FOR_EACH(node, &image->nodes)
		(*node)->faults.vendor_silent = (*node)->type == NODE_TYPE_ADAPTER;

	AUTO(swept) struct swept swept = sweep_image(image, READ_PHYSICAL);

	FOR_EACH_NODE(node, swept.fabric)
		assert_int_equal(port_module(&node->ports[1]).state,
				 node_is_switch(node) ? VALUE_READ : VALUE_TIMED_OUT);
}

static struct image *dropping_registers(struct image *image)
{
	FOR_EACH(node, &image->nodes)
		for (unsigned number = 0; number <= (*node)->port_count; number++)
			for (struct stored_reading *stored = (*node)->ports[number].readings; stored;
			     stored = stored->next)
				if (stored->reading.record->class == CLASS_VENDOR &&
				    stored->reading.record->id == REGISTER_ACCESS_ID)
					stored->reading.state = VALUE_TIMED_OUT;
	return image;
}

TEST(a_fabric_that_gives_firmware_and_drops_registers_is_waited_for_once)
{
	AUTO(swept) struct swept swept = sweep_image(dropping_registers(tree_of(32, 32)), READ_FIRMWARE);
	AUTO(vector) VECTOR(const struct port *) ports = { 0 };
	int64_t start = engine_now(swept.engine);
	struct error error;

	FOR_EACH_LINK(port, swept.fabric)
		PUSH(&ports, port->peer);
	assert_int_equal(fabric_read_physical_at(swept.fabric, swept.engine, READ_MODULES | READ_LINK_DOWNS,
						 ports.items, ports.count, &error),
			 0);
	assert_in_range(engine_now(swept.engine) - start, 0, 300 * MILLISECOND);
	start = engine_now(swept.engine);
	assert_int_equal(fabric_read_physical(swept.fabric, swept.engine, READ_PHYSICAL, &error), 0);
	assert_in_range(engine_now(swept.engine) - start, 0, 7 * SECOND);
	assert_int_equal(fabric_physical_coverage(swept.fabric).partly_read, swept.fabric->nodes.count);
}

TEST(a_node_that_falls_silent_keeps_no_old_values)
{
	struct image *image = tree_of(4, 2);
	AUTO(swept) struct swept swept = sweep_image(image, READ_PHYSICAL);
	const struct port *port = port_named(&swept, LEAF, 1);
	struct error error;

	for (unsigned round = 0; round < 2; round++) {
		bool is_silent = image_port_named(image, LEAF, 0)->node->faults.vendor_silent = !round;

		assert_int_equal(fabric_read_physical(swept.fabric, swept.engine, READ_PHYSICAL, &error), 0);
		assert_int_equal(port_module(port).state, is_silent ? VALUE_TIMED_OUT : VALUE_READ);
		assert_int_equal(measured(node_temperature(port->node).now), !is_silent);
	}
	assert_int_equal(port_bit_errors(port).state, VALUE_READ);
}

TEST(only_what_a_device_offers_is_asked_for)
{
	struct image *image = tree_of(4, 2);
	struct image_port *foreign = image_port_named(image, "leaf02", 0);

	image_put(image, foreign, &node_info.vendor_id, 0x1175);
	image_put_register(image, image_port_named(image, LEAF, 0), &general_info.has_registers, 0, false);
	image_put_register_state(image, image_port_named(image, "spine01", 0), &general_info.record, VALUE_UNSUPPORTED);

	AUTO(swept) struct swept swept = sweep_image(image, READ_PHYSICAL);

	assert_null(port_reading(port_named(&swept, "leaf02", 0), &general_info.record));
	assert_null(port_reading(port_named(&swept, LEAF, 0), &system_info.record));
	assert_string_equal(node_firmware(port_named(&swept, LEAF, 0)->node).version, "31.2012.1068");
	assert_int_equal(port_module(port_named(&swept, LEAF, 1)).state, VALUE_UNSUPPORTED);
	assert_coverage(&swept, "1 node refuses vendor MADs; 1 node is not NVIDIA's; "
				"1 node is too old to give registers in-band");
}

static void spoil_register(struct image *image, const struct record *record, enum value_state state)
{
	struct image_node *node = image_port_named(image, LEAF, 0)->node;

	for (unsigned number = 1; number <= node->port_count; number++)
		image_put_register_state(image, &node->ports[number], record, state);
}

TEST(a_refused_or_dropped_register_costs_only_its_own_values)
{
	static const enum value_state states[] = { VALUE_UNSUPPORTED, VALUE_FAILED, VALUE_TIMED_OUT };

	for (size_t at = 0; at < COUNT_OF(states); at++) {
		struct image *image = tree_of(16, 2);

		spoil_register(image, &module_info.record, states[at]);

		AUTO(swept) struct swept swept = sweep_image(image, READ_ERRORS | READ_PHYSICAL);
		const struct node *leaf = port_named(&swept, LEAF, 0)->node;

		FOR_EACH_PORT(port, leaf) {
			assert_int_equal(port_module(port).state, states[at]);
			assert_int_equal(port_bit_errors(port).state, VALUE_READ);
			assert_int_equal(port_last_down(port).state, VALUE_READ);
			assert_int_equal(port_module(port->peer).state, VALUE_READ);
		}
		assert_true(measured(node_temperature(leaf).now));
		assert_in_range(duration_of(&swept), 0, 4 * SECOND);
		assert_coverage(&swept, states[at] == VALUE_TIMED_OUT ? "1 node has left some registers unanswered"
								      : "1 node refuses some registers");
	}
}

/* As on a real Quantum, where local numbers do not rise with the ports. */
static void renumber_backwards(struct image_node *node)
{
	for (unsigned number = 1; number <= node->port_count; number++)
		for (struct stored_reading *stored = node->ports[number].readings; stored; stored = stored->next)
			if (stored->reading.record->class == CLASS_VENDOR)
				stored->reading.modifier = node->port_count + 3 - number;
}

static struct swept saved_and_loaded(const struct swept *swept)
{
	return sweep_image(saved_image(swept->fabric, READ_EVERYTHING_PHYSICAL), READ_EVERYTHING_PHYSICAL);
}

TEST(each_port_gets_its_own_module_whatever_its_local_number)
{
	struct image *image = tree_of(8, 2), *again = tree_of(8, 2);

	renumber_backwards(image_port_named(image, LEAF, 0)->node);
	renumber_backwards(image_port_named(again, LEAF, 0)->node);

	AUTO(swept) struct swept usual = sweep_image(tree_of(8, 2), READ_PHYSICAL);
	AUTO(swept) struct swept swept = sweep_image(image, READ_EVERYTHING_PHYSICAL);
	AUTO(swept) struct swept copy = saved_and_loaded(&swept);
	AUTO(swept) struct swept chosen = sweep_image(again, READ_FIRMWARE);
	const struct port *one = port_named(&chosen, LEAF, 6);
	struct error error;

	assert_int_equal(fabric_read_physical_at(chosen.fabric, chosen.engine, READ_PHYSICAL, &one, 1, &error), 0);
	for (unsigned number = 1; number <= 8; number++) {
		struct module expected = port_module(port_named(&usual, LEAF, number));

		assert_true(*expected.serial);
		assert_string_equal(port_module(port_named(&swept, LEAF, number)).serial, expected.serial);
		assert_string_equal(port_module(port_named(&copy, LEAF, number)).serial, expected.serial);
		assert_string_equal(port_module(port_named(&chosen, LEAF, number)).serial,
				    number == 6 ? expected.serial : "");
	}
	assert_coverage(&swept, "");
	assert_coverage(&copy, "");
}

/* Counts the vendor MADs in flight at the one adapter that has two LIDs. */
struct spy {
	struct source source, *inner;
	uint16_t lids[2];
	uint32_t flying;
	unsigned requests;
};

static int spy_send(struct source *source, const struct envelope *to, const uint8_t *mad, int timeout_ms,
		    struct error *error)
{
	struct spy *spy = (struct spy *)source;

	assert_int_equal(field_get(&mad_header.method, mad), METHOD_GET);
	if (field_get(&mad_header.class, mad) == CLASS_VENDOR && (to->lid == spy->lids[0] || to->lid == spy->lids[1])) {
		assert_int_equal(spy->flying, 0);
		spy->flying = field_get(&mad_header.transaction, mad);
		spy->requests++;
	}
	return spy->inner->operations->send(spy->inner, to, mad, timeout_ms, error);
}

static int spy_receive(struct source *source, int64_t longest_wait, struct delivery *delivery, struct error *error)
{
	struct spy *spy = (struct spy *)source;
	int result = spy->inner->operations->receive(spy->inner, longest_wait, delivery, error);

	if (delivery->kind != DELIVERY_NONE && field_get(&mad_header.transaction, delivery->mad) == spy->flying)
		spy->flying = 0;
	return result;
}

static int64_t spy_now(struct source *source)
{
	struct source *inner = ((struct spy *)source)->inner;

	return inner->operations->now(inner);
}

TEST(an_adapter_with_two_lids_gets_one_request_at_a_time)
{
	static const struct source_operations operations = { .send = spy_send, .receive = spy_receive, .now = spy_now };
	struct image *image = image_new();
	struct image_port *local = image_add_adapter(image, 0x10, "local", 1, SPEED_NDR)->ports;
	struct image_port *dual = image_add_adapter(image, 0x20, "dual", 2, SPEED_NDR)->ports;
	struct image_port *leaf = image_add_switch(image, 0x30, LEAF, 3, SPEED_NDR)->ports;
	struct error error;

	image->local = &local[1];
	image->network.delay = MILLISECOND;
	image_cable(image, &local[1], &leaf[1]);
	image_cable(image, &dual[1], &leaf[2]);
	image_cable(image, &dual[2], &leaf[3]);
	image_start_sm(image, image->local);
	image_add_hardware(image);

	struct spy spy = { .lids = { image_get(&dual[1], &port_info.lid), image_get(&dual[2], &port_info.lid) } };
	AUTO(swept) struct swept swept = { .source = spy.inner = image_source(image, false) };

	spy.source = (struct source){ &operations, spy.inner->local };
	swept.engine = engine_new(&spy.source, &(struct engine_settings){ 0 });
	swept.fabric = fabric_discover(swept.engine, &(struct sweep_options){ .reads = READ_PHYSICAL }, &error);

	/* Its firmware and PCIe link once, and four registers at each port. */
	assert_int_equal(spy.requests, 2 + 2 * 4);
	assert_string_not_equal(port_module(port_named(&swept, "dual", 1)).serial,
				port_module(port_named(&swept, "dual", 2)).serial);
}

struct setting {
	const struct field *field;
	uint64_t value;
};

#define MODULE_WITH(...) module_with((const struct setting[]){ __VA_ARGS__, { NULL } })

static struct module module_with(const struct setting *settings)
{
	struct image *image = tree_of(4, 2);

	for (; settings->field; settings++)
		image_put_register(image, image_port_named(image, LEAF, 1), settings->field, 0, settings->value);

	AUTO(swept) struct swept swept = sweep_image(image, READ_MODULES);

	return port_module(port_named(&swept, LEAF, 1));
}

TEST(copper_and_limits_of_zero_give_nothing_to_judge)
{
	struct module copper = MODULE_WITH({ &module_info.cable_type, CABLE_COPPER }, { &module_info.rx_power, 0 });
	struct module active = MODULE_WITH({ &module_info.cable_type, CABLE_ACTIVE }, { &module_info.technology, 0xc });
	struct module old = MODULE_WITH({ &module_info.form, 0 }, { &module_info.technology, 0xa0 });
	struct module limitless = MODULE_WITH({ &module_info.temperature_high, 0 }, { &module_info.rx_power_low, 0 },
					      { &module_info.rx_power, 0 });

	assert_true(*copper.serial);
	assert_int_equal(module_weakest_rx(&copper).state, VALUE_UNSUPPORTED);
	assert_int_equal(copper.temperature.now.state, VALUE_UNSUPPORTED);
	assert_int_equal(module_weakest_rx(&active).state, VALUE_UNSUPPORTED);
	assert_true(measured(active.temperature.now));
	assert_int_equal(module_weakest_tx(&old).state, VALUE_UNSUPPORTED);
	assert_true(measured(limitless.temperature.now) && !gauge_is_high(limitless.temperature));
	assert_true(module_weakest_rx(&limitless).number == -40 && !gauge_is_low(limitless.lanes[0].rx));
}

TEST(rare_encodings_are_decoded)
{
	struct module in_dbm =
		MODULE_WITH({ &module_info.rx_power_high, 5 }, { &module_info.rx_power_low, (uint16_t)-7 },
			    { &module_info.rx_power, (uint16_t)-10 });
	struct module scaled = MODULE_WITH({ &module_info.bias_scale, 2 }, { &module_info.bias, 1000 },
					   { &module_info.length, 25 }, { &module_info.temperature, (uint16_t)-1280 });
	struct module crossed = MODULE_WITH({ &lane_map.has_rx_lanes, true }, { &lane_map.rx_lane, 7 });
	struct module beyond = MODULE_WITH({ &lane_map.tx_lane, 8 });

	assert_true(in_dbm.lanes[0].rx.now.number == -10 && in_dbm.lanes[0].rx.low.number == -7);
	assert_true(scaled.lanes[0].bias.now.number == 8 && scaled.length_metres.number == 2.5);
	assert_true(scaled.temperature.now.number == -5);
	assert_true(crossed.lanes[0].rx.now.number == -40 && crossed.lanes[0].tx.now.number > 0);
	assert_int_equal(module_weakest_rx(&beyond).state, VALUE_FAILED);

	/* A real ConnectX-7's limits, as mlxlink printed them. */
	struct module real = MODULE_WITH({ &module_info.rx_power, 102 }, { &module_info.rx_power_low, 204 },
					 { &module_info.rx_power_high, 5011 });

	assert_true(real.lanes[0].rx.now.number == -9.914 && real.lanes[0].rx.low.number == -6.904);
	assert_true(real.lanes[0].rx.high.number == 6.999);
}

TEST(split_switches_have_a_label_for_each_half)
{
	static const struct {
		unsigned device, ports, number;
		const char *label, *name;
	} cases[] = {
		{ 54000, 41, 39, "39" },
		{ 54000, 41, 41, "" },
		{ 54000, 81, 4, "2/2" },
		{ 54002, 65, 39, "20/1" },
		{ 54002, 129, 7, "2/2/1" },
		{ 54002, 129, 129, "" },
		{ 0xc738, 36, 1, "" },
		{ 54000, 41, 1, "", "MF0;a:MCS8500/L10/U2" },
		{ 54000, 41, 1, "1", "MF0;a:MQM8700/U1" },
	};

	for (size_t at = 0; at < COUNT_OF(cases); at++) {
		struct image *image = image_new();
		const char *name = cases[at].name ?: LEAF;

		image->local = image_add_switch(image, 0x10, name, cases[at].ports, SPEED_NDR)->ports;
		image_put(image, image->local, &node_info.device_id, cases[at].device);

		AUTO(swept) struct swept swept = sweep_image(image, 0);

		assert_string_equal(port_label(port_named(&swept, name, cases[at].number)).text, cases[at].label);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_fabric_that_ignores_vendor_mads_costs_one_short_wait),
		cmocka_unit_test(firmware_that_was_lost_on_the_way_is_asked_for_again),
		cmocka_unit_test(silent_adapters_do_not_cost_the_switches_their_values),
		cmocka_unit_test(a_fabric_that_gives_firmware_and_drops_registers_is_waited_for_once),
		cmocka_unit_test(a_node_that_falls_silent_keeps_no_old_values),
		cmocka_unit_test(only_what_a_device_offers_is_asked_for),
		cmocka_unit_test(a_refused_or_dropped_register_costs_only_its_own_values),
		cmocka_unit_test(each_port_gets_its_own_module_whatever_its_local_number),
		cmocka_unit_test(an_adapter_with_two_lids_gets_one_request_at_a_time),
		cmocka_unit_test(copper_and_limits_of_zero_give_nothing_to_judge),
		cmocka_unit_test(rare_encodings_are_decoded),
		cmocka_unit_test(split_switches_have_a_label_for_each_half),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
