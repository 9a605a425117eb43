#include "diagnose/error_rates.h"

#include <math.h>

#include "base/clock.h"

/* One or two errors in a short time are chance, whatever rate they come to. */
enum { FEWEST_ERRORS_FOR_RATE = 3 };

typedef struct error_rate judge(const struct thresholds *thresholds, const struct port *port, uint64_t errors,
				double bits);

static bool has_low_latency_fec(const struct port *port)
{
	return value_is(port_value(port, &port_info_extended.fec_mode), FEC_RS_LOW_LATENCY);
}

/* The standard FEC modes do not say whether retransmission is on, but from HDR on what it misses is a symbol error. */
bool link_resends(const struct port *port)
{
	return has_low_latency_fec(port) || port_speed(port) >= SPEED_HDR;
}

static bool exceeds(uint64_t errors, double allowed)
{
	return errors >= FEWEST_ERRORS_FOR_RATE && errors > allowed;
}

/*
 * Thousands of links lose a few blocks all the time, so some pass any limit by chance in one second. A count must lie
 * two standard deviations beyond: errors > allowed + 2 sqrt(allowed) + 1.
 */
static bool surely_exceeds(uint64_t errors, double allowed)
{
	double excess = errors - allowed - 1;

	return exceeds(errors, allowed + 1) && excess * excess > 4 * allowed;
}

static struct error_rate rate_of(uint64_t errors, double bits, double limit)
{
	return (struct error_rate){ errors, bits > 0 ? errors / bits : NAN, limit };
}

struct error_rate judge_symbol_errors(const struct thresholds *thresholds, const struct port *port, uint64_t errors,
				      double bits)
{
	struct error_rate rate =
		rate_of(errors, bits, port_speed(port) >= SPEED_HDR ? thresholds->ber : thresholds->legacy_ber);

	if (bits > 0 && exceeds(errors, bits * rate.limit / 2))
		rate.verdict = exceeds(errors, bits * rate.limit) ? SEVERITY_ERROR : SEVERITY_WARNING;
	return rate;
}

/*
 * Low-latency FEC is meant to lose blocks, and warns at half of its limit. Full FEC loses fewer: of 30,458 ports of a
 * working NDR fabric, 291 were over 1e-14 and 26 over 1e-12.
 */
struct error_rate judge_lost_blocks(const struct thresholds *thresholds, const struct port *port, uint64_t errors,
				    double bits)
{
	if (!link_resends(port))
		return judge_symbol_errors(thresholds, port, errors, bits);

	struct error_rate rate = rate_of(errors, bits, thresholds->low_latency_ber);
	double warning = has_low_latency_fec(port) ? rate.limit / 2 : thresholds->block_ber;

	if (bits > 0 && surely_exceeds(errors, bits * rate.limit)) {
		rate.verdict = SEVERITY_ERROR;
	} else if (bits > 0 && surely_exceeds(errors, bits * warning)) {
		rate.verdict = SEVERITY_WARNING;
		rate.limit = warning;
	}
	return rate;
}

static struct error_rate judge_corrected(const struct thresholds *thresholds, UNUSED const struct port *port,
					 uint64_t errors, double bits)
{
	return rate_of(errors, bits, thresholds->raw_ber);
}

static struct error_rate rate_of_counter(const struct thresholds *thresholds, const struct port *earlier,
					 const struct port *port, enum counter counter, judge *verdict_of)
{
	struct rise rise = earlier ? counter_rise_between(earlier, port, counter) : port_counter_rise(port, counter);
	bool is_saturated = rise.gain.state == VALUE_SATURATED;
	bool is_known = value_known(rise.gain) && (rise.gain.number || !is_saturated);
	double bits_per_second = port_lanes(port) * speeds[port_speed(port)].signal_gbps * 1e9;
	struct error_rate rate = verdict_of(thresholds, port, rise.gain.number,
					    is_known ? bits_per_second * in_seconds(rise.interval) : 0);

	rate.interval = rise.interval;
	rate.is_saturated = is_saturated;
	return rate;
}

struct error_rate rate_before_fec(const struct thresholds *thresholds, const struct port *earlier,
				  const struct port *port)
{
	bool counts_symbols = port_fec_record(port) == &rs_fec_counters.record;

	return rate_of_counter(thresholds, earlier, port,
			       counts_symbols ? COUNTER_FEC_CORRECTED_SYMBOLS : COUNTER_FEC_CORRECTABLE_BLOCKS,
			       judge_corrected);
}

bool rate_is_worse(struct error_rate a, struct error_rate b)
{
	return a.verdict != b.verdict ? a.verdict > b.verdict : a.rate * b.limit > b.rate * a.limit;
}

struct error_rate rate_after_fec(const struct thresholds *thresholds, const struct port *earlier,
				 const struct port *port)
{
	struct error_rate symbols =
		rate_of_counter(thresholds, earlier, port, COUNTER_SYMBOL_ERRORS, judge_symbol_errors);
	struct error_rate blocks =
		rate_of_counter(thresholds, earlier, port, COUNTER_FEC_UNCORRECTABLE_BLOCKS, judge_lost_blocks);

	return rate_is_worse(blocks, symbols) ? blocks : symbols;
}

struct value port_new_errors(const struct thresholds *thresholds, const struct port *port, enum counter counter)
{
	struct value gain = port_counter_rise(port, counter).gain;

	if (gain.number && counter_is(counter, ROLE_UNCORRECTED) && link_resends(port) &&
	    rate_of_counter(thresholds, NULL, port, counter, judge_lost_blocks).verdict == SEVERITY_INFO)
		gain.number = 0;
	return gain;
}
