#include "compat/smpquery/smpquery.h"

#include <inttypes.h>
#include <strings.h>

#include "base/escape.h"
#include "base/parse.h"
#include "context/command.h"
#include "render/fields.h"

enum { DESCRIPTION_COLUMNS = 32 };

struct options {
	bool combined, extended_speeds;
};

static int show(const struct smp_job *job, const char *title, int port, const struct reading *reading,
		uint64_t capabilities)
{
	struct context *context = job->node.context;
	struct field_view view = { reading, capabilities, context->fabric.show_keys };

	if (!reading)
		return -1;
	if (context->global.json) {
		target_node_document(&job->node, port, &view);
	} else {
		target_node_heading(&job->node, title, port);
		out_char(context->out, '\n');
		render_record(context->out, &view);
		target_node_warn_saturated(&job->node, port, &view);
	}
	return 0;
}

static int show_node_info(struct smp_job *job, struct error *error)
{
	return show(job, "Node info", NO_PORT, target_node_get(&job->node, &node_info.record, 0, error), 0);
}

static int show_switch_info(struct smp_job *job, struct error *error)
{
	const struct reading *reading = target_node_get(&job->node, &switch_info.record, 0, error);
	struct error ignored;

	if (reading)
		return show(job, "Switch info", NO_PORT, reading, 0);

	/* A node that has fallen silent is not asked again, so this costs no second wait. */
	const struct reading *info = target_node_get(&job->node, &node_info.record, 0, &ignored);

	if (info && !node_info_is_switch(info))
		return fail(error, "%s is not a switch", target_text(&job->node.address).text);
	return -1;
}

static int show_description(struct smp_job *job, struct error *error)
{
	struct context *context = job->node.context;
	const struct name_map *names = context_name_map(context, error);

	if (!names)
		return -1;
	target_node_ask(&job->node, &node_description.record, 0);

	const struct reading *info = target_node_get(&job->node, &node_info.record, 0, error);
	const struct reading *reading = info ? target_node_get(&job->node, &node_description.record, 0, error) : NULL;
	char description[DESCRIPTION_SIZE + 1] = "";

	if (!reading)
		return -1;
	memcpy(description, reading->bytes, DESCRIPTION_SIZE);

	const char *name = name_map_find(names, field_get(&node_info.node_guid, info->bytes), description);

	if (context->global.json) {
		struct json json = target_node_begin_json(&job->node, NO_PORT);

		json_put_string(&json, "name", name);
		json_put_string(&json, node_description.description.key, description);
		json_end_document(&json);
		return 0;
	}
	out_printf(context->out, "%s:", node_description.description.label);
	out_repeat(context->out, '.', MAX(1, DESCRIPTION_COLUMNS - (ptrdiff_t)text_width(name)));
	out_text(context->out, name);
	out_char(context->out, '\n');
	return 0;
}

/* The old layout has every field as it came, which takes one request. JSON tells which of them are valid. */
static int show_port_info(struct smp_job *job, struct error *error)
{
	uint32_t modifier = job->port | (job->extended_speeds ? PORT_INFO_EXTENDED_SPEEDS : 0);
	uint64_t capabilities = ALL_CAPABILITIES;

	if (job->node.context->global.json && target_node_capabilities(&job->node, job->port, &capabilities, error))
		return -1;
	return show(job, "Port info", job->port, target_node_get(&job->node, &port_info.record, modifier, error),
		    capabilities);
}

static int show_port_info_extended(struct smp_job *job, struct error *error)
{
	uint64_t capabilities;

	if (target_node_capabilities(&job->node, job->port, &capabilities, error))
		return -1;
	if (!(capabilities & PORT_HAS_INFO_EXTENDED))
		return fail(error,
			    "%s does not offer PortInfoExtended: that takes bit 15 of CapabilityMask (0x%" PRIx64
			    ") and bit 1 of CapabilityMask2 (0x%" PRIx64 ")",
			    target_text(&job->node.address).text, capabilities & UINT32_MAX, capabilities >> 32);
	return show(job, "Port info Extended", job->port,
		    target_node_get(&job->node, &port_info_extended.record, job->port, error), 0);
}

static int show_mlnx_port_info(struct smp_job *job, struct error *error)
{
	return show(job, "MLNX ext Port info", job->port,
		    target_node_get(&job->node, &mlnx_port_info.record, job->port, error), 0);
}

static const struct operation {
	const char *name, *alias;
	int (*show)(struct smp_job *job, struct error *error);
	bool takes_port;
} operations[] = {
	{ "NodeInfo", "NI", show_node_info },
	{ "NodeDesc", "ND", show_description },
	{ "PortInfo", "PI", show_port_info, true },
	{ "PortInfoExtended", "PIE", show_port_info_extended, true },
	{ "SwitchInfo", "SI", show_switch_info },
	{ "PKeyTable", "PKeys", show_pkey_table, true },
	{ "SL2VLTable", "SL2VL", show_sl_to_vl_table, true },
	{ "VLArbitration", "VLArb", show_vl_arbitration, true },
	{ "GUIDInfo", "GI", show_guid_table },
	{ "MlnxExtPortInfo", "MEPI", show_mlnx_port_info, true },
};

static const struct operation *operation_named(const char *name)
{
	for (const struct operation *at = operations; at < operations + COUNT_OF(operations); at++)
		if (strcasecmp(at->name, name) == 0 || strcasecmp(at->alias, name) == 0)
			return at;
	return NULL;
}

static void describe(struct out *out)
{
	out_str(out, "Operations, in any letter case:\n");
	for (const struct operation *at = operations; at < operations + COUNT_OF(operations); at++)
		out_printf(out, "  %-17s %-6s ADDRESS%s\n", at->name, at->alias, at->takes_port ? " [PORT]" : "");
}

static int combined_target(struct context *context, struct mad_target *target, struct error *error)
{
	if (context->fabric.address_kind != ADDRESS_LID)
		return fail_usage(error, "--combined starts at a LID: it does not go with --Direct or --Guid");
	if (context->operand_count < 3)
		return fail_usage(error, "--combined takes a LID and a directed route, as in 6 0,12");
	*target = (struct mad_target){ .directed = true };
	if (lid_parse(context->operands[1], &target->lid, error))
		return -1;
	return route_parse(context->operands[2], &target->route, error);
}

static int run_smpquery(struct context *context, const void *given, struct error *error)
{
	const struct options *options = given;
	const struct operation *operation = operation_named(context->operands[0]);
	int port_at = options->combined ? 3 : 2;
	struct mad_target target;
	uint64_t port = 0;

	if (!operation)
		return fail_usage(error, "unknown operation '%s'", context->operands[0]);
	if (context->operand_count > port_at + 1)
		return fail_usage(error, "unexpected argument '%s'", context->operands[port_at + 1]);
	if (context->operand_count > port_at &&
	    parse_uint("the port", context->operands[port_at], 0, ALL_PORTS - 1, &port, error))
		return -1;
	if (options->combined ? combined_target(context, &target, error)
			      : context_target(context, context->operands[1], &target, error))
		return -1;

	struct smp_job job = { .port = port, .extended_speeds = options->extended_speeds };
	int status = target_node_open(&job.node, context, &target, error) ?: operation->show(&job, error);

	target_node_cleanup(&job.node);
	return status;
}

static const struct option_row rows[] = {
	{ "combined", 'c', INTO(struct options, combined),
	  .help = "The address is a LID and a directed route from it" },
	{ "extended", 'x', INTO(struct options, extended_speeds),
	  .help = "Tell the port that the asker knows of extended speeds" },
	{ 0 },
};

const struct command smpquery_command = {
	.name = "smpquery",
	.family = REPLACED_DIAG,
	.operands = "OPERATION ADDRESS [PORT]",
	.min_operands = 2,
	.max_operands = 4,
	.summary = "read one subnet management attribute of a node",
	.example = "-D PortInfo 0,1 16",
	.describe = describe,
	OPTIONS(rows, struct options),
	.run = run_smpquery,
};
