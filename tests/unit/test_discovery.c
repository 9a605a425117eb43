/* Discovery must equal the truth, whatever the shape of the fabric and whatever happens on the wire. */
#include "support/swept.h"

#include <stdio.h>

#include "fabric/counters.h"
#include "fabric/find.h"
#include "fabric/gaps.h"

static struct image_port *random_free_port(struct image_node *node, unsigned *seed)
{
	unsigned start = rand_r(seed) % node->port_count;

	for (unsigned at = 0; at < node->port_count; at++)
		if (!node->ports[(start + at) % node->port_count + 1].peer)
			return &node->ports[(start + at) % node->port_count + 1];
	return NULL;
}

static bool cable_at_random(struct image *image, struct image_node *node, unsigned switches, unsigned *seed)
{
	struct image_port *port = random_free_port(node, seed);
	struct image_port *peer = random_free_port(image->nodes.items[rand_r(seed) % switches], seed);

	if (!port || !peer || port == peer)
		return false;
	image_cable(image, port, peer);
	return true;
}

/* Connected, with parallel and looped cables and adapters of two ports. A node's description is its index. */
static struct image *random_fabric(unsigned seed, bool has_twins)
{
	struct image *image = image_new();
	unsigned switches = 2 + rand_r(&seed) % 60, adapters = 1 + rand_r(&seed) % (2 * switches);

	for (unsigned at = 0; at < switches + adapters; at++) {
		uint64_t guid = 0x1000 + 16 * (has_twins && at == switches / 2 ? 0 : at);
		char name[16];

		snprintf(name, sizeof(name), "%u", at);

		struct image_node *node =
			at < switches ? image_add_switch(image, guid, name, 24, SPEED_NDR)
				      : image_add_adapter(image, guid, name, 2, SPEED_SDR + rand_r(&seed) % 9);

		while (at && !cable_at_random(image, node, MIN(at, switches), &seed))
			continue;
	}
	for (unsigned more = 4 * switches; more; more--)
		cable_at_random(image, image->nodes.items[rand_r(&seed) % image->nodes.count], switches, &seed);

	struct image_node *local = image->nodes.items[rand_r(&seed) % image->nodes.count];

	image->local = &local->ports[local->type == NODE_TYPE_SWITCH ? 0 : local->ports[1].peer ? 1 : 2];
	image->network = (struct image_network){ .jitter = 3 * MILLISECOND, .seed = seed };
	image_start_sm(image, image->local);
	return image;
}

static void assert_equals_truth(const struct fabric *fabric, const struct image *image)
{
	assert_int_equal(fabric->nodes.count, image->nodes.count);
	FOR_EACH_NODE(node, fabric) {
		const struct image_node *truth = image->nodes.items[strtoul(node->name, NULL, 10)];

		FOR_EACH_PORT(port, node) {
			const struct image_port *peer = truth->ports[port->number].peer;
			struct route route = port_route(fabric, port);

			assert_int_equal(port->peer ? strtol(port->peer->node->name, NULL, 10) : -1,
					 peer ? (long)peer->node->index : -1);
			if (!peer || !port->peer)
				continue;
			assert_int_equal(port->peer->number, peer->number);
			assert_ptr_equal(end_port(fabric_follow(fabric, &route)), end_port(port));
		}
	}
}

TEST(random_fabrics_under_loss_delay_and_reordering)
{
	for (unsigned seed = 1; seed <= 40; seed++) {
		struct image *image = random_fabric(seed, false);

		image->network.loss = seed % 2 * 0.005;

		AUTO(swept) struct swept swept = sweep_image(image, READ_EVERYTHING);
		AUTO(vector) gap_list gaps = fabric_gaps(swept.fabric);

		assert_equals_truth(swept.fabric, image);
		assert_int_equal(gaps.count, 0);
	}
}

TEST(switches_with_one_guid_are_told_apart)
{
	for (unsigned seed = 1; seed <= 100; seed++) {
		struct image *image = random_fabric(seed, true);
		AUTO(swept) struct swept swept = sweep_image(image, 0);

		assert_equals_truth(swept.fabric, image);
		assert_non_null(fabric_node_of_guid(swept.fabric, 0x1000)->twin);
	}
}

TEST(cabled_ports_that_read_as_down_make_no_twins)
{
	for (unsigned seed = 1; seed <= 20; seed++) {
		struct image *image = random_fabric(seed, false);

		/* Two more cables between the first two switches, each down at one end. */
		for (size_t at = 0; at < 2; at++) {
			struct image_port *port = random_free_port(image->nodes.items[at], &(unsigned){ seed });
			struct image_port *peer = random_free_port(image->nodes.items[1 - at], &(unsigned){ seed });

			if (!port || !peer)
				continue;
			image_cable(image, port, peer);
			image_put(image, port, &port_info.state, PORT_DOWN);
		}

		AUTO(swept) struct swept swept = sweep_image(image, 0);

		assert_equals_truth(swept.fabric, image);
	}
}

TEST(the_order_does_not_depend_on_which_reply_came_first)
{
	struct image *calm = random_fabric(7, false), *rough = random_fabric(7, false);

	calm->network = (struct image_network){ 0 };

	AUTO(swept) struct swept first = sweep_image(calm, 0), second = sweep_image(rough, 0);

	FOR_EACH_NODE(node, first.fabric) {
		const struct node *other = second.fabric->nodes.items[node->index];
		struct route route = port_route(first.fabric, node->ports),
			     other_route = port_route(second.fabric, other->ports);

		assert_string_equal(node->name, other->name);
		assert_string_equal(route_text(&route).text, route_text(&other_route).text);
	}
}

TEST(one_percent_of_loss_costs_no_node_and_no_port)
{
	struct image *image = image_fat_tree(36, 36, 1, SPEED_NDR);

	image->network.loss = 0.01;

	AUTO(swept) struct swept swept = check_image(image);

	assert_int_equal(swept.fabric->nodes.count, image->nodes.count);
	assert_int_equal(swept.findings.summary.ports_read, 4 * 36 * 18);
	assert_findings(&swept, "");
}

TEST(a_lost_port_info_hides_nothing_behind_it)
{
	struct image *image = image_fat_tree(8, 4, 1, SPEED_NDR);
	struct error error;

	image_put_state(image, image_port_named(image, "leaf03", 0), &port_info.record, 0, VALUE_TIMED_OUT);
	image_put_state(image, image_port_named(image, "leaf04", 2), &port_info.record, 0, VALUE_TIMED_OUT);

	AUTO(swept) struct swept swept = sweep_image(image, READ_ERRORS);
	AUTO(vector) gap_list gaps = fabric_gaps(swept.fabric);
	AUTO(out) struct out text = { 0 };
	const struct port *blind = fabric_find(swept.fabric, "leaf03", &error) + 1;

	assert_int_equal(swept.fabric->nodes.count, image->nodes.count);
	assert_int_equal(port_speed(blind), SPEED_UNKNOWN);
	assert_true(state_is_gap(port_counter(blind, COUNTER_SYMBOL_ERRORS).state));
	FOR_EACH(gap, &gaps)
		gap_describe(&text, gap);
	assert_contains(out_string(&text), "port 0: PortInfo: no answer");
	assert_contains(out_string(&text), "port 2: PortInfo: no answer");
}

TEST(a_chain_beyond_63_hops_ends_in_a_named_gap)
{
	struct image *image = image_new();

	for (unsigned at = 0; at < 70; at++) {
		struct image_node *node = image_add_switch(image, 0x1000 + at, "link", 2, SPEED_HDR);

		if (at)
			image_cable(image, &image->nodes.items[at - 1]->ports[2], &node->ports[1]);
	}
	image->local = image->nodes.items[0]->ports;

	AUTO(swept) struct swept swept = sweep_image(image, 0);
	AUTO(vector) gap_list gaps = fabric_gaps(swept.fabric);

	assert_int_equal(swept.fabric->nodes.count, 64);
	assert_int_equal(gaps.count, 1);
	assert_true(gaps.items && gaps.items[0].is_too_far);
}

TEST(a_file_of_such_a_chain_ends_in_the_same_gap)
{
	struct image *image = image_new();

	for (unsigned at = 0; at <= MAX_HOPS; at++) {
		struct image_node *node = image_add_switch(image, 0x1000 + at, "link", 2, SPEED_HDR);

		if (at)
			image_cable(image, &image->nodes.items[at - 1]->ports[2], &node->ports[1]);
	}
	image_put(image, &image->nodes.items[MAX_HOPS]->ports[2], &port_info.state, PORT_ACTIVE);
	image->local = image->nodes.items[0]->ports;
	image->is_file = true;

	AUTO(swept) struct swept swept = sweep_image(image, 0);
	AUTO(vector) gap_list gaps = fabric_gaps(swept.fabric);

	assert_int_equal(gaps.count, 1);
	assert_true(gaps.items && gaps.items[0].is_too_far);
}

TEST(every_speed_is_named_without_lid_routed_smps)
{
	for (enum speed speed = SPEED_SDR; speed < SPEED_COUNT; speed++) {
		struct image *image = image_fat_tree(4, 2, 1, speed);

		image->network.no_lid_routed_smps = true;

		AUTO(swept) struct swept swept = check_image(image);

		assert_findings(&swept, "");
		assert_int_equal(swept.findings.summary.links, 8);
		FOR_EACH_LINK(port, swept.fabric)
			assert_int_equal(port_speed(port), speed);
	}
}

TEST(a_node_is_found_by_name_guid_lid_or_route)
{
	AUTO(swept) struct swept swept = sweep_image(image_fat_tree(8, 4, 1, SPEED_NDR), 0);
	static const char *const spellings[] = { "gpu0001 mlx5_1", "0x946dae0300000020", "2", "0,1,2" };
	struct error error;

	for (size_t at = 0; at < COUNT_OF(spellings); at++)
		assert_string_equal(fabric_find(swept.fabric, spellings[at], &error)->node->name, "gpu0001 mlx5_1");
	assert_string_equal(fabric_find(swept.fabric, "LEAF02", &error)->node->name, "leaf02");
	assert_null(fabric_find(swept.fabric, "gpu0002", &error));
	assert_contains(error.message, "fits 4 nodes");
	assert_null(fabric_find(swept.fabric, "0,1,9", &error));
	assert_null(fabric_find(swept.fabric, "65538", &error));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(random_fabrics_under_loss_delay_and_reordering),
		cmocka_unit_test(switches_with_one_guid_are_told_apart),
		cmocka_unit_test(cabled_ports_that_read_as_down_make_no_twins),
		cmocka_unit_test(the_order_does_not_depend_on_which_reply_came_first),
		cmocka_unit_test(one_percent_of_loss_costs_no_node_and_no_port),
		cmocka_unit_test(a_lost_port_info_hides_nothing_behind_it),
		cmocka_unit_test(a_chain_beyond_63_hops_ends_in_a_named_gap),
		cmocka_unit_test(a_file_of_such_a_chain_ends_in_the_same_gap),
		cmocka_unit_test(every_speed_is_named_without_lid_routed_smps),
		cmocka_unit_test(a_node_is_found_by_name_guid_lid_or_route),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
