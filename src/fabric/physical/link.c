/* A link's bit errors, and why it fell or stays down. */
#include <stdio.h>

#include "fabric/physical/registers.h"

enum { NO_ERRORS_EXPONENT = 255, INTENT_MEANT = 1, INTENT_NOT_MEANT = 2 };

/* Commands on a sound link, a pulled cable, and the peer's being put to sleep, disabled or reset. */
#define MEANT_REASONS \
	(BIT(15) | BIT(17) | BIT(22) | BIT(23) | BIT(32) | BIT(33) | BIT(34) | BIT(36) | BIT(37) | BIT(38) | BIT(60))

/* 15E-255 stands for no errors, and 0E-0 for no such rate. */
static struct measurement rate_of(struct value coded)
{
	unsigned coefficient = coded.number & 0xf, exponent = coded.number >> 8;
	char text[16];

	if (!value_known(unless_zero(coded)))
		return (struct measurement){ unless_zero(coded).state };
	if (exponent == NO_ERRORS_EXPONENT)
		return (struct measurement){ VALUE_READ, 0 };
	/* Only this gives the very number that a limit written the same way has. */
	snprintf(text, sizeof(text), "%ue-%u", coefficient, exponent);
	return (struct measurement){ VALUE_READ, strtod(text, NULL) };
}

struct bit_errors port_bit_errors(const struct port *port)
{
	struct reading reading = register_at(port, &phy_statistics.record);
	struct value bits = field_read(&phy_statistics.received_bits, &reading, 0);
	struct bit_errors errors = {
		.state = value_known(bits) ? VALUE_READ : bits.state,
		.milliseconds = field_read(&phy_statistics.milliseconds, &reading, 0).number,
		.received_bits = bits.number,
		.effective_errors = field_read(&phy_statistics.effective_errors, &reading, 0).number,
		.symbol_errors = field_read(&phy_statistics.symbol_errors, &reading, 0).number,
		.raw_ber = rate_of(field_read(&phy_statistics.raw_ber, &reading, 0)),
		.effective_ber = rate_of(field_read(&phy_statistics.effective_ber, &reading, 0)),
		.symbol_ber = rate_of(field_read(&phy_statistics.symbol_ber, &reading, 0)),
	};

	for (unsigned lane = 0; lane < MOST_MODULE_LANES; lane++) {
		errors.lane_errors[lane] = register_value(&reading, &phy_statistics.lane_errors, lane).number;
		errors.lane_ber[lane] = rate_of(register_value(&reading, &phy_statistics.lane_ber, lane));
	}
	return errors;
}

static const char *reason_of(unsigned code)
{
	return value_name(link_down_info.reason.names, code) ?: "unknown";
}

static bool is_meant(unsigned code)
{
	return code < 64 && MEANT_REASONS & BIT(code);
}

struct last_down port_last_down(const struct port *port)
{
	struct reading info = register_at(port, &link_down_info.record);
	struct reading counters = register_at(port, &phy_counters.record);

	if (!reading_ok(&info))
		return (struct last_down){ info.state, .count = { info.state } };

	unsigned code = field_get(&link_down_info.reason, info.bytes);
	unsigned remote_code = field_get(&link_down_info.remote_reason, info.bytes);
	unsigned intent = field_get(&link_down_info.intent, info.bytes);
	unsigned receiver = field_get(&link_down_info.receiver, info.bytes);

	return (struct last_down){
		.state = VALUE_READ,
		.code = code,
		.reason = reason_of(code),
		.remote_reason = reason_of(remote_code),
		.side = receiver <= DOWN_SIDE_REMOTE ? receiver : DOWN_SIDE_UNKNOWN,
		.was_meant = intent == INTENT_MEANT ||
			     (intent != INTENT_NOT_MEANT && (is_meant(code) || is_meant(remote_code))),
		.count = field_read(&phy_counters.link_downs, &counters, 0),
	};
}

struct fec_histogram port_fec_histogram(const struct port *port)
{
	struct reading ranges = register_at(port, &fec_bin_ranges.record);
	struct reading counts = register_at(port, &fec_bin_counts.record);
	struct value bins = unless_zero(field_read(&fec_bin_ranges.bins, &ranges, 0));
	struct value first = field_read(&fec_bin_counts.blocks, &counts, 0);

	if (!value_known(bins) || !value_known(first))
		return (struct fec_histogram){ value_known(bins) ? first.state : bins.state };

	struct fec_histogram histogram = { VALUE_READ, MIN(bins.number, MOST_FEC_BINS) };

	for (unsigned bin = 0; bin < histogram.count; bin++)
		histogram.bins[bin] = (struct fec_bin){ register_value(&ranges, &fec_bin_ranges.fewest, bin).number,
							register_value(&ranges, &fec_bin_ranges.most, bin).number,
							register_value(&counts, &fec_bin_counts.blocks, bin).number };
	return histogram;
}

struct link_trouble port_trouble(const struct port *port)
{
	struct reading info = register_at(port, &trouble_info.record);
	struct link_trouble trouble = { info.state, field_read(&trouble_info.code, &info, 0).number };

	REGISTER_TEXT(trouble.text, &info, &trouble_info.text, 0);
	return trouble;
}
