/* What the writer and the reader of snapshots agree on. */
#pragma once

#include "base/value.h"

#define SNAPSHOT_KIND "rdmascope snapshot"

enum { SNAPSHOT_FORMAT = 1 };

/* The word for a reading that has no bytes; NULL for the states that are not saved as a word. */
static inline const char *snapshot_state_word(enum value_state state)
{
	static const char *const words[] = {
		[VALUE_UNSUPPORTED] = "unsupported",
		[VALUE_TIMED_OUT] = "timed_out",
		[VALUE_DENIED] = "denied",
		[VALUE_FAILED] = "failed",
	};

	return words[state];
}
