#include "fields/reading.h"

#include <string.h>

static struct reading *place_for(struct stored_reading *room, struct stored_reading **list, struct arena *arena,
				 const struct reading *reading)
{
	while (*list && ((*list)->reading.record != reading->record || (*list)->reading.modifier != reading->modifier))
		list = &(*list)->next;
	if (!*list)
		*list = room ?: arena_allocate(arena, sizeof(**list));
	return &(*list)->reading;
}

static void copy_into(struct reading *stored, struct arena *arena, const struct reading *reading)
{
	size_t size = reading->record->size;
	uint8_t *bytes = stored->owns_bytes ? (uint8_t *)stored->bytes : arena_allocate(arena, size);

	if (reading_ok(reading) && reading->bytes)
		memmove(bytes, reading->bytes, size);
	else
		memset(bytes, 0, size);
	*stored = *reading;
	stored->bytes = bytes;
	stored->owns_bytes = true;
}

struct reading *readings_store(struct stored_reading **list, struct arena *arena, const struct reading *reading)
{
	struct reading *stored = place_for(NULL, list, arena, reading);

	copy_into(stored, arena, reading);
	return stored;
}

/* uthash's function takes several times as long, and a sweep may store a million readings. */
static size_t pool_index(const uint8_t *bytes, size_t size)
{
	uint64_t hash = size, word;

	for (size_t at = 0; at + sizeof(word) <= size; at += sizeof(word)) {
		memcpy(&word, bytes + at, sizeof(word));
		hash = (hash << 7 | hash >> 57) + word;
	}
	return (hash ^ hash >> 32) * 0x9e3779b97f4a7c15 >> (64 - READING_POOL_BITS);
}

static bool has_bytes(const struct reading *stored, const uint8_t *bytes, size_t size)
{
	return stored && stored->bytes && stored->record->size == size && memcmp(stored->bytes, bytes, size) == 0;
}

/* A stored reading that has the bytes, and may lend them; or NULL. */
static struct reading *lender_for(struct reading *stored, struct reading_pool *pool, const uint8_t *bytes, size_t size)
{
	/* Bytes that changed once will change again. If they could be shared anew, the arena would grow for ever. */
	if (stored->record)
		return !stored->owns_bytes && has_bytes(stored, bytes, size) ? stored : NULL;

	struct reading **latest = &pool->latest[pool_index(bytes, size)];

	if (has_bytes(*latest, bytes, size))
		return *latest;
	*latest = stored;
	return NULL;
}

void readings_share_in(struct stored_reading *room, struct stored_reading **list, struct arena *arena,
		       struct reading_pool *pool, const struct reading *reading)
{
	static const uint8_t zeros[256];
	size_t size = reading->record->size;
	const uint8_t *bytes = reading_ok(reading) && reading->bytes ? reading->bytes : zeros;
	struct reading *stored = place_for(room, list, arena, reading);
	struct reading *lender = size <= sizeof(zeros) ? lender_for(stored, pool, bytes, size) : NULL;

	if (!lender) {
		copy_into(stored, arena, reading);
		return;
	}
	bytes = lender->bytes;
	*stored = *reading;
	stored->bytes = bytes;
	stored->owns_bytes = lender->owns_bytes = false;
}

void readings_share(struct stored_reading **list, struct arena *arena, struct reading_pool *pool,
		    const struct reading *reading)
{
	readings_share_in(NULL, list, arena, pool, reading);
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
