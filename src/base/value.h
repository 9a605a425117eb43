/* Unknown is not zero: a number travels with how it was come by. Zeroed, a value is unknown. */
#pragma once

#include "base/macros.h"

enum value_state {
	VALUE_NOT_ASKED,
	VALUE_READ,
	VALUE_SATURATED,   /* a counter stuck at its maximum: the truth is at least this */
	VALUE_UNSUPPORTED, /* the device does not have it */
	VALUE_NOT_IN_FILE,
	VALUE_TIMED_OUT,
	VALUE_DENIED,
	VALUE_FAILED, /* an error status, or an answer that makes no sense */
};

struct value {
	enum value_state state;
	uint64_t number; /* 0 unless it is known */
};

static inline struct value value_of(uint64_t number)
{
	return (struct value){ VALUE_READ, number };
}

static inline struct value unknown_if_zero(uint64_t number)
{
	return (struct value){ number ? VALUE_READ : VALUE_NOT_ASKED, number };
}

static inline bool value_known(struct value value)
{
	return value.state == VALUE_READ || value.state == VALUE_SATURATED;
}

static inline bool value_is(struct value value, uint64_t number)
{
	return value_known(value) && value.number == number;
}

/* A read that should have worked and did not: it makes a result incomplete. */
static inline bool state_is_gap(enum value_state state)
{
	return state == VALUE_TIMED_OUT || state == VALUE_DENIED || state == VALUE_FAILED;
}

static inline const char *state_name(enum value_state state)
{
	static const char *const names[] = {
		[VALUE_NOT_ASKED] = "not read",
		[VALUE_READ] = "read",
		[VALUE_SATURATED] = "saturated",
		[VALUE_UNSUPPORTED] = "not supported",
		[VALUE_NOT_IN_FILE] = "not in the file",
		[VALUE_TIMED_OUT] = "no answer",
		[VALUE_DENIED] = "denied",
		[VALUE_FAILED] = "failed",
	};

	return names[state];
}
