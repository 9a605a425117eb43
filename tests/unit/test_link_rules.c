/* The rules on links, identities and silence: each fires once for its cause, and not for a near miss. */
#include "support/swept.h"

static struct image *healthy(void)
{
	return image_fat_tree(8, 4, 1, SPEED_NDR);
}

static void assert_check(struct image *image, const char *expected, enum severity verdict)
{
	AUTO(swept) struct swept swept = check_image(image);

	assert_findings(&swept, expected);
	assert_int_equal(findings_verdict(&swept.findings), verdict);
}

TEST(rising_errors_name_the_link_worse_end_first)
{
	static const char *const keys[] = { "symbol_errors", "rcv_errors", "link_downed", "fec_uncorrectable_blocks" };

	for (size_t at = 0; at < COUNT_OF(keys); at++) {
		struct image *image = healthy();

		image_count(image, image_port_named(image, "spine02", 5), keys[at], 10, 30);
		assert_check(image, "link-errors spine02/5 leaf03/6", SEVERITY_ERROR);
	}
}

TEST(corrected_blocks_traffic_and_waiting_are_no_errors)
{
	struct image *image = healthy();
	struct image_port *port = image_port_named(image, "leaf02", 1);

	image_count(image, port, "fec_correctable_blocks", 0, 1000);
	image_count(image, port, "xmit_wait", UINT64_MAX, 0);
	image_count(image, port, "xmit_data", UINT64_MAX, 0);
	assert_check(image, "", SEVERITY_INFO);
}

TEST(old_errors_are_history_unless_the_counter_is_stuck)
{
	struct image *wide = healthy(), *narrow = image_fat_tree(8, 4, 1, SPEED_EDR);

	image_count(wide, image_port_named(wide, "leaf02", 1), "symbol_errors", 65535, 0);
	assert_check(wide, "errors-in-history leaf02/1 gpu0002 mlx5_0/1", SEVERITY_INFO);
	image_count(narrow, image_port_named(narrow, "leaf02", 1), "symbol_errors", 65535, 5);
	assert_check(narrow, "counter-saturated leaf02/1 gpu0002 mlx5_0/1", SEVERITY_WARNING);
}

TEST(a_link_below_what_its_ends_allow)
{
	struct image *image = healthy();

	image_train(image, image_port_named(image, "leaf02", 1), 2, SPEED_NDR);
	image_train(image, image_port_named(image, "leaf03", 2), 4, SPEED_EDR);
	assert_check(image, "link-narrow leaf02/1 gpu0002 mlx5_0/1; link-slow leaf03/2 gpu0003 mlx5_1/1",
		     SEVERITY_WARNING);
}

static void limit_to_2x(struct image *image, struct image_port *port, enum link_aspect aspect)
{
	link_put_widths(image_bytes(image, port, &port_info.record, 0), LINK_ENABLED, BIT(2));
	link_put_widths(image_bytes(image, port, &port_info.record, 0), aspect, BIT(2));
	image_train(image, port, 2, SPEED_NDR);
}

TEST(one_limited_link_is_odd_but_a_class_or_a_split_port_is_not)
{
	struct image *one = healthy(), *half = healthy(), *split = healthy();

	limit_to_2x(one, image_port_named(one, "leaf02", 1), LINK_ENABLED);
	assert_check(one, "link-narrow leaf02/1 gpu0002 mlx5_0/1", SEVERITY_WARNING);
	limit_to_2x(half, image_port_named(half, "leaf02", 1), LINK_ENABLED);
	limit_to_2x(half, image_port_named(half, "leaf02", 2), LINK_ENABLED);
	assert_check(half, "", SEVERITY_INFO);
	limit_to_2x(split, image_port_named(split, "leaf02", 1), LINK_SUPPORTED);
	assert_check(split, "", SEVERITY_INFO);
}

TEST(a_silent_agent_makes_the_check_incomplete)
{
	struct image *image = healthy();

	image_port_named(image, "leaf03", 0)->node->faults.pma_silent = true;

	AUTO(swept) struct swept swept = check_image(image);

	assert_findings(&swept, "counters-unread leaf03/0");
	assert_true(swept.findings.incomplete);
	assert_int_equal(swept.findings.summary.ports_unread, 8);
	assert_int_equal(swept.findings.summary.ports_read, 56);
}

TEST(counters_behind_a_shared_lid_are_credited_to_neither)
{
	struct image *image = healthy();
	struct image_port *owner = image_port_named(image, "gpu0002 mlx5_0", 1);

	image_put(image, image_port_named(image, "gpu0003 mlx5_0", 1), &port_info.lid,
		  image_get(owner, &port_info.lid));
	image_count(image, owner, "symbol_errors", 0, 100);

	AUTO(swept) struct swept swept = check_image(image);

	assert_findings(&swept, "duplicate-lid gpu0002 mlx5_0/1 gpu0003 mlx5_0/1");
	assert_int_equal(swept.findings.summary.ports_unread, 2);
}

TEST(the_planes_of_one_port_are_no_duplicates)
{
	struct image *image = image_fat_tree(8, 3, 1, SPEED_XDR);
	struct image_port *planes = image_add_adapter(image, 0x1000, "planar mlx5_0", 2, SPEED_XDR)->ports;

	for (unsigned number = 1; number <= 2; number++) {
		struct image_port *port = image_port_named(image, "leaf02", number);

		image_unplug(image, port);
		image_cable(image, port, &planes[number]);
		image_put(image, &planes[number], &port_info.lid, 500);
		planes[number].guid = 0x1000;
	}
	image_start_sm(image, image->local);
	assert_check(image, "", SEVERITY_INFO);
}

TEST(a_standby_is_no_master)
{
	struct image *image = healthy();

	image_put(image, image->local, &sm_info.state, SM_STANDBY);
	assert_check(image, "no-sm gpu0001 mlx5_0/1", SEVERITY_ERROR);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(rising_errors_name_the_link_worse_end_first),
		cmocka_unit_test(corrected_blocks_traffic_and_waiting_are_no_errors),
		cmocka_unit_test(old_errors_are_history_unless_the_counter_is_stuck),
		cmocka_unit_test(a_link_below_what_its_ends_allow),
		cmocka_unit_test(one_limited_link_is_odd_but_a_class_or_a_split_port_is_not),
		cmocka_unit_test(a_silent_agent_makes_the_check_incomplete),
		cmocka_unit_test(counters_behind_a_shared_lid_are_credited_to_neither),
		cmocka_unit_test(the_planes_of_one_port_are_no_duplicates),
		cmocka_unit_test(a_standby_is_no_master),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
