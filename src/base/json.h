/* A streaming JSON writer. Each value takes its key, which is NULL inside an array. */
#pragma once

#include "base/out.h"
#include "base/value.h"

struct json {
	struct out *out;
	unsigned indent; /* spaces a level; 0 writes one line */
	unsigned depth;
	bool has_sibling;
};

/* A native document: one object that starts with "schema", indented on a terminal. */
struct json json_begin_document(struct out *out);
void json_end_document(struct json *json);

void json_begin_object(struct json *json, const char *key);
void json_end_object(struct json *json);
void json_begin_array(struct json *json, const char *key);
void json_end_array(struct json *json);

/* Writes the comma and the key; the caller then writes one value to json->out. */
void json_begin_value(struct json *json, const char *key);

void json_put_null(struct json *json, const char *key);
void json_put_bool(struct json *json, const char *key, bool value);
void json_put_uint(struct json *json, const char *key, uint64_t value);
void json_put_int(struct json *json, const char *key, int64_t value);
void json_put_real(struct json *json, const char *key, double value);		   /* NAN is null */
void json_put_string(struct json *json, const char *key, const char *text);	   /* NULL is null */
void json_put_hex(struct json *json, const char *key, uint64_t value, int digits); /* a string, with 0x */
void json_put_guid(struct json *json, const char *key, uint64_t guid);

/* Null unless it is known. */
void json_put_count(struct json *json, const char *key, struct value value);
void json_put_flag(struct json *json, const char *key, struct value value);
