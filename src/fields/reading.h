/* One record as it was read, or the reason why it was not. */
#pragma once

#include "base/memory.h"
#include "fields/field.h"

struct reading {
	const struct record *record;
	const uint8_t *bytes; /* record->size of them if the state is VALUE_READ */
	const uint8_t *held;  /* from a file that holds only part of the record: a mask of those bits; else NULL */
	int64_t time;	      /* since the epoch */
	uint32_t modifier;
	uint16_t status; /* the MAD's */
	uint8_t state;	 /* enum value_state */
	bool owns_bytes; /* it is stored, and no other reading has these bytes: they may be changed */
};

/* A NULL reading is one that was not asked for. */
static inline enum value_state reading_state(const struct reading *reading)
{
	return reading ? reading->state : VALUE_NOT_ASKED;
}

static inline bool reading_ok(const struct reading *reading)
{
	return reading_state(reading) == VALUE_READ;
}

static inline bool field_is_held(const struct field *field, const uint8_t *held)
{
	unsigned width = MIN(field->width, 64);

	return !held || bits_get(held, field->offset, width) == bits_maximum(width);
}

/*
 * The field's value, given the capabilities of the agent that answered. A field that is wider than a number has a
 * state only.
 */
static inline struct value field_read(const struct field *field, const struct reading *reading, uint64_t capabilities)
{
	if (!reading_ok(reading))
		return (struct value){ reading_state(reading) };
	if (!field_is_held(field, reading->held))
		return (struct value){ VALUE_NOT_IN_FILE };
	if (field->needs && !(field->needs & capabilities))
		return (struct value){ VALUE_UNSUPPORTED };
	if (field->width > 64)
		return (struct value){ VALUE_READ };

	uint64_t number = field_get(field, reading->bytes);
	bool saturated = field->type == FIELD_COUNTER && number == field_maximum(field);

	return (struct value){ saturated ? VALUE_SATURATED : VALUE_READ, number };
}

/* The readings of one port or node, one for each record and modifier. Their memory is an arena's. */
struct stored_reading {
	struct reading reading;
	struct stored_reading *next;
};

/* Copies the reading in, over an older one of its record and modifier. The mask of held bits is not copied. */
struct reading *readings_store(struct stored_reading **list, struct arena *arena, const struct reading *reading);

/* Some of the readings of one arena, by a hash of their bytes. Zeroed, it is empty. */
enum { READING_POOL_BITS = 11 };

struct reading_pool {
	struct reading *latest[1 << READING_POOL_BITS];
};

/*
 * The same, but a new reading takes no room for bytes that another in the pool has: most ports of a switch are alike,
 * and most have no errors. To change such bytes, first give the reading its own with readings_store().
 */
void readings_share(struct stored_reading **list, struct arena *arena, struct reading_pool *pool,
		    const struct reading *reading);

/* The same, but a new reading goes in this room, which is zeroed; with NULL, in the arena. */
void readings_share_in(struct stored_reading *room, struct stored_reading **list, struct arena *arena,
		       struct reading_pool *pool, const struct reading *reading);

/* These give NULL if there is none. */
struct reading *readings_find(struct stored_reading *list, const struct record *record, uint32_t modifier);
struct reading *readings_find_field(struct stored_reading *list, const struct field *field);
