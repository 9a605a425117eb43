#include "host/saved.h"

#include <math.h>

#include "base/file.h"
#include "base/json_scan.h"
#include "base/parse.h"
#include "host/fields.h"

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
static struct value number_in(const struct token *token, const struct host_field *field)
{
	double real = token_is(token, TOKEN_REAL) ? strtod(token->text, NULL) : NAN;
	uint64_t number;

	if (token_is(token, TOKEN_BOOL) || token_is(token, TOKEN_WHOLE_NUMBER))
		return value_of(MAX(token->number, 0));
	if (!isnan(real))
		return value_of(real > 0 ? (uint64_t)MIN(real, (double)INT64_MAX) : 0);
	if (!token_is(token, TOKEN_STRING))
		return (struct value){ VALUE_NOT_IN_FILE };
	if (field->type == HOST_PRIORITIES)
		return value_of(priorities_in(token->text));
	if (field->names ? is_named_number(field->names, token->text, &number) : is_uint(token->text, 0, &number))
		return value_of(number);
	return (struct value){ VALUE_NOT_IN_FILE };
}

static struct host_text text_in(const struct token *token)
{
	return *text_of(token) ? (struct host_text){ VALUE_READ, token->text }
			       : (struct host_text){ VALUE_NOT_IN_FILE };
}

/* The keys mostly come in the order of the rows, so each search starts with the next row. */
static void read_fields(const struct token *object, const struct host_field *fields, void *owner)
{
	const struct host_field *next = fields;

	FOR_EACH_PART(part, object, TOKEN_OBJECT)
	{
		const struct host_field *field = next->key && has_key(part, next->key) ? next : fields;

		while (field->key && !has_key(part, field->key))
			field++;
		if (!field->key)
			continue;

		void *place = (char *)owner + field->offset;

		if (field->type == HOST_TEXT)
			*(struct host_text *)place = text_in(part);
		else
			*(struct value *)place = number_in(part, field);
		next = field + 1;
	}
}

/* These give false for what 'host --json' would not print. */
static bool read_device(const struct token *object, struct host_device *device)
{
	const struct token *ports = member(object, "ports");

	device->name = text_in(member(object, "name")).text;
	read_fields(object, host_device_fields, device);
	FOR_EACH_PART(listed, ports, TOKEN_LIST)
	{
		struct host_port port = { 0 };

		port.number = number_in(member(listed, "port"), &(struct host_field){ .type = HOST_UINT }).number;
		read_fields(listed, host_port_fields, &port);
		if (port.link_layer.state == VALUE_NOT_ASKED)
			return false;
		PUSH(&device->ports, port);
	}
	return device->name && token_is(ports, TOKEN_LIST);
}

static bool read_host(const struct token *document, struct host *host)
{
	const struct token *devices = member(document, "devices");

	read_fields(document, host_platform_fields, &host->platform);
	FOR_EACH_PART(listed, devices, TOKEN_LIST)
	{
		PUSH(&host->devices, (struct host_device){ 0 });
		if (!read_device(listed, &host->devices.items[host->devices.count - 1]))
			return false;
	}
	return token_is(devices, TOKEN_LIST);
}

struct host *host_from_json(const char *text, bool *is_json, struct error *error)
{
	*is_json = false;
	if (strlen(text) > SAVED_HOST_SIZE_LIMIT) {
		error_set(error, ERROR_FAILURE, "is larger than the limit of %d MiB for one host",
			  SAVED_HOST_SIZE_LIMIT >> 20);
		return NULL;
	}

	struct host *host = NEW(struct host);
	AUTO(scanner) struct scanner scanner = { arena_copy(&host->arena, text) };
	const struct token *document = scan_value(&scanner);

	*is_json = document;
	if (read_host(document, host))
		return host;
	if (member(document, "findings"))
		error_set(error, ERROR_FAILURE,
			  "is the result of a check: save 'rdmascope host --json', without --check");
	else if (document)
		error_set(error, ERROR_FAILURE, "is not what 'rdmascope host --json' prints");
	else if (scanner.is_too_deep)
		error_set(error, ERROR_FAILURE, "is not JSON (nesting too deep)");
	else if (*text == '{' && !strchr(scanner.at, '}'))
		error_set(error, ERROR_FAILURE, "is cut short");
	else
		error_set(error, ERROR_FAILURE, "is not JSON (at '%.24s')", scanner.at);
	host_free(host);
	return NULL;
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
