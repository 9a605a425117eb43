#include "compat/routes/owners.h"

#include "access/fabric.h"
#include "access/sweep.h"
#include "base/escape.h"
#include "mad/sa.h"

/* Asking a port itself costs about as much as this many records of the SA's table. */
enum { RECORDS_FOR_ONE_PORT = 16 };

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
	owner->lid_count = lids_with_lmc(lmc);
	for (unsigned lid = owner->base_lid; lid < owner->base_lid + owner->lid_count && lid <= owners->top; lid++)
		owners->by_lid[lid] = owner;
}

static void add_owner(struct lid_owners *owners, struct lid_owner found, unsigned lmc)
{
	struct lid_owner *owner = arena_allocate(&owners->arena, sizeof(*owner));
	AUTO(out) struct out label = { 0 };

	*owner = found;
	owner->name = arena_copy(&owners->arena, found.name);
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

static void add_node(struct lid_owners *owners, const uint8_t *info, const uint8_t *text, unsigned lid, unsigned lmc)
{
	uint64_t guid = field_get(&node_info.node_guid, info);
	char description[DESCRIPTION_SIZE + 1] = { 0 };

	memcpy(description, text, DESCRIPTION_SIZE);
	if (lid)
		add_owner(owners,
			  (struct lid_owner){ guid, field_get(&node_info.port_guid, info),
					      field_get(&node_info.node_type, info), lid,
					      .name = name_map_find(owners->names, guid, description) },
			  lmc);
}

static void take_nodes(void *owners, void *context, const struct mad_reply *reply)
{
	if (reply->reading.status == STATUS_NO_MANAGER)
		context_warn(context, "naming the LIDs by a sweep: " NO_MANAGER_CAUSE);
	for (size_t at = 0; reading_ok(&reply->reading) && at < reply->count; at++) {
		const uint8_t *record = sa_record_at(reply, at);

		add_node(owners, field_bytes(&node_record.node_info, record),
			 field_bytes(&node_record.description, record), field_get(&node_record.lid, record), 0);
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

static void ask_sa(struct lid_owners *owners, struct context *context, struct engine *engine,
		   const struct record *record)
{
	struct sa_query query = { record };
	struct mad_request request = sa_request(&query);

	request.done = record == &node_record.record ? take_nodes : take_ports;
	request.owner = owners;
	request.subject = context;
	engine_submit(engine, &request);
}

/* Its subject is a list of what the port has said so far. */
static void take_attribute(void *owner, void *subject, const struct mad_reply *reply)
{
	struct lid_owners *owners = owner;
	struct stored_reading **said = subject;

	readings_store(said, &owners->arena, &reply->reading);

	const struct reading *info = readings_find(*said, &node_info.record, 0);
	const struct reading *text = readings_find(*said, &node_description.record, 0);
	const struct reading *port = readings_find(*said, &port_info.record, 0);

	if (reading_ok(info) && reading_ok(text) && reading_ok(port))
		add_node(owners, info->bytes, text->bytes, field_get(&port_info.lid, port->bytes),
			 field_get(&port_info.lmc, port->bytes));
}

static void ask_port(struct lid_owners *owners, struct engine *engine, unsigned lid)
{
	static const struct record *const records[] = { &node_info.record, &node_description.record,
							&port_info.record };
	struct stored_reading **said = arena_allocate(&owners->arena, sizeof(struct stored_reading *));

	for (size_t at = 0; at < COUNT_OF(records); at++)
		engine_submit(engine, &(struct mad_request){ records[at], target_of_lid(lid), .done = take_attribute,
							     .owner = owners, .subject = said });
}

/* The first from this one on that has a route and no owner; 0 if there is none. */
static unsigned ownerless_lid(const struct lid_owners *owners, const struct switch_table *table, unsigned lid)
{
	for (lid = MAX(lid, MAX(table->first_lid, 1u)); lid <= table->last_lid; lid++) {
		struct value port = table_port(table, lid);

		if (value_known(port) && port.number <= table->port_count && !lid_owner(owners, lid))
			return lid;
	}
	return 0;
}

/* The switch has answered by its LID if it was asked so: then the ports will too. */
static bool is_quicker_to_ask_ports(const struct switch_table *table)
{
	return table->first_lid <= table->last_lid && !table->runs->target.directed &&
	       (table->last_lid - table->first_lid + 1) * RECORDS_FOR_ONE_PORT <
		       field_get(&switch_info.linear_top, table->info->bytes);
}

int lid_owners_for_table(struct lid_owners *owners, struct context *context, const struct switch_table *table,
			 struct error *error)
{
	/* A NodeRecord has only the first of a port's LIDs. */
	static const struct record *const records[] = { &node_record.record, &port_info_record.record };
	struct engine *engine = context_engine(context, error);

	if (!is_quicker_to_ask_ports(table))
		engine_ping_sa(engine);
	if (engine_run(engine, error))
		return -1;
	for (unsigned lid = 0; is_quicker_to_ask_ports(table) && (lid = ownerless_lid(owners, table, lid + 1));)
		ask_port(owners, engine, lid);
	if (engine_run(engine, error))
		return -1;
	for (size_t at = 0; at < COUNT_OF(records) && ownerless_lid(owners, table, 0); at++) {
		ask_sa(owners, context, engine, records[at]);
		if (engine_run(engine, error))
			return -1;
	}
	if (!ownerless_lid(owners, table, 0))
		return 0;

	AUTO(fabric) struct fabric *fabric = context_sweep(context, (struct sweep_options){ 0 }, error);

	if (!fabric)
		return -1;
	lid_owners_from_fabric(owners, fabric);
	return 0;
}
