#include "mad/sa.h"

void sa_query_set(struct sa_query *query, const struct field *field, uint64_t number)
{
	struct field placed = sa_field(query->record, field);

	field_put(&placed, query->bytes, number);
	query->component_mask |= sa_component_mask(query->record, field);
}

void sa_query_set_bytes(struct sa_query *query, const struct field *field, const void *bytes, size_t size)
{
	uint8_t *place = query->bytes + sa_field(query->record, field).offset / 8;

	memset(place, 0, field->width / 8);
	memcpy(place, bytes, MIN(size, field->width / 8U));
	query->component_mask |= sa_component_mask(query->record, field);
}

struct mad_request sa_request(const struct sa_query *query)
{
	return (struct mad_request){
		.record = query->record,
		.method = METHOD_GET_TABLE,
		.modifier = query->modifier,
		.component_mask = query->component_mask,
		.payload = query->bytes,
	};
}

int sa_ask(struct engine *engine, const struct sa_query *query, struct mad_reply *table, struct error *error)
{
	struct mad_request request = sa_request(query);

	return mad_query(engine, &request, table, error);
}
