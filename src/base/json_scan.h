/*
 * Reads JSON in place. A large snapshot or fleet has millions of values, and json-c would allocate each. Here they
 * stand in a row, each before its parts. For files that people edit, it also takes comments and a last comma.
 */
#pragma once

#include <string.h>

#include "base/memory.h"

enum { NESTING_LIMIT = 32 };

enum token_kind { TOKEN_NULL, TOKEN_BOOL, TOKEN_WHOLE_NUMBER, TOKEN_REAL, TOKEN_STRING, TOKEN_LIST, TOKEN_OBJECT };

struct token {
	const char *key;
	const char *text; /* of a string; or where a real starts, for strtod() */
	int64_t number;	  /* or a truth, or the length of a string or a list */
	uint32_t span;	  /* the next value after its parts is so many tokens on */
	enum token_kind kind;
};

/* Set `at` to text that ends with a NUL. AUTO(scanner) frees a local one. */
struct scanner {
	char *at;
	unsigned line;
	VECTOR(struct token) tokens;
	bool is_too_deep;
};

static inline void scanner_cleanup(struct scanner *scanner)
{
	free(scanner->tokens.items);
}

void scan_space(struct scanner *scanner);

/* Moves past one value, and changes its text. It lasts until the next scan. NULL if it is no JSON, or too deep. */
const struct token *scan_value(struct scanner *scanner);

/* The rest take any value, and NULL for one that is missing. */
static inline bool token_is(const struct token *token, enum token_kind kind)
{
	return token && token->kind == kind;
}

#define FOR_EACH_PART(part_, whole, kind) \
	for (const struct token *part_ = token_is(whole, kind) ? (whole) + 1 : NULL; \
	     part_ && part_ < (whole) + (whole)->span; part_ += part_->span)

/* Of a part of an object. */
static inline bool has_key(const struct token *part, const char *key)
{
	return *part->key == *key && strcmp(part->key, key) == 0;
}

/* These two give NULL for null too. */
static inline const struct token *member(const struct token *object, const char *key)
{
	FOR_EACH_PART(part, object, TOKEN_OBJECT)
	if (has_key(part, key))
		return part->kind == TOKEN_NULL ? NULL : part;
	return NULL;
}

static inline const struct token *item(const struct token *list, size_t index)
{
	FOR_EACH_PART(part, list, TOKEN_LIST)
	if (!index--)
		return part->kind == TOKEN_NULL ? NULL : part;
	return NULL;
}

static inline const char *text_of(const struct token *token)
{
	return token_is(token, TOKEN_STRING) ? token->text : "";
}

static inline bool is_within(const struct token *token, int64_t minimum, int64_t maximum, int64_t *number)
{
	*number = token ? token->number : 0;
	return token_is(token, TOKEN_WHOLE_NUMBER) && *number >= minimum && *number <= maximum;
}
