/* The findings on error rates, wherever the counts came from. Each gives whether the rate called for one. */
#pragma once

#include "diagnose/error_rates.h"
#include "diagnose/rules.h"

bool report_error_rate(const struct diagnosis *diagnosis, const struct port *receiver, struct error_rate rate);
bool report_strain(const struct diagnosis *diagnosis, const struct port *receiver, struct error_rate raw);
