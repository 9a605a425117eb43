/* When errors are a link's fault, and when they are normal: lost FEC blocks, restarts and stuck counters. */
#include "support/swept.h"

#define AT(name, number) image_port_named(image, name, number)
static struct image *healthy(void)
{
	return image_fat_tree(8, 4, 1, SPEED_NDR);
}

static const char *why_not_run(const struct swept *swept, const char *rule)
{
	FOR_EACH(entry, &swept->findings.not_run)
		if (strcmp(entry->rule, rule) == 0)
			return entry->reason;
	return "";
}

/* An NDR link carries 4.25e11 bits a second, and an EDR link 1e11. */
static enum severity verdict_on_lost_blocks(enum speed speed, enum fec_mode mode, unsigned blocks)
{
	struct image *image = image_fat_tree(8, 4, 1, SPEED_NDR);
	struct image_port *port = AT("leaf02", 1);

	for (unsigned number = 1; number <= 4; number++)
		image_train(image, AT("leaf02", number), 4, speed);
	image_put(image, port, &port_info_extended.fec_mode, mode);
	image_put(image, port->peer, &port_info_extended.fec_mode, mode);

	AUTO(swept) struct swept swept = sweep_image(image, CHECK_READS);

	image_count(image, port, "fec_uncorrectable_blocks", blocks, 0);
	finish_check(&swept);
	assert_false(findings_have(&swept.findings, "errors-in-history"));
	FOR_EACH(finding, &swept.findings.list)
		if (strcmp((*finding)->rule->name, "link-errors") == 0)
			return (*finding)->severity;
	return SEVERITY_INFO;
}

TEST(lost_blocks_are_judged_by_fec_mode_and_rate)
{
	assert_int_equal(verdict_on_lost_blocks(SPEED_NDR, FEC_RS_544, 1), SEVERITY_INFO);
	assert_int_equal(verdict_on_lost_blocks(SPEED_NDR, FEC_RS_544, 5), SEVERITY_WARNING);
	assert_int_equal(verdict_on_lost_blocks(SPEED_NDR, FEC_RS_544, 20), SEVERITY_ERROR);
	assert_int_equal(verdict_on_lost_blocks(SPEED_NDR, FEC_RS_LOW_LATENCY, 5), SEVERITY_INFO);
	assert_int_equal(verdict_on_lost_blocks(SPEED_NDR, FEC_RS_LOW_LATENCY, 8), SEVERITY_WARNING);
	assert_int_equal(verdict_on_lost_blocks(SPEED_NDR, FEC_RS_LOW_LATENCY, 20), SEVERITY_ERROR);
	assert_int_equal(verdict_on_lost_blocks(SPEED_EDR, FEC_RS_LOW_LATENCY, 1), SEVERITY_INFO);
	assert_int_equal(verdict_on_lost_blocks(SPEED_EDR, FEC_RS_528, 1), SEVERITY_ERROR);
}

TEST(a_stuck_count_of_corrections_is_not_taken_for_a_clean_link)
{
	struct image *image = healthy();

	image_count(image, AT("leaf02", 1), "fec_corrected_symbols", UINT32_MAX, 0);

	AUTO(swept) struct swept swept = check_image(image);

	assert_findings(&swept, "");
	assert_contains(why_not_run(&swept, "fec-strained"), "on 1 of the ports");
}

static void assert_window(void (*happen)(struct image *image), const char *expected, enum severity verdict)
{
	struct image *image = healthy();

	image_count(image, AT("leaf02", 1)->peer, "xmit_data", 1000000, 0);

	AUTO(swept) struct swept swept = sweep_image(image, CHECK_READS);

	happen(image);
	finish_check(&swept);
	assert_findings(&swept, expected);
	assert_int_equal(findings_verdict(&swept.findings), verdict);
	assert_int_equal(strstr(swept.findings.list.items[0]->advice, "cable") != NULL, verdict == SEVERITY_ERROR);
}

static void switch_counts(struct image *image)
{
	image_count(image, AT("leaf02", 1), "link_downed", 1, 0);
}

static void both_count(struct image *image)
{
	switch_counts(image);
	image_count(image, AT("leaf02", 1)->peer, "link_downed", 1, 0);
}

static void host_boots_and_counts_one(struct image *image)
{
	both_count(image);
	AT("leaf02", 1)->peer->counters->next = NULL; /* its traffic is forgotten */
}

static void switch_counts_errors_too(struct image *image)
{
	switch_counts(image);
	image_count(image, AT("leaf02", 1), "symbol_errors", 40, 0);
}

static void switch_counts_three(struct image *image)
{
	image_count(image, AT("leaf02", 1), "link_downed", 3, 0);
}

static void host_with_two_adapters_boots(struct image *image)
{
	switch_counts(image);
	image_count(image, AT("leaf02", 2), "link_downed", 1, 0);
}

static void spine_boots(struct image *image)
{
	for (unsigned number = 1; number <= 8; number++)
		image_count(image, AT("spine02", number)->peer, "link_downed", 1, 0);
}

TEST(a_link_down_that_one_end_counted_does_not_blame_the_cable)
{
	static const char restarted[] = "link-restarted leaf02/1 gpu0002 mlx5_0/1";

	assert_window(both_count, "link-errors leaf02/1 gpu0002 mlx5_0/1", SEVERITY_ERROR);
	assert_window(switch_counts, restarted, SEVERITY_INFO);
	assert_window(host_boots_and_counts_one, restarted, SEVERITY_INFO);
	assert_window(switch_counts_errors_too, restarted, SEVERITY_WARNING);
	assert_window(switch_counts_three, restarted, SEVERITY_WARNING);
}

TEST(a_machine_that_restarts_is_one_finding)
{
	assert_window(host_with_two_adapters_boots, "link-restarted gpu0002 mlx5_0/1 gpu0002 mlx5_1/1", SEVERITY_INFO);
	assert_window(spine_boots,
		      "link-restarted spine02/1 spine02/2 spine02/3 spine02/4 spine02/5 spine02/6 spine02/7 spine02/8",
		      SEVERITY_INFO);
}

TEST(a_rate_that_was_found_is_not_called_unchecked)
{
	for (unsigned errors = 0; errors <= 500; errors += 500) {
		struct image *image = healthy();
		AUTO(swept) struct swept before = sweep_image(healthy(), CHECK_READS);

		image->start_time = HOUR;
		image_count(image, AT("leaf02", 1), "symbol_errors", errors, 0);

		AUTO(swept) struct swept now = sweep_image(image, CHECK_READS);

		diagnose(&(struct diagnosis){ now.fabric, &now.findings, .since = before.fabric });
		assert_int_equal(findings_have(&now.findings, "bit-error-rate"), errors > 0);
		assert_int_equal(*why_not_run(&now, "bit-error-rate") != '\0', errors == 0);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(lost_blocks_are_judged_by_fec_mode_and_rate),
		cmocka_unit_test(a_stuck_count_of_corrections_is_not_taken_for_a_clean_link),
		cmocka_unit_test(a_link_down_that_one_end_counted_does_not_blame_the_cable),
		cmocka_unit_test(a_machine_that_restarts_is_one_finding),
		cmocka_unit_test(a_rate_that_was_found_is_not_called_unchecked),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
