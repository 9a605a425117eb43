/* The rules on shape, history, congestion and management: each where it fires, and a near miss where it must not. */
#include "support/swept.h"

#include <stdio.h>

#include "diagnose/accept.h"
#include "fields/pma.h"
#include "render/findings.h"

#define AT(name, number) image_port_named(image, name, number)
/* Leaves 1 to 4 have hosts at ports 1 to 4, and uplinks at 5 to 8 that alternate between two spines. */
static struct image *healthy(void)
{
	return image_fat_tree(8, 4, 1, SPEED_NDR);
}

static void assert_check(struct image *image, const char *expected)
{
	AUTO(swept) struct swept swept = check_image(image);

	assert_findings(&swept, expected);
}

static void rename_node(struct image *image, struct image_node *node, const char *name)
{
	snprintf((char *)image_bytes(image, node->ports, &node_description.record, 0), DESCRIPTION_SIZE, "%s", name);
}

TEST(a_missing_uplink_is_named_with_where_it_belongs)
{
	struct image *image = healthy();

	image_unplug(image, AT("leaf03", 6));

	AUTO(swept) struct swept swept = check_image(image);

	assert_findings(&swept, "uplink-missing leaf03/6");
	assert_contains(swept.findings.list.items[0]->message, "lacks 1 to spine02; no link at port 6");
	assert_int_equal(swept.findings.summary.tiers, 2);
	assert_true(swept.findings.summary.oversubscription == 16.0 / 15);
}

TEST(a_smaller_leaf_and_a_leaf_without_hosts_are_no_faults)
{
	struct image *image = healthy();

	for (unsigned number = 3; number <= 6; number++)
		image_unplug(image, AT("leaf03", number));
	for (unsigned number = 1; number <= 4; number++)
		image_unplug(image, AT("leaf04", number));

	AUTO(swept) struct swept swept = check_image(image);

	assert_findings(&swept, "");
	assert_int_equal(swept.findings.summary.tiers, 2);
}

TEST(three_tiers_and_a_service_host_on_a_spine)
{
	struct image *image = image_fat_tree(8, 3, 4, SPEED_NDR);
	struct image_port *host = AT("gpu0002 mlx5_0", 1), *spine = AT("pod1-spine01", 8);

	image_unplug(image, host);
	image_unplug(image, spine);
	image_cable(image, host, spine);
	image_start_sm(image, image->local);

	AUTO(swept) struct swept swept = check_image(image);

	assert_findings(&swept, "uplink-missing pod1-spine01/0");
	assert_int_equal(swept.findings.summary.tiers, 3);
}

TEST(stray_cables_are_named_in_a_tree_but_not_in_a_ring)
{
	struct image *image = healthy();

	for (unsigned number = 1; number <= 3; number++)
		image_unplug(image, AT("leaf03", number));
	image_unplug(image, AT("leaf04", 1));
	image_cable(image, AT("leaf03", 1), AT("leaf03", 2));
	image_cable(image, AT("leaf03", 3), AT("leaf04", 1));
	image_start_sm(image, image->local);
	assert_check(image, "link-within-tier leaf03/3 leaf04/1; looped-cable leaf03/1 leaf03/2");

	image = image_new();
	for (unsigned at = 0; at < 12; at++) {
		char name[16];

		snprintf(name, sizeof(name), "node%u", at);
		(at < 6 ? image_add_switch : image_add_adapter)(image, 16 * (at + 1), name, at < 6 ? 3 : 1, SPEED_NDR);
	}
	for (unsigned at = 0; at < 6; at++) {
		image_cable(image, &image->nodes.items[at]->ports[1], &image->nodes.items[(at + 1) % 6]->ports[2]);
		image_cable(image, &image->nodes.items[at]->ports[3], &image->nodes.items[6 + at]->ports[1]);
	}
	image->local = AT("node6", 1);
	image_start_sm(image, image->local);
	assert_check(image, "");
}

/* Each of the four leaves serves one rail of eight hosts. */
static struct image *with_rails(void)
{
	struct image *image = image_fat_tree(16, 4, 1, SPEED_NDR);

	for (unsigned at = 0; at < 32; at++) {
		char name[32];

		snprintf(name, sizeof(name), "gpu%u HCA-%u", at % 8 + 1, at / 8 + 1);
		rename_node(image, image->nodes.items[at], name);
	}
	return image;
}

TEST(crossed_rails_are_named_but_not_service_hosts_or_factory_names)
{
	struct image *image = with_rails();

	rename_node(image, AT("leaf02", 3)->peer->node, "gpu3 HCA-3");
	rename_node(image, AT("leaf03", 3)->peer->node, "gpu3 HCA-2");
	assert_check(image, "rail-mismatch leaf02/3 leaf03/3 gpu3 HCA-3/1 gpu3 HCA-2/1");

	image = with_rails();
	rename_node(image, AT("leaf02", 3)->peer->node, "manager HCA-1");
	rename_node(image, AT("leaf03", 3)->peer->node, "MT4129 ConnectX7   Mellanox Technologies");
	assert_check(image, "default-names");
}

TEST(duplicate_names_are_one_line)
{
	struct image *image = healthy();

	rename_node(image, AT("leaf02", 0)->node, "leaf01");
	rename_node(image, AT("spine02", 0)->node, "spine01");
	assert_check(image, "default-names");
}

TEST(a_dead_switch_is_one_finding_and_dead_hosts_are_each_their_own)
{
	struct image *image = image_fat_tree(8, 8, 1, SPEED_NDR);

	AT("spine03", 0)->node->faults.silent = true;
	assert_check(image, "unresponsive leaf01/7 leaf02/7 leaf03/7 leaf04/7 leaf05/7 leaf06/7 leaf07/7 leaf08/7");
	image = healthy();
	AT("leaf03", 0)->node->faults.silent = true;
	assert_check(image, "unresponsive spine01/5 spine01/6 spine02/5 spine02/6");
	image = healthy();
	AT("leaf02", 1)->peer->node->faults.silent = AT("leaf03", 1)->peer->node->faults.silent = true;
	assert_check(image, "unresponsive leaf02/1; unresponsive leaf03/1");
}

static struct image *with_silent_ports(unsigned first, unsigned last)
{
	struct image *image = image_fat_tree(24, 2, 1, SPEED_NDR);

	for (unsigned number = first; number <= last; number++)
		AT("leaf02", number)->peer->node->faults.silent = true;
	return image;
}

/* A leaf has three hosts, with four ports each. */
TEST(a_hung_host_is_one_finding_with_no_earlier_sweep)
{
	assert_check(with_silent_ports(5, 8), "unresponsive leaf02/5 leaf02/6 leaf02/7 leaf02/8");
	assert_check(with_silent_ports(1, 8), "unresponsive leaf02/1 leaf02/2 leaf02/3 leaf02/4; "
					      "unresponsive leaf02/5 leaf02/6 leaf02/7 leaf02/8");
	assert_check(with_silent_ports(3, 6), "unresponsive leaf02/3 leaf02/4; unresponsive leaf02/5 leaf02/6");
}

TEST(a_switch_that_was_not_brought_up_is_one_finding)
{
	struct image *image = healthy();

	for (unsigned number = 1; number <= 8; number++)
		image_put(image, AT("spine02", number), &port_info.state, PORT_INIT);
	assert_check(image, "link-not-active spine02/0");
}

TEST(subnet_managers)
{
	struct image *image = healthy();

	image_add_sm(image, AT("leaf02", 0), 15, SM_MASTER);
	assert_check(image, "several-masters gpu0001 mlx5_0/1 leaf02/0");
	image = healthy();
	image_add_sm(image, AT("leaf02", 0), 15, SM_STANDBY);
	assert_check(image, "");
	image = healthy();
	image_add_sm(image, AT("leaf02", 0), 15, SM_STANDBY);
	image_put(image, image->local, &sm_info.priority, 3);
	assert_check(image, "sm-priority leaf02/0 gpu0001 mlx5_0/1");
}

TEST(a_port_without_a_lid_leaves_the_check_incomplete)
{
	struct image *image = healthy();

	image_put(image, AT("gpu0003 mlx5_1", 1), &port_info.lid, LID_PERMISSIVE);

	AUTO(swept) struct swept swept = check_image(image);

	assert_findings(&swept, "no-lid gpu0003 mlx5_1/1");
	assert_int_equal(findings_verdict(&swept.findings), SEVERITY_WARNING);
}

TEST(a_limited_member_needs_a_full_one)
{
	struct image *image = healthy();

	image_put(image, AT("gpu0003 mlx5_1", 1), &pkey_table.pkey, 0x7fff);
	assert_check(image, "");
	image = healthy();
	image_put(image, AT("gpu0003 mlx5_1", 1), &pkey_table.pkey, 0x8005);
	assert_check(image, "no-common-partition gpu0003 mlx5_1/1");
}

TEST(a_whole_class_of_slower_hosts_is_a_design)
{
	struct image *image = healthy();

	for (unsigned number = 1; number <= 4; number++)
		image_train(image, AT("leaf02", number), 4, SPEED_HDR);

	AUTO(swept) struct swept swept = check_image(image);

	assert_findings(&swept, "link-slow leaf02/1 leaf02/2 leaf02/3 leaf02/4");
	assert_int_equal(findings_verdict(&swept.findings), SEVERITY_INFO);
	image = healthy();
	for (unsigned number = 1; number <= 2; number++)
		image_train(image, AT("leaf02", number), 4, SPEED_HDR);
	assert_check(image, "link-slow leaf02/1 gpu0002 mlx5_0/1; link-slow leaf02/2 gpu0002 mlx5_1/1");
}

TEST(a_manager_may_be_behind_a_silent_switch)
{
	struct image *image = healthy();

	image->local = AT("gpu0003 mlx5_1", 1);
	AT("leaf01", 0)->node->faults.silent = true;

	AUTO(swept) struct swept swept = check_image(image);

	assert_contains(swept.findings.list.items[0]->message, "behind a link that is silent");
}

TEST(ends_that_disagree)
{
	const struct field *fields[] = { &port_info.mtu, &port_info.operational_vls, &port_info_extended.fec_mode };

	for (size_t at = 0; at < COUNT_OF(fields); at++) {
		struct image *image = healthy();

		image_put(image, AT("leaf02", 1), fields[at], 2);
		assert_check(image, "link-mismatch leaf02/1 gpu0002 mlx5_0/1");
		image = healthy();
		image_put(image, AT("leaf02", 1), fields[at], 2);
		image_put(image, AT("leaf02", 1)->peer, fields[at], 2);
		assert_check(image, "");
	}
}

TEST(discards_name_their_cause)
{
	struct image *image = healthy();

	image_count(image, AT("leaf02", 1), "xmit_discards", 0, 20);
	image_count(image, AT("leaf02", 1), "head_of_queue_discards", 0, 20);

	AUTO(swept) struct swept swept = check_image(image);

	assert_findings(&swept, "discards leaf02/1 gpu0002 mlx5_0/1");
	assert_contains(swept.findings.list.items[0]->message, "stalled at the head of the queue");
}

static void make_wait(struct image *image, struct image_port *port, unsigned tick, double share)
{
	image_put(image, port, &samples_control.tick, tick);
	image_count(image, port, "xmit_wait", 0, share * 400e9 / 8 / (tick + 1));
}

TEST(only_the_root_of_congestion_is_named)
{
	struct image *image = healthy();

	make_wait(image, AT("leaf02", 1), 31, 0.4);
	make_wait(image, AT("leaf02", 5)->peer, 7, 0.3);
	make_wait(image, AT("leaf03", 5), 7, 0.2);
	make_wait(image, AT("leaf03", 1)->peer, 7, 0.2);

	AUTO(swept) struct swept swept = check_image(image);

	assert_findings(&swept, "congestion leaf02/1 gpu0002 mlx5_0/1");
	assert_contains(swept.findings.list.items[0]->message, "waits 40% of the time, and 3 more ports");
}

TEST(a_full_port_is_the_root_of_those_that_wait_for_it)
{
	struct image *image = healthy();

	make_wait(image, AT("leaf02", 5)->peer, 7, 0.3);
	make_wait(image, AT("leaf02", 6)->peer, 7, 0.3);
	image_count(image, AT("leaf02", 3), "xmit_data", 0, 0.97 * 400e9 / 32);
	assert_check(image, "congestion leaf02/3 gpu0002 mlx5_2/1");
}

TEST(a_little_waiting_is_normal_and_a_silent_tick_is_no_gap)
{
	struct image *image = healthy();

	make_wait(image, AT("leaf02", 1), 7, 0.08);
	image_put_state(image, AT("leaf02", 1), &samples_control.record, 0, VALUE_TIMED_OUT);

	AUTO(swept) struct swept swept = check_image(image);

	assert_findings(&swept, "");
	assert_false(swept.findings.incomplete);
}

TEST(a_saturated_wait_counter_is_not_taken_for_calm)
{
	struct image *image = healthy();

	image_count(image, AT("leaf02", 1), "xmit_wait", UINT64_MAX, 0);

	AUTO(swept) struct swept swept = check_image(image);
	const char *reason = "";

	FOR_EACH(entry, &swept.findings.not_run)
		reason = strcmp(entry->rule, "congestion") == 0 ? entry->reason : reason;
	assert_findings(&swept, "");
	assert_contains(reason, "on 1 of the ports");
}

TEST(a_high_rate_before_fec)
{
	struct image *image = healthy();

	image_count(image, AT("leaf02", 1), "fec_corrected_symbols", 0, 425e9 * 3e-5);
	image_count(image, AT("leaf03", 1), "fec_corrected_symbols", 0, 425e9 * 3e-6);
	assert_check(image, "fec-strained leaf02/1 gpu0002 mlx5_0/1");
}

/* One counter of the link at leaf02 port 1, at both its ends, then and now. */
static void assert_since(int64_t ago, const char *key, const uint64_t then[2], const uint64_t now[2],
			 const char *expected, enum severity verdict)
{
	struct swept sweeps[2];

	for (unsigned at = 0; at < 2; at++) {
		struct image *image = healthy();

		image->start_time = at * ago;
		image_count(image, AT("leaf02", 1), key, (at ? now : then)[0], 0);
		image_count(image, AT("leaf02", 1)->peer, key, (at ? now : then)[1], 0);
		sweeps[at] = sweep_image(image, READ_EVERYTHING);
	}

	AUTO(acceptance) struct acceptance acceptance = { OF_FABRIC };
	struct error error;

	diagnose(&(struct diagnosis){ sweeps[1].fabric, &sweeps[1].findings, .since = sweeps[0].fabric });
	acceptance_skip(&acceptance, "errors-in-history", &error);
	acceptance_apply(&acceptance, OF_FABRIC, &sweeps[1].findings);
	assert_findings(&sweeps[1], expected);
	assert_int_equal(findings_verdict(&sweeps[1].findings), verdict);
	swept_cleanup(&sweeps[0]);
	swept_cleanup(&sweeps[1]);
}

#define ENDS(near, far) ((uint64_t[]){ near, far })

TEST(two_link_downs_in_a_day_are_flapping_but_a_reboot_is_not)
{
	static const char flapping[] = "link-flapping leaf02/1 gpu0002 mlx5_0/1";

	assert_since(5 * HOUR, "link_downed", ENDS(4, 1), ENDS(6, 3), flapping, SEVERITY_ERROR);
	assert_since(5 * HOUR, "link_downed", ENDS(4, 1), ENDS(5, 2), "", SEVERITY_INFO);
	assert_since(5 * HOUR, "link_downed", ENDS(4, 1), ENDS(6, 0), "", SEVERITY_INFO);
	assert_since(5 * HOUR, "link_downed", ENDS(4, 1), ENDS(7, 0), flapping, SEVERITY_WARNING);
	assert_since(70 * HOUR, "link_downed", ENDS(0, 0), ENDS(3, 3), "", SEVERITY_INFO);
	assert_since(70 * HOUR, "link_downed", ENDS(0, 0), ENDS(4, 4), flapping, SEVERITY_ERROR);
}

/* An NDR link carries 4.6e15 bits in three hours. */
TEST(the_error_rate_since_a_snapshot)
{
	static const char found[] = "bit-error-rate gpu0002 mlx5_0/1 leaf02/1";

	assert_since(3 * HOUR, "symbol_errors", ENDS(0, 5), ENDS(0, 55), found, SEVERITY_ERROR);
	assert_since(3 * HOUR, "fec_uncorrectable_blocks", ENDS(0, 5), ENDS(0, 1005), "", SEVERITY_INFO);
	assert_since(3 * HOUR, "fec_uncorrectable_blocks", ENDS(0, 5), ENDS(0, 9005), found, SEVERITY_WARNING);
	assert_since(3 * HOUR, "symbol_errors", ENDS(0, 5), ENDS(0, 35), found, SEVERITY_WARNING);
	assert_since(3 * HOUR, "symbol_errors", ENDS(0, 5), ENDS(0, 20), "", SEVERITY_INFO);
	assert_since(10 * SECOND, "symbol_errors", ENDS(0, 5), ENDS(0, 6), "", SEVERITY_INFO);
}

TEST(the_text_fits_in_a_hundred_lines_however_much_is_wrong)
{
	struct image *image = image_fat_tree(32, 32, 1, SPEED_NDR);

	for (unsigned at = 1; at < 512; at++) {
		struct image_port *port = &image->nodes.items[at]->ports[1];

		image_train(image, port, 1, SPEED_EDR);
		image_count(image, port, at % 2 ? "symbol_errors" : "xmit_discards", 0, 9);
		port->node->faults.pma_silent = at % 7 == 0;
		port->node->faults.silent = at % 9 == 0;
	}

	AUTO(swept) struct swept swept = check_image(image);
	size_t lines[2] = { 0 };

	for (int all = 0; all < 2; all++) {
		AUTO(out) struct out text = { 0 };

		findings_print_text(&text, &swept.findings, all);
		for (size_t at = 0; at < text.used; at++)
			lines[all] += text.data[at] == '\n';
	}
	assert_in_range(lines[false], 60, 96);
	assert_true(lines[true] > 1000);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_missing_uplink_is_named_with_where_it_belongs),
		cmocka_unit_test(a_smaller_leaf_and_a_leaf_without_hosts_are_no_faults),
		cmocka_unit_test(three_tiers_and_a_service_host_on_a_spine),
		cmocka_unit_test(stray_cables_are_named_in_a_tree_but_not_in_a_ring),
		cmocka_unit_test(crossed_rails_are_named_but_not_service_hosts_or_factory_names),
		cmocka_unit_test(duplicate_names_are_one_line),
		cmocka_unit_test(a_dead_switch_is_one_finding_and_dead_hosts_are_each_their_own),
		cmocka_unit_test(a_switch_that_was_not_brought_up_is_one_finding),
		cmocka_unit_test(subnet_managers),
		cmocka_unit_test(a_port_without_a_lid_leaves_the_check_incomplete),
		cmocka_unit_test(a_limited_member_needs_a_full_one),
		cmocka_unit_test(a_whole_class_of_slower_hosts_is_a_design),
		cmocka_unit_test(a_manager_may_be_behind_a_silent_switch),
		cmocka_unit_test(ends_that_disagree),
		cmocka_unit_test(discards_name_their_cause),
		cmocka_unit_test(only_the_root_of_congestion_is_named),
		cmocka_unit_test(a_full_port_is_the_root_of_those_that_wait_for_it),
		cmocka_unit_test(a_little_waiting_is_normal_and_a_silent_tick_is_no_gap),
		cmocka_unit_test(a_saturated_wait_counter_is_not_taken_for_calm),
		cmocka_unit_test(a_high_rate_before_fec),
		cmocka_unit_test(two_link_downs_in_a_day_are_flapping_but_a_reboot_is_not),
		cmocka_unit_test(the_error_rate_since_a_snapshot),
		cmocka_unit_test(the_text_fits_in_a_hundred_lines_however_much_is_wrong),
		cmocka_unit_test(a_hung_host_is_one_finding_with_no_earlier_sweep),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
