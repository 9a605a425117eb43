/* Times as people type them, in a zone with summer time. */
#include "support/unit.h"

#include "base/memory.h"
#include "base/times.h"

#define NOW (INT64_C(1814400000) * SECOND + 10 * HOUR) /* 2027-07-01 12:00 in Berlin */

static int64_t time_at(int64_t now, const char *text)
{
	struct error error;
	int64_t time;

	if (parse_time("--at", text, now, &time, &error))
		fail_msg("%s\n", error.message);
	return time;
}

static int64_t time_of(const char *text)
{
	return time_at(NOW, text);
}

TEST(a_span_counts_back_from_now)
{
	assert_int_equal(time_of("90s"), NOW - 90 * SECOND);
	assert_int_equal(time_of("1d12h"), NOW - 36 * HOUR);
	assert_int_equal(time_of("1.5H"), NOW - 90 * MINUTE);
	assert_int_equal(time_of(" 2 hours ago"), NOW - 2 * HOUR);
	assert_int_equal(time_of("now"), NOW);
}

TEST(a_time_of_day_is_the_last_such_one)
{
	assert_int_equal(time_of("03:00"), NOW - 9 * HOUR);
	assert_int_equal(time_of("12:00"), NOW);
	assert_int_equal(time_of("23:30:15"), NOW - 12 * HOUR - 30 * MINUTE + 15 * SECOND);
}

TEST(a_date_is_local_unless_it_has_a_zone)
{
	assert_int_equal(time_of("2027-07-01"), NOW - 12 * HOUR);
	assert_int_equal(time_of("2027-07-01 03:00"), NOW - 9 * HOUR);
	assert_int_equal(time_of("2027-01-01 12:00"), NOW - 181 * DAY + HOUR);
	assert_int_equal(time_of("2027-07-01T10:00:00.250Z"), NOW + 250 * MILLISECOND);
	assert_int_equal(time_of("2027-07-01T05:00:00-05:00"), NOW);
	assert_int_equal(time_of("2027-07-01 15:30 +0530"), NOW);
}

TEST(nothing_is_half_read)
{
	static const char *const texts[] = {
		"",	      "8",	    "8x",	  "-8h",	 "8h!",		  "24:00",    "3:60",
		"2027-02-30", "2027-13-01", "1969-12-31", "9999999999d", "2027-07-01 03", "03:00 pm", "today.snapshot"
	};

	for (size_t at = 0; at < COUNT_OF(texts); at++)
		if (is_time(texts[at]))
			fail_msg("'%s' passes for a time\n", texts[at]);
}

TEST(what_is_printed_can_be_typed)
{
	AUTO(out) struct out local = { 0 }, universal = { 0 };

	out_local_time(&local, NOW);
	out_rfc3339(&universal, NOW + 7 * MILLISECOND);
	assert_string_equal(out_string(&local), "2027-07-01 12:00:00");
	assert_string_equal(out_string(&universal), "2027-07-01T10:00:00.007Z");
	assert_int_equal(time_of(out_string(&local)), NOW);
	assert_int_equal(time_of(out_string(&universal)), NOW + 7 * MILLISECOND);
}

TEST(an_hour_that_comes_twice_means_the_last_that_has_come)
{
	int64_t first = time_of("2027-10-31T02:30+02:00"), second = first + HOUR;

	assert_int_equal(time_at(first - MINUTE, "02:30"), first - DAY);
	assert_int_equal(time_at(first + MINUTE, "02:30"), first);
	assert_int_equal(time_at(second - MINUTE, "02:30"), first);
	assert_int_equal(time_at(second + MINUTE, "02:30"), second);
	assert_int_equal(time_at(second + 23 * HOUR, "02:30"), second);
	assert_int_equal(time_at(second - MINUTE, "2027-10-31 02:30"), first);
	assert_int_equal(time_at(second + DAY, "2027-10-31 02:30"), second);
	assert_int_equal(time_at(second, "23:30"), first - 3 * HOUR);
	assert_int_equal(time_at(time_of("2027-03-28 09:00"), "22:00"), time_of("2027-03-27T21:00Z"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_span_counts_back_from_now),
		cmocka_unit_test(a_time_of_day_is_the_last_such_one),
		cmocka_unit_test(a_date_is_local_unless_it_has_a_zone),
		cmocka_unit_test(nothing_is_half_read),
		cmocka_unit_test(what_is_printed_can_be_typed),
		cmocka_unit_test(an_hour_that_comes_twice_means_the_last_that_has_come),
	};

	setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", true);
	tzset();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
