#include <stdio.h>

#include "compat/perfquery/perfquery.h"
#include "render/fields.h"

static void print_heading(const struct perf_job *job, uint8_t port, const struct record *layout)
{
	struct out *out = job->node.context->out;
	unsigned mask = job->capabilities & UINT16_MAX, mask2 = job->capabilities >> 32;
	char title[96];

	if (layout == &port_counters.record) {
		target_node_heading(&job->node, "Port counters", port);
		out_printf(out, " (CapMask: 0x%02X)", mask);
	} else if (layout == &port_counters_extended.record) {
		target_node_heading(&job->node, "Port extended counters", port);
		out_printf(out, " (CapMask: 0x%02X CapMask2: 0x%07X)", mask, mask2);
	} else {
		snprintf(title, sizeof(title), "%s%s%s", layout->name,
			 layout == &rs_fec_counters.record ? " with RS-FEC Active" : "",
			 layout == &samples_control.record ? "" : " counters");
		target_node_heading(&job->node, title, port);
	}
	out_char(out, '\n');
}

/* Scripts expect a number in each line. */
static void print_unsupported(const struct perf_job *job, const struct field *field)
{
	struct context *context = job->node.context;

	render_label(context->out, field->label);
	out_str(context->out, "0\n");
}

static void print_port(const struct perf_job *job, uint8_t port, const struct reading *reading)
{
	/* Few agents claim QP1Dropped, though they count it. */
	struct field_view view = { reading, job->capabilities | PMA_HAS_QP1_DROPPED };
	bool omits_unsupported = reading->record == &port_counters_extended.record;

	if (!reading_ok(reading))
		return;
	print_heading(job, port, reading->record);
	FOR_EACH_FIELD(field, reading->record) {
		if (omits_unsupported && field->needs && !(field->needs & job->capabilities))
			continue;
		if (field_read(field, reading, view.capabilities).state == VALUE_UNSUPPORTED)
			print_unsupported(job, field);
		else
			render_field(job->node.context->out, &view, field);
	}
	target_node_warn_saturated(&job->node, port, &view);
}

static void warn_of_unsupported(const struct perf_job *job)
{
	if (job->group == &port_counters.record && !(job->capabilities & PMA_HAS_XMIT_WAIT))
		context_warn(job->node.context, "%s does not count %s: its 0 means nothing",
			     target_text(&job->node.address).text, port_counters.xmit_wait.label);
}

static void put_port(const struct perf_job *job, struct json *json, uint8_t port, const struct reading *reading)
{
	json_begin_object(json, NULL);
	json_put_uint(json, "port", port);
	json_put_string(json, "state", state_name(reading->state));
	json_put_string(json, "layout", reading->record ? reading->record->key : NULL);
	if (reading_ok(reading)) {
		json_begin_object(json, "counters");
		render_record_json(json, &(struct field_view){ reading, job->capabilities });
		json_end_object(json);
	} else {
		json_put_null(json, "counters");
	}
	json_end_object(json);
}

static struct json begin_ports(const struct perf_job *job)
{
	struct json json = target_node_begin_json(&job->node, NO_PORT);

	json_put_string(&json, "attribute", job->group->name);
	json_put_hex(&json, "capability_mask", job->capabilities & UINT16_MAX, 4);
	json_put_hex(&json, "capability_mask2", job->capabilities >> 32, 8);
	json_begin_array(&json, "ports");
	return json;
}

static void end_ports(struct json *json)
{
	json_end_array(json);
	json_end_document(json);
}

static void print_ports(const struct perf_job *job, const struct perf_port *ports, size_t count)
{
	if (!job->node.context->global.json) {
		for (size_t at = 0; at < count; at++)
			print_port(job, ports[at].number, &ports[at].counters.reading);
		warn_of_unsupported(job);
		return;
	}

	struct json json = begin_ports(job);

	for (size_t at = 0; at < count; at++)
		put_port(job, &json, ports[at].number, &ports[at].counters.reading);
	end_ports(&json);
}

/* The sum as an agent with AllPortSelect would give it: each counter sticks at its maximum. */
static int print_sum(const struct perf_job *job, struct error *error)
{
	const struct record *layout = job->ports.items[0].layout;
	uint8_t bytes[MAD_SIZE] = { 0 }, held[MAD_SIZE];

	memset(held, UINT8_MAX, sizeof(held));
	FOR_EACH(port, &job->ports) {
		const struct reading *reading = &port->counters.reading;

		if (!reading_ok(reading))
			return fail(error, "no sum, as port %u was not read: --loop_ports shows the others",
				    port->number);
		if (port->layout != layout)
			return fail(error, "no sum, as ports %u and %u differ in their FEC mode: use --loop_ports",
				    job->ports.items[0].number, port->number);
		pma_add_counters(reading, bytes);
		pma_put_selection(layout, bytes, pma_selection(layout, reading->bytes));
		for (unsigned at = 0; reading->held && at < layout->size; at++)
			held[at] &= reading->held[at];
	}
	field_put(&pma_selector.port, bytes, ALL_PORTS);
	print_ports(job,
		    &(struct perf_port){ ALL_PORTS, .counters.reading = { layout, bytes, held, .state = VALUE_READ } },
		    1);
	return 0;
}

int perf_print(const struct perf_job *job, struct error *error)
{
	if (job->as_sum)
		return print_sum(job, error);
	print_ports(job, job->ports.items, job->ports.count);
	return 0;
}

void perf_print_resets(const struct perf_job *job)
{
	struct json json = begin_ports(job);

	FOR_EACH(port, &job->ports) {
		json_begin_object(&json, NULL);
		json_put_uint(&json, "port", port->number);
		json_put_bool(&json, "reset", reading_ok(&port->reset.reading));
		json_end_object(&json);
	}
	end_ports(&json);
}
