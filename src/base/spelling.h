/* For "did you mean". */
#pragma once

#include <stddef.h>

/* Letters to add, drop or change, in any letter case. Only the first 64 of each word count. */
size_t edit_distance(const char *typed, const char *known);

/* Offer it each known word. Of those that are near what was typed, it keeps the first of the nearest. */
struct guess {
	const char *typed;
	const char *nearest; /* NULL while none is near */
	size_t distance;
};

void guess_offer(struct guess *guess, const char *known);
