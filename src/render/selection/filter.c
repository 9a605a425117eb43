#include "render/selection/filter.h"

#include <ctype.h>
#include <float.h>
#include <regex.h>
#include <strings.h>

#include "base/out.h"
#include "base/parse.h"

enum { NESTING_LIMIT = 100 };

/* A relation is the set of outcomes that satisfy it. */
enum { LESS = 1, EQUAL = 2, GREATER = 4, UNEQUAL = LESS | GREATER };

enum term_kind { TERM_ANY, TERM_ALL, TERM_COMPARISON, TERM_PATTERN, TERM_WORD, TERM_NULL };

struct term {
	enum term_kind kind;
	bool is_negated;
	struct term *first, *next; /* its parts, and the next part of its whole */
	const struct property *column, *other;
	unsigned relation;
	struct cell constant;
	regex_t *pattern;
};

struct filter {
	struct arena arena;
	struct term root;
	VECTOR(regex_t *) patterns;
	unsigned reads;
};

struct parser {
	struct filter *filter;
	const struct properties *columns;
	const char *at;
	unsigned depth;
	struct error *error;
};

static bool is_word_character(char character)
{
	return character && !isspace((unsigned char)character) && !strchr("()<>=!~&|'\"", character);
}

static void skip_space(struct parser *parser)
{
	while (isspace((unsigned char)*parser->at))
		parser->at++;
}

static bool take(struct parser *parser, const char *token)
{
	size_t length = strlen(token);

	skip_space(parser);
	if (strncasecmp(parser->at, token, length) != 0 ||
	    (is_word_character(*token) && is_word_character(parser->at[length])))
		return false;
	parser->at += length;
	return true;
}

static int expected(struct parser *parser, const char *what)
{
	skip_space(parser);
	if (*parser->at)
		return fail_usage(parser->error, "expected %s at '%.40s'", what, parser->at);
	return fail_usage(parser->error, "expected %s at the end", what);
}

/* A word, or text in quotes. */
static const char *take_text(struct parser *parser, const char *what, bool *is_quoted)
{
	skip_space(parser);
	*is_quoted = *parser->at == '\'' || *parser->at == '"';

	const char *start = parser->at + *is_quoted, *end = *is_quoted ? strchr(start, *parser->at) : start;

	while (!*is_quoted && is_word_character(*end))
		end++;
	if (!end || end == parser->at) {
		expected(parser, end ? what : "a closing quote for the one");
		return NULL;
	}
	parser->at = end + *is_quoted;
	return arena_text(&parser->filter->arena, start, end - start);
}

static int parse_name(const struct field *field, const char *text, uint64_t *number, struct error *error)
{
	AUTO(out) struct out choices = { 0 };

	for (const struct value_name *name = field->names; name->name; name++) {
		*number = name->value;
		if (strcasecmp(name->name, text) == 0)
			return 0;
		out_printf(&choices, "%s%s", choices.used ? ", " : "", name->name);
	}
	return fail_usage(error, "%s cannot be '%.64s': it is one of %s", field->key, text, out_string(&choices));
}

/* Not C's base 0: a leading zero does not make 010 eight. */
static int parse_number(const struct field *field, const char *text, uint64_t *number, struct error *error)
{
	const char *rest = text;
	bool is_hex = strncasecmp(text, "0x", 2) == 0 || field->type == FIELD_GUID;

	if (scan_uint(&rest, is_hex ? 16 : 10, number) &&
	    (!*rest || (strcasecmp(rest, "x") == 0 && strstr(field->key, "width"))))
		return 0;
	return fail_usage(error, "%s is a whole number, and '%.64s' is not one", field->key, text);
}

static int parse_constant(struct term *term, const char *text, struct error *error)
{
	const struct field *field = &term->column->field;
	uint64_t *number = &term->constant.value.number;

	term->constant.value.state = VALUE_READ;
	if (field->type == FIELD_TEXT) {
		term->constant.text = text;
		return 0;
	}
	if (term->column->notation && parse_real(field->key, text, -DBL_MAX, DBL_MAX, &term->constant.real, error))
		return fail_usage(error, "%s is a number, and '%.64s' is not one", field->key, text);
	if (term->column->notation)
		return 0;
	if (field->type == FIELD_BOOL && (strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0)) {
		*number = strcasecmp(text, "true") == 0;
		return 0;
	}
	if (field->type == FIELD_ENUM || (field->type == FIELD_FLAGS && strncasecmp(text, "0x", 2) != 0))
		return parse_name(field, text, number, error);
	return parse_number(field, text, number, error);
}

static int parse_pattern(struct parser *parser, struct term *term)
{
	bool is_quoted;
	const char *text = take_text(parser, "a pattern", &is_quoted);

	if (!text)
		return -1;
	if (term->column->field.type != FIELD_TEXT && term->column->field.type != FIELD_ENUM)
		return fail_usage(parser->error, "~ is for text, and %s is a number", term->column->field.key);
	term->kind = TERM_PATTERN;
	term->pattern = arena_allocate(&parser->filter->arena, sizeof(*term->pattern));
	if (parse_regex(text, term->pattern, parser->error))
		return -1;
	PUSH(&parser->filter->patterns, term->pattern);
	return 0;
}

static int parse_operand(struct parser *parser, struct term *term)
{
	bool is_quoted;
	const char *text = take_text(parser, "a value", &is_quoted);

	if (!text)
		return -1;
	if (!is_quoted && strcasecmp(text, "null") == 0 && (term->relation == EQUAL || term->relation == UNEQUAL)) {
		term->kind = TERM_NULL;
		term->is_negated = term->relation == UNEQUAL;
		return 0;
	}

	const struct property *other = is_quoted ? NULL : column_named(parser->columns, text, NULL);

	if (!other || property_is_text(other) != property_is_text(term->column))
		return parse_constant(term, text, parser->error);
	term->other = other;
	parser->filter->reads |= other->reads;
	return 0;
}

static int parse_comparison(struct parser *parser, struct term *term)
{
	static const struct {
		const char *token;
		unsigned relation;
	} relations[] = { { "==", EQUAL },	  { "=", EQUAL }, { "!=", UNEQUAL },
			  { "<=", LESS | EQUAL }, { "<", LESS },  { ">=", GREATER | EQUAL },
			  { ">", GREATER } };
	bool is_quoted;
	const char *key = take_text(parser, "a column", &is_quoted);

	term->kind = TERM_COMPARISON;
	term->column = key ? column_named(parser->columns, key, parser->error) : NULL;
	if (!term->column)
		return -1;
	parser->filter->reads |= term->column->reads;
	term->is_negated = take(parser, "!~");
	if (term->is_negated || take(parser, "~") || take(parser, "=~"))
		return parse_pattern(parser, term);
	for (size_t at = 0; at < COUNT_OF(relations); at++) {
		term->relation = relations[at].relation;
		if (take(parser, relations[at].token))
			return parse_operand(parser, term);
	}
	return expected(parser, "one of == != < <= > >= ~ !~");
}

static int parse_list(struct parser *parser, struct term *term, enum term_kind kind);

static int parse_part(struct parser *parser, struct term *term)
{
	bool is_negated = false;

	while (take(parser, "not") || take(parser, "!"))
		is_negated = !is_negated;
	if (take(parser, "(")) {
		if (++parser->depth > NESTING_LIMIT)
			return fail_usage(parser->error, "nested deeper than the limit of %d", NESTING_LIMIT);
		if (parse_list(parser, term, TERM_ANY))
			return -1;
		if (!take(parser, ")"))
			return expected(parser, "'and', 'or' or ')'");
		parser->depth--;
	} else if (parse_comparison(parser, term)) {
		return -1;
	}
	term->is_negated ^= is_negated;
	return 0;
}

static int parse_list(struct parser *parser, struct term *term, enum term_kind kind)
{
	struct term **place = &term->first;
	bool is_any = kind == TERM_ANY;

	term->kind = kind;
	do {
		*place = arena_allocate(&parser->filter->arena, sizeof(**place));
		if (is_any ? parse_list(parser, *place, TERM_ALL) : parse_part(parser, *place))
			return -1;
		place = &(*place)->next;
	} while (take(parser, is_any ? "or" : "and") || take(parser, is_any ? "||" : "&&"));
	return 0;
}

struct filter *filter_parse(const struct properties *columns, const char *text, struct error *error)
{
	struct filter *filter = NEW(struct filter);
	struct parser parser = { filter, columns, text, .error = error };
	int result = parse_list(&parser, &filter->root, TERM_ANY);

	skip_space(&parser);
	if (!result && (!*parser.at || !expected(&parser, "'and' or 'or' (text with spaces needs quotes)")))
		return filter;
	filter_free(filter);
	return NULL;
}

static struct term *add_part(struct filter *filter, struct term *whole, struct term part)
{
	part.next = whole->first;
	whole->first = memcpy(arena_allocate(&filter->arena, sizeof(part)), &part, sizeof(part));
	return whole->first;
}

struct filter *filter_of_words(const struct properties *columns, const char *words)
{
	struct filter *filter = NEW(struct filter);

	filter->root.kind = TERM_ALL;
	for (char *rest = arena_copy(&filter->arena, words), *word; (word = strsep(&rest, " "));) {
		struct term *any = add_part(filter, &filter->root, (struct term){ TERM_ANY });

		FOR_EACH(column, columns)
			if (property_is_text(column))
				add_part(filter, any,
					 (struct term){ TERM_WORD, .column = column, .constant.text = word });
	}
	return filter;
}

void filter_free(struct filter *filter)
{
	FOR_EACH(pattern, &filter->patterns)
		regfree(*pattern);
	free(filter->patterns.items);
	arena_cleanup(&filter->arena);
	free(filter);
}

unsigned filter_reads(const struct filter *filter)
{
	return filter->reads;
}

static enum truth truth_of(bool is_true)
{
	return is_true ? TRUTH_YES : TRUTH_NO;
}

/* A saturated counter stands for its number or any above. */
static enum truth compare(struct cell cell, unsigned relation, struct cell other)
{
	int order = cells_compare(&cell, &other);
	unsigned possible = order < 0 ? LESS : order ? GREATER : EQUAL;

	if (cell.value.state == VALUE_SATURATED && order < 0)
		possible |= EQUAL | GREATER;
	return !(possible & relation) ? TRUTH_NO : possible & ~relation ? TRUTH_UNKNOWN : TRUTH_YES;
}

static enum truth test_cells(const struct term *term, const void *row, unsigned *states)
{
	struct cell cell = column_cell(term->column, row);
	struct cell other = term->other ? column_cell(term->other, row) : term->constant;

	if (term->kind == TERM_NULL)
		return truth_of(!value_known(cell.value));
	*states |= BIT(cell.value.state) | BIT(other.value.state);
	if (!value_known(cell.value))
		return TRUTH_UNKNOWN;
	if (term->kind == TERM_WORD)
		return truth_of(strcasestr(text_in(&cell), other.text));
	if (term->kind == TERM_COMPARISON)
		return value_known(other.value) ? compare(cell, term->relation, other) : TRUTH_UNKNOWN;

	const char *text = text_in(&cell) ?: value_name(term->column->field.names, cell.value.number);

	return truth_of(text && regexec(term->pattern, text, 0, NULL, 0) == 0);
}

static enum truth test(const struct term *term, const void *row, unsigned *states)
{
	enum truth truth = term->first ? truth_of(term->kind == TERM_ALL) : test_cells(term, row, states);

	for (const struct term *part = term->first; part; part = part->next) {
		enum truth more = test(part, row, states);

		truth = term->kind == TERM_ALL ? MIN(truth, more) : MAX(truth, more);
	}
	return term->is_negated ? TRUTH_YES - truth : truth;
}

enum truth filter_test(const struct filter *filter, const void *row, unsigned *states)
{
	return test(&filter->root, row, states);
}
