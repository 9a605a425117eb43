#include "fabric/physical/registers.h"

bool node_takes_vendor_mads(const struct node *node)
{
	return node->kind != NODE_AGGREGATION && has_vendor_class(node_value(node, &node_info.vendor_id).number);
}

bool node_has_registers(const struct node *node)
{
	return node_value(node, &general_info.has_registers).number;
}

unsigned port_local_number(const struct port *port)
{
	if (!node_is_switch(port->node))
		return ADAPTER_LOCAL_PORT;

	const struct reading *map = readings_find_field(port->readings, &port_map.port);

	return reading_ok(map) ? map->modifier : 0;
}

static enum value_state reason_for_lack(const struct port *port, const struct record *record)
{
	const struct node *node = port->node;
	struct value vendor = node_value(node, &node_info.vendor_id);
	struct value has_registers = node_value(node, &general_info.has_registers);
	const struct reading *map = readings_find_field(port->readings, &port_map.port);
	unsigned other_kind = node_is_switch(node) ? ONLY_ADAPTERS : ONLY_SWITCHES;

	if (!value_known(vendor))
		return vendor.state;
	if (!node_takes_vendor_mads(node) || record->only & other_kind || value_is(has_registers, 0))
		return VALUE_UNSUPPORTED;
	if (!value_known(has_registers))
		return has_registers.state;
	return map && !reading_ok(map) ? map->state : VALUE_NOT_ASKED;
}

struct reading register_at(const struct port *port, const struct record *record)
{
	const struct reading *reading = readings_find_field(port->readings, record->fields);

	if (record->scope == OF_PORT && (port_is_internal(port) || (record->only & ONLY_LINKS && port_is_down(port))))
		return (struct reading){ record, .state = VALUE_UNSUPPORTED };
	/* What a node gave before it fell silent is no longer so. */
	if (record != &general_info.record && !node_has_registers(port->node))
		reading = NULL;
	return reading ? *reading : (struct reading){ record, .state = reason_for_lack(port, record) };
}

struct value register_value(const struct reading *reading, const struct field *first, unsigned number)
{
	struct field field = nth_field(first, number);

	return field_read(&field, reading, 0);
}

void register_text(char *text, size_t size, const struct reading *reading, const struct field *first, unsigned number)
{
	struct field field = nth_field(first, number);
	size_t length = 0;

	if (value_known(field_read(&field, reading, 0))) {
		const char *start = (const char *)field_bytes(&field, reading->bytes), *end = start + field.width / 8;

		/* A revision has its padding in front. Other texts end at a NUL, whatever follows. */
		while (start < end && (*start == ' ' || (!*start && first == &module_info.revision)))
			start++;
		length = strnlen(start, MIN((size_t)(end - start), size - 1));
		while (length && start[length - 1] == ' ')
			length--;
		memcpy(text, start, length);
	}
	text[length] = '\0';
}
