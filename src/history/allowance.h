/*
 * What keeps the history from becoming a series. What changes now and then is recorded each time. Once it has changed
 * 16 times in 16 hours, its further changes are merged into one each hour.
 */
#pragma once

#include <stdbool.h>

#include "base/clock.h"

enum { ALLOWED_AT_ONCE = 16 };

#define ALLOWANCE_STEP HOUR
#define ALLOWANCE_SPAN (ALLOWED_AT_ONCE * ALLOWANCE_STEP)

/* Zeroed, it is whole. */
struct allowance {
	int64_t whole_at; /* on the steady clock of the sweeps */
};

static inline bool allowance_take(struct allowance *allowance, int64_t sweep)
{
	int64_t whole_at = (allowance->whole_at > sweep ? allowance->whole_at : sweep) + ALLOWANCE_STEP / MILLISECOND;

	if (whole_at - sweep > ALLOWANCE_SPAN / MILLISECOND)
		return false;
	allowance->whole_at = whole_at;
	return true;
}
