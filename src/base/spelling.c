#include "base/spelling.h"

#include <ctype.h>
#include <string.h>

#include "base/macros.h"

enum { LONGEST_WORD = 64, MOST_SLIPS = 2 };

size_t edit_distance(const char *typed, const char *known)
{
	size_t length = strnlen(known, LONGEST_WORD), costs[LONGEST_WORD + 1];

	for (size_t at = 0; at <= length; at++)
		costs[at] = at;
	for (size_t done = 0; typed[done] && done < LONGEST_WORD; done++) {
		size_t diagonal = costs[0]++;

		for (size_t at = 1; at <= length; at++) {
			bool differs = tolower((unsigned char)typed[done]) != tolower((unsigned char)known[at - 1]);
			size_t changed = diagonal + differs;

			diagonal = costs[at];
			costs[at] = MIN(changed, MIN(costs[at], costs[at - 1]) + 1);
		}
	}
	return costs[length];
}

void guess_offer(struct guess *guess, const char *known)
{
	size_t distance = edit_distance(guess->typed, known);
	bool is_near = distance <= MIN(strlen(guess->typed) / 2, MOST_SLIPS);

	if (is_near && (!guess->nearest || distance < guess->distance)) {
		guess->nearest = known;
		guess->distance = distance;
	}
}
