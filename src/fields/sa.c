#include "fields/sa.h"

#include <assert.h>

#define ROWS "fields/sa/all.def"
#define LIST sa_records
#include "fields/define.h"

const struct record *sa_embedded(const struct field *field)
{
	static const struct {
		const struct field *holder;
		const struct record *attribute;
	} embedded[] = {
		{ &node_record.node_info, &node_info.record },
		{ &port_info_record.port_info, &port_info.record },
		{ &switch_info_record.switch_info, &switch_info.record },
		{ &sm_info_record.sm_info, &sm_info.record },
		{ &sl_to_vl_record.entries, &sl_to_vl_table.record },
		{ &pkey_record.entries, &pkey_table.record },
		{ &vl_arbitration_record.entries, &vl_arbitration_table.record },
		{ &guid_record.entries, &guid_table.record },
		{ &linear_forwarding_record.entries, &linear_forwarding_table.record },
		{ &multicast_forwarding_record.entries, &multicast_forwarding_table.record },
	};

	for (size_t at = 0; at < COUNT_OF(embedded); at++)
		if (embedded[at].holder == field)
			return embedded[at].attribute;
	return NULL;
}

/* Components are numbered in their order, and so is each reserved gap. XDR's speeds lie in such a gap. */
static unsigned components_before(const struct record *attribute, const struct field *field)
{
	unsigned count = 0, end = 0;

	for (const struct field *row = attribute->fields; row < field; row++) {
		if (row->needs == PORT_HAS_EXTENDED_SPEEDS2)
			continue;
		count += 1 + (row->offset > end);
		end = row->offset + row->width;
	}
	return count + (field->offset > end && field->needs != PORT_HAS_EXTENDED_SPEEDS2);
}

struct field sa_field(const struct record *record, const struct field *field)
{
	struct field placed = *field;

	FOR_EACH_FIELD(holder, record) {
		const struct record *attribute = sa_embedded(holder);

		if (attribute && record_has(attribute, field)) {
			placed.offset += holder->offset;
			placed.select = holder->select + components_before(attribute, field);
			return placed;
		}
	}
	assert(record_has(record, field));
	return placed;
}

uint64_t sa_component_mask(const struct record *record, const struct field *field)
{
	struct field placed = sa_field(record, field);
	uint64_t mask = field_select_mask(&placed);

	/* A path's service ID took the place of two reserved words. */
	return field == &path_record.service_id ? mask | mask << 1 : mask;
}

const struct field *sa_selector(const struct field *field)
{
	static const struct field *const selected[] = {
		&path_record.mtu,   &path_record.rate,	 &path_record.packet_lifetime,
		&member_record.mtu, &member_record.rate, &member_record.packet_lifetime,
	};

	for (size_t at = 0; at < COUNT_OF(selected); at++)
		if (selected[at] == field)
			return field - 1;
	return NULL;
}

double sa_magnitude(const struct field *field, uint64_t code)
{
	if (!field->names)
		return code;
	return strtod(value_name(field->names, code) ?: "NAN", NULL);
}
