/* MTUs, rates and lifetimes, whose byte in a query holds a selector and a code. */
#include <ctype.h>
#include <math.h>

#include "base/parse.h"
#include "compat/saquery/filters.h"

enum { NO_CODE = -1 };

static const struct comparison {
	const char *sign;
	enum selector selector;
	bool or_equal;
} comparisons[] = {
	{ ">=", SELECTOR_GREATER, true }, { "<=", SELECTOR_LESS, true }, { "==", SELECTOR_EXACTLY },
	{ ">", SELECTOR_GREATER },	  { "<", SELECTOR_LESS },	 { "=", SELECTOR_EXACTLY },
	{ "", SELECTOR_EXACTLY },
};

static bool is_rate(const struct field *field)
{
	return strcmp(field->key, path_record.rate.key) == 0;
}

/* What a unit multiplies by; NAN if the field has no such unit. */
static double unit_factor(const struct field *field, const char *unit)
{
	if (!*unit)
		return 1;
	if (is_rate(field))
		return !strcasecmp(unit, "G") || !strcasecmp(unit, "Gb/s") || !strcasecmp(unit, "Gbps") ? 1 : NAN;
	return field->names && !strcasecmp(unit, "K") ? 1024 : NAN;
}

static int code_of(const struct field *field, double magnitude)
{
	for (unsigned code = 0; code <= field_maximum(field); code++)
		if (sa_magnitude(field, code) == magnitude)
			return code;
	return NO_CODE;
}

/* The code of the next magnitude above (1) or below (-1). Rates are not numbered in their order. */
static int next_code(const struct field *field, int from, int direction)
{
	double nearest = INFINITY;
	int next = NO_CODE;

	for (unsigned code = 0; code <= field_maximum(field); code++) {
		double distance = direction * (sa_magnitude(field, code) - sa_magnitude(field, from));

		if (distance > 0 && distance < nearest) {
			nearest = distance;
			next = code;
		}
	}
	return next;
}

static int refuse(const struct field *field, const char *subject, const char *text, struct error *error)
{
	AUTO(out) struct out choices = { 0 };

	if (!field->names)
		return fail_usage(error,
				  "%s: '%s' is neither a byte from 0 to 255 nor =, <, <=, > or >= before 0 to 63",
				  subject, text);
	for (int code = field->names->value; code != NO_CODE; code = next_code(field, code, 1))
		out_printf(&choices, " %g%s", sa_magnitude(field, code), is_rate(field) ? "G" : "");
	return fail_usage(error,
			  "%s: '%s' is neither a byte from 0 to 255 nor, after <, <=, > or >= if you like, one of%s",
			  subject, text, out_string(&choices));
}

static void set_both(struct sa_query *query, const struct field *field, enum selector selector, unsigned code)
{
	sa_query_set(query, sa_selector(field), selector);
	sa_query_set(query, field, code);
}

/* Old scripts pass the byte itself. People who type 4 or 100 seldom mean that byte, so they are told. */
static void set_byte(struct context *context, struct sa_query *query, const struct field *field, const char *subject,
		     const char *text, uint8_t byte)
{
	enum selector selector = byte >> field->width;
	unsigned code = byte & field_maximum(field);
	bool is_decimal = *text != '0';

	set_both(query, field, selector, code);
	if (is_decimal && (selector == SELECTOR_GREATER || code_of(field, byte) != NO_CODE))
		context_warn(context, "%s %s is the raw byte 0x%02x (selector '%s', code %u); for a value, write %s",
			     subject, text, byte, value_name(sa_selector(field)->names, selector), code,
			     is_rate(field) ? "100G or '>=100G'"
			     : field->names ? "2048 or '>=2048'"
					    : "=18 or '<=18'");
}

int set_selected(struct context *context, struct sa_query *query, const struct field *field, const char *subject,
		 const char *text, struct error *error)
{
	const struct comparison *comparison = comparisons;
	uint64_t byte;
	char *unit;

	if (is_uint(text, 0, &byte) && byte <= UINT8_MAX) {
		set_byte(context, query, field, subject, text, byte);
		return 0;
	}
	while (strncmp(text, comparison->sign, strlen(comparison->sign)) != 0)
		comparison++;

	const char *number = text + strspn(text + strlen(comparison->sign), " ") + strlen(comparison->sign);
	double magnitude = strtod(number, &unit);
	int code = code_of(field, magnitude * unit_factor(field, unit + strspn(unit, " ")));

	if (!isdigit((unsigned char)*number) || code == NO_CODE)
		return refuse(field, subject, text, error);

	/* The wire has no "at least": that is "more than the next below". With none below, anything will do. */
	int bound =
		comparison->or_equal ? next_code(field, code, comparison->selector == SELECTOR_LESS ? 1 : -1) : code;

	if (bound == NO_CODE)
		set_both(query, field, SELECTOR_BEST, code);
	else
		set_both(query, field, comparison->selector, bound);
	return 0;
}
