/* Our scanner of JSON, held against json-c, and a snapshot's hex. */
#include <json-c/json.h>

#include "base/digits.h"
#include "snapshot/hex.h"
#include "support/unit.h"

/* NOLINTNEXTLINE(misc-no-recursion) */
static void assert_same(const struct token *token, struct json_object *value)
{
	static const enum token_kind kinds[] = {
		[json_type_null] = TOKEN_NULL,	   [json_type_boolean] = TOKEN_BOOL,
		[json_type_double] = TOKEN_REAL,   [json_type_int] = TOKEN_WHOLE_NUMBER,
		[json_type_object] = TOKEN_OBJECT, [json_type_array] = TOKEN_LIST,
		[json_type_string] = TOKEN_STRING,
	};
	size_t at = 0;

	assert_int_equal(token->kind, kinds[json_object_get_type(value)]);
	if (token->kind == TOKEN_REAL)
		assert_memory_equal(&(double){ strtod(token->text, NULL) }, &(double){ json_object_get_double(value) },
				    sizeof(double));
	if (token->kind == TOKEN_WHOLE_NUMBER || token->kind == TOKEN_BOOL)
		assert_int_equal(token->number, json_object_get_int64(value));
	if (token->kind == TOKEN_STRING) {
		assert_int_equal(token->number, json_object_get_string_len(value));
		assert_string_equal(token->text, json_object_get_string(value));
	}
	if (token->kind == TOKEN_LIST)
		assert_int_equal(token->number, json_object_array_length(value));
	FOR_EACH_PART(part, token, TOKEN_LIST)
	assert_same(part, json_object_array_get_idx(value, at++));
	FOR_EACH_PART(part, token, TOKEN_OBJECT)
	assert_same(part, json_object_object_get(value, part->key));
}

static bool is_json(const char *text)
{
	AUTO(memory) char *copy = copy_text(text);
	AUTO(scanner) struct scanner scanner = { copy };
	const struct token *token = scan_value(&scanner);
	bool is_whole = token && !*scanner.at;

	if (is_whole) {
		struct json_object *value = json_tokener_parse(text);

		assert_same(token, value);
		json_object_put(value);
	}
	return is_whole;
}

#define EACH_KIND \
	"{\"one\":[0,-7,1.5,2e-3,123456789012345678],\r\n\t\"\\u0074wo\" : {\"x\":null,\"yes\":true,\"never\":false}," \
	"\"three\":[[],{},\"\",\"a\\\"\\\\\\/\\b\\f\\n\\r\\tz\",\"\\u00e9\\u20AC\\ud83d\\ude00 \xc5\x93\"]}"

TEST(values_are_those_that_json_c_reads)
{
	assert_true(is_json(EACH_KIND));
	assert_true(is_json("{ // as edited\n\"a\": [1, NaN, -Infinity,], /* \"b\": 2 */ }"));
}

TEST(what_is_no_json_is_refused)
{
	static const char *const texts[] = {
		"[1,,]",      "[,1]",  "[,]",  "[1 2]",	     "{\"a\"}", "{\"a\":}",  "{a:1}",
		"[1e]",	      "[1.]",  "[.5]", "[+1]",	     "[-]",	"[\"\\x\"]", "[\"\\u12\"]",
		"[\"a\nb\"]", "[nul]", "[1}",  "['single']", "[1 /]",	"[1 /*/]",   "[1 //]",
	};

	for (size_t at = 0; at < COUNT_OF(texts); at++)
		assert_false(is_json(texts[at]));
}

TEST(a_text_that_is_cut_anywhere_is_refused)
{
	char text[] = EACH_KIND;

	for (size_t length = strlen(text); length--;) {
		text[length] = '\0';
		assert_false(is_json(text));
	}
}

TEST(hex_of_any_length_is_decoded_and_checked_to_its_end)
{
	enum { MOST = 40 };

	for (size_t count = 1; count <= MOST; count++) {
		char text[2 * MOST];
		uint8_t bytes[MOST + 1] = { 0 };
		struct token token = { .text = text, .number = (int64_t)(2 * count), .kind = TOKEN_STRING };

		for (size_t at = 0; at < count; at++)
			write_hex(text + 2 * at, at * 6 + 1, 2, LOWER_HEX);
		assert_true(decode_hex(&token, bytes, MOST));
		for (size_t at = 0; at <= MOST; at++)
			assert_int_equal(bytes[at], at < count ? at * 6 + 1 : 0);
		for (size_t at = 0; at < 2 * count; at++) {
			char digit = text[at];

			text[at] = "/:`g"[at % 4];
			assert_false(decode_hex(&token, bytes, MOST));
			text[at] = digit;
		}
	}
}

TEST(hex_is_in_lower_case_and_fits)
{
	uint8_t bytes[3] = { 0 };

	assert_true(
		decode_hex(&(struct token){ .text = "09af", .number = 4, .kind = TOKEN_STRING }, bytes, sizeof(bytes)));
	assert_memory_equal(bytes, "\x09\xaf", sizeof(bytes));
	for (const char *const *bad = (const char *[]){ "0", "0g", "A0", "0\xb0", "00000001", NULL }; *bad; bad++)
		assert_false(decode_hex(
			&(struct token){ .text = *bad, .number = (int64_t)strlen(*bad), .kind = TOKEN_STRING }, bytes,
			sizeof(bytes)));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(values_are_those_that_json_c_reads),
		cmocka_unit_test(what_is_no_json_is_refused),
		cmocka_unit_test(a_text_that_is_cut_anywhere_is_refused),
		cmocka_unit_test(hex_of_any_length_is_decoded_and_checked_to_its_end),
		cmocka_unit_test(hex_is_in_lower_case_and_fits),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
