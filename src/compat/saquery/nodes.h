/* Asking the SA, and finding nodes in its records by name. */
#pragma once

#include "access/fabric.h"
#include "mad/sa.h"

/* Opens the fabric if need be. An error says what may be wrong with the SM_Key. */
int ask(struct context *context, const struct sa_query *query, struct mad_reply *table, struct error *error);

/* Node records, with the names that the user has for them. AUTO(nodes) frees a local one. */
struct nodes {
	struct mad_reply table;
	const struct name_map *map;
	char description[DESCRIPTION_SIZE + 1];
};

int nodes_ask(struct context *context, const struct sa_query *query, struct nodes *nodes, struct error *error);
void nodes_cleanup(struct nodes *nodes);

/* The records of the nodes with this description or this name in the map. None is an error. */
int nodes_named(struct context *context, const char *name, struct nodes *nodes, struct error *error);

/* Leaves the first record, and warns if others were those of other nodes. */
void nodes_keep_first(struct context *context, struct nodes *nodes, const char *name);

/* It lasts until the next call; NULL if a file does not hold it. */
const char *nodes_name(struct nodes *nodes, size_t index);

/* The second searches what the first has sorted, and gives NULL for a port that is not there. */
void nodes_sort_by_port_guid(struct nodes *nodes);
const char *nodes_name_of_port(struct nodes *nodes, uint64_t guid);

static inline uint64_t nodes_get(const struct nodes *nodes, size_t index, const struct field *node_info_field)
{
	return field_get(node_info_field, field_bytes(&node_record.node_info, sa_record_at(&nodes->table, index)));
}

/* Whether text is meant as a name, and not as a number. */
bool is_node_name(const char *text);

/* Sets a field to a LID, or to that of the node so named. */
int set_lid(struct context *context, struct sa_query *query, const struct field *field, const char *subject,
	    const char *text, struct error *error);
