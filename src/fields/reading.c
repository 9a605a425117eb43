#include "fields/reading.h"

#include <string.h>

static bool is_held(const struct field *field, const uint8_t *held)
{
	unsigned width = MIN(field->width, 64);

	return !held || bits_get(held, field->offset, width) == bits_maximum(width);
}

struct value field_read(const struct field *field, const struct reading *reading, uint64_t capabilities)
{
	if (!reading_ok(reading))
		return (struct value){ reading_state(reading) };
	if (!is_held(field, reading->held))
		return (struct value){ VALUE_NOT_IN_FILE };
	if (field->needs && !(field->needs & capabilities))
		return (struct value){ VALUE_UNSUPPORTED };
	if (field->width > 64)
		return (struct value){ VALUE_READ };

	uint64_t number = field_get(field, reading->bytes);
	bool saturated = field->type == FIELD_COUNTER && number == field_maximum(field);

	return (struct value){ saturated ? VALUE_SATURATED : VALUE_READ, number };
}

static const uint8_t zeros[256];

static struct stored_reading **place_of(struct stored_reading **list, const struct reading *reading)
{
	while (*list && ((*list)->reading.record != reading->record || (*list)->reading.modifier != reading->modifier))
		list = &(*list)->next;
	return list;
}

struct reading *readings_store(struct stored_reading **list, struct arena *arena, const struct reading *reading)
{
	list = place_of(list, reading);
	if (!*list || (*list)->reading.bytes != (uint8_t *)(*list + 1)) {
		struct stored_reading *next = *list ? (*list)->next : NULL;

		*list = arena_allocate(arena, sizeof(**list) + reading->record->size);
		(*list)->next = next;
	}

	struct reading *stored = &(*list)->reading;
	uint8_t *bytes = (uint8_t *)(*list + 1);

	if (reading_ok(reading) && reading->bytes)
		memmove(bytes, reading->bytes, reading->record->size);
	else
		memset(bytes, 0, reading->record->size);
	*stored = *reading;
	stored->bytes = bytes;
	return stored;
}

static bool is_blank(const struct reading *reading)
{
	uint8_t any = reading->record->size > sizeof(zeros);

	for (size_t at = 0; at < reading->record->size; at++)
		any |= reading->bytes[at] & reading->held[at];
	return !any;
}

struct reading *readings_store_final(struct stored_reading **list, struct arena *arena, const struct reading *reading)
{
	list = place_of(list, reading);
	if (*list || !reading_ok(reading) || !reading->held || !is_blank(reading))
		return readings_store(list, arena, reading);
	*list = arena_allocate(arena, sizeof(**list));
	(*list)->reading = *reading;
	(*list)->reading.bytes = zeros;
	return &(*list)->reading;
}

struct reading *readings_find(struct stored_reading *list, const struct record *record, uint32_t modifier)
{
	while (list && (list->reading.record != record || list->reading.modifier != modifier))
		list = list->next;
	return list ? &list->reading : NULL;
}

struct reading *readings_find_field(struct stored_reading *list, const struct field *field)
{
	while (list && !record_has(list->reading.record, field))
		list = list->next;
	return list ? &list->reading : NULL;
}
