/* What `top` says above a view whose rows may be incomplete. */
#include "support/unit.h"

#include "libexec/top/sample.h"

static void assert_summary(enum view view, struct device_resources device, const char *expected)
{
	struct host_resources resources = { { &device, 1 } };
	struct monitor monitor = { .resource_parts = READ_HOLDERS | READ_QP_COUNTERS, .resources = &resources };
	AUTO(sample) struct sample *sample = NEW(struct sample);

	sample->has_devices = true;
	views[view]->fill(sample, &monitor, &(struct carryover){ 0 });
	assert_contains(sample->views[view].summary, expected);
}

TEST(counters_that_could_not_be_listed_are_not_taken_for_none)
{
	assert_summary(VIEW_QPS, (struct device_resources){ "mlx5_3", .qp_counters_state = VALUE_READ },
		       "No QP is counted.");
	assert_summary(VIEW_QPS, (struct device_resources){ "mlx5_3", .qp_counters_state = VALUE_DENIED },
		       "Not all counters of mlx5_3 could be listed: denied.");
}

TEST(nor_are_processes)
{
	assert_summary(VIEW_PROCESSES, (struct device_resources){ "mlx5_3", .holders_state = VALUE_READ }, "Who holds");
	assert_summary(VIEW_PROCESSES, (struct device_resources){ "mlx5_3", .holders_state = VALUE_FAILED },
		       "Some processes of mlx5_3 may be missing.");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(counters_that_could_not_be_listed_are_not_taken_for_none),
		cmocka_unit_test(nor_are_processes),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
