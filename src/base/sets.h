/* Disjoint sets of the numbers below a count. Each set is known by its lowest member. */
#pragma once

#include "base/memory.h"

/* Each number starts alone. The caller frees it. */
static inline uint32_t *sets_new(size_t count)
{
	uint32_t *sets = allocate(count, sizeof(*sets));

	for (size_t at = 0; at < count; at++)
		sets[at] = at;
	return sets;
}

static inline uint32_t set_of(uint32_t *sets, uint32_t member)
{
	for (; sets[member] != member; member = sets[member])
		sets[member] = sets[sets[member]];
	return member;
}

static inline void sets_join(uint32_t *sets, uint32_t a, uint32_t b)
{
	a = set_of(sets, a);
	b = set_of(sets, b);
	sets[MAX(a, b)] = MIN(a, b);
}
