#include "compat/saquery/queries.h"

#include <byteswap.h>

#include "base/parse.h"
#include "compat/saquery/filters.h"
#include "compat/saquery/listing.h"
#include "compat/saquery/nodes.h"

static struct listing begin(const struct inquiry *inquiry)
{
	return listing_begin(inquiry->context, inquiry->query->record, inquiry->query->layout);
}

static int list(const struct inquiry *inquiry, const struct mad_reply *table)
{
	AUTO(listing) struct listing listing = begin(inquiry);

	listing_add_all(&listing, table);
	return 0;
}

static int list_table(struct inquiry *inquiry, struct error *error)
{
	AUTO(mad_reply) struct mad_reply table = { 0 };

	return ask(inquiry->context, &inquiry->filters, &table, error) ? -1 : list(inquiry, &table);
}

static const struct mad_request class_info_request = { .record = &class_port_info.record, .class = CLASS_SA };

static int list_class_info(struct inquiry *inquiry, struct error *error)
{
	AUTO(mad_reply) struct mad_reply info = { 0 };
	struct engine *engine = context_engine(inquiry->context, error);

	return !engine || mad_query(engine, &class_info_request, &info, error) ? -1 : list(inquiry, &info);
}

static int list_switches(struct inquiry *inquiry, struct error *error)
{
	AUTO(mad_reply) struct mad_reply info = { 0 }, table = { 0 };
	struct engine *engine = context_engine(inquiry->context, error);

	if (!engine)
		return -1;
	mad_collect(engine, &class_info_request, &info);
	if (ask(inquiry->context, &inquiry->filters, &table, error))
		return -1;
	if (state_is_gap(info.reading.state))
		return mad_require(&info, &class_info_request.target, error);

	AUTO(listing) struct listing listing = begin(inquiry);

	listing.entry.sa_capabilities =
		reading_ok(&info.reading) ? class_capabilities(&info.reading) : ALL_CAPABILITIES;
	listing_add_all(&listing, &table);
	return 0;
}

/* OpenSM answers with the block number in its host's byte order. No port has as many as 256 blocks. */
static int list_pkeys(struct inquiry *inquiry, struct error *error)
{
	AUTO(mad_reply) struct mad_reply table = { 0 };
	bool has_block = inquiry->filters.component_mask & field_select_mask(&pkey_record.block);

	if (ask(inquiry->context, &inquiry->filters, &table, error))
		return -1;
	for (size_t index = 0; index < table.count; index++) {
		uint8_t *bytes = (uint8_t *)table.storage + index * table.stride;
		uint16_t block = field_get(&pkey_record.block, bytes), swapped = bswap_16(block);

		if (has_block ? swapped == field_get(&pkey_record.block, inquiry->filters.bytes) : swapped < block)
			field_put(&pkey_record.block, bytes, swapped);
	}
	return list(inquiry, &table);
}

static int list_sm_ports(struct inquiry *inquiry, struct error *error)
{
	AUTO(mad_reply) struct mad_reply running = { 0 }, disabled = { 0 };
	struct sa_query *query = &inquiry->filters;

	query->modifier = MATCH_CAPABILITIES_AS_SUBSET;
	sa_query_set(query, &port_info.capability_mask, PORT_IS_SM);
	if (ask(inquiry->context, query, &running, error))
		return -1;
	sa_query_set(query, &port_info.capability_mask, PORT_SM_DISABLED);
	if (ask(inquiry->context, query, &disabled, error))
		return -1;

	AUTO(listing) struct listing listing = begin(inquiry);

	listing_heading(&listing, "IsSM ports");
	listing_add_all(&listing, &running);
	listing_heading(&listing, "\nIsSMdisabled ports");
	listing_add_all(&listing, &disabled);
	return 0;
}

static int find_nodes(const struct inquiry *inquiry, struct nodes *nodes, struct error *error)
{
	if (inquiry->operand)
		return nodes_named(inquiry->context, inquiry->operand, nodes, error);
	return nodes_ask(inquiry->context, &inquiry->filters, nodes, error);
}

static int list_found(const struct inquiry *inquiry, struct nodes *nodes)
{
	AUTO(listing) struct listing listing = begin(inquiry);

	for (size_t index = 0; index < nodes->table.count; index++)
		listing_add(&listing, &nodes->table, index, nodes_name(nodes, index));
	return 0;
}

static int list_nodes(struct inquiry *inquiry, struct error *error)
{
	AUTO(nodes) struct nodes nodes = { 0 };

	return find_nodes(inquiry, &nodes, error) ? -1 : list_found(inquiry, &nodes);
}

static int list_first_node(struct inquiry *inquiry, struct error *error)
{
	AUTO(nodes) struct nodes nodes = { 0 };

	if (find_nodes(inquiry, &nodes, error))
		return -1;
	nodes_keep_first(inquiry->context, &nodes, inquiry->operand);
	return list_found(inquiry, &nodes);
}

static int list_adapters(struct inquiry *inquiry, struct error *error)
{
	AUTO(nodes) struct nodes nodes = { 0 };

	if (find_nodes(inquiry, &nodes, error))
		return -1;

	AUTO(listing) struct listing listing = begin(inquiry);

	listing_heading(&listing, "   LID \"name\"\n================");
	for (size_t index = 0; index < nodes.table.count; index++)
		if (nodes_get(&nodes, index, &node_info.node_type) == NODE_TYPE_ADAPTER)
			listing_add(&listing, &nodes.table, index, nodes_name(&nodes, index));
	return 0;
}

static int list_node_with(struct inquiry *inquiry, const struct field *field, struct error *error)
{
	AUTO(nodes) struct nodes nodes = { 0 };
	const char *subject = inquiry->query->subject;
	uint64_t number;

	if (parse_uint(subject, inquiry->operand, 1, field_maximum(field), &number, error))
		return -1;
	sa_query_set(&inquiry->filters, field, number);
	if (nodes_ask(inquiry->context, &inquiry->filters, &nodes, error))
		return -1;
	if (!nodes.table.count)
		return fail(error, "the SA knows no node with the %s %s", subject, inquiry->operand);
	return list_found(inquiry, &nodes);
}

static int list_node_with_lid(struct inquiry *inquiry, struct error *error)
{
	return list_node_with(inquiry, &node_record.lid, error);
}

static int list_node_with_guid(struct inquiry *inquiry, struct error *error)
{
	return list_node_with(inquiry, &node_info.port_guid, error);
}

static int ask_groups(struct inquiry *inquiry, struct mad_reply *table, struct error *error)
{
	if (inquiry->operand && set_number(inquiry->context, &inquiry->filters, &member_record.mlid,
					   inquiry->query->subject, inquiry->operand, error))
		return -1;
	return ask(inquiry->context, &inquiry->filters, table, error);
}

static int list_groups(struct inquiry *inquiry, struct error *error)
{
	AUTO(mad_reply) struct mad_reply groups = { 0 };

	return ask_groups(inquiry, &groups, error) ? -1 : list(inquiry, &groups);
}

static uint64_t member_guid(const struct mad_reply *members, size_t index)
{
	return bits_get(field_bytes(&member_record.port_gid, sa_record_at(members, index)), 64, 64);
}

static int list_members(struct inquiry *inquiry, struct error *error)
{
	struct context *context = inquiry->context;
	AUTO(mad_reply) struct mad_reply members = { 0 };
	AUTO(nodes) struct nodes nodes = { 0 };
	size_t hidden = 0;

	if (ask_groups(inquiry, &members, error))
		return -1;
	for (size_t index = 0; index < members.count; index++)
		hidden += !member_guid(&members, index);
	if (hidden)
		context_warn(context,
			     "the SA names the members of a group only to those who have its key: try --smkey");
	if (hidden < members.count && nodes_ask(context, &(struct sa_query){ &node_record.record }, &nodes, error))
		return -1;
	nodes_sort_by_port_guid(&nodes);

	AUTO(listing)
	struct listing listing = listing_begin(context, &member_record.record,
					       inquiry->operand ? &member_gid_layout : &group_member_layout);

	for (size_t index = 0; index < members.count; index++)
		listing_add(&listing, &members, index, nodes_name_of_port(&nodes, member_guid(&members, index)));
	return 0;
}

/* clang-format off */
#define NAMED(alias, name, layout, run, ...) { alias, &name.record, &layout, run, { __VA_ARGS__ } }
#define MODE(name, layout, run, ...) { NULL, &name.record, &layout, run, __VA_ARGS__ }

const struct query queries[QUERY_COUNT] = {
	[QUERY_CLASS_INFO] = NAMED("CPI", class_port_info, class_info_layout, list_class_info, { NULL }),
	[QUERY_NODES] = NAMED("NR", node_record, node_layout, list_nodes, { &node_record.lid }),
	[QUERY_PORTS] = NAMED("PIR", port_info_record, port_info_layout, list_table,
		{ &port_info_record.end_port_lid, &port_info_record.port, &port_info_record.options }),
	[QUERY_SL_TO_VL] = NAMED("SL2VL", sl_to_vl_record, sl_to_vl_layout, list_table,
		{ &sl_to_vl_record.lid, &sl_to_vl_record.in_port, &sl_to_vl_record.out_port }),
	[QUERY_PKEYS] = NAMED("PKTR", pkey_record, pkey_layout, list_pkeys,
		{ &pkey_record.lid, &pkey_record.port, &pkey_record.block }),
	[QUERY_VL_ARBITRATION] = NAMED("VLAR", vl_arbitration_record, vl_arbitration_layout, list_table,
		{ &vl_arbitration_record.lid, &vl_arbitration_record.port, &vl_arbitration_record.block }),
	[QUERY_SUBSCRIPTIONS] = NAMED("IIR", inform_record, inform_layout, list_table, { &inform_record.subscriber_gid }),
	[QUERY_LINKS] = NAMED("LR", link_record, link_layout, list_table,
		{ &link_record.from_lid, &link_record.from_port }, { &link_record.to_lid, &link_record.to_port }),
	[QUERY_SERVICES] = NAMED("SR", service_record, service_layout, list_table, { NULL }),
	[QUERY_PATHS] = NAMED("PR", path_record, path_layout, list_table, { NULL }),
	[QUERY_MULTICAST] = NAMED("MCMR", member_record, member_layout, list_table, { NULL }),
	[QUERY_LINEAR_FORWARDING] = NAMED("LFTR", linear_forwarding_record, linear_forwarding_layout, list_table,
		{ &linear_forwarding_record.lid, &linear_forwarding_record.block }),
	[QUERY_MULTICAST_FORWARDING] = NAMED("MFTR", multicast_forwarding_record, multicast_forwarding_layout, list_table,
		{ &multicast_forwarding_record.lid, &multicast_forwarding_record.position,
		  &multicast_forwarding_record.block }),
	[QUERY_GUIDS] = NAMED("GIR", guid_record, guid_layout, list_table, { &guid_record.lid, &guid_record.block }),
	[QUERY_SWITCHES] = NAMED("SWIR", switch_info_record, switch_info_layout, list_switches,
		{ &switch_info_record.lid }),
	[QUERY_MANAGERS] = NAMED("SMIR", sm_info_record, sm_info_layout, list_table, { &sm_info_record.lid }),

	[MODE_NODES] = MODE(node_record, node_layout, list_nodes, .subject = "name"),
	[MODE_ADAPTERS] = MODE(node_record, lid_and_name_layout, list_adapters, .subject = "name"),
	[MODE_LIDS_OF_NAME] = MODE(node_record, lid_layout, list_nodes, .subject = "name", true),
	[MODE_LID_OF_NAME] = MODE(node_record, lid_layout, list_first_node, .subject = "name", true),
	[MODE_GUIDS_OF_NAME] = MODE(node_record, port_guid_layout, list_nodes, .subject = "name", true),
	[MODE_NAME_OF_LID] = MODE(node_record, name_layout, list_node_with_lid, .subject = "LID", true),
	[MODE_NAME_OF_GUID] = MODE(node_record, name_layout, list_node_with_guid, .subject = "port GUID", true),
	[MODE_SM_PORTS] = MODE(port_info_record, sm_port_layout, list_sm_ports, .subject = NULL),
	[MODE_GROUPS] = MODE(member_record, group_layout, list_groups, .subject = "multicast LID"),
	[MODE_MEMBERS] = MODE(member_record, group_member_layout, list_members, .subject = "multicast LID"),
};
/* clang-format on */

enum query_id query_named(const char *name)
{
	for (enum query_id id = QUERY_NONE; id < QUERY_COUNT; id++)
		if (queries[id].alias &&
		    (!strcasecmp(name, queries[id].alias) || !strcasecmp(name, queries[id].record->name)))
			return id;
	return QUERY_NONE;
}
