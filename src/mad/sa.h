/* Questions to the subnet administrator. Set a field, and its bit of the component mask follows. */
#pragma once

#include "fields/sa.h"
#include "mad/query.h"

/* With only its record set, it asks for all records. */
struct sa_query {
	const struct record *record;
	uint64_t component_mask;
	uint32_t modifier;
	uint8_t bytes[SA_RECORD_ROOM];
};

/* The field is a row of the record, or of the attribute that it embeds. The number must fit it. */
void sa_query_set(struct sa_query *query, const struct field *field, uint64_t number);

/* For a GID or a text, which is padded with zeros. */
void sa_query_set_bytes(struct sa_query *query, const struct field *field, const void *bytes, size_t size);

/* A GetTable for the master subnet manager. It points into the query. */
struct mad_request sa_request(const struct sa_query *query);

/* Asks and waits. An empty table is no error. */
int sa_ask(struct engine *engine, const struct sa_query *query, struct mad_reply *table, struct error *error);

static inline const uint8_t *sa_record_at(const struct mad_reply *table, size_t index)
{
	return table->reading.bytes + index * table->stride;
}
