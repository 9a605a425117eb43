#include "snapshot/values.h"

#include <string.h>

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

struct failure failure_of(struct json_object *object)
{
	return (struct failure){ text_of(member(object, "state")), whole_number_of(member(object, "status")) };
}

static struct reading_entry reading_entry_of(struct json_object *list)
{
	struct json_object *content = item(list, 3);

	return (struct reading_entry){
		.key = text_of(item(list, 0)),
		.index = whole_number_of(item(list, 1)),
		.time = whole_number_of(item(list, 2)),
		.hex = string_or_null(content),
		.hex_length = json_object_get_string_len(content),
		.failure = json_object_is_type(content, json_type_object) ? failure_of(content) : (struct failure){ 0 },
		.mask = item(list, 4),
	};
}

static void clear_line(struct port_line *line)
{
	*line = (struct port_line){ .readings = line->readings };
	line->readings.count = 0;
}

void port_line_of_json(struct port_line *line, struct json_object *object)
{
	struct json_object *guid = member(object, "guid"), *peer = member(object, "peer");
	struct json_object *readings = member(object, "readings");

	clear_line(line);
	line->number = whole_number_of(member(object, "port"));
	line->guid = guid ? text_of(guid) : NULL;
	line->has_peer = peer;
	line->peer_node = whole_number_of(item(peer, 0));
	line->peer_port = whole_number_of(item(peer, 1));
	line->levels = member(object, "levels");
	line->has_readings = json_object_is_type(readings, json_type_array);
	for (size_t at = 0; at < length_of(readings); at++)
		PUSH(&line->readings, reading_entry_of(item(readings, at)));
}

static bool take(const char **at, const char *wanted)
{
	size_t length = 0;

	while (wanted[length] && (*at)[length] == wanted[length])
		length++;
	if (wanted[length])
		return false;
	*at += length;
	return true;
}

/* A string that needs no unescaping. It ends at its quote, until end_word(). */
static bool take_word(const char **at, const char **word)
{
	if (!take(at, "\""))
		return false;
	for (*word = *at; (uint8_t) * *at > '"' && (uint8_t) * *at <= '~' && **at != '\\';)
		++*at;
	return take(at, "\"");
}

static void end_word(const char *word)
{
	if (word)
		*strchr(word, '"') = '\0';
}

static bool take_number(const char **at, int64_t *number)
{
	const char *first = *at;

	for (*number = 0; **at >= '0' && **at <= '9' && *at - first < MOST_DIGITS; ++*at)
		*number = *number * 10 + (**at - '0');
	return *at > first && (*first != '0' || *at == first + 1);
}

static bool take_pair(const char **at, int64_t *first, int64_t *second)
{
	return take_number(at, first) && take(at, ",") && take_number(at, second);
}

static bool take_content(const char **at, struct reading_entry *entry)
{
	if (take(at, "{\"state\":"))
		return take_word(at, &entry->failure.state) && take(at, ",\"status\":") &&
		       take_number(at, &entry->failure.status) && take(at, "}");
	if (!take_word(at, &entry->hex))
		return false;
	entry->hex_length = *at - 1 - entry->hex;
	return true;
}

static bool take_readings(const char **at, struct port_line *line)
{
	do {
		struct reading_entry entry = { 0 };
		bool has_head = take(at, "[") && take_word(at, &entry.key) && take(at, ",") &&
				take_pair(at, &entry.index, &entry.time) && take(at, ",");

		if (!has_head || !take_content(at, &entry) || !take(at, "]"))
			return false;
		PUSH(&line->readings, entry);
	} while (take(at, ","));
	return true;
}

bool port_line_of_plain_text(struct port_line *line, char *text)
{
	const char *at = text;

	clear_line(line);
	if (!take(&at, "{\"port\":") || !take_number(&at, &line->number))
		return false;
	if (take(&at, ",\"guid\":") && !take_word(&at, &line->guid))
		return false;
	line->has_peer = take(&at, ",\"peer\":[");
	if (line->has_peer && !(take_pair(&at, &line->peer_node, &line->peer_port) && take(&at, "]")))
		return false;
	line->has_readings = take(&at, ",\"readings\":[");
	if (!line->has_readings || !take_readings(&at, line) || strcmp(at, "]}") != 0)
		return false;
	end_word(line->guid);
	FOR_EACH(entry, &line->readings) {
		end_word(entry->key);
		end_word(entry->failure.state);
	}
	return true;
}
