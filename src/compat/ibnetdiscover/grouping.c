/* -g: nodes that share a system image GUID are one chassis. */
#include <inttypes.h>

#include "compat/ibnetdiscover/ibnetdiscover.h"
#include "compat/listed_nodes/director.h"

struct member {
	uint64_t system_guid;
	const struct node *node;
	uint32_t last_index; /* of the chassis's nodes */
	struct board board;
};

typedef VECTOR(struct member) member_list;

static int compare_by_guid(const void *left, const void *right)
{
	const struct member *a = left, *b = right;

	return COMPARE(a->system_guid, b->system_guid) ?: COMPARE(b->node->index, a->node->index);
}

static int compare_for_print(const void *left, const void *right)
{
	const struct member *a = left, *b = right;

	return COMPARE(b->last_index, a->last_index) ?: COMPARE(a->board.slot, b->board.slot) ?: COMPARE(a->node->index, b->node->index);
}

/* The nodes of a chassis are together, and the chassis found last is first. */
static member_list sorted_members(const struct fabric *fabric)
{
	member_list members = { 0 };

	FOR_EACH_NODE(node, fabric) {
		uint64_t system_guid = node_value(node, &node_info.system_guid).number;

		if (system_guid)
			PUSH(&members, (struct member){ system_guid, node, node->index, board_of(node) });
	}
	SORT(&members, compare_by_guid);
	for (size_t at = 1; at < members.count; at++)
		if (members.items[at].system_guid == members.items[at - 1].system_guid)
			members.items[at].last_index = members.items[at - 1].last_index;
	SORT(&members, compare_for_print);
	return members;
}

static void print_members(const struct topology_printer *printer, const struct member *members, size_t count,
			  enum node_type type, enum board_kind board)
{
	for (size_t at = 0; at < count; at++)
		if (type_of(members[at].node) == type && members[at].board.kind == board)
			print_record(printer, members[at].node, "");
}

static void print_chassis(const struct topology_printer *printer, const struct member *members, size_t count)
{
	out_printf(printer->out, "\nChassis %u (guid 0x%" PRIx64 ")\n", printer->chassis[members->node->index],
		   members->system_guid);
	out_str(printer->out, "\n# Spine Nodes");
	print_members(printer, members, count, NODE_TYPE_SWITCH, BOARD_SPINE);
	out_str(printer->out, "\n# Line Nodes");
	print_members(printer, members, count, NODE_TYPE_SWITCH, BOARD_LINE);
	out_str(printer->out, "\n# Chassis Switches");
	print_members(printer, members, count, NODE_TYPE_SWITCH, BOARD_NONE);
	out_str(printer->out, "\n# Chassis CAs");
	print_members(printer, members, count, NODE_TYPE_ADAPTER, BOARD_NONE);
	print_members(printer, members, count, NODE_TYPE_ROUTER, BOARD_NONE);
}

void print_grouped_topology(struct topology_printer printer, const struct fabric *fabric)
{
	AUTO(vector) member_list members = sorted_members(fabric);
	AUTO(memory) unsigned *chassis = allocate(fabric->nodes.count, sizeof(*chassis));
	unsigned number = 0;

	printer.chassis = chassis;
	FOR_EACH_RUN(first, end, &members, end->system_guid == first->system_guid) {
		if (end - first < 2)
			continue;
		number++;
		for (const struct member *member = first; member < end; member++)
			chassis[member->node->index] = number;
		print_chassis(&printer, first, end - first);
	}
	out_str(printer.out, "\nNon-Chassis Nodes\n");
	print_topology(&printer, fabric);
}
