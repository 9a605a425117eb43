/* Numbers written straight into memory, for the inner loops of long listings. Each returns the end of its text. */
#pragma once

#include "base/macros.h"

enum { MAX_DIGITS = 20 };

#define LOWER_HEX "0123456789abcdef"
#define UPPER_HEX "0123456789ABCDEF"

static inline int decimal_digits(uint64_t value)
{
	int count = 1;

	for (uint64_t limit = 10; count < MAX_DIGITS && value >= limit; limit *= 10)
		count++;
	return count;
}

static inline char *write_decimal(char *text, uint64_t value)
{
	char *end = text + decimal_digits(value), *at = end;

	for (; value >= 10; value /= 100) {
		unsigned pair = value % 100;

		*--at = '0' + pair % 10;
		*--at = '0' + pair / 10;
	}
	if (at > text)
		*text = '0' + value;
	return end;
}

/* At least that many digits. */
static inline char *write_hex(char *text, uint64_t value, int digits, const char *alphabet)
{
	int needed = howmany(64 - __builtin_clzll(value | 1), 4);
	char *end = text + MAX(digits, needed);

	for (char *at = end; at > text; value >>= 4)
		*--at = alphabet[value & 0xf];
	return end;
}
