#include "render/events.h"

#include "base/times.h"
#include "render/findings.h"

/* Both kinds of row start with their ports, so that they share those columns. */
struct event_row {
	struct event_port ends[2];
	const struct event *event;
	struct out *scratch;
};

static const struct event_port *end_of(const struct property *column, const void *row)
{
	const struct event_port *end = (const struct event_port *)row + column->index;

	return end->name ? end : NULL;
}

#define PORT_GETTER(name, ...) \
	static struct cell name(const struct property *column, const void *row) \
	{ \
		const struct event_port *port = end_of(column, row); \
		return port ? __VA_ARGS__ : (struct cell){ 0 }; \
	}

PORT_GETTER(get_name, text_cell(port->name))
PORT_GETTER(get_guid, number_cell(port->guid))
PORT_GETTER(get_port, number_cell(port->number))
PORT_GETTER(get_label, text_cell(port->label))
PORT_GETTER(get_serial, text_cell(port->module_serial))

static struct cell time_cell(struct out *scratch, int64_t time)
{
	scratch->used = 0;
	out_rfc3339(scratch, time);
	return text_cell(time == STILL_OPEN ? NULL : out_string(scratch));
}

static struct cell value_cell(struct out *scratch, struct event_value value)
{
	scratch->used = 0;
	out_uint(scratch, value.number.number);
	return text_cell(value_known(value.number) ? out_string(scratch) : value.text);
}

static struct cell details_cell(struct out *scratch, const struct event *event)
{
	scratch->used = 0;
	event_describe(scratch, event);
	return text_cell(out_string(scratch));
}

#define EVENT_GETTER(name, ...) \
	static struct cell name(UNUSED const struct property *column, const void *row) \
	{ \
		const struct event *event = ((const struct event_row *)row)->event; \
		UNUSED struct out *scratch = ((const struct event_row *)row)->scratch; \
		return __VA_ARGS__; \
	}

EVENT_GETTER(get_time, time_cell(scratch, event->time))
EVENT_GETTER(get_end, event_lasts(event) ? time_cell(scratch, event->until) : text_cell(NULL))
EVENT_GETTER(get_event, text_cell(event->name))
EVENT_GETTER(get_rule, text_cell(event->rule ?: ""))
EVENT_GETTER(get_severity, text_cell(event->severity ?: ""))
EVENT_GETTER(get_links, number_cell(event->links.count / 2 ?: event->is_link))
EVENT_GETTER(get_old, value_cell(scratch, event->old))
EVENT_GETTER(get_new, value_cell(scratch, event->new))
EVENT_GETTER(get_link_downs, number_cell(event_link_downs(event)))
EVENT_GETTER(get_errors, number_cell(event_link_errors(event)))
EVENT_GETTER(get_reason, text_cell(event->reason ?: ""))
EVENT_GETTER(get_details, details_cell(scratch, event))

#define ROW(key, kind, getter, help_, ...) \
	{ \
		{ key, .width = 64, .type = FIELD_##kind, .help = help_ }, getter, __VA_ARGS__ \
	}
#define PORT_ROWS(prefix, ...) \
	ROW(prefix "name", TEXT, get_name, "Name of the node, as it was then", __VA_ARGS__), \
		ROW(prefix "port", UINT, get_port, "Number of the port; 0 for a whole node", __VA_ARGS__), \
		ROW(prefix "guid", GUID, get_guid, "GUID of the node", __VA_ARGS__), \
		ROW(prefix "label", TEXT, get_label, "The port as it is labelled on the panel", __VA_ARGS__), \
		ROW(prefix "module_serial", TEXT, get_serial, "Serial number of the module that was in the port", \
		    __VA_ARGS__)

static const struct property event_rows[] = {
	ROW("time", TEXT, get_time, "When a sweep first saw it, in UTC"),
	ROW("end", TEXT, get_end, "When it ended, if it lasted"),
	ROW("event", TEXT, get_event, "Its kind, such as link-removed or finding"),
	ROW("rule", TEXT, get_rule, "The rule of a finding"),
	ROW("severity", TEXT, get_severity, "The severity of a finding"),
	PORT_ROWS("", .index = 0),
	PORT_ROWS("peer_", .index = 1),
	ROW("links", UINT, get_links, "Links that it takes in"),
	ROW("old", TEXT, get_old, "The value before a change"),
	ROW("new", TEXT, get_new, "The value after it"),
	ROW("link_downs", UINT, get_link_downs, "Times the link went down"),
	ROW("errors", UINT, get_errors, "Other errors of the link, at both ends"),
	ROW("reason", TEXT, get_reason, "Why the link fell, if a device said so"),
	ROW("details", TEXT, get_details, "All but the ports, in words"),
};

const struct properties event_columns = { event_rows, COUNT_OF(event_rows) };

static struct event_row row_of(const struct event *event, struct out *scratch)
{
	const event_ports *ports = event->ports.count ? &event->ports : &event->links;
	struct event_row row = { .event = event, .scratch = scratch };

	if (ports->count)
		row.ends[0] = ports->items[0];
	if (event->is_link || (ports->count && ports == &event->links))
		row.ends[1] = ports->items[1];
	return row;
}

static bool holds_at_any(const struct selection *selection, struct event_row row, const event_ports *ports,
			 bool are_links)
{
	for (size_t at = 0; at < ports->count; at++) {
		row.ends[0] = ports->items[at];
		row.ends[1] = are_links && (at ^ 1) < ports->count ? ports->items[at ^ 1] : (struct event_port){ 0 };
		if (selection_test(selection, &row, &(unsigned){ 0 }) == TRUTH_YES)
			return true;
	}
	return false;
}

static bool passes_filters(const struct event *event, const void *selection)
{
	AUTO(out) struct out scratch = { 0 };
	struct event_row row = row_of(event, &scratch);

	return selection_test(selection, &row, &(unsigned){ 0 }) == TRUTH_YES ||
	       holds_at_any(selection, row, &event->ports, event->is_link) ||
	       holds_at_any(selection, row, &event->old_ports, event->is_link) ||
	       holds_at_any(selection, row, &event->links, true);
}

void events_filter(struct events *events, const struct selection *selection)
{
	if (selection->filters.count)
		events_keep(events, passes_filters, selection);
}

void events_print_csv(struct out *out, const struct events *events, bool hide_headers)
{
	AUTO(selection) struct selection selection = { event_columns };
	AUTO(memory) struct event_row *rows = allocate(events->list.count, sizeof(*rows));
	AUTO(out) struct out scratch = { 0 };

	FOR_EACH(column, &event_columns)
		PUSH(&selection.shown, column);
	for (size_t at = 0; at < events->list.count; at++) {
		rows[at] = row_of(events->list.items[at], &scratch);
		PUSH(&selection.rows, &rows[at]);
	}
	selection_print_csv(out, &selection, hide_headers);
}

static void put_port(struct json *json, const char *key, const struct event_port *port)
{
	json_put_finding_port(json, key,
			      &(struct finding_port){ port->guid, port->name, port->number, .label = port->label,
						      .module_serial = port->module_serial });
}

static void put_ports(struct json *json, const char *key, const struct event_port *ports, size_t count)
{
	json_begin_array(json, key);
	for (size_t at = 0; at < count; at++)
		put_port(json, NULL, &ports[at]);
	json_end_array(json);
}

static void put_links(struct json *json, const event_ports *ends)
{
	json_begin_array(json, "links");
	for (size_t at = 0; at < ends->count; at += 2)
		put_ports(json, NULL, ends->items + at, 2);
	json_end_array(json);
}

static void put_gains(struct json *json, const struct event *event)
{
	json_begin_array(json, "counters");
	FOR_EACH(gain, &event->gains) {
		json_begin_object(json, NULL);
		put_port(json, "at", &event_ends(event)->items[gain->end]);
		json_put_string(json, "counter", gain->counter);
		json_put_uint(json, "gain", gain->gain);
		json_put_bool(json, "cleared", gain->was_cleared);
		json_put_bool(json, "saturated", gain->is_saturated);
		json_end_object(json);
	}
	json_end_array(json);
}

static void put_value(struct json *json, const char *key, struct event_value value)
{
	if (value_known(value.number))
		json_put_uint(json, key, value.number.number);
	else
		json_put_string(json, key, value.text);
}

static void put_event(struct json *json, const struct event *event, struct out *scratch)
{
	json_begin_object(json, NULL);
	json_put_time(json, "time", event->time);
	if (event_lasts(event))
		json_put_string(json, "end", time_cell(scratch, event->until).text);
	json_put_string(json, "event", event->name);
	if (event->rule) {
		json_put_string(json, "rule", event->rule);
		json_put_string(json, "severity", event->severity);
	}
	put_ports(json, "ports", event->ports.items, event->ports.count);
	json_put_string(json, "message", event->rule ? event->message : details_cell(scratch, event).text);
	if (event->old_ports.count)
		put_ports(json, "old_ports", event->old_ports.items, event->old_ports.count);
	if (event->links.count)
		put_links(json, &event->links);
	if (event_has_values(event)) {
		put_value(json, "old", event->old);
		put_value(json, "new", event->new);
	}
	if (event->gains.count && !event->links.count)
		put_gains(json, event);
	if (event->reason)
		json_put_string(json, "reason", event->reason);
	json_end_object(json);
}

void events_put_json(struct json *json, const struct events *events)
{
	AUTO(out) struct out scratch = { 0 };

	FOR_EACH(event, &events->list)
		put_event(json, *event, &scratch);
}

void events_put_newest_json(struct json *json, const struct events *events)
{
	json_put_uint(json, "left_out", events->left_out);
	json_begin_array(json, "events");
	events_put_json(json, events);
	json_end_array(json);
}

void coverage_put_json(struct json *json, struct moment first, struct moment last)
{
	json_put_time(json, "first_sweep", first.time);
	json_put_time(json, "last_sweep", last.time);
}

struct trouble_row {
	struct trouble trouble;
	char last[32];
};

#define TROUBLE_GETTER(name, ...) \
	static struct cell name(UNUSED const struct property *column, const void *given) \
	{ \
		const struct trouble_row *row = given; \
		return __VA_ARGS__; \
	}

TROUBLE_GETTER(get_all_link_downs, number_cell(row->trouble.link_downs))
TROUBLE_GETTER(get_all_errors, number_cell(row->trouble.errors))
TROUBLE_GETTER(get_events, number_cell(row->trouble.events))
TROUBLE_GETTER(get_last, text_cell(row->last))

static const struct property trouble_rows[] = {
	PORT_ROWS("", .index = 0),
	PORT_ROWS("peer_", .index = 1),
	ROW("link_downs", UINT, get_all_link_downs, "Times the link went down by itself"),
	ROW("errors", UINT, get_all_errors, "Its other errors, at both ends"),
	ROW("events", UINT, get_events, "Its events"),
	ROW("last", TEXT, get_last, "When the last was"),
};

void troubles_print(struct out *out, const trouble_list *troubles, bool as_csv)
{
	AUTO(selection) struct selection selection = { { trouble_rows, COUNT_OF(trouble_rows) } };
	AUTO(memory) struct trouble_row *rows = allocate(troubles->count, sizeof(*rows));
	AUTO(out) struct out time = { 0 };

	selection_show(&selection, "name,port,peer_name,peer_port,link_downs,errors,events,last", NULL);
	if (as_csv)
		selection_show(&selection, "guid,peer_guid,label,peer_label,module_serial,peer_module_serial", NULL);
	for (size_t at = 0; at < troubles->count; at++) {
		time.used = 0;
		(as_csv ? out_rfc3339 : out_local_time)(&time, troubles->items[at].last);
		rows[at].trouble = troubles->items[at];
		memcpy(rows[at].last, time.data, MIN(time.used, sizeof(rows->last) - 1));
		PUSH(&selection.rows, &rows[at]);
	}
	(as_csv ? selection_print_csv : selection_print_text)(out, &selection, false);
}

void troubles_put_json(struct json *json, const trouble_list *troubles)
{
	json_begin_array(json, "links");
	FOR_EACH(trouble, troubles) {
		json_begin_object(json, NULL);
		put_ports(json, "ports", trouble->ends, trouble->ends[1].name ? 2 : 1);
		json_put_uint(json, "link_downs", trouble->link_downs);
		json_put_uint(json, "errors", trouble->errors);
		json_put_uint(json, "events", trouble->events);
		json_put_time(json, "last", trouble->last);
		json_end_object(json);
	}
	json_end_array(json);
}
