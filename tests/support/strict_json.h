/* json-c as the judge of what is JSON. */
#pragma once

#include <json.h>
#include <string.h>

#include "base/memory.h"

/* NULL if the text is not JSON. Version 0.18, when strict, refuses all that is not ASCII, so it judges a copy. */
static inline json_object *parse_strict_json(const char *text)
{
	AUTO(memory) char *ascii = copy_bytes(text, strlen(text) + 1);
	json_tokener *tokener = json_tokener_new();

	for (char *at = ascii; *at; at++)
		if (*at & 0x80)
			*at = '?';
	json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);

	bool is_json = json_object_put(json_tokener_parse_ex(tokener, ascii, -1));

	json_tokener_free(tokener);
	return is_json ? json_tokener_parse(text) : NULL;
}
