#include "fields/place.h"

static bool takes_port_number(const struct record *record)
{
	return record == &port_info.record || record == &port_info_extended.record || record == &mlnx_port_info.record;
}

uint32_t place_modifier(const struct record *record, bool is_switch, struct place place)
{
	uint32_t switch_port = is_switch ? place.port : 0;

	if (takes_port_number(record))
		return place.port;
	if (record == &pkey_table.record)
		return switch_port << 16 | place.index;
	if (record == &sl_to_vl_table.record)
		return is_switch ? place.index << 8 | place.port : 0;
	if (record == &vl_arbitration_table.record)
		return place.index << 16 | switch_port;
	return place.index;
}

struct place place_of_modifier(const struct record *record, bool is_switch, uint8_t end_port, uint32_t modifier)
{
	uint8_t low = modifier, second = modifier >> 8, third = modifier >> 16;

	if (takes_port_number(record))
		return (struct place){ low ?: end_port };
	if (record == &pkey_table.record)
		return (struct place){ is_switch ? third : end_port, modifier & UINT16_MAX };
	if (record == &sl_to_vl_table.record)
		return is_switch ? (struct place){ low, second } : (struct place){ end_port };
	if (record == &vl_arbitration_table.record)
		return (struct place){ is_switch ? low : end_port, modifier >> 16 };
	if (record == &guid_table.record)
		return (struct place){ end_port, modifier };
	if (record == &sm_info.record)
		return (struct place){ end_port };
	return (struct place){ 0, modifier };
}
