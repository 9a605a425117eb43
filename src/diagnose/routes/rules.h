/* What the families of rules on routes share. */
#pragma once

#include "diagnose/routes/survey.h"
#include "diagnose/rules.h"

/* If routes were asked for and none could be followed, the rules are noted as not run. */
bool route_rules_can_run(const struct diagnosis *diagnosis, const struct rule *family, size_t count);
