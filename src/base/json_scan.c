#include "base/json_scan.h"

#include "base/digits.h"

enum { MOST_DIGITS = 18, HIGH_HALF = 0xd800, LOW_HALF = 0xdc00, HALF_BITS = 10 };

/* NULL unless a whole one starts here. */
static char *after_comment(char *at)
{
	const char *ending = at[1] == '*' ? "*/" : at[1] == '/' ? "\n" : NULL;
	char *end = ending ? strstr(at + 2, ending) : NULL;

	return end ? end + strlen(ending) : NULL;
}

static char *after_long_space(struct scanner *scanner, char *at)
{
	unsigned lines = 0;

	for (char *end;;) {
		for (; *at == ' ' || *at == '\n' || *at == '\r' || *at == '\t'; at++)
			lines += *at == '\n';
		if (*at != '/' || !(end = after_comment(at)))
			break;
		for (; at < end; at++)
			lines += *at == '\n';
	}
	scanner->line += lines;
	return at;
}

static inline char *after_space(struct scanner *scanner, char *at)
{
	return *at > ' ' && *at != '/' ? at : after_long_space(scanner, at);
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

static bool take_word(struct scanner *scanner, const char *word)
{
	bool is_there = strncmp(scanner->at, word, strlen(word)) == 0;

	scanner->at += is_there ? strlen(word) : 0;
	return is_there;
}

static inline bool skip_digits(char **at)
{
	const char *first = *at;

	while (is_digit(**at))
		++*at;
	return *at > first;
}

/* Python writes NaN and Infinity. A real stays text: a file full of them would take long to convert. */
static inline bool scan_number(struct scanner *scanner, struct token *token)
{
	char *first = scanner->at + (*scanner->at == '-'), *at = first;
	int64_t number = 0;

	token->text = scanner->at;
	for (; is_digit(*at) && at < first + MOST_DIGITS; at++)
		number = number * 10 + (*at - '0');

	const char *end_of_whole = at;
	bool is_valid = at > first;

	skip_digits(&at);
	if (*at == '.') {
		at++;
		is_valid &= skip_digits(&at);
	}
	if (*at == 'e' || *at == 'E') {
		at += at[1] == '+' || at[1] == '-' ? 2 : 1;
		is_valid &= skip_digits(&at);
	}
	token->kind = is_valid && at == end_of_whole ? TOKEN_WHOLE_NUMBER : TOKEN_REAL;
	token->number = first > token->text ? -number : number;
	scanner->at = at;
	return is_valid || (at == first && (take_word(scanner, "NaN") || take_word(scanner, "Infinity")));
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
	if (*scanner->at == '[' || *scanner->at == '{')
		return scan_parts(scanner, *scanner->at++ == '{', depth + 1);
	if (*scanner->at < 'a')
		return scan_number(scanner, token);
	token->kind = *scanner->at == 'n' ? TOKEN_NULL : TOKEN_BOOL;
	token->number = *scanner->at == 't';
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
	for (bool may_go_on = true; !take(scanner, has_keys ? '}' : ']'); may_go_on = take(scanner, ','), count++) {
		if (!may_go_on || (has_keys && !take(scanner, '"')))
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
