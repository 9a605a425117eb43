#pragma once

#include "base/value.h"

struct host_text {
	enum value_state state;
	const char *text; /* NULL unless it is known */
};
