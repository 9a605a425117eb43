/* The work list as CSV. docs/plans.md describes its columns. */
#pragma once

#include "base/out.h"
#include "diagnose/findings.h"

void work_list_print_csv(struct out *out, const struct findings *findings);
