#include "fabric/naming.h"

#include <fnmatch.h>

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
