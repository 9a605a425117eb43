/* Big-endian bit fields of up to 64 bits. Bit 0 is the first on the wire: the top bit of byte 0. */
#pragma once

#include <endian.h>
#include <string.h>

#include "base/macros.h"

static inline uint64_t bits_maximum(unsigned width)
{
	return width >= 64 ? UINT64_MAX : BIT(width) - 1;
}

/* A field spans at most eight bytes. */
static inline uint64_t bits_get(const uint8_t *bytes, unsigned offset, unsigned width)
{
	unsigned end = offset + width;
	uint64_t word = 0;
	uint32_t half;

	if (width == 64) {
		memcpy(&word, bytes + offset / 8, sizeof(word));
		return be64toh(word);
	}
	if (width == 32 && offset % 8 == 0) {
		memcpy(&half, bytes + offset / 8, sizeof(half));
		return be32toh(half);
	}
	for (unsigned at = offset / 8; at < howmany(end, 8); at++)
		word = word << 8 | bytes[at];
	return word >> (-end % 8) & bits_maximum(width);
}

static inline void bits_put(uint8_t *bytes, unsigned offset, unsigned width, uint64_t value)
{
	unsigned end = offset + width;
	uint64_t mask = bits_maximum(width) << (-end % 8);

	if (width == 64) {
		value = htobe64(value);
		memcpy(bytes + offset / 8, &value, sizeof(value));
		return;
	}
	value <<= -end % 8;
	for (unsigned at = howmany(end, 8); at-- > offset / 8; mask >>= 8, value >>= 8)
		bytes[at] = (bytes[at] & ~mask) | (value & mask);
}
