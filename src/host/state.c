#include "host/state.h"

#include <errno.h>
#include <json.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/parse.h"
#include "base/replace.h"

#define PORTS_KEY "host_check_ports"

int host_state_load(struct host_state *state, const char *path, uint64_t quiet_seconds, struct error *error)
{
	AUTO(file) struct file file = { 0 };
	bool is_new = access(path, F_OK) && errno == ENOENT;

	if (strcmp(path, "-") == 0)
		return fail_usage(error, "--state is read and written, so it needs a file");
	if (!is_new && file_read_text(&file, path, error))
		return -1;

	const char *text = is_new ? "" : trim(file.data + file.read_to);

	*state = (struct host_state){ json_tokener_parse(*text ? text : "{\"schema\": 1, \"" PORTS_KEY "\": {}}"),
				      time(NULL), quiet_seconds };
	if (json_object_is_type(json_object_object_get(state->document, PORTS_KEY), json_type_object))
		return 0;
	return fail(error, "%s is damaged, or is no state file of 'host --check': remove it or name another", path);
}

int host_state_save(const struct host_state *state, const char *path, struct error *error)
{
	int style = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE;
	AUTO(memory) char *text = format_text("%s\n", json_object_to_json_string_ext(state->document, style));

	return state->has_changed ? file_replace(path, NULL, text, strlen(text), error) : 0;
}

void host_state_cleanup(struct host_state *state)
{
	json_object_put(state->document);
}

static struct json_object *object_in(struct json_object *parent, const char *key)
{
	if (!json_object_is_type(json_object_object_get(parent, key), json_type_object))
		json_object_object_add(parent, key, json_object_new_object());
	return json_object_object_get(parent, key);
}

struct state_record host_state_of(struct host_state *state, const struct host_device *device,
				  const struct host_port *port)
{
	AUTO(memory) char *key = format_text("%s/%u", device->name, port->number);

	return (struct state_record){ state, object_in(object_in(state->document, PORTS_KEY), key) };
}

struct value state_recall(struct state_record record, const char *key)
{
	const char *text = json_object_get_string(json_object_object_get(record.numbers, key));
	struct error ignored;
	double number;

	if (!text || parse_real(key, text, 0, 1e15, &number, &ignored))
		return (struct value){ VALUE_NOT_IN_FILE };
	return value_of((uint64_t)number);
}

void state_remember(struct state_record record, const char *key, uint64_t number)
{
	record.state->has_changed |= !value_is(state_recall(record, key), number);
	json_object_object_add(record.numbers, key, json_object_new_int64((int64_t)number));
}

uint64_t state_time_left(struct state_record record, const char *key)
{
	struct value then = state_recall(record, key);
	uint64_t now = record.state->now, quiet = record.state->quiet;

	if (then.number > now) { /* the clock was set back */
		state_remember(record, key, now);
		return quiet;
	}
	return value_known(then) && now - then.number < quiet ? quiet - (now - then.number) : 0;
}
