#include "snapshot/values.h"

#include <ctype.h>
#include <string.h>

#define LIST_START ",\"readings\":["

enum { MOST_DIGITS = 18 };

static int hex_digit(char digit)
{
	if (digit >= '0' && digit <= '9')
		return digit - '0';
	return digit >= 'a' && digit <= 'f' ? digit - 'a' + 10 : -1;
}

bool decode_hex_text(const char *text, size_t length, uint8_t *bytes, size_t size)
{
	if (!text || length % 2 || length > 2 * size)
		return false;
	for (size_t at = 0; at < length; at += 2) {
		int high = hex_digit(text[at]), low = hex_digit(text[at + 1]);

		if (high < 0 || low < 0)
			return false;
		bytes[at / 2] = high << 4 | low;
	}
	return true;
}

static const char *string_or_null(struct json_object *value)
{
	return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : NULL;
}

bool decode_hex(struct json_object *value, uint8_t *bytes, size_t size)
{
	return decode_hex_text(string_or_null(value), json_object_get_string_len(value), bytes, size);
}

static int64_t whole_number_of(struct json_object *value)
{
	return json_object_is_type(value, json_type_int) ? json_object_get_int64(value) : INT64_MIN;
}

struct reading_entry reading_entry_of(struct json_object *list)
{
	struct json_object *content = item(list, 3);

	return (struct reading_entry){
		.key = text_of(item(list, 0)),
		.index = whole_number_of(item(list, 1)),
		.time = whole_number_of(item(list, 2)),
		.hex = string_or_null(content),
		.hex_length = json_object_get_string_len(content),
		.failure = json_object_is_type(content, json_type_object) ? content : NULL,
		.mask = item(list, 4),
	};
}

static bool take(const char **at, char wanted)
{
	return **at == wanted && ++*at;
}

static bool take_word(const char **at, const char **word, size_t *length)
{
	if (!take(at, '"'))
		return false;
	for (*word = *at; islower((unsigned char)**at) || isdigit((unsigned char)**at) || **at == '_';)
		++*at;
	*length = *at - *word;
	return take(at, '"');
}

static bool take_number(const char **at, int64_t *number)
{
	const char *first = *at;

	for (*number = 0; isdigit((unsigned char)**at) && *at - first < MOST_DIGITS; ++*at)
		*number = *number * 10 + (**at - '0');
	return *at > first && (*first != '0' || *at == first + 1);
}

static bool take_entry(const char **at, reading_entries *entries)
{
	struct reading_entry entry = { 0 };
	size_t key_length;

	if (!take(at, '[') || !take_word(at, &entry.key, &key_length) || !take(at, ','))
		return false;
	if (!take_number(at, &entry.index) || !take(at, ',') || !take_number(at, &entry.time) || !take(at, ','))
		return false;
	if (!take_word(at, &entry.hex, &entry.hex_length) || !take(at, ']'))
		return false;
	PUSH(entries, entry);
	return true;
}

/* All that follows the list's opening bracket, to the end of the line. */
static bool take_rest(const char *at, reading_entries *entries)
{
	do {
		if (!take_entry(&at, entries))
			return false;
	} while (take(&at, ','));
	return strcmp(at, "]}") == 0;
}

size_t take_plain_readings(char *line, reading_entries *entries)
{
	char *list = strstr(line, LIST_START);

	entries->count = 0;
	if (!list || !take_rest(list += strlen(LIST_START), entries)) {
		entries->count = 0;
		return strlen(line);
	}
	FOR_EACH(entry, entries)
		*strchr(entry->key, '"') = '\0';
	/* These take the place of the two characters before the first key. */
	list[0] = ']';
	list[1] = '}';
	return list + 2 - line;
}
