/* What the families of rules on routes share. */
#pragma once

#include "diagnose/rules.h"
#include "routes/survey.h"

/* If routes were asked for and none could be followed, the rules are noted as not run. */
bool route_rules_can_run(const struct diagnosis *diagnosis, const struct rule *family, size_t count);
