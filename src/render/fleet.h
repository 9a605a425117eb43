/* The kinds of host that compare found. */
#pragma once

#include "base/json.h"
#include "diagnose/fleet/rules.h"

void fleet_print_text(struct out *out, const struct fleet_diagnosis *diagnosis);

/* The members "hosts" and "kinds". */
void fleet_put_json(struct json *json, const struct fleet_diagnosis *diagnosis);
