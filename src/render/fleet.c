#include "render/fleet.h"

#include "base/escape.h"
#include "base/hostlist.h"

enum { MOST_KINDS_SHOWN = 8, LONGEST_LIST_SHOWN = 60 };

static void list_hosts(struct out *text, const struct host_kind *kind)
{
	AUTO(vector) name_list names = { 0 };

	FOR_EACH(host, &kind->hosts)
		PUSH(&names, (*host)->name);
	hostlist_print(text, names.items, names.count);
}

static void list_adapters(struct out *text, const struct host_kind *kind)
{
	AUTO(vector) name_list models = models_of(kind->hosts.items[0]);

	FOR_EACH_RUN(first, end, &models, *end == *first)
		out_printf(text, "%s%td x %s", first > models.items ? ", " : "", end - first, *first);
	if (!models.count)
		out_str(text, "no adapter");
}

static void print_kind(struct out *out, const struct host_kind *kind)
{
	AUTO(out) struct out hosts = { 0 }, line = { 0 };

	list_hosts(&hosts, kind);
	out_printf(&line, "%zu host%s with ", kind->hosts.count, plural(kind->hosts.count));
	list_adapters(&line, kind);
	out_printf(&line, ": %.*s%s", LONGEST_LIST_SHOWN, out_string(&hosts),
		   hosts.used > LONGEST_LIST_SHOWN ? "..." : "");
	out_text(out, out_string(&line));
	out_char(out, '\n');
}

void fleet_print_text(struct out *out, const struct fleet_diagnosis *diagnosis)
{
	for (size_t at = 0; at < MIN(diagnosis->kinds.count, MOST_KINDS_SHOWN); at++)
		print_kind(out, &diagnosis->kinds.items[at]);
	if (diagnosis->kinds.count > MOST_KINDS_SHOWN)
		out_printf(out, "And %zu more kinds: --json lists them.\n", diagnosis->kinds.count - MOST_KINDS_SHOWN);
	out_char(out, '\n');
}

void fleet_put_json(struct json *json, const struct fleet_diagnosis *diagnosis)
{
	json_put_uint(json, "hosts", diagnosis->fleet->hosts.count);
	json_begin_array(json, "kinds");
	FOR_EACH(kind, &diagnosis->kinds) {
		AUTO(out) struct out hosts = { 0 }, adapters = { 0 };

		list_hosts(&hosts, kind);
		list_adapters(&adapters, kind);
		json_begin_object(json, NULL);
		json_put_string(json, "hostlist", out_string(&hosts));
		json_put_uint(json, "hosts", kind->hosts.count);
		json_put_string(json, "adapters", out_string(&adapters));
		json_end_object(json);
	}
	json_end_array(json);
}
