#include <ctype.h>

#include "base/csv.h"
#include "fabric/naming.h"
#include "fabric/node_index.h"
#include "render/topology/topology.h"

/* A name outlasts a replaced adapter, so the GUID is only for one that would not be read back as this node. */
static bool is_known_as(const struct node_index *index, const struct node *node, const char *name)
{
	const node_list *called = node_index_named(index, name);

	for (const char *at = name; *at; at++)
		if (!isprint((unsigned char)*at))
			return false;
	return called && called->count == 1 && called->items[0]->guid == node->guid && !node_is_unnamed(node) &&
	       !strchr("#'", name[strspn(name, " ")]);
}

/* The short name of a box is read back as its first chip. */
static void print_end(struct out *out, const struct export *export, const struct node_index *index,
		      const struct port *port, char end)
{
	const struct node *node = port->node;
	bool is_box = box_of(&export->boxes, fabric_node_of_guid(export->whole, node->guid));
	struct short_name box = node_short_name(node);
	AUTO(memory) char *name = is_box ? format_text("%.*s", (int)box.length, box.text) : copy_text(node->name);

	if (is_known_as(index, node, name))
		out_csv_text(out, name);
	else
		out_guid(out, node->guid);
	out_printf(out, ",%u%c", port->number, end);
}

void topology_print_plan(struct out *out, const struct export *export)
{
	AUTO(node_index) struct node_index index = node_index_of(export->whole);

	out_str(out, "node,port,peer,peer_port\n");
	FOR_EACH_LINK(port, export->fabric) {
		if (!link_is_exported(export, port))
			continue;
		print_end(out, export, &index, port, ',');
		print_end(out, export, &index, port->peer, '\n');
	}
}
