#include "fields/place.h"
#include "source/image/agent.h"
#include "source/image/builder.h"

static void answer_forwarding(struct image *image, struct image_node *node, uint32_t block, struct image_answer *answer)
{
	if (!node->forwarding && !image->is_file)
		image_route(image);

	const struct forwarding *table = node->forwarding;

	if (!table) {
		image_answer_lacking(image, answer);
	} else if (block >= table->blocks) {
		memset(image_answer_data(answer), NO_ROUTE, LIDS_IN_BLOCK);
	} else {
		image_answer_reading(answer, &(struct reading){ .record = &linear_forwarding_table.record,
								.bytes = table->ports + block * LIDS_IN_BLOCK,
								.state = table->states[block] });
	}
}

/* A made-up image stores only the tables that differ from what a subnet manager sets by default. */
static bool answer_default_table(const struct image_port *port, const struct record *record, uint32_t index,
				 uint8_t *data)
{
	static const uint8_t eight_lanes[] = { 0x01, 0x23, 0x45, 0x67, 0x01, 0x23, 0x45, 0x67 };

	if (record == &pkey_table.record)
		field_put(&pkey_table.pkey, data, index ? 0 : UINT16_MAX);
	else if (record == &guid_table.record)
		field_put(&guid_table.guid, data, index ? 0 : port->guid);
	else if (record == &sl_to_vl_table.record)
		memcpy(data, eight_lanes, sizeof(eight_lanes));
	else
		return record == &vl_arbitration_table.record || record == &multicast_forwarding_table.record;
	return true;
}

/* In a Set of PortInfo, zero in these fields means "no change". */
static void set_port_info(struct image *image, struct image_port *port, const uint8_t *wanted)
{
	static const struct field *const unless_zero[] = {
		&port_info.width_enabled,      &port_info.speed_enabled, &port_info.speed_ext_enabled,
		&port_info.speed_ext2_enabled, &port_info.state,	 &port_info.physical_state,
		&port_info.down_default_state, &port_info.mtu,		 &port_info.operational_vls,
	};
	static const struct field *const always[] = { &port_info.lid, &port_info.sm_lid, &port_info.lmc };

	for (size_t at = 0; at < COUNT_OF(unless_zero); at++)
		if (field_get(unless_zero[at], wanted))
			image_put(image, port, unless_zero[at], field_get(unless_zero[at], wanted));
	for (size_t at = 0; at < COUNT_OF(always); at++)
		image_put(image, port, always[at], field_get(always[at], wanted));
	if (field_get(&port_info.physical_state, wanted) == PHYSICAL_DISABLED) {
		image_unplug(image, port);
		image_put(image, port, &port_info.physical_state, PHYSICAL_DISABLED);
	}
}

/* Some fields depend on the way by which the request came. */
static void note_arrival(struct image_port *arrival, const struct record *record, uint8_t *data)
{
	if (record == &node_info.record) {
		field_put(&node_info.local_port, data, arrival->number);
		field_put(&node_info.port_guid, data, image_end_port(arrival)->guid);
	} else if (record == &port_info.record) {
		field_put(&port_info.local_port, data, arrival->number);
	}
}

void image_answer_smp(const struct image_question *question, struct image_answer *answer)
{
	struct image *image = question->image;
	struct image_node *node = question->port->node;
	const struct record *record = record_asked_for(question->mad);
	uint8_t *data = image_answer_data(answer);

	if (node->faults.m_key && node->faults.m_key != field_get(&smp_header.m_key, question->mad)) {
		answer->kind = DELIVERY_TIMEOUT;
		return;
	}
	if (!record) {
		image_answer_lacking(image, answer);
		return;
	}

	struct place place =
		place_of_modifier(record, node->type == NODE_TYPE_SWITCH, image_end_port(question->port)->number,
				  field_get(&mad_header.modifier, question->mad));

	if (place.port > node->port_count) {
		answer->status = STATUS_BAD_VALUE;
		return;
	}

	struct image_port *port = &node->ports[place.port];

	if (record == &port_info.record && field_get(&mad_header.method, question->mad) == METHOD_SET)
		set_port_info(image, port, data);

	const struct reading *reading = readings_find(port->readings, record, place.index);

	if (!reading && record == &multicast_forwarding_table.record)
		reading = readings_find(port->readings, record, MULTICAST_OTHER_BLOCKS);
	memset(data, 0, SMP_ROUTE_AT - MAD_DATA_AT);
	if (reading)
		image_answer_reading(answer, reading);
	else if (record == &linear_forwarding_table.record)
		answer_forwarding(image, node, place.index, answer);
	else if (image->is_file || !answer_default_table(port, record, place.index, data))
		image_answer_lacking(image, answer);
	note_arrival(question->port, record, data);
}
