#include "fields/place.h"

static bool names_port(const struct record *record, bool is_switch)
{
	return record->scope == OF_PORT || (is_switch && record->scope >= OF_SWITCH_PORT);
}

static uint32_t index_mask(const struct record *record, bool is_switch)
{
	return record->scope == OF_PORT_PAIR && !is_switch ? 0 : bits_maximum(record->index_width);
}

uint32_t place_modifier(const struct record *record, bool is_switch, struct place place)
{
	uint32_t port = names_port(record, is_switch) ? place.port : 0;

	return port << record->port_at | (place.index & index_mask(record, is_switch)) << record->index_at;
}

struct place place_of_modifier(const struct record *record, bool is_switch, uint8_t end_port, uint32_t modifier)
{
	uint8_t named = names_port(record, is_switch) ? modifier >> record->port_at : 0;

	return (struct place){ record->scope == OF_NODE ? 0 : named ?: end_port,
			       modifier >> record->index_at & index_mask(record, is_switch) };
}
