/* Bit error rates from the standard counters. Each count is taken for one wrong bit, so a rate is a lower bound. */
#pragma once

#include "diagnose/thresholds.h"
#include "fabric/counters.h"

/* One or two errors in a short time are chance, whatever rate they come to. */
enum { FEWEST_ERRORS_FOR_RATE = 3 };

struct error_rate {
	uint64_t errors;
	double rate; /* NAN if it is not known */
	double limit;
	int64_t interval;
};

/* What a port received since the earlier one, or if that is NULL in the window. */
struct error_rate rate_before_fec(const struct thresholds *thresholds, const struct port *earlier,
				  const struct port *port);

/* The worse, against its limit, of symbol errors and uncorrectable blocks. */
struct error_rate rate_after_fec(const struct thresholds *thresholds, const struct port *earlier,
				 const struct port *port);
