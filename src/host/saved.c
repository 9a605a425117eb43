#include "host/saved.h"

#include <json.h>

#include "base/file.h"
#include "base/parse.h"
#include "host/fields.h"
#include "host/json_cursor.h"

struct reader {
	struct json_cursor cursor;
	struct host *host;
	bool has_devices, has_findings, has_strange_part;
};

static bool is_named_number(const struct value_name *names, const char *text, uint64_t *number)
{
	for (; names->name; names++) {
		*number = names->value;
		if (strcmp(names->name, text) == 0)
			return true;
	}
	return false;
}

static uint64_t priorities_in(const char *text)
{
	uint64_t priorities = 0;

	for (unsigned priority = 0; priority < PRIORITY_COUNT; priority++)
		priorities |= strchr(text, (int)('0' + priority)) ? BIT(priority) : 0;
	return priorities;
}

/* A tool that rewrote the file may have made 9000 into 9000.0 or "9000". */
static struct value take_number(struct reader *reader, const struct host_field *field)
{
	struct json_token token = json_cursor_take(&reader->cursor);
	const char *text = json_token_text(token, &reader->host->arena);
	uint64_t number;

	if (token.kind == JSON_TRUE || token.kind == JSON_FALSE)
		return value_of(token.kind == JSON_TRUE);
	if (token.kind == JSON_NUMBER) {
		double real = strtod(token.text, NULL);

		return value_of(real > 0 ? (uint64_t)MIN(real, (double)INT64_MAX) : 0);
	}
	if (text && field->type == HOST_PRIORITIES)
		return value_of(priorities_in(text));
	if (text && (field->names ? is_named_number(field->names, text, &number) : is_uint(text, 0, &number)))
		return value_of(number);
	return (struct value){ VALUE_NOT_IN_FILE };
}

static struct host_text take_text(struct reader *reader)
{
	const char *text = json_token_text(json_cursor_take(&reader->cursor), &reader->host->arena);

	return text && *text ? (struct host_text){ VALUE_READ, text } : (struct host_text){ VALUE_NOT_IN_FILE };
}

/* The keys mostly come in the order of the rows, so the search starts at *next. */
static void take_field(struct reader *reader, struct json_token key, const struct host_field *fields,
		       const struct host_field **next, void *owner)
{
	const struct host_field *field = (*next)->key && json_token_is(key, (*next)->key) ? *next : fields;

	while (field->key && !json_token_is(key, field->key))
		field++;
	if (!field->key) {
		json_cursor_take(&reader->cursor);
		return;
	}

	void *place = (char *)owner + field->offset;

	if (field->type == HOST_TEXT)
		*(struct host_text *)place = take_text(reader);
	else
		*(struct value *)place = take_number(reader, field);
	*next = field + 1;
}

static void read_port(struct reader *reader, struct host_device *device)
{
	const struct host_field *next = host_port_fields;
	bool is_object = json_cursor_enter(&reader->cursor, '{');
	struct host_port port = { 0 };

	for (struct json_token key; is_object && json_cursor_next_key(&reader->cursor, &key);) {
		if (json_token_is(key, "port"))
			port.number = take_number(reader, &(struct host_field){ .type = HOST_UINT }).number;
		else
			take_field(reader, key, host_port_fields, &next, &port);
	}
	reader->has_strange_part |= port.link_layer.state == VALUE_NOT_ASKED;
	if (!reader->has_strange_part)
		PUSH(&device->ports, port);
}

static void read_device(struct reader *reader)
{
	const struct host_field *next = host_device_fields;
	bool is_object = json_cursor_enter(&reader->cursor, '{'), has_ports = false;
	struct host_device device = { 0 };

	for (struct json_token key; is_object && json_cursor_next_key(&reader->cursor, &key);) {
		if (json_token_is(key, "name"))
			device.name = take_text(reader).text;
		else if (!json_token_is(key, "ports"))
			take_field(reader, key, host_device_fields, &next, &device);
		else if ((has_ports = json_cursor_enter(&reader->cursor, '[')))
			while (json_cursor_next_item(&reader->cursor))
				read_port(reader, &device);
	}
	reader->has_strange_part |= !device.name || !has_ports;
	if (reader->has_strange_part)
		free(device.ports.items);
	else
		PUSH(&reader->host->devices, device);
}

/* *is_json is false if the text is not plain JSON. */
static struct host *read_document(const char *text, bool *is_json, struct error *error)
{
	struct reader reader = { { text }, NEW(struct host) };
	const struct host_field *next = host_platform_fields;
	bool is_object = json_cursor_enter(&reader.cursor, '{');

	for (struct json_token key; is_object && json_cursor_next_key(&reader.cursor, &key);) {
		reader.has_findings |= json_token_is(key, "findings");
		if (!json_token_is(key, "devices"))
			take_field(&reader, key, host_platform_fields, &next, &reader.host->platform);
		else if ((reader.has_devices = json_cursor_enter(&reader.cursor, '[')))
			while (json_cursor_next_item(&reader.cursor))
				read_device(&reader);
	}
	*is_json = !reader.cursor.has_failed;
	if (*is_json && reader.has_devices && !reader.has_strange_part)
		return reader.host;
	error_set(error, ERROR_FAILURE, "%s",
		  reader.has_findings ? "is the result of a check: save 'rdmascope host --json', without --check"
				      : "is not what 'rdmascope host --json' prints");
	host_free(reader.host);
	return NULL;
}

/* json-c takes more than plain JSON, such as comments and a last comma, and says what is wrong with the rest. */
static struct host *read_by_way_of_json_c(const char *text, bool *is_json, struct error *error)
{
	struct json_tokener *tokener = json_tokener_new();
	struct json_object *document = json_tokener_parse_ex(tokener, text, (int)strlen(text));
	enum json_tokener_error cause = json_tokener_get_error(tokener);
	struct host *host = document ? read_document(json_object_to_json_string(document), is_json, error) : NULL;

	if (!document && cause == json_tokener_continue)
		error_set(error, ERROR_FAILURE, "is cut short");
	else if (!document)
		error_set(error, ERROR_FAILURE, "is not JSON (%s)", json_tokener_error_desc(cause));
	json_object_put(document);
	json_tokener_free(tokener);
	return host;
}

struct host *host_from_json(const char *text, bool *is_json, struct error *error)
{
	*is_json = false;
	if (strlen(text) > SAVED_HOST_SIZE_LIMIT) {
		error_set(error, ERROR_FAILURE, "is larger than the limit of %d MiB for one host",
			  SAVED_HOST_SIZE_LIMIT >> 20);
		return NULL;
	}

	struct host *host = read_document(text, is_json, error);

	return *is_json ? host : read_by_way_of_json_c(text, is_json, error);
}

struct host *host_read_saved(const char *path, struct error *error)
{
	AUTO(file) struct file file = { 0 };
	struct error cause;
	bool is_json;

	if (file_read_text_within(&file, path, SAVED_HOST_SIZE_LIMIT, error))
		return NULL;

	const char *text = trim(file.data + file.read_to);
	struct host *host = host_from_json(text, &is_json, &cause);

	if (!host)
		error_set(error, ERROR_FAILURE, "%s %s", path, *text ? cause.message : "is empty");
	return host;
}
