#include "diagnose/thresholds.h"

#include <string.h>

#include "base/parse.h"

const struct threshold_row threshold_rows[] = {
#define THRESHOLD(member, ...) { __VA_ARGS__, offsetof(struct thresholds, member) },
#include "diagnose/thresholds.def"
	{ 0 },
};

static double *place_of(struct thresholds *thresholds, const struct threshold_row *row)
{
	return (double *)((char *)thresholds + row->offset);
}

struct thresholds default_thresholds(void)
{
	struct thresholds thresholds;

	for (const struct threshold_row *row = threshold_rows; row->name; row++)
		*place_of(&thresholds, row) = row->initial;
	return thresholds;
}

int thresholds_set(struct thresholds *thresholds, const char *text, struct error *error)
{
	size_t length = strcspn(text, "=");

	for (const struct threshold_row *row = threshold_rows; row->name; row++)
		if (text[length] && strlen(row->name) == length && strncmp(row->name, text, length) == 0)
			return parse_real(row->name, text + length + 1, row->minimum, row->maximum,
					  place_of(thresholds, row), error);
	return fail_usage(error, "--threshold: '%s' is not NAME=VALUE with one of the names that --help lists", text);
}
