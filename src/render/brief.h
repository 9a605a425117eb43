/* A check in one line, for a scheduler's drain reason. */
#pragma once

#include "base/out.h"
#include "diagnose/findings.h"

/* The worst of the sorted findings comes first, as sinfo -R shows only 20 characters. A healthy check is "ok". */
void findings_print_brief(struct out *out, const struct findings *findings);
