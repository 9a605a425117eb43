/* The words and numbers of a line in a tool's output. Each of these moves past what it takes, and any space before. */
#pragma once

#include <ctype.h>
#include <string.h>

#include "base/escape.h"
#include "base/parse.h"
#include "fields/field.h"

enum { GUID_DIGITS = 16 };

static inline void skip_space(char **at)
{
	while (isspace((unsigned char)**at))
		++*at;
}

static inline bool take(char **at, const char *word)
{
	size_t length = strlen(word);

	skip_space(at);
	if (strncmp(*at, word, length) != 0)
		return false;
	*at += length;
	return true;
}

static inline bool take_number(char **at, int base, uint64_t maximum, uint64_t *number)
{
	skip_space(at);
	return scan_uint((const char **)at, base, number) && *number <= maximum;
}

/* What a dump that was made from another file has in place of what that one lacked. */
static inline bool take_unknown(char **at)
{
	bool is_unknown = take(at, "?");

	*at += is_unknown ? strspn(*at, "?") : 0;
	return is_unknown;
}

static inline bool take_value(char **at, const char *label, int base, const struct field *field, struct value *value)
{
	uint64_t number;

	if (!take(at, label))
		return false;
	if (take_unknown(at))
		return true;
	if (!take_number(at, base, field_maximum(field), &number))
		return false;
	*value = value_of(number);
	return true;
}

static inline bool take_port_number(char **at, unsigned *number)
{
	uint64_t wide;

	if (!take_number(at, 10, UINT16_MAX, &wide))
		return false;
	*number = wide;
	return true;
}

static inline bool take_whole_guid(char **at, uint64_t *guid)
{
	const char *start = *at;

	return take_number(at, 16, UINT64_MAX, guid) && *at - start == GUID_DIGITS;
}

/* A name may hold anything, but nothing after it holds its quote. */
static inline bool take_name(char **at, const char *quote, const char **name)
{
	char *end = take(at, quote) ? strrchr(*at, *quote) : NULL;

	if (!end)
		return false;
	*name = *at;
	*end = '\0';
	unescape_text(*at);
	*at = end + 1;
	return true;
}
