#include "diagnose/error_rates.h"

#include <math.h>

#include "base/clock.h"

static struct error_rate rate_of(const struct port *earlier, const struct port *port, enum counter counter,
				 double limit)
{
	struct rise rise = earlier ? counter_rise_between(earlier, port, counter) : port_counter_rise(port, counter);
	bool is_known = value_known(rise.gain) && (rise.gain.number || rise.gain.state != VALUE_SATURATED);
	double bits =
		is_known ? port_lanes(port) * speeds[port_speed(port)].signal_gbps * 1e9 * in_seconds(rise.interval)
			 : 0;

	return (struct error_rate){ rise.gain.number, bits > 0 ? rise.gain.number / bits : NAN, limit, rise.interval };
}

struct error_rate rate_before_fec(const struct thresholds *thresholds, const struct port *earlier,
				  const struct port *port)
{
	bool counts_symbols = port_fec_record(port) == &rs_fec_counters.record;

	return rate_of(earlier, port, counts_symbols ? COUNTER_FEC_CORRECTED_SYMBOLS : COUNTER_FEC_CORRECTABLE_BLOCKS,
		       thresholds->raw_ber);
}

struct error_rate rate_after_fec(const struct thresholds *thresholds, const struct port *earlier,
				 const struct port *port)
{
	double limit = port_speed(port) >= SPEED_HDR ? thresholds->ber : thresholds->legacy_ber;
	bool resends = value_is(port_value(port, &port_info_extended.fec_mode), FEC_RS_LOW_LATENCY);
	struct error_rate symbols = rate_of(earlier, port, COUNTER_SYMBOL_ERRORS, limit);
	struct error_rate blocks =
		rate_of(earlier, port, COUNTER_FEC_UNCORRECTABLE_BLOCKS, resends ? thresholds->low_latency_ber : limit);

	return blocks.rate * symbols.limit > symbols.rate * blocks.limit ? blocks : symbols;
}
