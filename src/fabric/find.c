#include "fabric/find.h"

#include "base/out.h"
#include "base/parse.h"
#include "fabric/node_index.h"

enum { CANDIDATES_NAMED = 8 };

struct port *fabric_port_of_guid(const struct fabric *fabric, uint64_t guid)
{
	FOR_EACH_NODE(node, fabric)
		FOR_EACH_PORT(port, node)
			if (guid && port->guid == guid)
				return end_port(port);

	const struct node *node = fabric_node_of_guid(fabric, guid);

	return node ? end_port(node->entrance) : NULL;
}

static struct port *only_one_of(const node_list *nodes, const char *text, struct error *error)
{
	AUTO(out) struct out candidates = { 0 };

	if (nodes->count == 1)
		return end_port(nodes->items[0]->entrance);
	for (size_t at = 0; at < MIN(nodes->count, CANDIDATES_NAMED); at++) {
		out_printf(&candidates, "%s'%s' ", at ? ", " : "", nodes->items[at]->name);
		out_guid(&candidates, nodes->items[at]->guid);
	}
	fail(error, "'%s' fits %zu nodes: give the whole name or the GUID of one: %s%s", text, nodes->count,
	     out_string(&candidates), nodes->count > CANDIDATES_NAMED ? ", ..." : "");
	return NULL;
}

struct port *fabric_find(const struct fabric *fabric, const char *text, struct error *error)
{
	AUTO(vector) node_list exact = { 0 };
	struct port *port = NULL;
	struct route route;
	uint64_t number;

	FOR_EACH_NODE(node, fabric)
		if (strcmp(node->name, text) == 0 || strcmp(node->description ?: node->name, text) == 0)
			PUSH(&exact, node);
	if (exact.count)
		return only_one_of(&exact, text, error);
	if (strncmp(text, "0,", 2) == 0 || strcmp(text, "0") == 0) {
		if (route_parse(text, &route, error))
			return NULL;
		port = fabric_follow(fabric, &route);
	} else if (is_uint(text, 0, &number)) {
		port = fabric_port_of_guid(fabric, number) ?: fabric_port_of_lid(fabric, MIN(number, LID_PERMISSIVE));
	} else {
		AUTO(node_index) struct node_index index = node_index_of(fabric);
		const node_list *named = node_index_named(&index, text);

		if (named)
			return only_one_of(named, text, error);
	}
	if (!port)
		fail(error, "no node has the name, GUID, LID or route '%s': 'rdmascope nodes' lists them", text);
	return port ? end_port(port) : NULL;
}
