#include "base/json.h"

#include <math.h>

#include "base/escape.h"

enum { SCHEMA = 1 };

static void break_line(struct json *json)
{
	if (!json->indent)
		return;
	out_char(json->out, '\n');
	out_repeat(json->out, ' ', json->indent * json->depth);
}

void json_begin_value(struct json *json, const char *key)
{
	if (json->has_sibling)
		out_char(json->out, ',');
	json->has_sibling = true;
	if (json->depth)
		break_line(json);
	if (key) {
		out_json_string(json->out, key);
		out_bytes(json->out, ": ", json->indent ? 2 : 1);
	}
}

static void begin(struct json *json, const char *key, char bracket)
{
	json_begin_value(json, key);
	out_char(json->out, bracket);
	json->depth++;
	json->has_sibling = false;
}

static void end(struct json *json, char bracket)
{
	json->depth--;
	if (json->has_sibling)
		break_line(json);
	out_char(json->out, bracket);
	json->has_sibling = true;
}

void json_begin_object(struct json *json, const char *key)
{
	begin(json, key, '{');
}

void json_end_object(struct json *json)
{
	end(json, '}');
}

void json_begin_array(struct json *json, const char *key)
{
	begin(json, key, '[');
}

void json_end_array(struct json *json)
{
	end(json, ']');
}

struct json json_begin_document(struct out *out)
{
	struct json json = { .out = out, .indent = out->is_terminal ? 2 : 0 };

	json_begin_object(&json, NULL);
	json_put_uint(&json, "schema", SCHEMA);
	if (out->local_port)
		json_put_string(&json, "local_port", out->local_port);
	return json;
}

void json_end_document(struct json *json)
{
	json_end_object(json);
	out_char(json->out, '\n');
}

void json_put_null(struct json *json, const char *key)
{
	json_begin_value(json, key);
	out_str(json->out, "null");
}

void json_put_bool(struct json *json, const char *key, bool value)
{
	json_begin_value(json, key);
	out_str(json->out, value ? "true" : "false");
}

void json_put_uint(struct json *json, const char *key, uint64_t value)
{
	json_begin_value(json, key);
	out_uint(json->out, value);
}

void json_put_int(struct json *json, const char *key, int64_t value)
{
	json_begin_value(json, key);
	if (value < 0)
		out_char(json->out, '-');
	out_uint(json->out, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

void json_put_real(struct json *json, const char *key, double value)
{
	json_begin_value(json, key);
	if (isfinite(value))
		out_printf(json->out, "%.15g", value);
	else
		out_str(json->out, "null");
}

void json_put_string(struct json *json, const char *key, const char *text)
{
	json_begin_value(json, key);
	if (text)
		out_json_string(json->out, text);
	else
		out_str(json->out, "null");
}

void json_put_hex(struct json *json, const char *key, uint64_t value, int digits)
{
	json_begin_value(json, key);
	out_str(json->out, "\"0x");
	out_hex(json->out, value, digits);
	out_char(json->out, '"');
}

void json_put_guid(struct json *json, const char *key, uint64_t guid)
{
	json_put_hex(json, key, guid, 16);
}

void json_put_count(struct json *json, const char *key, struct value value)
{
	if (value_known(value))
		json_put_uint(json, key, value.number);
	else
		json_put_null(json, key);
}

void json_put_flag(struct json *json, const char *key, struct value value)
{
	if (value_known(value))
		json_put_bool(json, key, value.number);
	else
		json_put_null(json, key);
}
