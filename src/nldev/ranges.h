/* Sets of numbers, as ranges. */
#pragma once

#include "base/memory.h"
#include "fields/nldev_attributes.h"

/* AUTO(vector) frees a local one. */
struct ranges {
	struct number_range *items;
	size_t count, capacity;
};

/* Sorts them, and joins those that overlap or touch. */
void ranges_merge(struct ranges *ranges);

/* Of merged ranges, the first that has the number or lies above it; NULL if there is none. */
const struct number_range *ranges_from(const struct ranges *ranges, uint64_t number);

static inline bool ranges_meet(const struct ranges *ranges, uint64_t first, uint64_t last)
{
	const struct number_range *range = ranges_from(ranges, first);

	return range && range->first <= last;
}
