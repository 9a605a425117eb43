#include "nldev/ranges.h"

static int compare_ranges(const void *left, const void *right)
{
	return COMPARE(((const struct number_range *)left)->first, ((const struct number_range *)right)->first);
}

void ranges_merge(struct ranges *ranges)
{
	size_t kept = 0;

	SORT(ranges, compare_ranges);
	FOR_EACH(range, ranges) {
		struct number_range *before = kept ? &ranges->items[kept - 1] : NULL;

		if (before && (range->first <= before->last || range->first - 1 == before->last))
			before->last = MAX(before->last, range->last);
		else
			ranges->items[kept++] = *range;
	}
	ranges->count = kept;
}

const struct number_range *ranges_from(const struct ranges *ranges, uint64_t number)
{
	size_t low = 0, high = ranges->count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (ranges->items[middle].last < number)
			low = middle + 1;
		else
			high = middle;
	}
	return low < ranges->count ? &ranges->items[low] : NULL;
}
