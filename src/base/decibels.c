#include "base/decibels.h"

#include <math.h>

#include "base/macros.h"

enum { NO_LIGHT_DBM = -40 };

/* To the thousandth, by the series of atanh: log10() would make every command load libm. */
double dbm_of(unsigned microwatts)
{
	if (!microwatts)
		return NO_LIGHT_DBM;

	unsigned doublings = 31 - __builtin_clz(microwatts);
	double rest = (double)microwatts / BIT(doublings), ratio = (rest - 1) / (rest + 1), term = ratio;
	double logarithm = doublings * M_LN2;

	for (unsigned power = 1; power < 20; power += 2) {
		logarithm += 2 * term / power;
		term *= ratio * ratio;
	}
	return ((long)(10000 * logarithm / M_LN10 + 0.5) - 30000) / 1000.0;
}
