#include "base/digits.h"
#include "base/hostlist.h"
#include "base/parse.h"

#define SEPARATORS ", \t\r\n"

enum { MOST_DIGITS = 18 };

/* Its numbers are padded to the width in which the first was written. */
struct range {
	uint64_t first, last;
	int width;
};

/* Reads "7" or "007-12", up to the comma or the bracket that follows. */
static int scan_range(const char **at, struct range *range, struct error *error)
{
	const char *start = *at;
	int length = (int)strcspn(start, ",]"), shown = MIN(length, 64);
	bool has_numbers = scan_uint(at, 10, &range->first);

	range->width = (int)(*at - start);
	range->last = range->first;
	if (has_numbers && **at == '-') {
		++*at;
		has_numbers = scan_uint(at, 10, &range->last);
	}
	if (!start[length])
		return fail_usage(error, "a '[' has no ']'");
	if (!has_numbers || *at != start + length)
		return fail_usage(error, "'%.*s' is no number or range, such as 7 or 01-16", shown, start);
	if (range->width > MOST_DIGITS || length - range->width - 1 > MOST_DIGITS)
		return fail_usage(error, "'%.*s' has a number of more than %d digits", shown, start, MOST_DIGITS);
	if (range->last < range->first)
		return fail_usage(error, "the range %.*s falls: put its lower end first", shown, start);
	if (range->last - range->first >= HOSTLIST_RANGE_LIMIT)
		return fail_usage(error, "the range %.*s has more than the limit of %d names", shown, start,
				  HOSTLIST_RANGE_LIMIT);
	return 0;
}

/* Passes over one word, such as r[1-2]n[01-16], and counts its names without making them. */
static int measure_word(const char **at, uint64_t *names, struct error *error)
{
	size_t longest = 0;

	for (*names = 1; **at && !strchr(SEPARATORS, **at); ++*at) {
		uint64_t choices = 0;
		size_t widest = 1;

		if (**at == ']')
			return fail_usage(error, "a ']' has no '['");
		for (bool is_in_brackets = **at == '['; is_in_brackets; is_in_brackets = **at == ',') {
			struct range range;

			++*at;
			if (scan_range(at, &range, error))
				return -1;
			choices += range.last - range.first + 1;
			widest = MAX(widest, (size_t)MAX(range.width, decimal_digits(range.last)));
		}
		*names = MIN(*names * MAX(choices, 1), HOSTLIST_LIMIT + 1);
		longest += widest;
	}
	if (longest > HOST_NAME_LIMIT)
		return fail_usage(error, "a name is longer than the limit of %d characters", HOST_NAME_LIMIT);
	return 0;
}

/* Adds the names that begin with `name` and go on as the rest of a word says, which has been measured. */
/* NOLINTNEXTLINE(misc-no-recursion): once for each pair of brackets, of which HOST_NAME_LIMIT is the most */
static void expand(struct hostlist *list, struct out *name, const char *at)
{
	size_t plain = strcspn(at, "[" SEPARATORS);

	out_bytes(name, at, plain);
	at += plain;
	if (*at != '[') {
		PUSH(&list->names, arena_text(&list->arena, name->data, name->used));
		return;
	}

	const char *rest = strchr(at, ']') + 1;
	size_t prefix = name->used;

	while (++at < rest) {
		struct range range;
		struct error never;

		scan_range(&at, &range, &never);
		for (uint64_t number = range.first; number <= range.last; number++) {
			name->used = prefix;
			out_uint_padded(name, number, range.width, '0');
			expand(list, name, rest);
		}
	}
}

int hostlist_parse(struct hostlist *list, const char *text, struct error *error)
{
	AUTO(vector) name_list words = { 0 };
	AUTO(out) struct out name = { 0 };
	uint64_t total = list->names.count;

	while (*(text += strspn(text, SEPARATORS))) {
		uint64_t names;

		PUSH(&words, text);
		if (measure_word(&text, &names, error))
			return -1;
		total += names;
		if (total > HOSTLIST_LIMIT)
			return fail_usage(error, "the list has more than the limit of %d names", HOSTLIST_LIMIT);
	}
	if (!words.count)
		return fail_usage(error, "the list names no host: write it as in gpu[01-16],login1");
	FOR_EACH(word, &words) {
		name.used = 0;
		expand(list, &name, *word);
	}
	return 0;
}

void hostlist_cleanup(struct hostlist *list)
{
	free(list->names.items);
	arena_cleanup(&list->arena);
}
