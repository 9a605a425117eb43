#include "history/rule_places.h"

struct rule_place *rule_place_of(struct rule_places *places, const struct rule *rule, uint64_t guid, unsigned number)
{
	struct rule_place *place;
	uint64_t key[COUNT_OF(place->key)];

	memcpy(key, (uint64_t[]){ (uintptr_t)rule, guid, number }, sizeof(key)); /* uthash reads it as bytes */
	HASH_FIND(hh, places->table, key, sizeof(key), place);
	if (place)
		return place;
	place = arena_allocate(&places->arena, sizeof(*place));
	memcpy(place->key, key, sizeof(key));
	HASH_ADD(hh, places->table, key, sizeof(key), place);
	return place;
}

void rule_places_cleanup(struct rule_places *places)
{
	HASH_CLEAR(hh, places->table);
	arena_cleanup(&places->arena);
}
