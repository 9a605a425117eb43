#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/param.h> /* MIN, MAX */

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define BIT(number) (UINT64_C(1) << (number))
#define PRINTF(format_at, values_at) __attribute__((format(printf, format_at, values_at)))
#define UNUSED __attribute__((unused))

/* For qsort: -1, 0 or 1, with no overflow. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
