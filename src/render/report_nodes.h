/* The report's members "counters" and "nodes", as report/model.js describes them. */
#pragma once

#include "base/json.h"
#include "fabric/fabric.h"

void report_put_nodes(struct json *json, const struct fabric *fabric);
