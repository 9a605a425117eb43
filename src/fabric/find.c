#include "fabric/find.h"

#include <strings.h>

#include "base/out.h"
#include "base/parse.h"
#include "fabric/naming.h"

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

static bool has_name(const struct node *node, const char *text)
{
	return strcmp(node->name, text) == 0 || (node->description && strcmp(node->description, text) == 0);
}

static bool has_short_name(const struct node *node, const char *text)
{
	struct short_name name = node_short_name(node);

	return name.length && strlen(text) == name.length && strncasecmp(name.text, text, name.length) == 0;
}

/* Returns the number of nodes that match; if several do, the error is set. */
static size_t find_by(const struct fabric *fabric, bool (*matches)(const struct node *, const char *), const char *text,
		      struct port **found, struct error *error)
{
	AUTO(out) struct out candidates = { 0 };
	size_t count = 0;

	FOR_EACH_NODE(node, fabric) {
		if (!matches(node, text))
			continue;
		*found = count ? NULL : end_port(node->entrance);
		if (count++ < CANDIDATES_NAMED) {
			out_printf(&candidates, "%s'%s' ", count > 1 ? ", " : "", node->name);
			out_guid(&candidates, node->guid);
		}
	}
	if (count > 1)
		fail(error, "'%s' fits %zu nodes: give the whole name or the GUID of one: %s%s", text, count,
		     out_string(&candidates), count > CANDIDATES_NAMED ? ", ..." : "");
	return count;
}

struct port *fabric_find(const struct fabric *fabric, const char *text, struct error *error)
{
	struct port *port = NULL;
	struct route route;
	uint64_t number;

	if (find_by(fabric, has_name, text, &port, error))
		return port;
	if (strncmp(text, "0,", 2) == 0 || strcmp(text, "0") == 0) {
		if (route_parse(text, &route, error))
			return NULL;
		port = fabric_follow(fabric, &route);
	} else if (is_uint(text, 0, &number)) {
		port = fabric_port_of_guid(fabric, number) ?: fabric_port_of_lid(fabric, MIN(number, LID_PERMISSIVE));
	} else if (find_by(fabric, has_short_name, text, &port, error)) {
		return port;
	}
	if (!port)
		fail(error, "no node has the name, GUID, LID or route '%s': 'rdmascope nodes' lists them", text);
	return port ? end_port(port) : NULL;
}
