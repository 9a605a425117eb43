#include <inttypes.h>

#include "base/escape.h"
#include "base/times.h"
#include "fabric/naming.h"
#include "render/events.h"

enum { PORTS_NAMED = 3 };

static void describe_port(struct out *text, const struct event_port *port)
{
	out_str(text, port->name);
	if (has_default_name(&(struct node){ .name = port->name, .description = port->name }))
		out_printf(text, " (0x%016" PRIx64 ")", port->guid);
	if (port->number)
		out_printf(text, " port %u", port->number);
	if (port->label)
		out_printf(text, " (cage %s)", port->label);
}

/* "gpu01" if all are adapters of that host. */
static bool describe_host(struct out *text, const event_ports *ports)
{
	const char *first = ports->items[0].name;
	size_t length = strcspn(first, " ");

	FOR_EACH(port, ports)
		if (port->number || !first[length] || strncmp(port->name, first, length + 1) != 0 ||
		    has_default_name(&(struct node){ .name = port->name, .description = port->name }))
			return false;
	out_printf(text, "%.*s (%zu adapters)", (int)length, first, ports->count);
	return true;
}

static void describe_ports(struct out *text, const event_ports *ports, bool is_link)
{
	if (ports->count > 1 && describe_host(text, ports))
		return;
	for (size_t at = 0; at < MIN(ports->count, PORTS_NAMED); at++) {
		out_str(text, !at ? "" : is_link ? " <-> " : ", ");
		describe_port(text, &ports->items[at]);
	}
	if (ports->count > PORTS_NAMED)
		out_printf(text, " and %zu more", ports->count - PORTS_NAMED);
}

void event_describe_place(struct out *text, const struct event *event)
{
	size_t links = event->links.count / 2;

	describe_ports(text, &event->ports, event->is_link);
	if (links)
		out_printf(text, "%s%zu link%s", event->ports.count ? " with " : "", links, plural(links));
}

static void begin_part(struct out *text, size_t start)
{
	out_str(text, text->used > start ? "; " : "");
}

static void describe_value(struct out *text, const struct event *event, struct event_value value)
{
	if (value_known(value.number))
		out_printf(text, "%" PRIu64 "%s", value.number.number, event_is(event, "width-changed") ? "x" : "");
	else
		out_str(text, value.text ?: "none");
}

/* The one link-down of a link that goes or comes is the event itself. */
static bool is_worth_telling(const struct event *event, const struct event_gain *gain)
{
	return event_is(event, EVENT_ERRORS) || gain->gain > 1 || gain_counter(gain) != COUNTER_LINK_DOWNED;
}

static void describe_gain(struct out *text, const struct event_gain *gain)
{
	const struct field *field = gain_counter(gain) == COUNTER_COUNT ? NULL : counter_field(gain_counter(gain));
	bool is_more = gain->was_cleared || gain->is_saturated;

	out_printf(text, "%s%" PRIu64 " %s%s", is_more ? "at least " : "", gain->gain,
		   field && field->noun ? field->noun : gain->counter,
		   field && field->noun && gain->gain != 1 ? "s" : "");
}

static void describe_gains(struct out *text, size_t start, const struct event *event, unsigned end)
{
	bool is_first = true;

	FOR_EACH(gain, &event->gains) {
		if (gain->end != end || !is_worth_telling(event, gain))
			continue;
		if (is_first)
			begin_part(text, start);
		out_str(text, is_first ? "" : ", ");
		describe_gain(text, gain);
		is_first = false;
	}
	if (!is_first && event->is_link)
		out_printf(text, " at %s", event->ports.items[end].name);
}

static void describe_length(struct out *text, size_t start, const struct event *event)
{
	bool is_finding = event->rule;

	if (event->until == event->time && !is_finding)
		return;
	begin_part(text, start);
	if (event->until == STILL_OPEN) {
		out_str(text, "still so");
		return;
	}
	out_str(text, event_is(event, EVENT_UNWATCHED) ? "nobody watched for " : is_finding ? "for " : "over ");
	out_span(text, event->until - event->time);
}

void event_describe(struct out *text, const struct event *event)
{
	size_t start = text->used;

	if (event->rule) {
		out_printf(text, "%s, ", event->severity ?: "");
		describe_length(text, text->used, event);
		out_printf(text, ". %s", event->message ?: "");
		return;
	}
	if (event_has_values(event)) {
		describe_value(text, event, event->old);
		out_str(text, " -> ");
		describe_value(text, event, event->new);
	} else if (event->old_ports.count) {
		out_str(text, event->is_link ? "was at " : "in place of ");
		describe_port(text, &event->old_ports.items[event->old_ports.count - 1]);
	}
	if (event->message) {
		begin_part(text, start);
		out_str(text, event->message);
	}
	for (unsigned end = 0; end < 2 && !event->links.count; end++)
		describe_gains(text, start, event, end);
	if (event->reason) {
		begin_part(text, start);
		out_printf(text, "reason: %s", event->reason);
	}
	describe_length(text, start, event);
}

void events_print_text(struct out *out, const struct events *events)
{
	AUTO(out) struct out text = { 0 }, details = { 0 };

	FOR_EACH(at, &events->list) {
		const struct event *event = *at;

		text.used = details.used = 0;
		out_local_time(&text, event->time);
		out_printf(&text, "  %-16s  ", event->rule ?: event->name);

		size_t place = text.used;

		event_describe_place(&text, event);
		event_describe(&details, event);
		out_printf(&text, "%s%s", text.used > place && details.used ? ": " : "", out_string(&details));
		out_text(out, out_string(&text));
		out_char(out, '\n');
	}
}
