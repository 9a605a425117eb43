/* Errors travel up as a message. A function that takes one returns -1 or NULL after filling it. */
#pragma once

#include "base/macros.h"

enum error_kind { ERROR_FAILURE, ERROR_USAGE };

struct error {
	enum error_kind kind;
	char message[1024]; /* the subject, the cause and the next step */
};

void error_set(struct error *error, enum error_kind kind, const char *format, ...) PRINTF(3, 4);
void error_prefix(struct error *error, const char *format, ...) PRINTF(2, 3);

static inline int error_result(void)
{
	return -1;
}

#define fail(error, ...) (error_set(error, ERROR_FAILURE, __VA_ARGS__), error_result())
#define fail_usage(error, ...) (error_set(error, ERROR_USAGE, __VA_ARGS__), error_result())

/* Passes an error on, with "SUBJECT: " in front. */
#define fail_within(error, ...) (error_prefix(error, __VA_ARGS__), error_result())
