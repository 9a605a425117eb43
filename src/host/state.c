#include "host/state.h"

#include <errno.h>
#include <json.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/parse.h"
#include "base/replace.h"

#define PORTS_KEY "host_check_ports"

#define LARGEST_NUMBER UINT64_C(1000000000000000)

enum { STATE_SIZE_LIMIT = 2 << 20 };

int host_state_load(struct host_state *state, const char *path, uint64_t quiet_seconds, struct error *error)
{
	AUTO(file) struct file file = { 0 };
	bool is_new = access(path, F_OK) && errno == ENOENT;

	if (strcmp(path, "-") == 0)
		return fail_usage(error, "--state is read and written, so it needs a file");
	if (!is_new && file_read_text_within(&file, path, STATE_SIZE_LIMIT, error))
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

/* Empties the record if the number under this key was another: it is then about something else. */
static void state_belongs_to(struct state_record record, const char *key, uint64_t number)
{
	struct value before = state_recall(record, key);

	if (value_known(before) && before.number != number) {
		for (struct lh_entry *entry; (entry = json_object_get_object(record.numbers)->head);)
			json_object_object_del(record.numbers, lh_entry_k(entry));
	}
	state_remember(record, key, number);
}

struct state_record host_state_of(struct host_state *state, const struct host_device *device,
				  const struct host_port *port)
{
	AUTO(memory) char *key = format_text("%s/%u", device->name, port->number);
	struct state_record record = { state, object_in(object_in(state->document, PORTS_KEY), key) };

	/* After a renaming, or a new card, the name is another port's. */
	if (device->node_guid.number)
		state_belongs_to(record, "guid_tail", device->node_guid.number & UINT32_MAX);
	return record;
}

struct state_record host_state_of_boot(struct host_state *state, const struct host *host, const char *name)
{
	struct state_record record = { state, object_in(state->document, name) };

	if (host->platform.boot_id.text)
		state_belongs_to(record, "boot", strtoul(host->platform.boot_id.text, NULL, 16) & UINT32_MAX);
	return record;
}

void state_list_keys(struct state_record record, name_list *keys)
{
	for (struct lh_entry *entry = json_object_get_object(record.numbers)->head; entry; entry = entry->next)
		PUSH(keys, lh_entry_k(entry));
}

struct value state_recall(struct state_record record, const char *key)
{
	const char *text = json_object_get_string(json_object_object_get(record.numbers, key));
	struct error ignored;
	double number;

	if (!text || parse_real(key, text, 0, LARGEST_NUMBER, &number, &ignored))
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

/*
 * A leaky bucket: each event adds an hour of credit to it, and each second drains as much as is allowed in an hour. It
 * spills when it holds more than an hour's allowance. So a trickle never adds up, and a burst is not hidden by the
 * quiet days before it.
 */
struct recent_rise state_rise(struct state_record record, const char *key, struct value counter,
			      unsigned allowed_per_hour)
{
	enum { HOUR = 3600, LONGEST_UNWRITTEN = 300 };
	AUTO(memory) char *level_key = format_text("%s_level", key), *count_key = format_text("%s_recent", key);
	AUTO(memory) char *seen_key = format_text("%s_seen_at", key), *spill_key = format_text("%s_spilled_at", key);
	struct value before = state_recall(record, key);
	uint64_t now = record.state->now, elapsed = now - MIN(state_recall(record, seen_key).number, now);
	uint64_t number = MIN(counter.number, LARGEST_NUMBER), count = state_recall(record, count_key).number;
	uint64_t risen = value_known(before) && number > before.number ? MIN(number - before.number, UINT32_MAX) : 0;

	if (value_known(counter) && (!value_is(before, number) || elapsed >= LONGEST_UNWRITTEN)) {
		uint64_t level = state_recall(record, level_key).number, drained = elapsed * allowed_per_hour;
		uint64_t brim = (uint64_t)allowed_per_hour * HOUR;

		count = (level > drained || state_time_left(record, spill_key) ? count : 0) + risen;
		level += risen * HOUR;
		level -= MIN(level, drained);
		if (level > brim)
			state_remember(record, spill_key, now);
		state_remember(record, key, number);
		state_remember(record, seen_key, now);
		state_remember(record, level_key, MIN(level, brim));
		state_remember(record, count_key, count);
	}

	uint64_t seconds_left = state_time_left(record, spill_key);

	return (struct recent_rise){ seconds_left ? count : 0, seconds_left };
}
