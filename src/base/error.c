#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_set(struct error *error, enum error_kind kind, const char *format, ...)
{
	struct error made = { .kind = kind }; /* the arguments may quote the error being replaced */
	va_list values;

	va_start(values, format);
	vsnprintf(made.message, sizeof(made.message), format, values);
	va_end(values);
	*error = made;
}

void error_prefix(struct error *error, const char *format, ...)
{
	char subject[sizeof(error->message)];
	va_list values;

	va_start(values, format);
	vsnprintf(subject, sizeof(subject), format, values);
	va_end(values);
	error_set(error, error->kind, "%s: %s", subject, error->message);
}
