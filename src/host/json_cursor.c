#include "host/json_cursor.h"

#include <json.h>

static bool give_up(struct json_cursor *cursor)
{
	*cursor = (struct json_cursor){ "", .has_failed = true };
	return false;
}

static bool take_mark(struct json_cursor *cursor, char mark)
{
	while (*cursor->at == ' ' || *cursor->at == '\n' || *cursor->at == '\t' || *cursor->at == '\r')
		cursor->at++;
	if (*cursor->at != mark)
		return false;
	cursor->at++;
	return true;
}

static bool take_opening(struct json_cursor *cursor, char opening)
{
	if (!take_mark(cursor, opening))
		return false;
	cursor->is_after_value = false;
	return ++cursor->depth < JSON_TOKENER_DEFAULT_DEPTH || give_up(cursor);
}

static bool goes_on(struct json_cursor *cursor, char closing)
{
	if (take_mark(cursor, closing)) {
		cursor->depth--;
		cursor->is_after_value = true;
		return false;
	}
	return !cursor->has_failed && (!cursor->is_after_value || take_mark(cursor, ',') || give_up(cursor));
}

/* From after its first quote. */
static struct json_token take_string(struct json_cursor *cursor)
{
	const char *start = cursor->at, *end = start;

	while (*(end += strcspn(end, "\"\\")) == '\\' && end[1] && strchr("\"\\/bfnrtu", end[1]))
		end += 2;
	if (*end != '"') {
		give_up(cursor);
		return (struct json_token){ JSON_OTHER, "" };
	}
	cursor->at = end + 1;
	return (struct json_token){ JSON_STRING, start, end - start };
}

static bool is_number(struct json_token word)
{
	char *end = (char *)word.text + strspn(word.text, "0123456789");

	if (end < word.text + word.length)
		strtod(word.text, &end);
	return word.length && end == word.text + word.length;
}

static struct json_token take_word(struct json_cursor *cursor)
{
	struct json_token word = { JSON_OTHER, cursor->at, strcspn(cursor->at, ",}] \t\r\n") };

	cursor->at += word.length;
	if (json_token_is(word, "null"))
		return word;
	if (json_token_is(word, "true"))
		word.kind = JSON_TRUE;
	else if (json_token_is(word, "false"))
		word.kind = JSON_FALSE;
	else if (is_number(word))
		word.kind = JSON_NUMBER;
	else
		give_up(cursor);
	return word;
}

bool json_cursor_enter(struct json_cursor *cursor, char opening)
{
	if (take_opening(cursor, opening))
		return true;
	json_cursor_take(cursor);
	return false;
}

bool json_cursor_next_item(struct json_cursor *cursor)
{
	return goes_on(cursor, ']');
}

bool json_cursor_next_key(struct json_cursor *cursor, struct json_token *key)
{
	if (!goes_on(cursor, '}'))
		return false;
	if (!take_mark(cursor, '"'))
		return give_up(cursor);
	*key = take_string(cursor);
	return take_mark(cursor, ':') || give_up(cursor);
}

struct json_token json_cursor_take(struct json_cursor *cursor)
{
	struct json_token token = { JSON_OTHER, "" }, key;

	if (take_mark(cursor, '"')) {
		token = take_string(cursor);
	} else if (take_opening(cursor, '[')) {
		while (json_cursor_next_item(cursor))
			json_cursor_take(cursor);
	} else if (take_opening(cursor, '{')) {
		while (json_cursor_next_key(cursor, &key))
			json_cursor_take(cursor);
	} else {
		token = take_word(cursor);
	}
	cursor->is_after_value = true;
	return token;
}

const char *json_token_text(struct json_token token, struct arena *arena)
{
	if (token.kind != JSON_STRING)
		return NULL;
	if (!memchr(token.text, '\\', token.length))
		return arena_text(arena, token.text, token.length);

	struct json_object *string = json_tokener_parse(arena_text(arena, token.text - 1, token.length + 2));
	const char *text = arena_copy(arena, json_object_get_string(string));

	json_object_put(string);
	return text;
}
