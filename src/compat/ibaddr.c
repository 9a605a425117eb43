/* ibaddr: the GID and the LIDs of a port. */
#include "base/parse.h"
#include "compat/target_node.h"
#include "context/command.h"

enum { ADDRESS_AT, PORT_AT };

struct options {
	bool gid, lids, decimal_lids;
};

struct addresses {
	struct value prefix, guid, first_lid, last_lid;
};

static int read_addresses(struct target_node *node, uint8_t port, struct addresses *addresses, struct error *error)
{
	target_node_ask(node, &port_info.record, port);

	const struct reading *identity = target_node_get(node, &node_info.record, 0, error);
	const struct reading *info = identity ? target_node_get(node, &port_info.record, port, error) : NULL;

	if (!info)
		return -1;

	struct value lid = field_read(&port_info.lid, info, 0), lmc = field_read(&port_info.lmc, info, 0);

	*addresses = (struct addresses){
		.prefix = field_read(&port_info.gid_prefix, info, 0),
		.guid = field_read(&node_info.port_guid, identity, 0),
		.first_lid = lid,
		.last_lid = value_known(lmc) ? (struct value){ lid.state, lid.number + lids_with_lmc(lmc.number) - 1 }
					     : lmc,
	};
	return 0;
}

/* NULL if a file lacks a part of it. */
static const char *gid_text(struct out *text, const struct addresses *addresses)
{
	uint8_t gid[16] = { 0 };

	if (!value_known(addresses->prefix) || !value_known(addresses->guid))
		return NULL;
	bits_put(gid, 0, 64, addresses->prefix.number);
	bits_put(gid, 64, 64, addresses->guid.number);
	out_gid(text, gid);
	return out_string(text);
}

static void out_lid(struct out *out, const char *label, struct value lid, bool is_decimal)
{
	out_str(out, label);
	if (value_known(lid))
		out_printf(out, is_decimal ? "%u" : "0x%x", (unsigned)lid.number);
	else
		out_str(out, "???");
}

static void print_line(struct out *out, const struct options *options, const struct addresses *addresses)
{
	AUTO(out) struct out gid = { 0 };
	bool wants_lids = options->lids || options->decimal_lids;

	if (options->gid || !wants_lids)
		out_printf(out, "GID %s ", gid_text(&gid, addresses) ?: "???");
	if (wants_lids || !options->gid) {
		out_lid(out, "LID start ", addresses->first_lid, options->decimal_lids);
		out_lid(out, " end ", addresses->last_lid, options->decimal_lids);
	}
	out_char(out, '\n');
}

static void print_json(const struct target_node *node, const struct addresses *addresses)
{
	AUTO(out) struct out gid = { 0 };
	struct json json = target_node_begin_json(node, NO_PORT);

	json_put_string(&json, "gid", gid_text(&gid, addresses));
	json_put_count(&json, "first_lid", addresses->first_lid);
	json_put_count(&json, "last_lid", addresses->last_lid);
	json_end_document(&json);
}

static int run_ibaddr(struct context *context, const void *options, struct error *error)
{
	AUTO(target_node) struct target_node node = { 0 };
	struct mad_target target = { .directed = true };
	struct addresses addresses;
	uint64_t port = 0;

	if (context->operand_count > PORT_AT &&
	    parse_uint("the port", context->operands[PORT_AT], 0, ALL_PORTS - 1, &port, error))
		return -1;
	if (context->operand_count == 0)
		context->fabric.address_kind = ADDRESS_ROUTE; /* the local port answers with no link and no LID */
	else if (context_target(context, context->operands[ADDRESS_AT], &target, error))
		return -1;
	if (target_node_open(&node, context, &target, error) || read_addresses(&node, port, &addresses, error))
		return -1;
	if (context->global.json)
		print_json(&node, &addresses);
	else
		print_line(context->out, options, &addresses);
	return 0;
}

static const struct option_row rows[] = {
	{ "gid_show", 'g', INTO(struct options, gid), .help = "Show the GID" },
	{ "lid_show", 'l', INTO(struct options, lids), .help = "Show the range of LIDs" },
	{ "Lid_show", 'L', INTO(struct options, decimal_lids), .help = "Show the range of LIDs in decimal" },
	{ 0 },
};

static void describe(struct out *out)
{
	out_str(out, "Without an ADDRESS it shows the local port.\n");
}

const struct command ibaddr_command = {
	.name = "ibaddr",
	.family = REPLACED_DIAG,
	.operands = "[ADDRESS [PORT]]",
	.max_operands = 2,
	.summary = "show the GID and the LIDs of a port",
	.example = "-D 0,1",
	.describe = describe,
	OPTIONS(rows, struct options),
	.without = "KL",
	.run = run_ibaddr,
};
