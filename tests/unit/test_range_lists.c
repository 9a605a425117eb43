/* Random sets, written as ranges, must have the members that a plain array gives them. */
#include "support/unit.h"

#include <stdio.h>

#include "base/hostlist.h"
#include "mad/target.h"
#include "nldev/ranges.h"
#include "support/random.h"

enum { ROUNDS = 500, SPAN = 128 };

static void check_merged(const struct ranges *ranges, uint64_t base, const bool is_member[SPAN])
{
	for (size_t at = 1; at < ranges->count; at++)
		assert_true(ranges->items[at].first - 1 > ranges->items[at - 1].last);
	for (unsigned first = 0; first < SPAN; first++) {
		bool meets = false;

		for (unsigned last = first; last < MIN(first + 8, SPAN); last++) {
			meets |= is_member[last];
			assert_int_equal(ranges_meet(ranges, base + first, base + last), meets);
		}
	}
}

TEST(merged_ranges_keep_their_members_and_do_not_touch)
{
	for (uint64_t round = 0; round < ROUNDS; round++) {
		uint64_t seed = round, base = round % 2 ? 0 : UINT64_MAX - (SPAN - 1);
		AUTO(vector) struct ranges ranges = { 0 };
		bool is_member[SPAN] = { false };

		for (unsigned count = random_next(&seed) % 20; count; count--) {
			unsigned first = random_next(&seed) % SPAN, length = random_next(&seed) % 12;
			unsigned last = MIN(first + length, SPAN - 1);

			PUSH(&ranges, (struct number_range){ base + first, base + last });
			memset(is_member + first, true, last - first + 1);
		}
		ranges_merge(&ranges);
		check_merged(&ranges, base, is_member);
	}
}

/* Each name is followed by a space. */
static void expand_hostlist(struct out *names, const char *text)
{
	AUTO(hostlist) struct hostlist list = { 0 };
	struct error error;

	if (hostlist_parse(&list, text, &error))
		out_str(names, error.message);
	FOR_EACH(name, &list.names)
		out_printf(names, "%s ", *name);
}

TEST(hostlists_expand_as_in_slurm_or_say_what_is_wrong)
{
	static const char *const cases[][2] = {
		{ "n[008-10]", "n008 n009 n010 " },
		{ "n[8-010]", "n8 n9 n10 " },
		{ " b,,a\tb\n", "b a b " },
		{ "r[1-2]n[3,05]-ib", "r1n3-ib r1n05-ib r2n3-ib r2n05-ib " },
		{ "a,n[1-2", "a '[' has no ']'" },
		{ "n1]", "a ']' has no '['" },
		{ "n[]", "'' is no number or range, such as 7 or 01-16" },
		{ "n[1[2]]", "'1[2' is no number or range, such as 7 or 01-16" },
		{ "n[3-1]", "the range 3-1 falls: put its lower end first" },
		{ "n[0-65536]", "the range 0-65536 has more than the limit of 65536 names" },
		{ "n[18446744073709551615]", "'18446744073709551615' has a number of more than 18 digits" },
		{ "[0-65535][0-65535][0-65535][0-65535]", "the list has more than the limit of 262144 names" },
		{ " , ", "the list names no host: write it as in gpu[01-16],login1" },
	};

	for (size_t at = 0; at < COUNT_OF(cases); at++) {
		AUTO(out) struct out names = { 0 };

		expand_hostlist(&names, cases[at][0]);
		assert_string_equal(out_string(&names), cases[at][1]);
	}
}

static void strike_out(char *names, const char *name)
{
	AUTO(memory) char *word = format_text(" %s ", name);
	char *found = strstr(names, word);

	assert_non_null(found);
	memset(found, ' ', strlen(word));
}

TEST(a_hostlist_expands_to_each_of_its_names_once)
{
	static const char *const prefixes[] = { "gpu", "gpu-", "r1n", "g" };

	for (uint64_t round = 0; round < ROUNDS; round++) {
		uint64_t seed = round;
		AUTO(out) struct out list = { 0 }, expanded = { 0 };
		char texts[SPAN][16];
		const char *names[SPAN];
		size_t count = 1 + random_next(&seed) % SPAN;

		for (size_t at = 0; at < count; at++) {
			const char *prefix = prefixes[random_next(&seed) % COUNT_OF(prefixes)];
			int digits = random_next(&seed) % 4, number = random_next(&seed) % 14 + round % 2 * 92;

			snprintf(texts[at], sizeof(texts[at]), "%s%.*d", prefix, digits, number);
			names[at] = texts[at];
		}
		hostlist_print(&list, names, count);
		out_char(&expanded, ' ');
		expand_hostlist(&expanded, out_string(&list));
		out_string(&expanded);
		for (size_t at = 0, first; at < count; at++) {
			for (first = 0; strcmp(texts[first], texts[at]) != 0;)
				first++;
			if (first == at)
				strike_out(expanded.data, texts[at]);
		}
		assert_string_equal(expanded.data + strspn(expanded.data, " "), "");
	}
}

TEST(a_printed_route_is_read_back)
{
	for (uint64_t round = 0; round < ROUNDS; round++) {
		uint64_t seed = round;
		struct route route = { 0 }, read = { 0 };
		struct error error;

		for (unsigned hops = round % (MAX_HOPS + 1); hops; hops--)
			assert_true(route_append(&route, 1 + random_next(&seed) % (ALL_PORTS - 1)));
		assert_int_equal(route_parse(route_text(&route).text, &read, &error), 0);
		assert_memory_equal(&read, &route, sizeof(route));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(merged_ranges_keep_their_members_and_do_not_touch),
		cmocka_unit_test(hostlists_expand_as_in_slurm_or_say_what_is_wrong),
		cmocka_unit_test(a_hostlist_expands_to_each_of_its_names_once),
		cmocka_unit_test(a_printed_route_is_read_back),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
