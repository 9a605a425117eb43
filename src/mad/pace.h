/* How often a request is tried, and how long each try is given. For the engine alone. */
#pragma once

#include "mad/engine.h"

enum pace { PACE_USUAL, PACE_BRIEF, PACE_SINGLE, PACE_SINGLE_BRIEF, PACE_TABLE, PACE_DISPENSABLE };

enum pace pace_of(const struct mad_request *request);
unsigned pace_tries(enum pace pace);

/* How long the kernel keeps a try open. */
int pace_timeout_ms(enum pace pace, const struct engine_settings *settings);

/* How long we wait for a try, counted from 0, before we go on without word from the kernel. */
int64_t pace_patience(enum pace pace, const struct engine_settings *settings, unsigned try);
