#include "support/unit.h"

#include <errno.h>

#include "host/collect.h"

/* The demo host, with one counter that fails. */
struct failing_sysfs {
	struct sysfs sysfs, *demo;
	bool is_mended;
	unsigned tries;
};

static int failing_read(struct sysfs *sysfs, const char *path, char text[SYSFS_TEXT_SIZE])
{
	struct failing_sysfs *failing = (struct failing_sysfs *)sysfs;

	if (strstr(path, "mlx5_0/ports/1/counters/VL15_dropped") && !failing->is_mended) {
		failing->tries++;
		return EINVAL;
	}
	return failing->demo->read(failing->demo, path, text);
}

static int failing_list(struct sysfs *sysfs, const char *path, struct arena *arena, name_list *names)
{
	struct sysfs *demo = ((struct failing_sysfs *)sysfs)->demo;

	return demo->list(demo, path, arena, names);
}

static void failing_free(struct sysfs *sysfs)
{
	sysfs_free(((struct failing_sysfs *)sysfs)->demo);
}

static enum value_state state_after(struct host_collector *collector, int collections)
{
	enum value_state state = VALUE_NOT_ASKED;
	struct error error;

	while (collections--) {
		AUTO(host) struct host *host = host_collect(collector, &error);
		const struct host_port *port = host_port_numbered(host_device_named(host, "mlx5_0"), 1);

		assert_true(value_known(host_port_counter(port, "xmit_bytes")));
		state = host_port_counter(port, "VL15_dropped").state;
	}
	return state;
}

TEST(a_failing_counter_is_rarely_tried_and_comes_back)
{
	struct failing_sysfs failing = { { .read = failing_read, .list = failing_list, .free = failing_free },
					 sysfs_open_demo() };
	AUTO(host_collector) struct host_collector collector = { &failing.sysfs, HOST_COUNTERS };

	assert_int_equal(state_after(&collector, 200), VALUE_FAILED);
	assert_in_range(failing.tries, 2, 10);
	failing.is_mended = true;
	assert_int_equal(state_after(&collector, 300), VALUE_READ);
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(a_failing_counter_is_rarely_tried_and_comes_back) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
