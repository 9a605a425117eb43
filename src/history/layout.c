#include "history/layout.h"

#include <string.h>

#include "fields/mad.h"

static bool is_kept(const struct field *field)
{
	if (field->type == FIELD_COUNTER)
		return field->role & ROLES_OF_ERRORS;
	return field->type != FIELD_KEY && !field->drifts;
}

/* A series goes on up to the first row that lies beyond its first entry. */
static unsigned end_of_series(const struct record *record, const struct field *first)
{
	unsigned end = 8 * record->size;

	FOR_EACH_FIELD(field, record)
		if (field->offset >= first->offset + 8 * first->stride)
			end = MIN(end, field->offset);
	return first->stride ? end : first->offset + first->width;
}

static void mark(uint8_t *mask, const struct record *record, const struct field *field)
{
	unsigned end = end_of_series(record, field), step = field->stride ? 8 * field->stride : field->width;

	for (unsigned start = field->offset; start + field->width <= end; start += step)
		for (unsigned done = 0; done < field->width; done += 8)
			bits_put(mask, start + done, MIN(field->width - done, 8), is_kept(field) ? UINT8_MAX : 0);
}

void layout_of(const struct record *record, struct layout *layout)
{
	*layout = (struct layout){ 0 };
	/* The rows of a standard table describe only its first entry. Elsewhere, a bit with no row may be anything. */
	if (record->class == CLASS_SMP)
		memset(layout->kept, UINT8_MAX, record->size);
	FOR_EACH_FIELD(field, record) {
		mark(layout->kept, record, field);
		layout->keeps_any |= is_kept(field) && field != record->index && field != record->selector;
		layout->counts_errors |= is_kept(field) && field->type == FIELD_COUNTER;
	}
}

size_t pack_zeros(uint8_t *packed, const uint8_t *bytes, size_t size)
{
	size_t used = 0;

	while (size && !bytes[size - 1])
		size--;
	for (size_t at = 0; at < size;) {
		size_t zeros = 0;

		while (zeros < UINT8_MAX && !bytes[at + zeros])
			zeros++;
		packed[used++] = bytes[at];
		if (zeros)
			packed[used++] = zeros;
		at += zeros ?: 1;
	}
	return used;
}

void unpack_zeros(uint8_t *bytes, size_t size, const uint8_t *packed, size_t packed_size)
{
	for (size_t at = 0, used = 0; at < size && used < packed_size; used++) {
		if (packed[used])
			bytes[at++] = packed[used];
		else if (++used < packed_size)
			at += packed[used];
	}
}
