#include "compat/perfquery/perfquery.h"

#include <inttypes.h>

#include "base/parse.h"
#include "context/command.h"

enum { ADDRESS_AT, PORTS_AT, MASK_AT };

struct options {
	const struct option_row *group; /* its data is the record */
	const struct record *fec_layout;
	bool all_ports, loop_ports, reset_after_read, reset_only;
};

static void perf_job_cleanup(struct perf_job *job)
{
	FOR_EACH(port, &job->ports) {
		mad_reply_cleanup(&port->counters);
		mad_reply_cleanup(&port->reset);
	}
	free(job->ports.items);
	target_node_cleanup(&job->node);
}

static bool scan_range(const char **cursor, uint64_t *first, uint64_t *last)
{
	if (!scan_uint(cursor, 0, first))
		return false;
	*last = *first;
	if (**cursor != '-')
		return true;
	++*cursor;
	return scan_uint(cursor, 0, last) && *first <= *last;
}

/* A port that is named twice counts once, or it would be twice in a sum. */
static int parse_ports(struct perf_job *job, const char *text, struct error *error)
{
	bool is_listed[ALL_PORTS + 1] = { false };
	const char *at = text;
	uint64_t first, last;

	do {
		if (!scan_range(&at, &first, &last) || last > ALL_PORTS || (*at && *at != ','))
			return fail_usage(error, "'%s' is not a list of ports from 0 to %d, such as 3 or 1,4,9-12",
					  text, ALL_PORTS);
		for (uint64_t number = first; number <= last; number++) {
			if (!is_listed[number])
				PUSH(&job->ports, (struct perf_port){ number });
			is_listed[number] = true;
		}
	} while (*at++);
	if (is_listed[ALL_PORTS] && job->ports.count > 1)
		return fail_usage(error, "port %d stands for all ports, so it cannot be in the list '%s'", ALL_PORTS,
				  text);
	return 0;
}

static int check_options(const struct options *options, const struct record *group, struct error *error)
{
	if (options->fec_layout && group != &fec_lane_counters.record)
		return fail_usage(error, "--fec-layout goes with --extended_speeds (-T)");
	if (group == &samples_control.record && (options->reset_after_read || options->reset_only))
		return fail_usage(error, "--smplctl has no counters to reset");
	return 0;
}

static int open_node(struct perf_job *job, struct context *context, struct error *error)
{
	struct mad_target target;

	if (context->operand_count > ADDRESS_AT) {
		if (context_target(context, context->operands[ADDRESS_AT], &target, error))
			return -1;
		return target_node_open(&job->node, context, &target, error);
	}

	struct engine *engine = context_engine(context, error);

	if (!engine)
		return -1;

	const struct local_port *local = &engine_source(engine)->local;

	if (!local->lid)
		return fail(error, "%s port %u has no LID: is a subnet manager running?", local->device, local->number);
	target = target_of_lid(local->lid);
	return target_node_open(&job->node, context, &target, error);
}

static uint8_t default_port(const struct perf_job *job, const struct options *options)
{
	if (job->node.context->operand_count == 0 && !(options->all_ports && options->loop_ports))
		return engine_source(job->node.engine)->local.number;
	return options->all_ports ? ALL_PORTS : 0;
}

static int choose_ports(struct perf_job *job, const struct options *options, struct error *error)
{
	bool by_fec_mode = job->group == &fec_lane_counters.record && job->capabilities & PMA_HAS_RS_FEC &&
			   !options->fec_layout && !options->reset_only;
	bool can_sum = !options->loop_ports && job->group != &samples_control.record;

	if (!job->ports.count)
		PUSH(&job->ports, (struct perf_port){ default_port(job, options) });
	job->as_sum = can_sum && options->all_ports && job->ports.count > 1;
	if (job->ports.items[0].number == ALL_PORTS &&
	    (!can_sum || by_fec_mode || !(job->capabilities & PMA_HAS_ALL_PORTS))) {
		job->as_sum = can_sum;
		if (perf_add_every_port(job, error))
			return -1;
	}
	FOR_EACH(port, &job->ports)
		port->layout = options->fec_layout ?: job->group;
	return by_fec_mode ? perf_find_fec_layouts(job, error) : 0;
}

/* With no mask given, all of CounterSelect, and of CounterSelect2 what the agent has. */
static int choose_mask(const struct perf_job *job, uint64_t *mask, struct error *error)
{
	uint64_t counters = pma_selectable(job->group, job->capabilities);

	if (job->group == &fec_lane_counters.record)
		counters |= pma_selectable(&rs_fec_counters.record, job->capabilities);
	if (!*mask)
		*mask = counters | field_maximum(record_field(job->group, "counter_select"));
	if (!(*mask & counters))
		return fail(error,
			    "the mask 0x%" PRIx64 " selects none of the counters of %s that %s has (0x%" PRIx64 ")",
			    *mask, job->group->name, target_text(&job->node.address).text, counters);
	return 0;
}

static int verdict(const struct perf_job *job, bool resets, struct error *error)
{
	size_t failed = 0;

	FOR_EACH(port, &job->ports)
		failed += !reading_ok(resets ? &port->reset.reading : &port->counters.reading);
	return failed ? fail(error, "%zu of %zu ports not %s", failed, job->ports.count, resets ? "reset" : "read") : 0;
}

static int read_and_reset(struct perf_job *job, const struct options *options, uint64_t mask, struct error *error)
{
	struct context *context = job->node.context;
	bool resets = options->reset_after_read || options->reset_only;

	if (job->group == &port_counters_extended.record && !(job->capabilities & PMA_HAS_EXTENDED))
		context_warn(context, "%s does not claim to have extended counters",
			     target_text(&job->node.address).text);
	if ((resets && choose_mask(job, &mask, error)) || perf_read(job, error))
		return -1;
	/* Counters are reset only once their values are safely out. */
	if (!options->reset_only && (perf_print(job, error) || out_finish(context->out, error)))
		return -1;
	if (resets && perf_reset(job, mask, error))
		return -1;
	if (options->reset_only && context->global.json)
		perf_print_resets(job);
	return verdict(job, resets, error);
}

static int run_perfquery(struct context *context, const void *given, struct error *error)
{
	const struct options *options = given;
	AUTO(perf_job) struct perf_job job = { .group = options->group ? options->group->data : &port_counters.record };
	uint64_t mask = 0;

	if (check_options(options, job.group, error))
		return -1;
	if (context->operand_count > PORTS_AT && parse_ports(&job, context->operands[PORTS_AT], error))
		return -1;
	if (context->operand_count > MASK_AT && parse_uint("the reset mask", context->operands[MASK_AT], 1,
							   pma_widest_selection(job.group) ?: UINT16_MAX, &mask, error))
		return -1;
	if (open_node(&job, context, error) || perf_read_capabilities(&job, error) ||
	    choose_ports(&job, options, error))
		return -1;
	return read_and_reset(&job, options, mask, error);
}

static int parse_group(void *given, const struct option_row *row, UNUSED const char *text, struct error *error)
{
	struct options *options = given;

	if (options->group && options->group != row)
		return fail_usage(error, "--%s and --%s are two groups of counters: ask for one at a time",
				  options->group->name, row->name);
	options->group = row;
	return 0;
}

static int parse_fec_layout(void *given, const struct option_row *row, const char *text, struct error *error)
{
	struct options *options = given;

	if (strcmp(text, "rs") == 0)
		options->fec_layout = &rs_fec_counters.record;
	else if (strcmp(text, "plain") == 0)
		options->fec_layout = &fec_lane_counters.record;
	else
		return fail_usage(error, "--%s takes rs or plain, not '%s'", row->name, text);
	return 0;
}

#define GROUP(rows_) PARSED_BY(parse_group), .data = &(rows_).record

static const struct option_row rows[] = {
	{ "extended", 'x', GROUP(port_counters_extended), .help = "The 64-bit counters" },
	{ "xmtsl", 'X', GROUP(xmit_data_by_sl), .help = "Data sent, by service level" },
	{ "rcvsl", 'S', GROUP(rcv_data_by_sl), .help = "Data received, by service level" },
	{ "xmtdisc", 'D', GROUP(xmit_discard_details), .help = "Why packets were dropped" },
	{ "rcverr", 'E', GROUP(rcv_error_details), .help = "What was wrong with received packets" },
	{ "extended_speeds", 'T', GROUP(fec_lane_counters), .help = "Lane and FEC counters" },
	{ "oprcvcounters", GROUP(op_rcv_counters), .help = "Traffic received with the sampled opcode" },
	{ "flowctlcounters", GROUP(flow_control_counters), .help = "Flow control packets" },
	{ "vloppackets", GROUP(vl_op_packets), .help = "Packets with the sampled opcode, by virtual lane" },
	{ "vlopdata", GROUP(vl_op_data), .help = "Data with the sampled opcode, by virtual lane" },
	{ "vlxmitflowctlerrors", GROUP(vl_flow_update_errors), .help = "Missed credit updates, by virtual lane" },
	{ "vlxmitcounters", GROUP(vl_xmit_wait), .help = "Ticks spent waiting to send, by virtual lane" },
	{ "swportvlcong", GROUP(vl_congestion), .help = "Packets dropped for congestion, by virtual lane" },
	{ "rcvcc", GROUP(rcv_congestion), .help = "Congestion marks received" },
	{ "slrcvfecn", GROUP(rcv_fecn_by_sl), .help = "Forward congestion marks, by service level" },
	{ "slrcvbecn", GROUP(rcv_becn_by_sl), .help = "Backward congestion marks, by service level" },
	{ "xmitcc", GROUP(xmit_congestion), .help = "Time of congestion" },
	{ "vlxmittimecc", GROUP(vl_xmit_congestion), .help = "Time of congestion, by virtual lane" },
	{ "smplctl", 'c', GROUP(samples_control), .help = "The settings of the port's sampler" },
	{ "fec-layout", 0, "rs|plain", PARSED_BY(parse_fec_layout),
	  .help = "With -T: take this layout, and send no SMP to learn the FEC mode" },
	{ "all_ports", 'a', INTO(struct options, all_ports), .help = "Sum the ports given, or all at the address" },
	{ "loop_ports", 'l', INTO(struct options, loop_ports), .help = "Show each port instead of their sum" },
	{ "reset_after_read", 'r', INTO(struct options, reset_after_read), .help = "Reset the counters once printed" },
	{ "Reset_only", 'R', INTO(struct options, reset_only), .help = "Reset the counters and print nothing" },
	{ 0 },
};

static void describe(struct out *out)
{
	out_str(out, "Without an ADDRESS it reads the local port. PORTS is such as 3 or 1,4,9-12; 255 is all.\n"
		     "RESET_MASK picks the counters to reset: CounterSelect, with CounterSelect2 from bit 16.\n");
}

const struct command perfquery_command = {
	.name = "perfquery",
	.family = REPLACED_DIAG,
	.operands = "[ADDRESS [PORTS [RESET_MASK]]]",
	.max_operands = 3,
	.summary = "read or reset the counters of a node's ports",
	.example = "-x 18 1",
	.describe = describe,
	OPTIONS(rows, struct options),
	.without = "DK",
	.run = run_perfquery,
};
