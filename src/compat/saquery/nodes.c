#include "compat/saquery/nodes.h"

#include <inttypes.h>

#include "base/parse.h"

int ask(struct context *context, const struct sa_query *query, struct mad_reply *table, struct error *error)
{
	struct engine *engine = context_engine(context, error);

	if (!engine)
		return -1;
	if (!sa_ask(engine, query, table, error))
		return 0;

	struct error cause = *error;
	bool has_key = context_config(context, error)->sa_key;

	if (has_key && table->reading.state == VALUE_TIMED_OUT)
		return fail(error, "%s; it also keeps silent if the SM_Key is wrong", cause.message);
	if (!has_key && query->record == &pkey_record.record && table->reading.status == STATUS_SA_INVALID)
		return fail(error, "%s; it gives these records only with its key: try --smkey", cause.message);
	return -1;
}

int nodes_ask(struct context *context, const struct sa_query *query, struct nodes *nodes, struct error *error)
{
	nodes->map = context_name_map(context, error);
	return nodes->map ? ask(context, query, &nodes->table, error) : -1;
}

void nodes_cleanup(struct nodes *nodes)
{
	mad_reply_cleanup(&nodes->table);
}

static const char *description_at(struct nodes *nodes, size_t index)
{
	if (!value_known(field_read(&node_record.description, &nodes->table.reading, 0)))
		return NULL;
	return memcpy(nodes->description, field_bytes(&node_record.description, sa_record_at(&nodes->table, index)),
		      DESCRIPTION_SIZE);
}

const char *nodes_name(struct nodes *nodes, size_t index)
{
	return name_map_find(nodes->map, nodes_get(nodes, index, &node_info.node_guid), description_at(nodes, index));
}

static uint64_t port_guid_of(const void *record)
{
	return field_get(&node_info.port_guid, field_bytes(&node_record.node_info, record));
}

static int compare_guid_to_record(const void *guid, const void *record)
{
	return COMPARE(*(const uint64_t *)guid, port_guid_of(record));
}

static int compare_records(const void *first, const void *second)
{
	return COMPARE(port_guid_of(first), port_guid_of(second));
}

void nodes_sort_by_port_guid(struct nodes *nodes)
{
	if (nodes->table.count)
		qsort(nodes->table.storage, nodes->table.count, nodes->table.stride, compare_records);
}

const char *nodes_name_of_port(struct nodes *nodes, uint64_t guid)
{
	const struct mad_reply *table = &nodes->table;
	const uint8_t *found =
		table->count ? bsearch(&guid, table->storage, table->count, table->stride, compare_guid_to_record)
			     : NULL;

	return found ? nodes_name(nodes, (found - table->reading.bytes) / table->stride) : NULL;
}

static void keep_named(struct nodes *nodes, const char *name)
{
	struct mad_reply *table = &nodes->table;
	size_t kept = 0;

	for (size_t index = 0; index < table->count; index++)
		if (strcmp(description_at(nodes, index) ?: "", name) == 0 ||
		    strcmp(nodes_name(nodes, index) ?: "", name) == 0)
			memmove((uint8_t *)table->storage + kept++ * table->stride, sa_record_at(table, index),
				table->stride);
	table->count = kept;
}

int nodes_named(struct context *context, const char *name, struct nodes *nodes, struct error *error)
{
	struct sa_query query = { &node_record.record };
	const struct name_map *map = context_name_map(context, error);

	if (!map)
		return -1;
	/* The SA can search for a description, but knows nothing of the map. */
	if (name_map_is_empty(map))
		sa_query_set_bytes(&query, &node_record.description, name, strlen(name));
	if (nodes_ask(context, &query, nodes, error))
		return -1;
	keep_named(nodes, name);
	return nodes->table.count ? 0 : fail(error, "no node is named '%s': 'saquery -D' lists the adapters", name);
}

void nodes_keep_first(struct context *context, struct nodes *nodes, const char *name)
{
	uint64_t first = nodes_get(nodes, 0, &node_info.node_guid);
	size_t other = 1;

	while (other < nodes->table.count && nodes_get(nodes, other, &node_info.node_guid) == first)
		other++;
	if (other < nodes->table.count)
		context_warn(context, "several nodes are named '%s': taking 0x%016" PRIx64 "; -L lists all their LIDs",
			     name, first);
	nodes->table.count = 1;
}

bool is_node_name(const char *text)
{
	return !strchr("0123456789+-", *text) || strchr(text, ' ');
}

int set_lid(struct context *context, struct sa_query *query, const struct field *field, const char *subject,
	    const char *text, struct error *error)
{
	AUTO(nodes) struct nodes nodes = { 0 };
	uint64_t lid;

	if (is_node_name(text)) {
		if (nodes_named(context, text, &nodes, error))
			return -1;
		nodes_keep_first(context, &nodes, text);
		lid = field_get(&node_record.lid, sa_record_at(&nodes.table, 0));
	} else if (parse_uint(subject, text, 0, field_maximum(field), &lid, error)) {
		return -1;
	}
	sa_query_set(query, field, lid);
	return 0;
}
