#include "fabric/node_labels.h"

#include <inttypes.h>
#include <string.h>

#include "fabric/naming.h"

struct label_name {
	UT_hash_handle hh;
	uint64_t guid; /* of the first node that has it */
	bool is_shared;
};

static struct label_name *find_name(const struct node_labels *labels, const struct node *node)
{
	struct label_name *name;

	HASH_FIND_STR(labels->names, node->name, name);
	return name;
}

struct node_labels node_labels_of(const struct fabric *fabric)
{
	struct node_labels labels = { 0 };

	FOR_EACH_NODE(node, fabric) {
		struct label_name *name = find_name(&labels, node);

		if (name) {
			name->is_shared = true;
			continue;
		}
		name = arena_allocate(&labels.arena, sizeof(*name));
		name->guid = node->guid;
		HASH_ADD_KEYPTR(hh, labels.names, node->name, strlen(node->name), name);
	}
	return labels;
}

bool label_needs_guid(const struct node_labels *labels, const struct node *node)
{
	const struct label_name *name = find_name(labels, node);

	return (name && (name->is_shared || name->guid != node->guid)) || node->kind == NODE_AGGREGATION ||
	       has_default_name(node);
}

const char *node_label(struct node_labels *labels, const struct node *node)
{
	if (!label_needs_guid(labels, node))
		return node->name;

	AUTO(memory) char *label = format_text("%s (0x%016" PRIx64 ")", node->name, node->guid);

	return arena_copy(&labels->arena, label);
}

void node_labels_cleanup(struct node_labels *labels)
{
	HASH_CLEAR(hh, labels->names);
	arena_cleanup(&labels->arena);
}
