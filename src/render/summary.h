#pragma once

#include "base/out.h"
#include "diagnose/findings.h"
#include "routes/survey.h"

/* What a fabric check looked at, a sentence or two to a line. The routes may be NULL. */
void summary_print_text(struct out *out, const struct findings *findings, const struct route_survey *routes);
