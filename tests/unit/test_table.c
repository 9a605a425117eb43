#include "support/unit.h"

#include "render/table.h"

static void assert_prints(struct table *table, const char *expected)
{
	AUTO(out) struct out out = { 0 };

	table_add_column(table, "NAME", ALIGN_LEFT);
	table_add_column(table, "COUNT", ALIGN_RIGHT);
	table_add_column(table, "NOTE", ALIGN_LEFT);
	table_add_cell(table, "é\033");
	table_add_cellf(table, "%d", 12);
	table_add_cell(table, "");
	table_add_cell(table, NULL);
	table_add_cell(table, "3");
	table_add_cell(table, "x");
	table_print(table, &out);
	assert_string_equal(out_string(&out), expected);
}

TEST(columns_align_on_the_escaped_text)
{
	AUTO(table) struct table table = { 0 };

	assert_prints(&table, "NAME   COUNT  NOTE\n"
			      "é\\x1b     12\n"
			      "-          3  x\n");
}

TEST(hidden_headers_take_no_room)
{
	AUTO(table) struct table table = { .hide_headers = true, .indent = 1 };

	assert_prints(&table, " é\\x1b  12\n"
			      " -       3  x\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(columns_align_on_the_escaped_text),
		cmocka_unit_test(hidden_headers_take_no_room),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
