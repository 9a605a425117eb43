/* The changes between two sweeps, a line or an object for each. */
#pragma once

#include "base/out.h"
#include "diagnose/diff/diff.h"

void diff_print_text(struct out *out, const struct diff *diff);
void diff_print_json(struct out *out, const struct diff *diff, bool is_complete);
