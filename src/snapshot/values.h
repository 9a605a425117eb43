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

/* INT64_MIN for what is no whole number. */
static inline int64_t whole_number_of(struct json_object *value)
{
	return json_object_is_type(value, json_type_int) ? json_object_get_int64(value) : INT64_MIN;
}

/* Into zeroed bytes: the zeros at the end are not written out. */
bool decode_hex(struct json_object *value, uint8_t *bytes, size_t size);
bool decode_hex_text(const char *text, size_t length, uint8_t *bytes, size_t size);

struct failure {
	const char *state;
	int64_t status;
};

struct failure failure_of(struct json_object *object);

/* [attribute, index, time, bytes or failure, mask] */
struct reading_entry {
	const char *key;
	int64_t index, time;
	const char *hex; /* NULL for what is no string */
	size_t hex_length;
	struct failure failure; /* its state is NULL for what is no object */
	struct json_object *mask;
};

/* It points into what it was made of. Its list of readings is used again for the next line. */
struct port_line {
	int64_t number, peer_node, peer_port;
	const char *guid;
	struct json_object *levels;
	bool has_peer, has_readings;
	VECTOR(struct reading_entry) readings;
};

void port_line_of_json(struct port_line *line, struct json_object *object);

/*
 * Nearly all of a snapshot is lines of ports, and json-c would allocate each value in them. So this takes a line that
 * has no masks or levels, and is spelled just as the writer does. It gives false for any other, and leaves that alone.
 */
bool port_line_of_plain_text(struct port_line *line, char *text);
