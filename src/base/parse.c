#include "base/parse.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bool scan_uint(const char **cursor, int base, uint64_t *value)
{
	char *end;

	if (!isxdigit((unsigned char)**cursor))
		return false;
	errno = 0;
	uint64_t number = strtoull(*cursor, &end, base);
	if (errno || end == *cursor)
		return false;
	*value = number;
	*cursor = end;
	return true;
}

bool is_uint(const char *text, int base, uint64_t *value)
{
	return scan_uint(&text, base, value) && !*text;
}

int parse_uint(const char *subject, const char *text, uint64_t minimum, uint64_t maximum, uint64_t *value,
	       struct error *error)
{
	if (is_uint(text, 0, value) && *value >= minimum && *value <= maximum)
		return 0;
	if (maximum > UINT32_MAX)
		return fail_usage(error, "%s: '%s' is not a number from %" PRIu64 " to %#" PRIx64, subject, text,
				  minimum, maximum);
	return fail_usage(error, "%s: '%s' is not a number from %" PRIu64 " to %" PRIu64, subject, text, minimum,
			  maximum);
}

int parse_real(const char *subject, const char *text, double minimum, double maximum, double *value,
	       struct error *error)
{
	char *end;

	*value = strtod(text, &end);
	if (end != text && !*end && *value >= minimum && *value <= maximum)
		return 0;
	return fail_usage(error, "%s: '%s' is not a number from %g to %g", subject, text, minimum, maximum);
}

int parse_regex(const char *text, regex_t *pattern, struct error *error)
{
	enum { LENGTH_LIMIT = 4096 }; /* regcomp() recurses on what is nested */
	char cause[128];

	if (strlen(text) > LENGTH_LIMIT)
		return fail_usage(error, "a pattern is longer than the limit of %d bytes", LENGTH_LIMIT);

	int result = regcomp(pattern, text, REG_EXTENDED | REG_ICASE | REG_NOSUB);

	if (!result)
		return 0;
	regerror(result, pattern, cause, sizeof(cause));
	return fail_usage(error, "'%.200s' is not a regular expression: %s", text, cause);
}
