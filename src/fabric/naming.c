#include "fabric/naming.h"

#include <fnmatch.h>

#define MANAGED "MF0;"

bool has_default_name(const struct node *node)
{
	static const char *const patterns[] = {
		"*Mellanox Technologies*",
		"MT[0-9][0-9][0-9][0-9]* *",
		"MF0;switch-*",
		"*Voltaire*",
		"QLogic *",
		"Intel Infiniband HCA*",
		"localhost *",
		"localhost.localdomain *",
		"(none) *",
	};

	if (!node->description || (node->name != node->description && *node->description))
		return false;
	for (size_t at = 0; at < COUNT_OF(patterns); at++)
		if (fnmatch(patterns[at], node->description, 0) == 0)
			return true;
	return !*node->description;
}

struct short_name node_short_name(const struct node *node)
{
	const char *name = node->name + strspn(node->name, " ");

	if (strncmp(name, MANAGED, strlen(MANAGED)) != 0)
		return (struct short_name){ name, strcspn(name, " "), "" };
	name += strlen(MANAGED);

	size_t length = strcspn(name, ":");
	const char *module = strchrnul(name + length, '/');

	return (struct short_name){ name, length, strcmp(module, "/U1") == 0 ? "" : module };
}

bool node_is_unnamed(const struct node *node)
{
	return has_default_name(node) || !node_short_name(node).length || strncmp(node->name, "0x", 2) == 0;
}

bool link_is_internal(const struct port *port)
{
	struct short_name near = node_short_name(port->node), far = node_short_name(port->peer->node);

	if (port->node->kind == NODE_AGGREGATION || port->peer->node->kind == NODE_AGGREGATION)
		return true;
	return near.length == far.length && strncmp(near.text, far.text, near.length) == 0 && *near.module &&
	       *far.module && (near.module[1] == 'S') != (far.module[1] == 'S');
}
