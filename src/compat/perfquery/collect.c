#include "compat/perfquery/perfquery.h"
#include "fields/link.h"

enum { HAS_FEC_MODE = 1 }; /* in PortInfoExtended's CapabilityMask */

int perf_read_capabilities(struct perf_job *job, struct error *error)
{
	AUTO(mad_reply) struct mad_reply reply = { 0 };

	if (mad_query(job->node.engine, &(struct mad_request){ &class_port_info.record, job->node.address }, &reply,
		      error))
		return -1;
	job->capabilities = class_capabilities(&reply.reading);
	return 0;
}

int perf_add_every_port(struct perf_job *job, struct error *error)
{
	const struct reading *info = target_node_get(&job->node, &node_info.record, 0, error);
	unsigned first = 1;

	if (!info)
		return fail_within(error, "cannot count the ports (give them as a range, such as 1-36)");
	if (node_info_is_switch(info)) {
		const struct reading *details = target_node_get(&job->node, &switch_info.record, 0, error);

		if (!details)
			return -1;
		first = !field_get(&switch_info.enhanced_port0, details->bytes);
	}
	job->ports.count = 0;
	for (unsigned number = first; number <= field_get(&node_info.port_count, info->bytes); number++)
		PUSH(&job->ports, (struct perf_port){ number });
	return job->ports.count ? 0 : fail(error, "%s says that it has no ports", target_text(&job->node.address).text);
}

static const struct record *layout_of_mode(struct context *context, uint8_t port, const struct reading *extended)
{
	if (!extended || !(field_get(&port_info_extended.capability_mask, extended->bytes) & HAS_FEC_MODE)) {
		context_warn(context, "port %u does not tell its FEC mode: assuming no RS-FEC (see --fec-layout)",
			     port);
		return &fec_lane_counters.record;
	}

	unsigned mode = field_get(&port_info_extended.fec_mode, extended->bytes);

	if (!value_name(port_info_extended.fec_mode.names, mode))
		context_warn(context, "port %u is in the unknown FEC mode %u: assuming RS-FEC (see --fec-layout)", port,
			     mode);
	return fec_is_reed_solomon(mode) ? &rs_fec_counters.record : &fec_lane_counters.record;
}

int perf_find_fec_layouts(struct perf_job *job, struct error *error)
{
	bool tells_mode[ALL_PORTS + 1];
	uint64_t capabilities;

	FOR_EACH(port, &job->ports) {
		if (target_node_capabilities(&job->node, port->number, &capabilities, error))
			return fail_within(error, "cannot learn the FEC mode (--fec-layout does without it)");
		tells_mode[port->number] = capabilities & PORT_HAS_INFO_EXTENDED;
	}
	FOR_EACH(port, &job->ports)
		if (tells_mode[port->number])
			target_node_ask(&job->node, &port_info_extended.record, port->number);
	FOR_EACH(port, &job->ports) {
		const struct reading *extended = NULL;

		if (tells_mode[port->number])
			extended = target_node_get(&job->node, &port_info_extended.record, port->number, error);
		if (extended || !tells_mode[port->number]) {
			port->layout = layout_of_mode(job->node.context, port->number, extended);
		} else {
			port->layout = NULL;
			context_warn(job->node.context, "cannot learn the FEC mode of port %u (see --fec-layout): %s",
				     port->number, error->message);
		}
	}
	return 0;
}

static void warn_if_failed(const struct perf_job *job, const char *verb, uint8_t port, const struct reading *reading)
{
	if (reading->record && !reading_ok(reading))
		context_warn(job->node.context, "cannot %s %s of %s port %u: %s", verb, reading->record->name,
			     target_text(&job->node.address).text, port,
			     reading->status == STATUS_BAD_VALUE ? "no such port" : mad_cause(reading));
}

int perf_read(struct perf_job *job, struct error *error)
{
	FOR_EACH(port, &job->ports)
		if (port->layout)
			mad_collect(job->node.engine,
				    &(struct mad_request){ port->layout, job->node.address, .port = port->number },
				    &port->counters);
	if (engine_run(job->node.engine, error))
		return -1;
	FOR_EACH(port, &job->ports)
		warn_if_failed(job, "read", port->number, &port->counters.reading);
	return 0;
}

int perf_reset(struct perf_job *job, uint64_t mask, struct error *error)
{
	uint8_t payload[MAD_SIZE] = { 0 };
	struct mad_request request = { job->group, job->node.address, .method = METHOD_SET, .payload = payload };

	pma_put_selection(job->group, payload, mask);
	engine_forget_silence(job->node.engine);
	FOR_EACH(port, &job->ports) {
		request.port = port->number;
		if (reading_ok(&port->counters.reading))
			mad_collect(job->node.engine, &request, &port->reset);
	}
	if (engine_run(job->node.engine, error))
		return -1;
	FOR_EACH(port, &job->ports)
		warn_if_failed(job, "reset", port->number, &port->reset.reading);
	return 0;
}
