#include "host/saved.h"

#include <json.h>

#include "base/file.h"
#include "base/parse.h"
#include "host/fields.h"

static const char *text_in(struct json_object *member)
{
	return json_object_is_type(member, json_type_string) ? json_object_get_string(member) : NULL;
}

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
static struct value number_in(const struct host_field *field, struct json_object *member)
{
	const char *text = text_in(member);
	uint64_t number;

	if (json_object_is_type(member, json_type_boolean))
		return value_of(json_object_get_boolean(member));
	if (json_object_is_type(member, json_type_int) || json_object_is_type(member, json_type_double))
		return value_of(MAX(json_object_get_int64(member), 0));
	if (text && field->type == HOST_PRIORITIES)
		return value_of(priorities_in(text));
	if (text && (field->names ? is_named_number(field->names, text, &number) : is_uint(text, 0, &number)))
		return value_of(number);
	return (struct value){ VALUE_NOT_IN_FILE };
}

static struct host_text keep(struct host *host, const char *text)
{
	if (!text || !*text)
		return (struct host_text){ VALUE_NOT_IN_FILE };
	return (struct host_text){ VALUE_READ, arena_copy(&host->arena, text) };
}

static void read_fields(struct host *host, struct json_object *object, const struct host_field *fields, void *owner)
{
	for (const struct host_field *field = fields; field->key; field++) {
		struct json_object *member = json_object_object_get(object, field->key);
		void *place = (char *)owner + field->offset;

		if (field->type == HOST_TEXT)
			*(struct host_text *)place = keep(host, text_in(member));
		else
			*(struct value *)place = number_in(field, member);
	}
}

static struct json_object *array_in(struct json_object *object, const char *key)
{
	struct json_object *member = json_object_object_get(object, key);

	return json_object_is_type(member, json_type_array) ? member : NULL;
}

static bool read_device(struct host *host, struct json_object *object)
{
	struct host_device device = { keep(host, text_in(json_object_object_get(object, "name"))).text };
	struct json_object *ports = array_in(object, "ports");

	if (!device.name || !ports)
		return false;
	read_fields(host, object, host_device_fields, &device);

	bool is_whole = true;

	for (size_t at = 0; is_whole && at < json_object_array_length(ports); at++) {
		struct json_object *entry = json_object_array_get_idx(ports, at);
		struct host_port port = { json_object_get_int(json_object_object_get(entry, "port")) };

		is_whole = json_object_object_get_ex(entry, "link_layer", NULL);
		read_fields(host, entry, host_port_fields, &port);
		PUSH(&device.ports, port);
	}
	PUSH(&host->devices, device);
	return is_whole;
}

static struct host *read_document(struct json_object *document, struct error *error)
{
	struct json_object *devices = array_in(document, "devices");
	struct host *host = NEW(struct host);
	bool is_ours = devices;

	read_fields(host, document, host_platform_fields, &host->platform);
	for (size_t at = 0; is_ours && at < json_object_array_length(devices); at++)
		is_ours = read_device(host, json_object_array_get_idx(devices, at));
	if (is_ours)
		return host;
	error_set(error, ERROR_FAILURE, "%s",
		  array_in(document, "findings")
			  ? "is the result of a check: save 'rdmascope host --json', without --check"
			  : "is not what 'rdmascope host --json' prints");
	host_free(host);
	return NULL;
}

struct host *host_from_json(const char *text, size_t size, bool *is_json, struct error *error)
{
	struct json_tokener *tokener = json_tokener_new();
	struct json_object *document =
		size <= SAVED_HOST_SIZE_LIMIT ? json_tokener_parse_ex(tokener, text, (int)size) : NULL;
	enum json_tokener_error cause = json_tokener_get_error(tokener);
	struct host *host = document ? read_document(document, error) : NULL;

	*is_json = document;
	if (size > SAVED_HOST_SIZE_LIMIT)
		error_set(error, ERROR_FAILURE, "is larger than the limit of %d MiB for one host",
			  SAVED_HOST_SIZE_LIMIT >> 20);
	else if (!document && cause == json_tokener_continue)
		error_set(error, ERROR_FAILURE, "is cut short");
	else if (!document)
		error_set(error, ERROR_FAILURE, "is not JSON (%s)", json_tokener_error_desc(cause));
	json_object_put(document);
	json_tokener_free(tokener);
	return host;
}

struct host *host_read_saved(const char *path, struct error *error)
{
	AUTO(file) struct file file = { 0 };
	struct error cause;
	bool is_json;

	if (file_read_text_within(&file, path, SAVED_HOST_SIZE_LIMIT, error))
		return NULL;

	const char *text = trim(file.data + file.read_to);
	struct host *host = host_from_json(text, strlen(text), &is_json, &cause);

	if (!host)
		error_set(error, ERROR_FAILURE, "%s %s", path, *text ? cause.message : "is empty");
	return host;
}
