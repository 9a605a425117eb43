#include "base/escape.h"
#include "fabric/naming.h"
#include "render/topology/topology.h"

size_t topology_print_name_map(struct out *out, const struct fabric *fabric)
{
	size_t unnamed = 0;

	FOR_EACH_NODE(node, fabric) {
		bool has_other_name = !node->is_nameless && strcmp(node->name, node->description ?: "") != 0;

		unnamed += node_is_switch(node) && node_is_unnamed(node);
		if (!has_other_name)
			continue;
		out_guid(out, node->guid);
		out_char(out, ' ');
		out_quoted(out, node->name, '"');
		out_char(out, '\n');
	}
	return unnamed;
}
