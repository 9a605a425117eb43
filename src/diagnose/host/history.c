#include "diagnose/host/history.h"

#include <errno.h>
#include <inttypes.h>
#include <json.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/parse.h"
#include "base/replace.h"
#include "diagnose/host/check.h"

#define PORTS_KEY "host_check_ports"

enum { DOWNS_OF_A_FLAP = 2 };

/* One port, and what is remembered of it. */
struct history {
	const struct host_device *device;
	const struct host_port *port;
	struct json_object *record;
	uint64_t now, quiet; /* in seconds */
	struct findings *findings;
	bool changed;
};

static struct value recall(const struct history *history, const char *key)
{
	const char *text = json_object_get_string(json_object_object_get(history->record, key));
	struct error ignored;
	double number;

	if (!text || parse_real(key, text, 0, 1e15, &number, &ignored))
		return (struct value){ VALUE_NOT_IN_FILE };
	return value_of((uint64_t)number);
}

static void remember(struct history *history, const char *key, uint64_t number)
{
	history->changed |= !value_is(recall(history, key), number);
	json_object_object_add(history->record, key, json_object_new_int64((int64_t)number));
}

/* Seconds until the event at this key is old; 0 if it is, or never happened. */
static uint64_t time_left(struct history *history, const char *key)
{
	struct value then = recall(history, key);

	if (then.number > history->now) { /* the clock was set back */
		remember(history, key, history->now);
		return history->quiet;
	}
	return value_known(then) && history->now - then.number < history->quiet
		       ? history->quiet - (history->now - then.number)
		       : 0;
}

/* The first count is only a baseline: links often bounce while a machine starts. */
static void check_flaps(struct history *history)
{
	struct value before = recall(history, "link_downed");
	uint64_t count = history->port->link_downed.number;
	uint64_t recent = time_left(history, "last_down_at") ? recall(history, "recent_downs").number : 0;

	if (value_known(before) && count > before.number) {
		recent += count - before.number;
		remember(history, "last_down_at", history->now);
	}
	remember(history, "link_downed", count);
	remember(history, "recent_downs", recent);
	if (history->port->link_downed.state == VALUE_SATURATED)
		findings_not_run(history->findings, &host_rules[HOST_PORT_FLAPPING],
				 "a port's link_downed is stuck at 255 until 'perfquery -R' clears it");
	if (recent < DOWNS_OF_A_FLAP)
		return;

	struct finding *finding =
		findings_add(history->findings, &host_rules[HOST_PORT_FLAPPING], "Reseat or replace the cable.",
			     "Recent link losses: expected at most 1, found %" PRIu64 ". This clears after %" PRIu64
			     " s more without one.",
			     recent, time_left(history, "last_down_at"));

	host_finding_at(history->findings, finding, history->device, history->port);
}

static void check_gid_index(struct history *history)
{
	struct value before = recall(history, "gid_index");
	uint64_t index = history->port->gid_index.number;

	if (value_known(before) && before.number != index) {
		if (!time_left(history, "gid_moved_at"))
			remember(history, "settled_gid_index", before.number);
		remember(history, "gid_moved_at", history->now);
	}
	remember(history, "gid_index", index);

	uint64_t settled = recall(history, "settled_gid_index").number;

	if (!time_left(history, "gid_moved_at") || settled == index)
		return;

	struct finding *finding =
		findings_add(history->findings, &host_rules[HOST_GID_INDEX_MOVED],
			     "Jobs that name the old index, as with NCCL_IB_GID_INDEX, will time out.",
			     "RoCE v2 GID index: expected %" PRIu64 ", found %" PRIu64 ".", settled, index);

	host_finding_at(history->findings, finding, history->device, history->port);
}

static struct json_object *object_in(struct json_object *parent, const char *key)
{
	if (!json_object_is_type(json_object_object_get(parent, key), json_type_object))
		json_object_object_add(parent, key, json_object_new_object());
	return json_object_object_get(parent, key);
}

/* A file that is not ours is refused, since it would be overwritten. */
static int load(const char *path, struct json_object **document, struct error *error)
{
	AUTO(file) struct file file = { 0 };
	bool is_new = access(path, F_OK) && errno == ENOENT;

	if (strcmp(path, "-") == 0)
		return fail_usage(error, "--state is read and written, so it needs a file");
	if (!is_new && file_read_text(&file, path, error))
		return -1;

	const char *text = is_new ? "" : trim(file.data + file.read_to);

	*document = json_tokener_parse(*text ? text : "{\"schema\": 1, \"" PORTS_KEY "\": {}}");
	if (json_object_is_type(json_object_object_get(*document, PORTS_KEY), json_type_object))
		return 0;
	json_object_put(*document);
	return fail(error, "%s is damaged, or is no state file of 'host --check': remove it or name another", path);
}

static int save(const char *path, struct json_object *document, struct error *error)
{
	int style = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE;
	AUTO(memory) char *text = format_text("%s\n", json_object_to_json_string_ext(document, style));

	return file_replace(path, NULL, text, strlen(text), error);
}

int host_check_history(const struct host *host, const char *path, uint64_t quiet_seconds, struct findings *findings,
		       struct error *error)
{
	struct history history = { .now = time(NULL), .quiet = quiet_seconds, .findings = findings };
	struct json_object *document;

	if (load(path, &document, error))
		return -1;
	FOR_EACH(device, &host->devices) {
		FOR_EACH(port, &device->ports) {
			AUTO(memory) char *key = format_text("%s/%u", device->name, port->number);

			history.device = device;
			history.port = port;
			history.record = object_in(object_in(document, PORTS_KEY), key);
			if (value_known(port->link_downed))
				check_flaps(&history);
			if (value_known(port->gid_index))
				check_gid_index(&history);
		}
	}

	int result = history.changed ? save(path, document, error) : 0;

	json_object_put(document);
	return result;
}
