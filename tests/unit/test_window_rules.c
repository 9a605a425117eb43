/* What happens to a fabric while a check watches it, and a check under loss. */
#include "support/swept.h"

#include "diagnose/recent.h"

#define AT(name, number) image_port_named(image, name, number)

static struct image *healthy(void)
{
	return image_fat_tree(8, 4, 1, SPEED_NDR);
}

TEST(a_fabric_that_stays_as_it_is_is_discovered_once)
{
	AUTO(swept) struct swept swept = check_image(healthy());

	assert_null(swept.opening);
	assert_findings(&swept, "");
}

TEST(a_manager_that_stops_is_named)
{
	struct image *image = healthy();
	struct image_port *manager = image->local;

	image->local = AT("gpu0003 mlx5_1", 1);

	AUTO(swept) struct swept swept = sweep_image(image, CHECK_READS);

	image_put(image, manager, &port_info.capability_mask,
		  image_get(manager, &port_info.capability_mask) & ~PORT_IS_SM);
	finish_check(&swept);
	assert_findings(&swept, "no-sm gpu0001 mlx5_0/1");
	assert_contains(swept.findings.list.items[0]->message, "during the check");
}

TEST(a_switch_that_hangs_is_one_finding)
{
	struct image *image = healthy();
	AUTO(swept) struct swept swept = sweep_image(image, CHECK_READS);

	AT("spine02", 0)->node->faults.silent = true;
	AT("leaf04", 0)->node->faults.pma_silent = true; /* as if its route led through that spine */
	finish_check(&swept);
	assert_int_equal(swept.findings.list.count, 1);
	assert_string_equal(swept.findings.list.items[0]->rule->name, "unresponsive");
	assert_true(swept.findings.incomplete);
}

TEST(a_host_that_hangs_is_one_finding_that_names_it)
{
	struct image *image = healthy();
	AUTO(swept) struct swept swept = sweep_image(image, CHECK_READS);

	AT("gpu0003 mlx5_0", 1)->node->faults.silent = AT("gpu0003 mlx5_1", 1)->node->faults.silent = true;
	AT("gpu0004 mlx5_0", 1)->node->faults.silent = true;
	finish_check(&swept);
	assert_int_equal(swept.findings.list.count, 2);
	assert_contains(swept.findings.list.items[0]->message, "2 links are up");
	assert_contains(swept.findings.list.items[0]->message, "where gpu0003 belongs");
	assert_contains(swept.findings.list.items[1]->message, "where gpu0004 mlx5_0 belongs");
}

/* The link of gpu0003 mlx5_0 falls in the window, and is still in Initialize at its end. */
static struct swept check_fallen_link(bool is_counted_by_host)
{
	struct image *image = healthy();
	struct image_port *end = AT("gpu0003 mlx5_0", 1);
	struct swept swept = sweep_image(image, CHECK_READS);

	image_count(image, end->peer, "link_downed", 1, 0);
	image_count(image, end, "link_downed", is_counted_by_host, 0);
	image_put(image, end->peer, &port_info.state, PORT_INIT);
	finish_check(&swept);
	return swept;
}

TEST(a_link_that_fell_and_is_not_active_yet_is_one_finding)
{
	AUTO(swept) struct swept flapped = check_fallen_link(true), rebooted = check_fallen_link(false);

	assert_int_equal(flapped.findings.list.count, 1);
	assert_string_equal(flapped.findings.list.items[0]->rule->name, "link-errors");
	assert_contains(flapped.findings.list.items[0]->message, "not active now");
	assert_int_equal(rebooted.findings.list.count, 1);
	assert_string_equal(rebooted.findings.list.items[0]->rule->name, "link-not-active");
}

TEST(lids_that_are_traded_move_no_errors_and_hide_none_elsewhere)
{
	struct image *image = healthy();
	struct image_port *one = AT("gpu0002 mlx5_0", 1), *other = AT("gpu0003 mlx5_0", 1);
	uint64_t lid = image_get(one, &port_info.lid);

	image_count(image, one, "symbol_errors", 500, 0);
	image_count(image, AT("leaf04", 1), "symbol_errors", 0, 50);

	AUTO(swept) struct swept swept = sweep_image(image, CHECK_READS);

	image_put(image, one, &port_info.lid, image_get(other, &port_info.lid));
	image_put(image, other, &port_info.lid, lid);
	finish_check(&swept);
	assert_findings(&swept, "link-errors leaf04/1 gpu0004 mlx5_0/1; errors-in-history gpu0002 mlx5_0/1 leaf02/1");
}

TEST(the_loss_of_the_local_link_is_not_taken_for_the_loss_of_all_else)
{
	struct image *image = healthy();
	AUTO(swept) struct swept swept = sweep_image(image, CHECK_READS);
	struct error error;

	image_unplug(image, image->local);
	assert_int_equal(fabric_close_window(&swept.fabric, &swept.opening, swept.engine,
					     &(struct sweep_options){ .reads = CHECK_READS }, &error),
			 -1);
	assert_contains(error.message, "the local link");
}

/* At this loss, three tries fail once in 300 probes. */
TEST(a_live_node_is_not_called_silent_under_loss_but_a_dead_one_is)
{
	for (unsigned seed = 1; seed <= 12; seed++) {
		struct image *image = image_fat_tree(16, 16, 1, SPEED_NDR);

		image->network.loss = 0.15;
		image->network.seed = seed;
		AT("leaf02", 1)->peer->node->faults.silent = true;

		AUTO(swept) struct swept swept = sweep_image(image, READ_MANAGERS);

		diagnose(&(struct diagnosis){ .fabric = swept.fabric, .findings = &swept.findings });
		assert_int_equal(swept.findings.summary.links, 255);
		assert_int_equal(findings_count(&swept.findings, SEVERITY_ERROR), 1);
		assert_string_equal(swept.findings.list.items[0]->rule->name, "unresponsive");
		assert_string_equal(swept.findings.list.items[0]->ports.items[0].name, "leaf02");
	}
}

TEST(making_sure_of_a_dead_node_takes_little_time)
{
	struct image *image = healthy();

	AT("leaf02", 1)->peer->node->faults.silent = true;

	AUTO(swept) struct swept swept = sweep_image(image, CHECK_READS);

	assert_in_range(swept.fabric->finished - swept.fabric->started, 1500 * MILLISECOND, 1900 * MILLISECOND);
}

TEST(a_finding_stays_recent_for_ten_minutes_whichever_end_is_worse)
{
	AUTO(recent_findings) struct recent_findings recent = { 0 };

	for (unsigned minute = 0; minute < 2; minute++) {
		struct image *image = healthy();

		image_count(image, minute ? AT("leaf02", 1) : AT("leaf02", 1)->peer, "symbol_errors", 0, 50);

		AUTO(swept) struct swept swept = check_image(image);

		recent_findings_add(&recent, &swept.findings, minute * 60 * SECOND);
	}
	recent_findings_add(&recent, &(struct findings){ 0 }, 60 * SECOND + RECENT_FOR - 1);
	assert_findings(&recent, "link-errors gpu0002 mlx5_0/1 leaf02/1");
	recent_findings_add(&recent, &(struct findings){ 0 }, 60 * SECOND + RECENT_FOR);
	assert_findings(&recent, "");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_fabric_that_stays_as_it_is_is_discovered_once),
		cmocka_unit_test(a_manager_that_stops_is_named),
		cmocka_unit_test(a_switch_that_hangs_is_one_finding),
		cmocka_unit_test(a_host_that_hangs_is_one_finding_that_names_it),
		cmocka_unit_test(a_link_that_fell_and_is_not_active_yet_is_one_finding),
		cmocka_unit_test(lids_that_are_traded_move_no_errors_and_hide_none_elsewhere),
		cmocka_unit_test(the_loss_of_the_local_link_is_not_taken_for_the_loss_of_all_else),
		cmocka_unit_test(a_live_node_is_not_called_silent_under_loss_but_a_dead_one_is),
		cmocka_unit_test(making_sure_of_a_dead_node_takes_little_time),
		cmocka_unit_test(a_finding_stays_recent_for_ten_minutes_whichever_end_is_worse),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
