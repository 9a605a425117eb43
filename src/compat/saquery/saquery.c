/* saquery's command line. */
#include "compat/saquery/filters.h"
#include "compat/saquery/nodes.h"
#include "compat/saquery/queries.h"
#include "context/command.h"

struct options {
	int query;
	const char *sm_key;
	const char *lid_pair, *gid_pair, *slid, *dlid, *sgid, *dgid, *service_id, *reversible, *path_count, *qos_class;
	const char *mlid, *mgid, *port_gid, *qkey, *scope, *join_state, *proxy_join;
	const char *pkey, *sl, *mtu, *rate, *packet_lifetime, *traffic_class, *flow_label, *hop_limit;
};

#define CHOOSES(id) INTO(struct options, query), .choice = (id)
#define FILTER(member, ...) INTO(struct options, member), .data = (&(const struct filter){ __VA_ARGS__ })
#define OF_PATH(key, set) FILTER(key, set, &path_record.key, NULL)
#define OF_MEMBER(key, set) FILTER(key, set, NULL, &member_record.key)
#define OF_BOTH(key, set) FILTER(key, set, &path_record.key, &member_record.key)

/* Filters are applied in this order, so that one for a single field overrides what a pair has set. */
static const struct option_row option_rows[] = {
	{ "p", 'p', CHOOSES(QUERY_PATHS), .help = "List paths, as PR does" },
	{ "x", 'x', CHOOSES(QUERY_LINKS), .help = "List links, as LR does" },
	{ "c", 'c', CHOOSES(QUERY_CLASS_INFO), .help = "Show what the SA supports, as CPI does" },
	{ "S", 'S', CHOOSES(QUERY_SERVICES), .help = "List services, as SR does" },
	{ "I", 'I', CHOOSES(QUERY_SUBSCRIPTIONS), .help = "List subscriptions to events, as IIR does" },
	{ "N", 'N', CHOOSES(MODE_NODES), .help = "List all nodes, or those with a name" },
	{ "list", 'D', CHOOSES(MODE_ADAPTERS), .help = "List the LIDs and names of adapters" },
	{ "L", 'L', CHOOSES(MODE_LIDS_OF_NAME), .help = "Print the LIDs of a name" },
	{ "l", 'l', CHOOSES(MODE_LID_OF_NAME), .help = "Print the first LID of a name" },
	{ "G", 'G', CHOOSES(MODE_GUIDS_OF_NAME), .help = "Print the port GUIDs of a name" },
	{ "O", 'O', CHOOSES(MODE_NAME_OF_LID), .help = "Print the name of a LID" },
	{ "U", 'U', CHOOSES(MODE_NAME_OF_GUID), .help = "Print the name of a port GUID" },
	{ "s", 's', CHOOSES(MODE_SM_PORTS), .help = "List the ports that run a subnet manager, or have it disabled" },
	{ "g", 'g', CHOOSES(MODE_GROUPS), .help = "List multicast groups" },
	{ "m", 'm', CHOOSES(MODE_MEMBERS), .help = "List the members of all groups, or of one multicast LID" },
	{ "smkey", 0, "KEY", INTO(struct options, sm_key),
	  .help = "The SA's key; anything but a number prompts for it" },

	{ "src-to-dst", 0, "SRC:DST", FILTER(lid_pair, set_lid_pair, &path_record.slid),
	  .help = "List the paths between two LIDs or names" },
	{ "sgid-to-dgid", 0, "GID-GID", FILTER(gid_pair, set_gid_pair, &path_record.sgid),
	  .help = "List the paths between two GIDs" },
	{ "sgid", 0, "GID", OF_PATH(sgid, set_gid), .help = "Paths from this GID" },
	{ "dgid", 0, "GID", OF_PATH(dgid, set_gid), .help = "Paths to this GID" },
	{ "service_id", 0, "ID", OF_PATH(service_id, set_number), .help = "Paths for this service" },
	{ "reversible", 'r', "0|1", OF_PATH(reversible, set_number), .help = "Paths that also work backwards" },
	{ "numb_path", 'n', "COUNT", OF_PATH(path_count, set_number),
	  .help = "At most so many paths between two ports" },
	{ "qos_class", 'Q', "CLASS", OF_PATH(qos_class, set_number), .help = "Paths of this QoS class" },

	{ "mlid", 0, "LID", OF_MEMBER(mlid, set_number), .help = "Groups with this multicast LID" },
	{ "mgid", 0, "GID", OF_MEMBER(mgid, set_gid), .help = "Groups with this multicast GID" },
	{ "gid", 0, "GID", OF_MEMBER(port_gid, set_gid), .help = "Groups that this port has joined" },
	{ "qkey", 'q', "KEY", OF_MEMBER(qkey, set_key), .help = "Groups with this Q_Key; x prompts for it" },
	{ "scope", 0, "SCOPE", OF_MEMBER(scope, set_number), .help = "Groups with this scope" },
	{ "join_state", 'J', "MASK", OF_MEMBER(join_state, set_number), .help = "Members of this kind" },
	{ "proxy_join", 'X', "0|1", OF_MEMBER(proxy_join, set_proxy_join), .help = "Members joined by another port" },

	{ "pkey", 0, "KEY", OF_BOTH(pkey, set_key), .help = "Paths or groups in this partition; x prompts for it" },
	{ "sl", 0, "SL", OF_BOTH(sl, set_number), .help = "Paths or groups with this service level" },
	{ "mtu", 'M', "MTU", OF_BOTH(mtu, set_selected),
	  .help = "Paths or groups by MTU: 2048, '>=2048', or a raw byte" },
	{ "rate", 'R', "RATE", OF_BOTH(rate, set_selected),
	  .help = "Paths or groups by rate: 400G, '<400G', or a raw byte" },
	{ "pkt_lifetime", 0, "LIFE", OF_BOTH(packet_lifetime, set_selected),
	  .help = "Paths or groups by the exponent of their lifetime: =18, '<18', or a raw byte" },
	{ "tclass", 'T', "CLASS", OF_BOTH(traffic_class, set_number), .help = "Paths or groups of this traffic class" },
	{ "flow_label", 'F', "LABEL", OF_BOTH(flow_label, set_number), .help = "Paths or groups with this flow label" },
	{ "hop_limit", 'H', "HOPS", OF_BOTH(hop_limit, set_number), .help = "Paths or groups with this hop limit" },

	{ "slid", 0, "LID", OF_PATH(slid, set_lid), .help = "Paths from this LID or name" },
	{ "dlid", 0, "LID", OF_PATH(dlid, set_lid), .help = "Paths to this LID or name" },
	{ 0 },
};

static void describe(struct out *out)
{
	out_str(out, "Queries (NR if none is given). A LID may be a node's name, and any part may be empty:\n");
	for (const struct query *query = queries; query < queries + QUERY_COUNT; query++) {
		if (!query->alias)
			continue;
		out_printf(out, "  %-6s %s", query->alias, query->record->name);
		for (unsigned operand = 0; operand < MOST_OPERANDS && query->operands[operand][0]; operand++) {
			const struct field *const *parts = query->operands[operand];

			for (const struct field *const *part = parts; *part; part++)
				out_printf(out, "%s%s", part == parts ? " [" : "/", (*part)->key);
			out_char(out, ']');
		}
		out_char(out, '\n');
	}
}

/* An option chooses the query, or else the first operand. That may also repeat what an option has said. */
static const struct query *take_query(const struct options *options, char ***operands)
{
	enum query_id chosen = options->query ?: options->lid_pair || options->gid_pair ? QUERY_PATHS : QUERY_NONE;
	enum query_id named = **operands ? query_named(**operands) : QUERY_NONE;

	if (named && (!chosen || chosen == named)) {
		++*operands;
		return &queries[named];
	}
	return &queries[chosen ?: QUERY_NODES];
}

static int take_operands(struct inquiry *inquiry, char **operands, struct error *error)
{
	const struct query *query = inquiry->query;

	if (query->needs_subject && !*operands)
		return fail_usage(error, "the %s to look for is missing", query->subject);
	if (query->subject && *operands)
		inquiry->operand = *operands++;
	for (unsigned at = 0; at < MOST_OPERANDS && query->operands[at][0] && *operands; at++)
		if (set_operand(inquiry->context, &inquiry->filters, query->operands[at], *operands++, error))
			return -1;
	return *operands ? fail_usage(error, "unexpected argument '%s' for a %s", *operands, query->record->name) : 0;
}

static int run(struct context *context, const void *given, struct error *error)
{
	const struct options *options = given;
	char **operands = context->operands;
	const struct query *query = take_query(options, &operands);
	struct inquiry inquiry = { context, query, { query->record } };

	context->fabric.sm_key = options->sm_key;
	if (set_filters(context, &inquiry.filters, option_rows, options, error) ||
	    take_operands(&inquiry, operands, error))
		return -1;
	return query->run(&inquiry, error);
}

const struct command saquery_command = {
	.name = "saquery",
	.family = REPLACED_DIAG,
	.operands = "[QUERY] [NAME | LID[/PORT...] | GUID]...",
	.max_operands = 1 + MOST_OPERANDS,
	.summary = "ask the subnet administrator for nodes, ports, links, paths and groups",
	.example = "PR --slid 'gpu01 mlx5_0' --rate '<400G'",
	.describe = describe,
	OPTIONS(option_rows, struct options),
	.without = "DLGsy",
	.run = run,
};
