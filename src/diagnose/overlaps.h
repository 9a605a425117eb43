/* One cause may show to several rules. The finding that says most then speaks for the others. */
#pragma once

#include "diagnose/rules.h"

/* Sets told_by, once all the rules have run. */
void mark_overlaps(const struct diagnosis *diagnosis);
