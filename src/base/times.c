#include "base/times.h"

#include <ctype.h>
#include <strings.h>

#include "base/parse.h"

#define LONGEST_SPAN (DAY * 365 * 100)

enum { LAST_YEAR = 2200 };

static const struct unit {
	const char *names; /* each between spaces */
	int64_t length;
} units[] = {
	{ " s sec secs second seconds ", SECOND },
	{ " m min mins minute minutes ", MINUTE },
	{ " h hr hrs hour hours ", HOUR },
	{ " d day days ", DAY },
	{ " w week weeks ", 7 * DAY },
};

static void skip_spaces(const char **cursor)
{
	*cursor += strspn(*cursor, " \t");
}

static bool scan_mark(const char **cursor, const char *marks)
{
	bool is_there = **cursor && strchr(marks, **cursor);

	*cursor += is_there;
	return is_there;
}

/* What follows a decimal point, if there is one, as a part of the whole. */
static int64_t scan_fraction(const char **cursor, int64_t whole)
{
	int64_t part = 0;

	if (**cursor != '.' || !isdigit((unsigned char)(*cursor)[1]))
		return 0;
	for (++*cursor; isdigit((unsigned char)**cursor); ++*cursor) {
		whole /= 10;
		part += whole * (**cursor - '0');
	}
	return part;
}

static const struct unit *scan_unit(const char **cursor)
{
	char word[16] = " ";
	size_t length = 1;

	for (skip_spaces(cursor); isalpha((unsigned char)**cursor) && length < sizeof(word) - 2; ++*cursor)
		word[length++] = (char)tolower((unsigned char)**cursor);
	word[length] = ' ';
	for (size_t at = 0; at < COUNT_OF(units); at++)
		if (strstr(units[at].names, word))
			return &units[at];
	return NULL;
}

/* One or more numbers, each with its unit. */
static bool scan_span(const char **cursor, int64_t *span)
{
	*span = 0;
	do {
		uint64_t count;

		if (!scan_uint(cursor, 10, &count))
			return false;

		int64_t billionths = scan_fraction(cursor, SECOND);
		const struct unit *unit = scan_unit(cursor);

		if (!unit || count > (uint64_t)(LONGEST_SPAN / unit->length))
			return false;
		*span += (int64_t)count * unit->length + billionths * (unit->length / SECOND);
		skip_spaces(cursor);
	} while (*span <= LONGEST_SPAN && isdigit((unsigned char)**cursor));
	return *span <= LONGEST_SPAN;
}

int parse_span(const char *subject, const char *text, int64_t *span, struct error *error)
{
	const char *cursor = text;

	skip_spaces(&cursor);
	if (!scan_span(&cursor, span) || *cursor)
		return fail_usage(error, "%s takes a span of up to 100 years with its unit (90s, 8h, 30d), not '%s'",
				  subject, text);
	return 0;
}

static bool scan_within(const char **cursor, int minimum, int maximum, int *number)
{
	uint64_t value;

	if (!scan_uint(cursor, 10, &value) || value < (uint64_t)minimum || value > (uint64_t)maximum)
		return false;
	*number = (int)value;
	return true;
}

static bool scan_date(const char **cursor, struct tm *date)
{
	int year, month, day;

	if (!scan_within(cursor, 1970, LAST_YEAR, &year) || !scan_mark(cursor, "-") ||
	    !scan_within(cursor, 1, 12, &month) || !scan_mark(cursor, "-") || !scan_within(cursor, 1, 31, &day))
		return false;
	*date = (struct tm){ .tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day };
	timegm(date);
	return date->tm_mday == day;
}

static bool scan_time_of_day(const char **cursor, struct tm *date, int64_t *fraction)
{
	date->tm_sec = 0;
	if (!scan_within(cursor, 0, 23, &date->tm_hour) || !scan_mark(cursor, ":") ||
	    !scan_within(cursor, 0, 59, &date->tm_min))
		return false;
	if (!scan_mark(cursor, ":"))
		return true;
	if (!scan_within(cursor, 0, 60, &date->tm_sec))
		return false;
	*fraction = scan_fraction(cursor, SECOND);
	return true;
}

/* "Z", "+01:00", "+0100" or "+01". */
static bool scan_zone(const char **cursor, int64_t *offset)
{
	const char *sign = *cursor;
	int hours, minutes = 0;

	*offset = 0;
	if (scan_mark(cursor, "Zz"))
		return true;
	if (!scan_mark(cursor, "+-") || !scan_within(cursor, 0, 2359, &hours))
		return false;
	if (*cursor - sign == sizeof("+0100") - 1) {
		minutes = hours % 100;
		hours /= 100;
	} else if (scan_mark(cursor, ":") && !scan_within(cursor, 0, 59, &minutes)) {
		return false;
	}
	*offset = (*sign == '-' ? -1 : 1) * (hours * HOUR + minutes * MINUTE);
	return hours < 24 && minutes < 60;
}

/* When summer time ends, the clock shows an hour twice. The second counts, once it has come. */
static int64_t local_time_of(struct tm date, int64_t now)
{
	struct tm summer = date, winter = date;

	summer.tm_isdst = 1;
	winter.tm_isdst = 0;

	int64_t one = mktime(&summer) * SECOND, other = mktime(&winter) * SECOND;
	bool is_shown_twice = one >= 0 && other >= 0 && summer.tm_isdst && !winter.tm_isdst;

	if (is_shown_twice)
		return MAX(one, other) <= now ? MAX(one, other) : MIN(one, other);
	date.tm_isdst = -1;
	return mktime(&date) * SECOND;
}

static bool read_date_and_time(const char *cursor, int64_t now, int64_t *time)
{
	int64_t fraction = 0, offset;
	struct tm date;

	if (!scan_date(&cursor, &date))
		return false;
	scan_mark(&cursor, "Tt");
	skip_spaces(&cursor);
	if (*cursor && !scan_time_of_day(&cursor, &date, &fraction))
		return false;
	skip_spaces(&cursor);
	*time = local_time_of(date, now) + fraction;
	if (!*cursor)
		return true;
	if (!scan_zone(&cursor, &offset))
		return false;
	skip_spaces(&cursor);
	*time = timegm(&date) * SECOND + fraction - offset;
	return !*cursor;
}

static bool read_time_of_day(const char *cursor, int64_t now, int64_t *time)
{
	int64_t fraction = 0;
	struct tm date;

	localtime_r(&(time_t){ now / SECOND }, &date);
	if (!scan_time_of_day(&cursor, &date, &fraction))
		return false;
	skip_spaces(&cursor);
	date.tm_mday -= local_time_of(date, now) + fraction > now;
	*time = local_time_of(date, now) + fraction;
	return !*cursor;
}

static bool read_span_back(const char *cursor, int64_t now, int64_t *time)
{
	int64_t span = 0;
	bool is_read = strcasecmp(cursor, "now") == 0 ||
		       (scan_span(&cursor, &span) && (!*cursor || strcasecmp(cursor, "ago") == 0));

	*time = is_read ? now - span : 0;
	return is_read;
}

static bool read_time(const char *text, int64_t now, int64_t *time)
{
	skip_spaces(&text);
	return read_span_back(text, now, time) || read_date_and_time(text, now, time) ||
	       read_time_of_day(text, now, time);
}

int parse_time(const char *subject, const char *text, int64_t now, int64_t *time, struct error *error)
{
	return read_time(text, now, time) ? 0
					  : fail_usage(error, "%s: '%s' is no time: give " TIME_FORMS, subject, text);
}

bool is_time(const char *text)
{
	return read_time(text, 0, &(int64_t){ 0 });
}

void out_local_time(struct out *out, int64_t time)
{
	enum { ROOM = 32 };
	struct tm date;

	localtime_r(&(time_t){ time / SECOND }, &date);
	out->used += strftime(out_reserve(out, ROOM), ROOM, "%F %T", &date);
}

void out_rfc3339(struct out *out, int64_t time)
{
	enum { ROOM = 32 };
	struct tm date;

	gmtime_r(&(time_t){ time / SECOND }, &date);
	out->used += strftime(out_reserve(out, ROOM), ROOM, "%FT%T.", &date);
	out_uint_padded(out, MAX(time, 0) % SECOND / MILLISECOND, 3, '0');
	out_char(out, 'Z');
}

void out_span(struct out *out, int64_t span)
{
	if (span < 10 * SECOND)
		out_printf(out, "%.1f s", in_seconds(span));
	else if (span < 2 * MINUTE)
		out_printf(out, "%.0f s", in_seconds(span));
	else if (span < 2 * HOUR)
		out_printf(out, "%.0f min", (double)span / MINUTE);
	else if (span < 3 * DAY)
		out_printf(out, "%.1f h", (double)span / HOUR);
	else
		out_printf(out, "%.1f days", (double)span / DAY);
}

void json_put_time(struct json *json, const char *key, int64_t time)
{
	json_begin_value(json, key);
	out_char(json->out, '"');
	out_rfc3339(json->out, time);
	out_char(json->out, '"');
}

void json_put_time_if_known(struct json *json, const char *key, int64_t time)
{
	if (time)
		json_put_time(json, key, time);
	else
		json_put_null(json, key);
}
