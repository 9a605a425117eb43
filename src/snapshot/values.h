/* The values in a line of a snapshot, for its reader. Any of them may be missing, or of another type. */
#pragma once

#include <json-c/json.h>

#include "base/memory.h"

static inline struct json_object *member(struct json_object *object, const char *key)
{
	struct json_object *found = NULL;

	json_object_object_get_ex(object, key, &found);
	return found;
}

static inline size_t length_of(struct json_object *array)
{
	return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

static inline struct json_object *item(struct json_object *array, size_t index)
{
	return index < length_of(array) ? json_object_array_get_idx(array, index) : NULL;
}

static inline const char *text_of(struct json_object *value)
{
	return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : "";
}

static inline bool is_within(struct json_object *value, int64_t minimum, int64_t maximum, int64_t *number)
{
	*number = json_object_get_int64(value);
	return json_object_is_type(value, json_type_int) && *number >= minimum && *number <= maximum;
}

/* Into zeroed bytes: the zeros at the end are not written out. */
bool decode_hex(struct json_object *value, uint8_t *bytes, size_t size);
bool decode_hex_text(const char *text, size_t length, uint8_t *bytes, size_t size);

/* [attribute, index, time, bytes or failure, mask] */
struct reading_entry {
	const char *key;
	int64_t index, time; /* INT64_MIN for what is no whole number */
	const char *hex;     /* NULL for what is no string */
	size_t hex_length;
	struct json_object *failure, *mask;
};

typedef VECTOR(struct reading_entry) reading_entries;

struct reading_entry reading_entry_of(struct json_object *list);

/*
 * Most values of a snapshot are in its lists of readings, and json-c would allocate each. So if the line ends with
 * such a list, without failures or masks and spelled just as the writer does, this moves it into the entries, which
 * point into the line. Else it leaves the line alone and the entries empty. Gives the length of the JSON that is left.
 */
size_t take_plain_readings(char *line, reading_entries *entries);
