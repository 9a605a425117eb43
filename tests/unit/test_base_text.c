/* Escaping, JSON and buffered output. json-c is the judge of our JSON. */
#include "support/unit.h"

#include <fcntl.h>
#include <json.h>
#include <math.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/json.h"
#include "base/memory.h"
#include "support/random.h"
#include "support/strict_json.h"

enum { ROUNDS = 5000 };

static void add_valid_text(struct out *text, uint64_t *seed)
{
	static const char *const pieces[] = { "a",	 " ",	 "\"",	     "\\", "\n", "\t",		 "\x01",
					      "\x1b[2J", "\x7f", "\xc2\x9b", "é",  "光", "\xe2\x80\xa8", "😀" };

	for (unsigned count = random_next(seed) % 12; count; count--)
		out_str(text, pieces[random_next(seed) % COUNT_OF(pieces)]);
}

static void add_any_bytes(struct out *text, uint64_t *seed)
{
	for (unsigned count = random_next(seed) % 12; count; count--)
		out_char(text, 1 + random_next(seed) % 255);
}

static json_object *parse_strictly(struct out *out)
{
	json_object *parsed = parse_strict_json(out_string(out));

	assert_non_null(parsed);
	return parsed;
}

static size_t count_code_points(const char *text, uint32_t smallest)
{
	size_t count = 0;

	for (uint32_t point; *text; count++) {
		size_t length = utf8_decode(text, &point);

		assert_true(length && point >= smallest && (point < 0x7f || point >= 0xa0));
		text += length;
	}
	return count;
}

TEST(utf8_is_decoded_strictly)
{
	static const char *const invalid[] = { "\x80",	       "\xc0\xaf",	   "\xe0\x80\xaf",
					       "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe2\x82",
					       "\xff" };
	uint32_t point;

	for (size_t at = 0; at < COUNT_OF(invalid); at++)
		assert_int_equal(utf8_decode(invalid[at], &point), 0);
	assert_int_equal(utf8_decode("😀", &point), 4);
	assert_int_equal(point, 0x1f600);
}

TEST(text_keeps_its_letters_and_shows_its_controls)
{
	AUTO(out) struct out out = { 0 };

	out_text(&out, "é \x1b[2J\n\xff");
	assert_string_equal(out_string(&out), "é \\x1b[2J\\x0a\\xff");
}

TEST(no_bytes_reach_a_terminal_as_controls)
{
	uint64_t seed = 1;

	for (int round = 0; round < ROUNDS; round++) {
		AUTO(out) struct out text = { 0 }, shown = { 0 };

		add_any_bytes(&text, &seed);
		out_text(&shown, out_string(&text));
		assert_int_equal(count_code_points(out_string(&shown), ' '), text_width(out_string(&text)));
	}
}

TEST(valid_text_comes_back_from_json_and_any_bytes_make_valid_json)
{
	uint64_t seed = 2;

	for (int round = 0; round < ROUNDS; round++) {
		AUTO(out) struct out text = { 0 }, out = { 0 };
		bool is_valid = round % 2;

		(is_valid ? add_valid_text : add_any_bytes)(&text, &seed);
		out_json_string(&out, out_string(&text));
		assert_true(count_code_points(out_string(&out), ' ') >= 2);

		json_object *parsed = parse_strictly(&out);

		if (is_valid)
			assert_string_equal(json_object_get_string(parsed), out_string(&text));
		json_object_put(parsed);
	}
}

TEST(a_document_has_its_schema_and_null_for_the_unknown)
{
	AUTO(out) struct out out = { 0 };
	struct json json = json_begin_document(&out);

	json_put_guid(&json, "guid", 0xab);
	json_begin_array(&json, "values");
	json_put_uint(&json, NULL, UINT64_MAX);
	json_put_int(&json, NULL, INT64_MIN);
	json_put_real(&json, NULL, NAN);
	json_put_string(&json, NULL, NULL);
	json_end_array(&json);
	json_end_document(&json);
	assert_string_equal(out_string(&out), "{\"schema\":1,\"guid\":\"0x00000000000000ab\","
					      "\"values\":[18446744073709551615,-9223372036854775808,null,null]}\n");
}

/* Writes a random value, and builds the same in json-c. */
static json_object *write_tree(struct json *json, const char *key, unsigned depth, uint64_t *seed)
{
	static const char *const keys[] = { "a", "b\"", "c" };
	unsigned count = random_next(seed) % (COUNT_OF(keys) + 1);
	bool is_array = random_next(seed) % 2;

	if (!depth) {
		json_put_int(json, key, count);
		return json_object_new_int(count);
	}

	json_object *tree = is_array ? json_object_new_array() : json_object_new_object();

	(is_array ? json_begin_array : json_begin_object)(json, key);
	for (unsigned at = 0; at < count; at++) {
		json_object *child = write_tree(json, is_array ? NULL : keys[at], random_next(seed) % depth, seed);

		if (is_array)
			json_object_array_add(tree, child);
		else
			json_object_object_add(tree, keys[at], child);
	}
	(is_array ? json_end_array : json_end_object)(json);
	return tree;
}

TEST(any_nesting_is_read_back_at_any_indent)
{
	uint64_t seed = 3;

	for (int round = 0; round < ROUNDS; round++) {
		AUTO(out) struct out out = { 0 };
		struct json json = { .out = &out, .indent = round % 3 };
		json_object *expected = write_tree(&json, NULL, 6, &seed), *parsed = parse_strictly(&out);

		assert_true(json_object_equal(expected, parsed));
		json_object_put(expected);
		json_object_put(parsed);
	}
}

TEST(a_failed_write_is_reported_at_the_end)
{
	AUTO(out) struct out out = out_to_fd(open("/dev/full", O_WRONLY));
	struct error error;

	out_printf(&out, "%*s", 200000, "x");
	out_str(&out, "more");
	assert_int_equal(out_finish(&out, &error), -1);
	assert_contains(error.message, "No space left");
	close(out.fd);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(utf8_is_decoded_strictly),
		cmocka_unit_test(text_keeps_its_letters_and_shows_its_controls),
		cmocka_unit_test(no_bytes_reach_a_terminal_as_controls),
		cmocka_unit_test(valid_text_comes_back_from_json_and_any_bytes_make_valid_json),
		cmocka_unit_test(a_document_has_its_schema_and_null_for_the_unknown),
		cmocka_unit_test(any_nesting_is_read_back_at_any_indent),
		cmocka_unit_test(a_failed_write_is_reported_at_the_end),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
