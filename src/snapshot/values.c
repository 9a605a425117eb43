#include "snapshot/values.h"

#include "base/digits.h"

enum { MOST_DIGITS = 18, HIGH_HALF = 0xd800, LOW_HALF = 0xdc00, HALF_BITS = 10 };

enum { HEX_BLOCK = 32 };

/* Compilers vectorise these loops, as their size is fixed and they have no branch. */
static bool decode_hex_block(const uint8_t *restrict text, uint8_t *restrict bytes)
{
	uint8_t digits[HEX_BLOCK], is_bad = false;

	for (size_t at = 0; at < HEX_BLOCK; at++) {
		is_bad |= ((uint8_t)(text[at] - '0') > 9) & ((uint8_t)(text[at] - 'a') > 5);
		digits[at] = (text[at] & 0xf) + (text[at] > '9') * 9;
	}
	for (size_t at = 0; at < HEX_BLOCK / 2; at++)
		bytes[at] = digits[2 * at] << 4 | digits[2 * at + 1];
	return !is_bad;
}

bool decode_hex(const struct token *token, uint8_t *bytes, size_t size)
{
	if (!token_is(token, TOKEN_STRING) || token->number % 2 || (size_t)token->number > 2 * size)
		return false;

	const uint8_t *text = (const uint8_t *)token->text;
	size_t length = token->number;
	uint8_t padded[HEX_BLOCK], decoded[HEX_BLOCK / 2];
	bool is_hex = true;

	if (length < HEX_BLOCK) {
		is_hex = decode_hex_block(memcpy(memset(padded, '0', HEX_BLOCK), text, length), decoded);
		memcpy(bytes, decoded, length / 2);
		return is_hex;
	}
	for (size_t at = 0; at < length; at += HEX_BLOCK) {
		size_t start = MIN(at, length - HEX_BLOCK); /* the last block overlaps the one before */

		is_hex &= decode_hex_block(text + start, bytes + start / 2);
	}
	return is_hex;
}

static inline char *after_space(struct scanner *scanner, char *at)
{
	unsigned lines = 0;

	if (*at > ' ')
		return at;
	for (; *at == ' ' || *at == '\n' || *at == '\r' || *at == '\t'; at++)
		lines += *at == '\n';
	scanner->line += lines;
	return at;
}

void scan_space(struct scanner *scanner)
{
	scanner->at = after_space(scanner, scanner->at);
}

static inline bool take(struct scanner *scanner, char mark)
{
	char *at = after_space(scanner, scanner->at);
	bool is_there = *at == mark;

	scanner->at = at + is_there;
	return is_there;
}

/* The \u and four digits of an escape; -1 if the text has none. */
static int32_t code_unit_at(const char *text)
{
	int32_t unit = 0;

	if (text[0] != '\\' || text[1] != 'u')
		return -1;
	for (const char *at = text + 2; at < text + 6; at++) {
		const char *digit = *at >= '0' ? strchr(LOWER_HEX, *at | 0x20) : NULL;

		if (!digit)
			return -1;
		unit = unit << 4 | (int32_t)(digit - LOWER_HEX);
	}
	return unit;
}

static char *write_utf8(char *text, uint32_t point)
{
	unsigned more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);

	*text++ = (char)((more ? 0xff80 >> more : 0) | point >> 6 * more);
	while (more--)
		*text++ = (char)(0x80 | (point >> 6 * more & 0x3f));
	return text;
}

/* From a backslash. What it stands for is never longer. */
static bool unescape(char **from, char **to)
{
	static const char meanings[UINT8_MAX + 1] = { ['"'] = '"',  ['\\'] = '\\', ['/'] = '/',	 ['b'] = '\b',
						      ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t' };
	char meaning = meanings[(uint8_t)(*from)[1]];

	if (meaning) {
		*(*to)++ = meaning;
		*from += 2;
		return true;
	}

	int32_t point = code_unit_at(*from);

	if (point < 0)
		return false;
	*from += strlen("\\uNNNN");

	int32_t low = point >> HALF_BITS == HIGH_HALF >> HALF_BITS ? code_unit_at(*from) : -1;

	if (low >= LOW_HALF && low < LOW_HALF + (1 << HALF_BITS)) {
		point = 0x10000 + ((point - HIGH_HALF) << HALF_BITS) + low - LOW_HALF;
		*from += strlen("\\uNNNN");
	}
	*to = write_utf8(*to, point);
	return true;
}

/* After its quote. Gives its length, or -1. */
static inline int64_t scan_string(struct scanner *scanner)
{
	char *start = scanner->at, *from = start + strcspn(start, "\"\\\n"), *to = from;

	while (*from && *from != '"' && *from != '\n') {
		if (*from != '\\')
			*to++ = *from++;
		else if (!unescape(&from, &to))
			break;
	}
	scanner->at = from;
	if (*from != '"')
		return -1;
	scanner->at++;
	*to = '\0';
	return to - start;
}

static inline bool is_digit(char character)
{
	return character >= '0' && character <= '9';
}

static inline bool skip_digits(char **at)
{
	const char *first = *at;

	while (is_digit(**at))
		++*at;
	return *at > first;
}

/* No key has a use for one with a fraction or an exponent, or for one that is too large. */
static inline bool scan_number(struct scanner *scanner, struct token *token)
{
	bool is_negative = *scanner->at == '-';
	char *first = scanner->at + is_negative, *at = first;
	int64_t number = 0;

	for (; is_digit(*at) && at < first + MOST_DIGITS; at++)
		number = number * 10 + (*at - '0');
	if (at == first || (*first == '0' && at > first + 1))
		return false;

	const char *end_of_whole = at;
	bool is_valid = true;

	skip_digits(&at);
	if (*at == '.') {
		at++;
		is_valid = skip_digits(&at);
	}
	if (*at == 'e' || *at == 'E') {
		at += at[1] == '+' || at[1] == '-' ? 2 : 1;
		is_valid &= skip_digits(&at);
	}
	token->kind = at == end_of_whole ? TOKEN_WHOLE_NUMBER : TOKEN_OTHER;
	token->number = is_negative ? -number : number;
	scanner->at = at;
	return is_valid;
}

static bool take_word(struct scanner *scanner, const char *word)
{
	bool is_there = strncmp(scanner->at, word, strlen(word)) == 0;

	scanner->at += is_there ? strlen(word) : 0;
	return is_there;
}

static bool scan_parts(struct scanner *scanner, bool has_keys, unsigned depth);

/* NOLINTNEXTLINE(misc-no-recursion): up to NESTING_LIMIT */
static inline bool scan_token(struct scanner *scanner, const char *key, unsigned depth)
{
	PUSH(&scanner->tokens, (struct token){ key, .span = 1 });

	struct token *token = &scanner->tokens.items[scanner->tokens.count - 1];

	if (take(scanner, '"')) {
		token->kind = TOKEN_STRING;
		token->text = scanner->at;
		token->number = scan_string(scanner);
		return token->number >= 0;
	}
	if (is_digit(*scanner->at) || *scanner->at == '-')
		return scan_number(scanner, token);
	if (*scanner->at == '[' || *scanner->at == '{')
		return scan_parts(scanner, *scanner->at++ == '{', depth + 1);
	token->kind = *scanner->at == 'n' ? TOKEN_NULL : TOKEN_OTHER;
	return take_word(scanner, "null") || take_word(scanner, "true") || take_word(scanner, "false");
}

/* Those of the last token, after its bracket. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static bool scan_parts(struct scanner *scanner, bool has_keys, unsigned depth)
{
	size_t first = scanner->tokens.count - 1;
	int64_t count = 0;

	scanner->is_too_deep = depth > NESTING_LIMIT;
	if (scanner->is_too_deep)
		return false;
	for (; !take(scanner, has_keys ? '}' : ']'); count++) {
		if ((count && !take(scanner, ',')) || (has_keys && !take(scanner, '"')))
			return false;

		const char *key = has_keys ? scanner->at : NULL;

		if ((has_keys && (scan_string(scanner) < 0 || !take(scanner, ':'))) || !scan_token(scanner, key, depth))
			return false;
	}

	struct token *whole = &scanner->tokens.items[first];

	whole->kind = has_keys ? TOKEN_OBJECT : TOKEN_LIST;
	whole->number = count;
	whole->span = scanner->tokens.count - first;
	return true;
}

const struct token *scan_value(struct scanner *scanner)
{
	scanner->tokens.count = 0;
	return scan_token(scanner, NULL, 0) ? scanner->tokens.items : NULL;
}
