/* The findings of the rule unresponsive. */
#pragma once

#include "diagnose/rules.h"

/* Returns whether a switch seems to have hung. */
bool report_silent_ends(const struct diagnosis *diagnosis, const struct rule *rule);
