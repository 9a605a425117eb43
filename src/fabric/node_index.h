/* Which nodes answer to a name, in any letter case and spacing, or to a GUID: for many look-ups. */
#pragma once

#include "fabric/fabric.h"

typedef VECTOR(struct node *) node_list;

/* AUTO(node_index) frees a local one. */
struct node_index {
	struct node_index_entry *entries;
};

struct node_index node_index_of(const struct fabric *fabric);

/* NULL if there are none. */
const node_list *node_index_named(const struct node_index *index, const char *name);
const node_list *node_index_with_guid(const struct node_index *index, uint64_t guid);

void node_index_cleanup(struct node_index *index);
