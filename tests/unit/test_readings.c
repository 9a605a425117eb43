#include "fields/reading.h"
#include "fields/smp.h"
#include "support/unit.h"

struct store {
	struct arena arena;
	struct reading_pool pool;
	struct stored_reading *lists[2];
};

static const struct reading *put_lid(struct store *store, unsigned port, unsigned lid, int64_t time)
{
	uint8_t bytes[256] = { 0 };

	field_put(&port_info.lid, bytes, lid);
	readings_share(&store->lists[port], &store->arena, &store->pool,
		       &(struct reading){ &port_info.record, bytes, .time = time, .state = VALUE_READ });
	return &store->lists[port]->reading;
}

static unsigned lid_in(const struct reading *reading)
{
	return field_get(&port_info.lid, reading->bytes);
}

TEST(like_readings_share_their_bytes_until_either_changes)
{
	for (unsigned changed = 0; changed < 2; changed++) {
		struct store store = { 0 };
		const struct reading *readings[] = { put_lid(&store, 0, 7, 1), put_lid(&store, 1, 7, 2) };

		assert_ptr_equal(readings[0]->bytes, readings[1]->bytes);
		assert_int_equal(readings[0]->time + readings[1]->time, 3);
		assert_ptr_equal(put_lid(&store, changed, 8, 3), readings[changed]);
		assert_int_equal(lid_in(readings[changed]), 8);
		assert_int_equal(lid_in(readings[!changed]), 7);
		arena_cleanup(&store.arena);
	}
}

TEST(a_reading_that_is_stored_again_may_be_changed)
{
	struct store store = { 0 };
	const struct reading *first = put_lid(&store, 0, 7, 0), *second = put_lid(&store, 1, 7, 0);

	field_put(&port_info.lid, (uint8_t *)readings_store(&store.lists[0], &store.arena, first)->bytes, 9);
	assert_int_equal(lid_in(first), 9);
	assert_int_equal(lid_in(second), 7);
	arena_cleanup(&store.arena);
}

TEST(readings_that_change_in_step_take_no_more_room)
{
	struct store store = { 0 };
	size_t free_bytes = 0;

	for (unsigned sweep = 0; sweep < 20; sweep++) {
		put_lid(&store, 0, sweep, sweep);
		put_lid(&store, 1, sweep, sweep);
		if (sweep > 1)
			assert_int_equal(store.arena.free_bytes, free_bytes);
		free_bytes = store.arena.free_bytes;
	}
	arena_cleanup(&store.arena);
}

TEST(a_large_arena_gives_zeroed_memory_that_does_not_overlap)
{
	static const size_t sizes[] = { 5, 9 << 20, 3, 20 << 20, 13 << 20, 7, 33 << 20, 1 };
	AUTO(arena) struct arena arena = { 0 };
	uint8_t *parts[COUNT_OF(sizes)];

	for (size_t at = 0; at < COUNT_OF(sizes); at++) {
		parts[at] = arena_allocate(&arena, sizes[at]);
		assert_int_equal(parts[at][0] + parts[at][sizes[at] - 1], 0);
		memset(parts[at], (int)at + 1, sizes[at]);
	}
	for (size_t at = 0; at < COUNT_OF(sizes); at++)
		assert_int_equal(parts[at][0] + parts[at][sizes[at] - 1], 2 * (at + 1));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(like_readings_share_their_bytes_until_either_changes),
		cmocka_unit_test(a_reading_that_is_stored_again_may_be_changed),
		cmocka_unit_test(readings_that_change_in_step_take_no_more_room),
		cmocka_unit_test(a_large_arena_gives_zeroed_memory_that_does_not_overlap),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
