/* Numbers written straight into memory, for the inner loops of long listings. Each returns the end of its text. */
#pragma once

#include <string.h>

#include "base/macros.h"

enum { MAX_DIGITS = 20 };

#define LOWER_HEX "0123456789abcdef"
#define UPPER_HEX "0123456789ABCDEF"

static inline int decimal_digits(uint64_t value)
{
	if (value < 10000)
		return value < 100 ? 1 + (value >= 10) : 3 + (value >= 1000);

	int count = 5;

	for (uint64_t limit = 100000; count < MAX_DIGITS && value >= limit; limit *= 10)
		count++;
	return count;
}

#define DIGIT_PAIRS(tens) tens "0" tens "1" tens "2" tens "3" tens "4" tens "5" tens "6" tens "7" tens "8" tens "9"

/* Two digits a step, since each step waits for the division before it. */
static inline char *write_decimal(char *text, uint64_t value)
{
	static const char pairs[] = DIGIT_PAIRS("0") DIGIT_PAIRS("1") DIGIT_PAIRS("2") DIGIT_PAIRS("3") DIGIT_PAIRS("4")
		DIGIT_PAIRS("5") DIGIT_PAIRS("6") DIGIT_PAIRS("7") DIGIT_PAIRS("8") DIGIT_PAIRS("9");
	char *end = text + decimal_digits(value), *at = end;

	for (; value >= 100; value /= 100)
		memcpy(at -= 2, pairs + 2 * (value % 100), 2);
	if (value >= 10)
		memcpy(text, pairs + 2 * value, 2);
	else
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
