/* Bit fields, and numbers in and out of text. */
#include "support/unit.h"

#include <inttypes.h>

#include "base/bits.h"
#include "base/memory.h"
#include "base/out.h"
#include "base/parse.h"
#include "support/random.h"

enum { ROUNDS = 20000 };

static unsigned bit_at(const uint8_t *bytes, unsigned at)
{
	return bytes[at / 8] >> (7 - at % 8) & 1;
}

TEST(bits_count_from_the_first_on_the_wire)
{
	const uint8_t bytes[] = { 0x80, 0x12, 0x34 };

	assert_int_equal(bits_get(bytes, 0, 1), 1);
	assert_int_equal(bits_get(bytes, 8, 16), 0x1234);
	assert_int_equal(bits_get(bytes, 12, 8), 0x23);
}

TEST(a_put_changes_its_own_bits_and_no_others)
{
	uint64_t seed = 1;

	for (int round = 0; round < ROUNDS; round++) {
		uint64_t noise[] = { random_next(&seed), random_next(&seed) }, value = random_next(&seed);
		unsigned offset = random_next(&seed) % 64, width = 1 + random_next(&seed) % (64 - offset % 8);
		uint8_t bytes[sizeof(noise)];

		memcpy(bytes, noise, sizeof(bytes));
		bits_put(bytes, offset, width, value);
		assert_int_equal(bits_get(bytes, offset, width), value & bits_maximum(width));
		for (unsigned at = 0; at < 8 * sizeof(bytes); at++) {
			bool inside = at >= offset && at < offset + width;

			assert_int_equal(bit_at(bytes, at), inside ? value >> (offset + width - 1 - at) & 1
								   : bit_at((uint8_t *)noise, at));
		}
	}
}

TEST(numbers_print_as_printf_prints_them)
{
	uint64_t seed = 2;

	for (int round = 0; round < ROUNDS; round++) {
		uint64_t n = random_of_any_size(&seed);
		int width = random_next(&seed) % 24;
		AUTO(memory)
		char *expected =
			format_text("%" PRIu64 "%*" PRIu64 "%0*" PRIx64 "0x%016" PRIx64, n, width, n, width, n, n);
		AUTO(out) struct out out = { 0 };

		out_uint(&out, n);
		out_uint_padded(&out, n, width, ' ');
		out_hex(&out, n, width);
		out_guid(&out, n);
		assert_string_equal(out_string(&out), expected);
	}
}

TEST(a_number_is_read_whole_or_refused_by_its_range)
{
	uint64_t seed = 3;

	for (int round = 0; round < ROUNDS; round++) {
		uint64_t number = random_of_any_size(&seed), maximum = random_of_any_size(&seed), read;
		AUTO(memory) char *text = format_text(round % 2 ? "%" PRIu64 : "%#" PRIx64, number);
		struct error error;

		assert_int_equal(parse_uint("n", text, 0, maximum, &read, &error), number <= maximum ? 0 : -1);
		if (number <= maximum)
			assert_int_equal(read, number);
	}
}

TEST(what_is_not_wholly_a_number_is_a_usage_error)
{
	static const char *const texts[] = {
		"", " 1", "1 ", "-1", "+1", "1x", "0x", "08", "ff", "1.0", "18446744073709551616", "0x10000000000000000"
	};
	struct error error;
	uint64_t number;

	for (size_t at = 0; at < COUNT_OF(texts); at++)
		assert_int_equal(parse_uint("--lid", texts[at], 0, UINT64_MAX, &number, &error), -1);
	assert_int_equal(parse_uint("--sl", "16", 0, 15, &number, &error), -1);
	assert_int_equal(error.kind, ERROR_USAGE);
	assert_string_equal(error.message, "--sl: '16' is not a number from 0 to 15");
}

TEST(a_real_is_finite_and_in_range)
{
	static const char *const texts[] = { "", "nan", "inf", "-1", "1s", "1,5", "1e9" };
	struct error error;
	double number;

	for (size_t at = 0; at < COUNT_OF(texts); at++)
		assert_int_equal(parse_real("--window", texts[at], 0, 60, &number, &error), -1);
	assert_int_equal(parse_real("--window", "0.25", 0, 60, &number, &error), 0);
	assert_true(number == 0.25);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(bits_count_from_the_first_on_the_wire),
		cmocka_unit_test(a_put_changes_its_own_bits_and_no_others),
		cmocka_unit_test(numbers_print_as_printf_prints_them),
		cmocka_unit_test(a_number_is_read_whole_or_refused_by_its_range),
		cmocka_unit_test(what_is_not_wholly_a_number_is_a_usage_error),
		cmocka_unit_test(a_real_is_finite_and_in_range),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
