/* The rules on routes and the measuring of a path, on faults that ibsim cannot show. */
#include <math.h>

#include "support/swept.h"

#include "diagnose/error_rates.h"
#include "fabric/find.h"
#include "fields/pma.h"
#include "routes/path.h"
#include "routes/survey.h"

/* A leaf has hosts at ports 1 to 4, spine01 at 5 and 7, and spine02 at 6 and 8. */
static struct image *routed(void)
{
	struct image *image = image_fat_tree(8, 4, 1, SPEED_NDR);

	image_route(image);
	return image;
}

static unsigned lid_of(struct image *image, const char *host)
{
	return image_get(image_port_named(image, host, 1), &port_info.lid);
}

static void set_route(struct image *image, const char *name, unsigned lid, uint8_t port)
{
	image_port_named(image, name, 0)->node->forwarding->ports[lid] = port;
}

static bool is_about_routes(const struct finding *finding)
{
	return strncmp(finding->rule->name, "route-", 6) == 0 || strcmp(finding->rule->name, "credit-loop") == 0;
}

/* With the findings of other rules left out. */
static struct swept check_routes(struct image *image)
{
	struct swept swept = sweep_image(image, READ_MANAGERS);
	struct error error;
	AUTO(route_survey) struct route_survey *survey = route_survey_new(swept.fabric, swept.engine, &error);
	size_t kept = 0;

	assert_non_null(survey);
	diagnose(&(struct diagnosis){ .fabric = swept.fabric, .findings = &swept.findings, .routes = survey });
	FOR_EACH(finding, &swept.findings.list) {
		if (is_about_routes(*finding))
			swept.findings.list.items[kept++] = *finding;
		else
			free((*finding)->ports.items);
	}
	swept.findings.list.count = kept;
	return swept;
}

static void assert_routes(struct image *image, const char *expected, const char *part_of_message)
{
	AUTO(swept) struct swept swept = check_routes(image);

	assert_findings(&swept, expected);
	if (part_of_message)
		assert_contains(swept.findings.list.items[0]->message, part_of_message);
}

TEST(a_sound_tree_has_no_findings)
{
	assert_routes(routed(), "", NULL);
}

TEST(even_tables_on_three_levels_are_polarised_and_not_imbalanced)
{
	assert_routes(image_fat_tree(8, 4, 3, SPEED_NDR), "route-polarised pod1-spine01/5 core01/1", "12 switches");
}

TEST(an_empty_table_is_one_finding)
{
	struct image *image = routed();

	memset(image_port_named(image, "leaf02", 0)->node->forwarding->ports, NO_ROUTE, LIDS_IN_BLOCK);
	assert_routes(image, "route-unreachable leaf02/0", "108 of the 240");
}

TEST(a_host_that_no_switch_knows_is_one_finding)
{
	struct image *image = routed();
	unsigned lid = lid_of(image, "gpu0003 mlx5_1");

	FOR_EACH(node, &image->nodes)
		if ((*node)->forwarding)
			(*node)->forwarding->ports[lid] = NO_ROUTE;
	assert_routes(image, "route-unreachable gpu0003 mlx5_1/1", "15 of the 240");
}

TEST(delivery_to_the_wrong_host)
{
	struct image *image = routed();

	set_route(image, "leaf03", lid_of(image, "gpu0003 mlx5_1"), 1);
	assert_routes(image, "route-unreachable leaf03/0", "to gpu0003 mlx5_0, at port 1");
}

TEST(entries_above_the_top_are_no_routes)
{
	struct image *image = routed();

	image_put(image, image_port_named(image, "leaf01", 0), &switch_info.linear_top,
		  lid_of(image, "gpu0004 mlx5_2"));
	assert_routes(image, "route-unreachable leaf01/0", "gpu0004 mlx5_3");
}

TEST(a_bad_entry_that_no_route_passes_loses_nothing)
{
	struct image *image = routed();
	unsigned lid = lid_of(image, "gpu0004 mlx5_0");

	set_route(image, "leaf01", lid, 5);
	set_route(image, "leaf02", lid, 5);
	set_route(image, "leaf03", lid, 5);
	set_route(image, "spine02", lid, NO_ROUTE);
	assert_routes(image, "", NULL);
}

TEST(aggregation_nodes_are_not_hosts)
{
	struct image *image = routed();
	struct image_port *port = image_port_named(image, "gpu0003 mlx5_1", 1);

	image_put(image, port->node->ports, &node_info.device_id, 0xcf09);
	set_route(image, "leaf01", image_get(port, &port_info.lid), NO_ROUTE);
	assert_routes(image, "", NULL);
}

TEST(a_loop_is_one_finding_and_no_credit_loop_but_a_detour_is_neither)
{
	struct image *loop = routed(), *detour = routed();
	unsigned lid = lid_of(loop, "gpu0004 mlx5_0");

	for (struct image *image = loop; image; image = image == loop ? detour : NULL) {
		set_route(image, "leaf01", lid, 5);
		set_route(image, "spine01", lid, 3);
		set_route(image, "leaf02", lid, 6);
	}
	set_route(loop, "spine02", lid, 1);
	assert_routes(loop, "route-loop leaf01/5 spine01/3 leaf02/6 spine02/1", "12 of the 240");
	assert_routes(detour, "", NULL);
}

TEST(a_dead_spine_is_one_finding)
{
	struct image *image = routed();

	for (unsigned number = 1; number <= 8; number++)
		image_unplug(image, image_port_named(image, "spine02", number));
	assert_routes(image, "route-dead-port leaf01/6 leaf01/8 leaf02/6 leaf02/8 leaf03/6 leaf03/8 leaf04/6 leaf04/8",
		      "8 ports");
}

TEST(a_route_to_a_host_that_has_left_is_only_a_warning)
{
	struct image *image = routed();

	image_unplug(image, image_port_named(image, "leaf02", 2));

	AUTO(swept) struct swept swept = check_routes(image);

	assert_findings(&swept, "route-dead-port leaf02/2");
	assert_int_equal(swept.findings.list.items[0]->severity, SEVERITY_WARNING);
}

TEST(what_was_not_read_is_no_fault_and_not_complete)
{
	struct image *image = routed();

	image_port_named(image, "spine01", 0)->node->forwarding->states[0] = VALUE_TIMED_OUT;

	AUTO(swept) struct swept swept = check_routes(image);

	assert_findings(&swept, "");
	assert_true(swept.findings.incomplete);
}

/* Of leaf01's 24 far hosts, so many go by its first uplink, and the rest evenly by the other seven. */
static struct image *crowded(unsigned on_first)
{
	struct image *image = image_fat_tree(16, 4, 1, SPEED_NDR);
	struct image_node *leaf = image_port_named(image, "leaf01", 0)->node;

	image_route(image);
	for (unsigned host = 0; host < 24; host++) {
		unsigned lid = image_get(&image->nodes.items[8 + host]->ports[1], &port_info.lid);

		leaf->forwarding->ports[lid] = host < on_first ? 9 : 10 + host % 7;
	}
	return image;
}

TEST(an_uplink_with_over_twice_its_share)
{
	assert_routes(crowded(6), "route-imbalance leaf01/9 spine01/1", "6 host LIDs");
	assert_routes(crowded(5), "", NULL);
}

/* Two routes that go down and up again close a cycle through leaf02 and leaf03. */
static struct image *with_two_valleys(void)
{
	struct image *image = routed();
	unsigned first = lid_of(image, "gpu0003 mlx5_0"), second = lid_of(image, "gpu0002 mlx5_0");

	set_route(image, "leaf01", first, 5);
	set_route(image, "spine01", first, 3);
	set_route(image, "leaf02", first, 6);
	set_route(image, "spine02", first, 5);
	set_route(image, "leaf01", second, 6);
	set_route(image, "spine02", second, 5);
	set_route(image, "leaf03", second, 5);
	set_route(image, "spine01", second, 3);
	return image;
}

static struct image *on_lane_1(struct image *image, const char *name, unsigned entrance, unsigned exit)
{
	memset(image_bytes(image, image_port_named(image, name, exit), &sl_to_vl_table.record, entrance), 0x11,
	       sl_to_vl_table.record.size);
	return image;
}

TEST(a_change_of_lane_breaks_a_credit_loop_unless_it_changes_back)
{
	static const char cycle[] = "credit-loop spine01/3 leaf02/6 spine02/5 leaf03/5";

	assert_routes(with_two_valleys(), cycle, "VL 0");
	assert_routes(on_lane_1(with_two_valleys(), "leaf02", 5, 6), cycle, NULL);
	assert_routes(on_lane_1(on_lane_1(with_two_valleys(), "leaf02", 5, 6), "spine02", 3, 5), "", NULL);
}

static struct value new_errors(const struct port *receiver, enum counter counter)
{
	struct thresholds thresholds = default_thresholds();

	return port_new_errors(&thresholds, receiver, counter);
}

static void measure_path(struct path *path, struct swept *swept, const char *host)
{
	struct error error;
	struct port_pair pair = { swept->fabric->origin, fabric_find(swept->fabric, host, &error) };
	struct path_ends ends = { .pairs = { &pair, 1 } };

	assert_int_equal(path_measure(path, &(struct explorer){ swept->fabric, swept->engine }, &ends, SECOND,
				      &(struct path_limits){ default_thresholds().congestion, new_errors }, &error),
			 0);
}

TEST(a_path_counts_each_kind_of_link_error_but_not_a_block_that_was_resent)
{
	static const struct {
		const char *key;
		unsigned per_second, counted;
	} kinds[] = { { "link_integrity_errors", 1, 1 },
		      { "buffer_overruns", 1, 1 },
		      { "fec_uncorrectable_blocks", 50, 50 },
		      { "fec_uncorrectable_blocks", 1, 0 } };

	for (size_t at = 0; at < COUNT_OF(kinds); at++) {
		struct image *image = routed();
		struct path path;

		image_count(image, image_port_named(image, "leaf01", 1), kinds[at].key, 2, kinds[at].per_second);

		AUTO(swept) struct swept swept = sweep_image(image, 0);

		measure_path(&path, &swept, "gpu0004 mlx5_0");
		assert_true(value_is(path.ways[0].hops[0].new_errors, kinds[at].counted));
		assert_true(value_is(path.ways[0].hops[0].errors, 2 + kinds[at].per_second));
	}
}

TEST(a_path_is_broken_by_a_link_that_dies_after_the_sweep)
{
	struct image *image = routed();
	AUTO(swept) struct swept swept = sweep_image(image, 0);
	struct path path;

	image_unplug(image, image_port_named(image, "leaf04", 1));
	measure_path(&path, &swept, "gpu0004 mlx5_0");
	assert_int_equal(path.ways[0].trace.end, TRACE_DEAD_PORT);
	assert_string_equal(path.ways[0].trace.last->node->name, "leaf04");
	assert_int_equal(path.ways[1].trace.end, TRACE_DEAD_PORT);
}

TEST(a_path_shows_errors_where_they_arrive_and_the_last_link_that_waits)
{
	struct image *image = routed();
	struct image_port *uplink = image_port_named(image, "leaf01", 5),
			  *downlink = image_port_named(image, "spine01", 7);
	struct path path;

	set_route(image, "leaf01", lid_of(image, "gpu0004 mlx5_0"), 5);
	set_route(image, "spine01", lid_of(image, "gpu0004 mlx5_0"), 7);
	image_count(image, uplink->peer, "symbol_errors", 100, 7);
	image_count(image, uplink, "xmit_data", 0, 100e9 / 32);
	for (struct image_port *port = uplink; port; port = port == uplink ? downlink : NULL) {
		image_put(image, port, &samples_control.tick, 7);
		image_count(image, port, "xmit_wait", 0, 0.25 * 400e9 / 64);
	}

	AUTO(swept) struct swept swept = sweep_image(image, 0);
	const struct path_hop *hops = path.ways[0].hops;

	measure_path(&path, &swept, "gpu0004 mlx5_0");
	assert_int_equal(path.ways[0].trace.hops, 4);
	assert_int_equal(hops[1].new_errors.number, 7);
	assert_int_equal(hops[1].errors.number, 107);
	assert_true(fabs(hops[1].sent_gbps - 100) < 1 && fabs(hops[1].wait_share - 0.25) < 0.01);
	assert_int_equal(hops[1].bottleneck, BOTTLENECK_NONE);
	assert_int_equal(hops[2].bottleneck, BOTTLENECK_CONGESTED);
}

TEST(a_link_that_is_not_active_stops_data_and_not_management)
{
	struct image *image = routed();
	unsigned lid = lid_of(image, "gpu0004 mlx5_0");
	struct error error;
	struct trace trace;

	set_route(image, "leaf01", lid, 5);
	image_put(image, image_port_named(image, "leaf01", 5), &port_info.state, PORT_INIT);

	AUTO(swept) struct swept swept = check_routes(image);
	AUTO(fabric) struct fabric *explored = explore_origin(swept.engine, &error);
	struct explorer explorer = { explored, swept.engine };

	assert_findings(&swept, "route-dead-port leaf01/5 spine01/1");
	assert_int_equal(trace_data(&explorer, explored->origin, lid, &trace, &error), 0);
	assert_int_equal(trace.end, TRACE_DEAD_PORT);
	assert_int_equal(trace.last->number, 5);
	assert_int_equal(trace_management(&explorer, lid, &trace, &error), 0);
	assert_int_equal(trace.end, TRACE_ARRIVED);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_sound_tree_has_no_findings),
		cmocka_unit_test(even_tables_on_three_levels_are_polarised_and_not_imbalanced),
		cmocka_unit_test(an_empty_table_is_one_finding),
		cmocka_unit_test(a_host_that_no_switch_knows_is_one_finding),
		cmocka_unit_test(delivery_to_the_wrong_host),
		cmocka_unit_test(entries_above_the_top_are_no_routes),
		cmocka_unit_test(a_bad_entry_that_no_route_passes_loses_nothing),
		cmocka_unit_test(aggregation_nodes_are_not_hosts),
		cmocka_unit_test(a_loop_is_one_finding_and_no_credit_loop_but_a_detour_is_neither),
		cmocka_unit_test(a_dead_spine_is_one_finding),
		cmocka_unit_test(a_route_to_a_host_that_has_left_is_only_a_warning),
		cmocka_unit_test(what_was_not_read_is_no_fault_and_not_complete),
		cmocka_unit_test(an_uplink_with_over_twice_its_share),
		cmocka_unit_test(a_change_of_lane_breaks_a_credit_loop_unless_it_changes_back),
		cmocka_unit_test(a_path_counts_each_kind_of_link_error_but_not_a_block_that_was_resent),
		cmocka_unit_test(a_path_is_broken_by_a_link_that_dies_after_the_sweep),
		cmocka_unit_test(a_path_shows_errors_where_they_arrive_and_the_last_link_that_waits),
		cmocka_unit_test(a_link_that_is_not_active_stops_data_and_not_management),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
