#include "compat/routes/owners.h"

#include "base/escape.h"
#include "context/access.h"
#include "context/sweep.h"
#include "mad/sa.h"

/* For more LIDs than this, the SA is asked for all its records at once. */
enum { LIDS_ASKED_SINGLY = 16 };

struct lid_owners lid_owners_new(const struct name_map *names, unsigned top)
{
	return (struct lid_owners){ .names = names,
				    .top = top,
				    .by_lid = allocate(top + 1, sizeof(struct lid_owner *)) };
}

void lid_owners_cleanup(struct lid_owners *owners)
{
	arena_cleanup(&owners->arena);
	free(owners->by_lid);
}

static void spread_over_lids(struct lid_owners *owners, struct lid_owner *owner, unsigned lmc)
{
	owner->lid_count = BIT(lmc);
	for (unsigned lid = owner->base_lid; lid < owner->base_lid + owner->lid_count && lid <= owners->top; lid++)
		owners->by_lid[lid] = owner;
}

static void add_owner(struct lid_owners *owners, struct lid_owner found, unsigned lmc)
{
	struct lid_owner *owner = arena_allocate(&owners->arena, sizeof(*owner));
	AUTO(out) struct out label = { 0 };

	*owner = found;
	owner->name = arena_text(&owners->arena, found.name, strlen(found.name));
	out_str(&label, ": (");
	out_str(&label, value_name(node_info.node_type.names, owner->node_type) ?: "?");
	out_str(&label, " portguid ");
	out_guid(&label, owner->port_guid);
	out_str(&label, ": '");
	out_text(&label, owner->name);
	out_str(&label, "')");
	owner->label = arena_text(&owners->arena, label.data, label.used);
	owner->label_length = label.used;
	spread_over_lids(owners, owner, lmc);
}

void lid_owners_from_fabric(struct lid_owners *owners, const struct fabric *fabric)
{
	for (unsigned lid = 1; lid <= owners->top; lid++) {
		const struct port *port = fabric_port_of_lid(fabric, lid);

		if (!port || port_lid(port).number != lid)
			continue;

		const struct node *node = port->node;

		add_owner(owners,
			  (struct lid_owner){
				  node->guid, port->guid, node_value(node, &node_info.node_type).number, lid,
				  .name = name_map_find(owners->names, node->guid, node->description ?: "<unknown>") },
			  port_value(port, &port_info.lmc).number);
	}
}

static void take_nodes(void *owner, UNUSED void *subject, const struct mad_reply *reply)
{
	struct lid_owners *owners = owner;

	for (size_t at = 0; reading_ok(&reply->reading) && at < reply->count; at++) {
		const uint8_t *record = sa_record_at(reply, at), *info = field_bytes(&node_record.node_info, record);
		uint64_t guid = field_get(&node_info.node_guid, info);
		unsigned lid = field_get(&node_record.lid, record);
		char description[DESCRIPTION_SIZE + 1] = { 0 };

		memcpy(description, field_bytes(&node_record.description, record), DESCRIPTION_SIZE);
		if (lid)
			add_owner(owners,
				  (struct lid_owner){ guid, field_get(&node_info.port_guid, info),
						      field_get(&node_info.node_type, info), lid,
						      .name = name_map_find(owners->names, guid, description) },
				  0);
	}
}

static void take_ports(void *owners, UNUSED void *subject, const struct mad_reply *reply)
{
	for (size_t at = 0; reading_ok(&reply->reading) && at < reply->count; at++) {
		const uint8_t *record = sa_record_at(reply, at);
		struct lid_owner *owner = lid_owner(owners, field_get(&port_info_record.end_port_lid, record));

		if (owner && (owner->node_type != NODE_TYPE_SWITCH || !field_get(&port_info_record.port, record)))
			spread_over_lids(owners, owner,
					 field_get(&port_info.lmc, field_bytes(&port_info_record.port_info, record)));
	}
}

static void ask_sa(struct lid_owners *owners, struct engine *engine, const struct sa_query *query)
{
	struct mad_request request = sa_request(query);

	request.done = query->record == &node_record.record ? take_nodes : take_ports;
	request.owner = owners;
	engine_submit(engine, &request);
}

static void ask_nodes(struct lid_owners *owners, struct engine *engine, const struct switch_table *table)
{
	struct sa_query query = { &node_record.record };

	if (table->last_lid >= table->first_lid + LIDS_ASKED_SINGLY) {
		ask_sa(owners, engine, &query);
		return;
	}
	for (unsigned lid = MAX(table->first_lid, 1u); lid <= table->last_lid; lid++) {
		sa_query_set(&query, &node_record.lid, lid);
		ask_sa(owners, engine, &query);
	}
}

static bool lacks_owners(const struct lid_owners *owners, const struct switch_table *table)
{
	for (unsigned lid = MAX(table->first_lid, 1u); lid <= table->last_lid; lid++) {
		struct value port = table_port(table, lid);

		if (value_known(port) && port.number <= table->port_count && !lid_owner(owners, lid))
			return true;
	}
	return false;
}

int lid_owners_for_table(struct lid_owners *owners, struct context *context, const struct switch_table *table,
			 struct error *error)
{
	struct engine *engine = context_engine(context, error);

	ask_nodes(owners, engine, table);
	if (engine_run(engine, error))
		return -1;
	if (!lacks_owners(owners, table))
		return 0;

	/* A NodeRecord has only the first of a port's LIDs. */
	ask_sa(owners, engine, &(struct sa_query){ &port_info_record.record });
	if (engine_run(engine, error))
		return -1;
	if (!lacks_owners(owners, table))
		return 0;

	AUTO(fabric) struct fabric *fabric = context_sweep(context, (struct sweep_options){ 0 }, error);

	if (!fabric)
		return -1;
	lid_owners_from_fabric(owners, fabric);
	return 0;
}
