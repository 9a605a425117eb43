#include "support/unit.h"

#include <arpa/inet.h>

#include "base/memory.h"
#include "base/out.h"
#include "support/random.h"

TEST(a_gid_is_written_as_inet_ntop_does_wherever_its_zeros_are)
{
	uint64_t seed = 1;

	for (unsigned zeros = 0; zeros < 256; zeros++) {
		AUTO(out) struct out out = { 0 };
		char expected[INET6_ADDRSTRLEN];
		uint16_t words[8];

		for (unsigned at = 0; at < COUNT_OF(words); at++)
			words[at] = zeros & BIT(at) ? 0 : htons(random_of_any_size(&seed) | 1);
		out_gid(&out, (const uint8_t *)words);
		assert_string_equal(out_string(&out), inet_ntop(AF_INET6, words, expected, sizeof(expected)));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_gid_is_written_as_inet_ntop_does_wherever_its_zeros_are),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
