#include "fields/pma.h"

#include <string.h>

#define ROWS "fields/pma/all.def"
#define LIST pma_records
#include "fields/define.h"

enum { SELECT2_SHIFT = 16 };

uint64_t pma_selection(const struct record *record, const uint8_t *bytes)
{
	const struct field *first = record_field(record, "counter_select");
	const struct field *second = record_field(record, "counter_select2");

	return (first ? field_get(first, bytes) : 0) | (second ? field_get(second, bytes) << SELECT2_SHIFT : 0);
}

void pma_put_selection(const struct record *record, uint8_t *bytes, uint64_t selection)
{
	const struct field *second = record_field(record, "counter_select2");

	field_put(record_field(record, "counter_select"), bytes, selection);
	if (second)
		field_put(second, bytes, selection >> SELECT2_SHIFT);
}

uint64_t pma_widest_selection(const struct record *record)
{
	uint8_t ones[MAD_SIZE];

	memset(ones, UINT8_MAX, sizeof(ones));
	return pma_selection(record, ones);
}

uint64_t pma_selectable(const struct record *record, uint64_t capabilities)
{
	uint64_t selection = 0;

	FOR_EACH_FIELD(field, record)
		if (!field->needs || field->needs & capabilities)
			selection |= field_select_mask(field);
	return selection;
}

void pma_add(const struct field *field, uint8_t *bytes, uint64_t number)
{
	uint64_t before = field_get(field, bytes);

	field_put(field, bytes, before + MIN(number, field_maximum(field) - before));
}

void pma_add_counters(const struct reading *reading, uint8_t *bytes)
{
	FOR_EACH_FIELD(field, reading->record)
		if (field->type == FIELD_COUNTER)
			pma_add(field, bytes, field_get(field, reading->bytes));
}
