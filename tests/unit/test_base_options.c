#include "support/unit.h"

#include "base/options.h"

struct sample {
	bool all;
	unsigned verbose;
	int mode;
	const char *name;
	struct option_number port;
	double window;
	struct option_list plans;
};

static const struct option_row rows[] = {
	{ "all", 'a', INTO(struct sample, all) },
	{ "verbose", 'v', INTO(struct sample, verbose) },
	{ "direct", 'D', INTO(struct sample, mode), .choice = 7 },
	{ "name", 'n', "NAME", INTO(struct sample, name) },
	{ "port", 'P', "PORT", INTO(struct sample, port), .maximum = 254 },
	{ "window", 0, "SECONDS", INTO(struct sample, window), .maximum = 60 },
	{ "plan", 0, "FILE", INTO(struct sample, plans) },
	{ 0 },
};

static int parse(const struct option_set *set, const char **argv, struct error *error)
{
	int argc = 0;

	while (argv[argc])
		argc++;
	return option_set_parse(set, argc, (char **)argv, false, error);
}

TEST(each_kind_reaches_its_member)
{
	const char *argv[] = { "x",   "-avv",	"operand", "-Dnleaf",  "--po=0", "--window",
			       "0.5", "--plan", "a",	   "--plan=b", NULL };
	struct sample sample = { 0 };
	AUTO(option_set) struct option_set set = { 0 };
	struct error error;

	option_set_add(&set, rows, &sample, NULL);
	assert_string_equal(argv[parse(&set, argv, &error)], "operand");
	assert_true(sample.all && sample.verbose == 2 && sample.mode == 7 && sample.window == 0.5);
	assert_true(sample.port.given && sample.port.value == 0);
	assert_string_equal(sample.name, "leaf");
	assert_int_equal(sample.plans.count, 2);
	assert_string_equal(sample.plans.items[1], "b");
}

TEST(a_mistake_is_named)
{
	static const char *const cases[][2] = {
		{ "-x", "unknown option '-x'" },
		{ "--p", "ambiguous option '--p': it may be --port or --plan" },
		{ "--widnow=1", "unknown option '--widnow': did you mean '--window'?" },
		{ "--vs-key=0x5ec2e7", "unknown option '--vs-key'" },
		{ "-P", "--port needs a value: PORT" },
		{ "--all=1", "--all takes no value" },
		{ "-P255", "--port: '255' is not a number from 0 to 254" },
		{ "-D", "unknown option '-D'" },
	};
	struct sample sample = { 0 };
	AUTO(option_set) struct option_set set = { 0 };
	struct error error;

	option_set_add(&set, rows, &sample, "D");
	for (size_t at = 0; at < COUNT_OF(cases); at++) {
		assert_int_equal(parse(&set, (const char *[]){ "x", cases[at][0], NULL }, &error), -1);
		assert_int_equal(error.kind, ERROR_USAGE);
		assert_string_equal(error.message, cases[at][1]);
	}
}

TEST(an_earlier_row_keeps_its_letter_and_the_later_one_its_name)
{
	static const struct option_row own[] = { { "details", 'D', INTO(struct sample, all) }, { 0 } };
	struct sample first = { 0 }, second = { 0 };
	AUTO(option_set) struct option_set set = { 0 };
	struct error error;

	option_set_add(&set, own, &first, NULL);
	option_set_add(&set, rows, &second, NULL);
	assert_int_equal(parse(&set, (const char *[]){ "x", "-D", NULL }, &error), 2);
	assert_true(first.all && !second.mode);
	assert_int_equal(parse(&set, (const char *[]){ "x", "--direct", NULL }, &error), 2);
	assert_int_equal(second.mode, 7);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_kind_reaches_its_member),
		cmocka_unit_test(a_mistake_is_named),
		cmocka_unit_test(an_earlier_row_keeps_its_letter_and_the_later_one_its_name),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
