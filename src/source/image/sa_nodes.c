/* The SA's records of nodes, their ports, their links and their tables. */
#include "source/image/sa_agent.h"

enum { POSITION_SHIFT = 28 };

#define FOR_EACH_PORT_OF(port, end) for (struct image_port *port = (end); port <= last_port_of(end); port++)

static bool is_switch(const struct image_port *port)
{
	return port->node->type == NODE_TYPE_SWITCH;
}

/* A switch's port 0 stands for all its ports; an adapter's port for itself. */
static struct image_port *last_port_of(struct image_port *end)
{
	return is_switch(end) ? end + end->node->port_count : end;
}

/* Each of these records starts with the LID. */
static void start(struct sa_table *table, struct image_port *end)
{
	sa_table_start(table, true);
	sa_table_put(table, table->record->fields, sa_lid_of(end));
}

/* Each but the link's ends with what it embeds. */
static bool put_last(struct sa_table *table, struct image_port *end, struct place place)
{
	const struct field *holder = &table->record->fields[table->record->count - 1];

	return sa_table_put_attribute(table, holder, sa_embedded(holder), end, place);
}

static void offer_with(struct sa_table *table, struct image_port *end, struct place place)
{
	if (put_last(table, end, place))
		sa_table_offer(table);
}

static void offer_without_key(struct sa_table *table, const struct field *key)
{
	struct field placed = sa_field(table->record, key);

	if (!table->is_trusted)
		field_put(&placed, table->bytes, 0);
	sa_table_offer(table);
}

/* A description that was not read stays empty: to mark it unknown would hide those of all other nodes. */
void sa_offer_node(struct sa_table *table, struct image_port *end)
{
	start(table, end);
	sa_table_put_attribute(table, &node_record.description, &node_description.record, end, (struct place){ 0 });
	if (sa_table_put_attribute(table, &node_record.node_info, &node_info.record, end, (struct place){ 0 }))
		sa_table_offer(table);
}

void sa_offer_ports(struct sa_table *table, struct image_port *end)
{
	sa_table_waive(table, &port_info_record.options);
	FOR_EACH_PORT_OF(port, end)
	{
		if (!sa_table_allows(table, &port_info_record.port, port->number))
			continue;
		start(table, end);
		sa_table_put(table, &port_info_record.port, port->number);
		if (put_last(table, end, (struct place){ port->number }))
			offer_without_key(table, &port_info.m_key);
	}
}

void sa_offer_switch(struct sa_table *table, struct image_port *end)
{
	start(table, end);
	if (is_switch(end))
		offer_with(table, end, (struct place){ 0 });
}

void sa_offer_manager(struct sa_table *table, struct image_port *end)
{
	struct value mask =
		field_read(&port_info.capability_mask, readings_find(end->readings, &port_info.record, 0), 0);

	start(table, end);
	if ((!value_known(mask) || mask.number & PORT_IS_SM) && put_last(table, end, (struct place){ end->number }))
		offer_without_key(table, &sm_info.sm_key);
}

void sa_offer_links(struct sa_table *table, struct image_port *end)
{
	sa_table_waive(table, &link_record.to_lid);
	FOR_EACH_PORT_OF(port, end)
	{
		if (!port->peer || !sa_table_allows_port(table, &link_record.to_lid, image_end_port(port->peer)))
			continue;
		start(table, end);
		sa_table_put(table, &link_record.from_port, port->number);
		sa_table_put(table, &link_record.to_port, port->peer->number);
		sa_table_put(table, &link_record.to_lid, sa_lid_of(port->peer));
		sa_table_offer(table);
	}
}

/* The blocks of a table whose size is in a field of the port. A file that lacks the field cannot tell. */
static unsigned blocks_for(struct sa_table *table, const struct image_port *port, const struct field *size,
			   const struct record *block)
{
	struct value entries = field_read(size, readings_find_field(port->readings, size), ALL_CAPABILITIES);

	table->lacks |= !value_known(entries);
	return howmany(entries.number, table_entries(block));
}

/* The port's row is NULL in a record that has none. */
static void offer_block(struct sa_table *table, struct image_port *port, const struct field *port_row,
			const struct field *block_row, unsigned block)
{
	if (!sa_table_allows(table, block_row, block) || (port_row && !sa_table_allows(table, port_row, port->number)))
		return;
	start(table, port);
	sa_table_put(table, block_row, block);
	if (port_row)
		sa_table_put(table, port_row, port->number);
	offer_with(table, image_end_port(port), (struct place){ port->number, block });
}

void sa_offer_guids(struct sa_table *table, struct image_port *end)
{
	for (unsigned block = 0; block < blocks_for(table, end, &port_info.guid_capacity, &guid_table.record); block++)
		offer_block(table, end, NULL, &guid_record.block, block);
}

void sa_offer_pkeys(struct sa_table *table, struct image_port *end)
{
	if (!table->is_trusted && !table->image->is_file) {
		table->answer->status = STATUS_SA_INVALID;
		return;
	}
	FOR_EACH_PORT_OF(port, end)
	{
		const struct field *size =
			port == end ? &node_info.partition_capacity : &switch_info.partition_capacity;

		for (unsigned block = 0; block < blocks_for(table, end->node->ports, size, &pkey_table.record); block++)
			offer_block(table, port, &pkey_record.port, &pkey_record.block, block);
	}
}

void sa_offer_sl_to_vl(struct sa_table *table, struct image_port *end)
{
	FOR_EACH_PORT_OF(out, end)
	for (unsigned in = 0; in <= (is_switch(end) ? end->node->port_count : 0); in++)
		offer_block(table, out, &sl_to_vl_record.out_port, &sl_to_vl_record.in_port, in);
}

void sa_offer_vl_arbitration(struct sa_table *table, struct image_port *end)
{
	FOR_EACH_PORT_OF(port, end)
	{
		for (unsigned is_high = 0; is_high < 2; is_high++) {
			const struct field *size = is_high ? &port_info.vl_high_capacity : &port_info.vl_low_capacity;
			unsigned blocks = blocks_for(table, port, size, &vl_arbitration_table.record);

			for (unsigned block = 0; block < MIN(blocks, 2); block++)
				offer_block(table, port, &vl_arbitration_record.port, &vl_arbitration_record.block,
					    1 + 2 * is_high + block);
		}
	}
}

void sa_offer_linear_forwarding(struct sa_table *table, struct image_port *end)
{
	const struct forwarding *forwarding = end->node->forwarding;
	unsigned blocks = forwarding ? forwarding->blocks : image_get(end, &switch_info.linear_top) / LIDS_IN_BLOCK + 1;

	for (unsigned block = 0; is_switch(end) && block < blocks; block++)
		offer_block(table, end, NULL, &linear_forwarding_record.block, block);
}

void sa_offer_multicast_forwarding(struct sa_table *table, struct image_port *end)
{
	const struct record *record = &multicast_forwarding_table.record;

	table->lacks |= is_switch(end) && !readings_find(end->readings, record, MULTICAST_OTHER_BLOCKS);
	for (const struct stored_reading *stored = end->readings; stored; stored = stored->next) {
		uint32_t modifier = stored->reading.modifier;

		if (stored->reading.record != record || modifier == MULTICAST_OTHER_BLOCKS)
			continue;
		start(table, end);
		sa_table_put(table, &multicast_forwarding_record.position, modifier >> POSITION_SHIFT);
		sa_table_put(table, &multicast_forwarding_record.block, modifier);
		offer_with(table, end, (struct place){ 0, modifier });
	}
}
