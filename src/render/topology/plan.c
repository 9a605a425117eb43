#include <ctype.h>

#include "base/csv.h"
#include "fabric/naming.h"
#include "fabric/node_index.h"
#include "render/topology/topology.h"

/* A name outlasts a replaced adapter, so the GUID is only for one that would not be read back as this node. */
static bool is_known_by_name(const struct node_index *index, const struct node *node)
{
	const node_list *called = node_index_named(index, node->name);

	for (const char *at = node->name; *at; at++)
		if (!isprint((unsigned char)*at))
			return false;
	return called && called->count == 1 && called->items[0] == node && !node_is_unnamed(node) &&
	       !strchr("#'", node->name[strspn(node->name, " ")]);
}

static void print_end(struct out *out, const struct node_index *index, const struct port *port, char end)
{
	if (is_known_by_name(index, port->node))
		out_csv_text(out, port->node->name);
	else
		out_guid(out, port->node->guid);
	out_printf(out, ",%u%c", port->number, end);
}

void topology_print_plan(struct out *out, const struct fabric *fabric, const regex_t *adapters)
{
	AUTO(node_index) struct node_index index = node_index_of(fabric);

	out_str(out, "node,port,peer,peer_port\n");
	FOR_EACH_LINK(port, fabric) {
		if (!link_is_exported(port, adapters))
			continue;
		print_end(out, &index, port, ',');
		print_end(out, &index, port->peer, '\n');
	}
}
