/* Seeded numbers for property tests: the same on every run. */
#pragma once

#include <stdint.h>

/* SplitMix64. */
static inline uint64_t random_next(uint64_t *seed)
{
	uint64_t mixed = *seed += 0x9e3779b97f4a7c15;

	mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
	mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
	return mixed ^ mixed >> 31;
}

/* Small numbers are as likely as large ones. */
static inline uint64_t random_of_any_size(uint64_t *seed)
{
	unsigned shift = random_next(seed) % 64;

	return random_next(seed) >> shift;
}
