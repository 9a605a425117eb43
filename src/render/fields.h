/* From rows to the old tools' "Label:....value" lines, and to JSON. */
#pragma once

#include "base/json.h"
#include "fields/reading.h"

/* A reading, and how to show it. */
struct field_view {
	const struct reading *reading;
	uint64_t capabilities; /* of the agent that answered; ALL_CAPABILITIES shows each field as it came */
	bool show_keys;
	const char *indent; /* before each label; may be NULL */
};

/* "Label:" and the dots up to the column of values. */
void render_label(struct out *out, const char *label);

/* The value as the old tools spell it; or <not displayed>, <no answer>, ... */
void render_value(struct out *out, const struct field_view *view, const struct field *field);

/* "A, B": the counters at their maximum, which text shows as plain numbers. Into memory; false if there is none. */
bool render_saturated_labels(struct out *out, const struct field_view *view);

#define SATURATED_MEANS "saturated, so the true count may be higher"

/* One line: indent, label and value. */
void render_field(struct out *out, const struct field_view *view, const struct field *field);

/* A line for each row that has a label, in the old tools' order. */
void render_record(struct out *out, const struct field_view *view);

/*
 * One member under the row's key. An ENUM is a string, FLAGS are an array of strings, and a hidden key or an unknown
 * value is null. A scaled counter gets a second member, such as xmit_data_bytes.
 */
void render_field_json(struct json *json, const struct field_view *view, const struct field *field);

/* The same for a value that was already read. */
void render_value_json(struct json *json, const struct field *field, struct value value);

/* The same for a bare number, under any key. */
void render_number_json(struct json *json, const char *key, const struct field *field, uint64_t number);

/* The names of the bits that are set, and then the unnamed ones in hex. */
void render_flags_json(struct json *json, const char *key, const struct value_name *names, uint64_t number);
uint64_t unnamed_bits(const struct value_name *names, uint64_t number);

/* A member for each row, in the object that is open; if the record has counters, "saturated" lists the stuck ones. */
void render_record_json(struct json *json, const struct field_view *view);

/* The same as one object, under the record's key. */
void render_object_json(struct json *json, const struct field_view *view);

/* The first entries of a table's block, in the array that is open: values, or objects if an entry has several rows. */
void render_entries_json(struct json *json, const struct reading *block, unsigned count);
