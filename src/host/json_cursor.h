/* Walks plain JSON in place. json-c allocates each value, which is most of the time that thousands of hosts take. */
#pragma once

#include <string.h>

#include "base/memory.h"

/* Set the text, which ends with a NUL. Once it has failed, it finds nothing more. */
struct json_cursor {
	const char *at;
	unsigned depth;
	bool is_after_value, has_failed;
};

enum json_kind { JSON_OTHER, JSON_STRING, JSON_NUMBER, JSON_TRUE, JSON_FALSE };

/* It lies in the text. A string is without its quotes, and still has its escapes. */
struct json_token {
	enum json_kind kind;
	const char *text;
	size_t length;
};

/* Enters the next value if it starts with this bracket or brace, and else passes over it. */
bool json_cursor_enter(struct json_cursor *cursor, char opening);

/* Each gives false at the end of the array or object, and leaves it. After true, enter or take one value. */
bool json_cursor_next_item(struct json_cursor *cursor);
bool json_cursor_next_key(struct json_cursor *cursor, struct json_token *key);

/* Null, an array and an object are JSON_OTHER. */
struct json_token json_cursor_take(struct json_cursor *cursor);

static inline bool json_token_is(struct json_token token, const char *text)
{
	return *text == *token.text && strncmp(text, token.text, token.length) == 0 && !text[token.length];
}

/* NULL unless it is a string. */
const char *json_token_text(struct json_token token, struct arena *arena);
