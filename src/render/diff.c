#include "render/diff.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/escape.h"
#include "render/findings.h"

static void describe_port(struct out *text, const struct port *port)
{
	out_str(text, port->node->name);
	if (port->number)
		out_printf(text, " port %u", port->number);
	else
		out_printf(text, " (0x%016" PRIx64 ")", port->node->guid);
}

static void describe_errors(struct out *text, const struct change *change)
{
	const char *separator = ": at the first end,";

	for (enum counter counter = 0; counter < COUNTER_COUNT; counter++) {
		struct rise rise = error_rise(change->old_ports[0], change->ports[0], counter);

		if (!rise.gain.number)
			continue;
		out_printf(text, "%s %s +", change->ports[1] || *separator == ',' ? separator : ":",
			   counter_field(counter)->key);
		out_uint(text, rise.gain.number);
		if (rise.was_cleared || rise.gain.state == VALUE_SATURATED)
			out_printf(text, " or more (%s)", rise.was_cleared ? "it was cleared" : "saturated");
		separator = ",";
	}
}

static void describe_details(struct out *text, const struct change *change)
{
	if (change->kind == CHANGE_ERRORS) {
		describe_errors(text, change);
	} else if (change->kind == CHANGE_LINK_MOVED) {
		out_str(text, ": was at ");
		describe_port(text, change->old_ports[1]);
	} else if (change->kind == CHANGE_NODE_REPLACED) {
		out_str(text, ": in place of ");
		describe_port(text, change->old_ports[0]);
	} else if (change->kind == CHANGE_NODE_UNSEEN || change->kind == CHANGE_NODE_SEEN) {
		out_printf(text, ": the %s sweep could not see that far",
			   change->kind == CHANGE_NODE_SEEN ? "old" : "new");
	} else if (change_has_numbers(change)) {
		const char *unit = change->kind == CHANGE_WIDTH ? "x" : "";

		out_printf(text, ": %u%s -> %u%s", change->old.number, unit, change->new.number, unit);
	} else if (change->old.text || change->new.text) {
		out_printf(text, ": %s -> %s", change->old.text ?: "none", change->new.text ?: "none");
	}
}

void diff_print_text(struct out *out, const struct diff *diff)
{
	AUTO(out) struct out text = { 0 };

	FOR_EACH(change, &diff->changes) {
		text.used = 0;
		describe_port(&text, change->ports[0]);
		if (change->ports[1]) {
			out_str(&text, " <-> ");
			describe_port(&text, change->ports[1]);
		}
		describe_details(&text, change);
		out_printf(out, "%-14s ", change_name(change));
		out_text(out, out_string(&text));
		out_char(out, '\n');
	}
}

static void put_ports(struct json *json, const char *key, const struct port *const ports[2])
{
	json_begin_array(json, key);
	for (size_t at = 0; at < 2 && ports[at]; at++)
		json_put_fabric_port(json, NULL, ports[at]);
	json_end_array(json);
}

static void put_errors(struct json *json, const struct change *change)
{
	json_begin_array(json, "counters");
	for (enum counter counter = 0; counter < COUNTER_COUNT; counter++) {
		struct rise rise = error_rise(change->old_ports[0], change->ports[0], counter);

		if (!rise.gain.number)
			continue;
		json_begin_object(json, NULL);
		json_put_string(json, "counter", counter_field(counter)->key);
		json_put_uint(json, "gain", rise.gain.number);
		json_put_real(json, "interval_seconds", in_seconds(MAX(rise.interval, 0)));
		json_put_bool(json, "cleared", rise.was_cleared);
		json_put_bool(json, "saturated", rise.gain.state == VALUE_SATURATED);
		json_end_object(json);
	}
	json_end_array(json);
}

static void put_change(struct json *json, const struct change *change)
{
	json_begin_object(json, NULL);
	json_put_string(json, "change", change_name(change));
	put_ports(json, "ports", change->ports);
	if (change->kind == CHANGE_ERRORS)
		put_errors(json, change);
	else if (change->old_ports[0])
		put_ports(json, "old_ports", change->old_ports);
	if (change_has_numbers(change)) {
		json_put_uint(json, "old", change->old.number);
		json_put_uint(json, "new", change->new.number);
	} else if (change->old.text || change->new.text) {
		json_put_string(json, "old", change->old.text);
		json_put_string(json, "new", change->new.text);
	}
	json_end_object(json);
}

void diff_print_json(struct out *out, const struct diff *diff, bool is_complete)
{
	struct json json = json_begin_document(out);

	json_put_bool(&json, "complete", is_complete);
	json_begin_array(&json, "changes");
	FOR_EACH(change, &diff->changes)
		put_change(&json, change);
	json_end_array(&json);
	json_end_document(&json);
}
