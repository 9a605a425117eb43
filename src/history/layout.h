/* Which bits of an attribute the history keeps, and how it packs them. */
#pragma once

#include "fields/reading.h"

enum { LARGEST_RECORD = 512 };

struct layout {
	uint8_t kept[LARGEST_RECORD]; /* a mask: no keys, and nothing that moves by itself, as traffic does */
	bool keeps_any;
	bool counts_errors;
};

void layout_of(const struct record *record, struct layout *layout);

/* Each run of zeros becomes a zero and its length, and the last is left out. Gives the size: at most twice as much. */
size_t pack_zeros(uint8_t *packed, const uint8_t *bytes, size_t size);

/* Into zeroed bytes. What lies beyond their size, as a later release may have stored, is passed over. */
void unpack_zeros(uint8_t *bytes, size_t size, const uint8_t *packed, size_t packed_size);
