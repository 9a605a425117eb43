#include "base/hostlist.h"

#include <ctype.h>
#include <stdlib.h>

enum { MOST_DIGITS = 9 };

struct host {
	size_t prefix, digits; /* the lengths of its two parts */
	unsigned long number;
};

static struct host split(const char *name)
{
	size_t length = strlen(name), prefix = length;

	while (prefix && isdigit((unsigned char)name[prefix - 1]))
		prefix--;
	if (!prefix || length - prefix > MOST_DIGITS)
		prefix = length;
	return (struct host){ prefix, length - prefix, strtoul(name + prefix, NULL, 10) };
}

static int compare_prefixes(const char *a, const char *b)
{
	struct host left = split(a), right = split(b);

	return strncmp(a, b, MIN(left.prefix, right.prefix)) ?: COMPARE(left.prefix, right.prefix) ?:
								COMPARE(!!left.digits, !!right.digits);
}

static int compare_names(const void *first, const void *second)
{
	const char *a = *(const char *const *)first, *b = *(const char *const *)second;

	return compare_prefixes(a, b) ?: COMPARE(strlen(a), strlen(b)) ?: strcmp(a, b);
}

/* A range is padded as its first number is: 9-10 and 09-10 are ranges, but 010 does not follow 9. */
static bool follows(const char *name, const char *before)
{
	struct host next = split(name), last = split(before);

	return next.number == last.number + 1 &&
	       (next.digits == last.digits || (name[next.prefix] != '0' && before[last.prefix] != '0'));
}

static void print_group(struct out *out, const char **names, size_t count)
{
	size_t prefix = split(names[0]).prefix;

	out_bytes(out, names[0], prefix);
	out_str(out, count > 1 ? "[" : "");
	for (size_t first = 0, last; first < count; first = last + 1) {
		for (last = first; last + 1 < count && follows(names[last + 1], names[last]);)
			last++;
		out_printf(out, "%s%s", first ? "," : "", names[first] + prefix);
		if (last > first)
			out_printf(out, "-%s", names[last] + prefix);
	}
	out_str(out, count > 1 ? "]" : "");
}

void hostlist_print(struct out *out, const char **names, size_t count)
{
	size_t distinct = 0;

	qsort(names, count, sizeof(*names), compare_names);
	for (size_t at = 0; at < count; at++)
		if (!distinct || strcmp(names[at], names[distinct - 1]) != 0)
			names[distinct++] = names[at];
	FOR_EACH_RUN_IN(first, end, names, distinct, compare_prefixes(*first, *end) == 0) {
		out_str(out, first > names ? "," : "");
		print_group(out, first, end - first);
	}
}
