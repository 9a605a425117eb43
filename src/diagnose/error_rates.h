/* Bit error rates from the standard counters. Each count is taken for one wrong bit, so a rate is a lower bound. */
#pragma once

#include "diagnose/findings.h"
#include "diagnose/thresholds.h"
#include "fabric/counters.h"

struct error_rate {
	uint64_t errors;
	double rate;	       /* NAN if it is not known */
	double limit;	       /* of an error; or the one that was passed, if that only warns */
	enum severity verdict; /* info is no fault */
	int64_t interval;
	bool is_saturated; /* the true rate may be any higher one */
};

/* Whether the link sends a block again that FEC could not mend, so that traffic does not see its loss. */
bool link_resends(const struct port *port);

/* These judge a count, wherever it came from. The port gives the speed and the FEC mode. */
struct error_rate judge_symbol_errors(const struct thresholds *thresholds, const struct port *port, uint64_t errors,
				      double bits);
struct error_rate judge_lost_blocks(const struct thresholds *thresholds, const struct port *port, uint64_t errors,
				    double bits);

/* What a port received since the earlier one, or if that is NULL in the window. */
struct error_rate rate_before_fec(const struct thresholds *thresholds, const struct port *earlier,
				  const struct port *port);

/* The worse of symbol errors and uncorrectable blocks. */
struct error_rate rate_after_fec(const struct thresholds *thresholds, const struct port *earlier,
				 const struct port *port);

bool rate_is_worse(struct error_rate a, struct error_rate b);

/* What a counter that blames the link gained in the window; 0 for lost blocks at a rate that is normal for the link. */
struct value port_new_errors(const struct thresholds *thresholds, const struct port *port, enum counter counter);
