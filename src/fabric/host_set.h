/* Whether a name is that of an adapter of some hosts, where no fabric is at hand to tell. */
#pragma once

#include "base/hostlist.h"

/* Host names, to look the names of nodes up in. The caller frees the items, which point into the list. */
struct host_set {
	const char **items;
	size_t count, capacity;
};

struct host_set host_set_of(const struct hostlist *hosts);
bool host_set_has(const struct host_set *set, const char *node_name); /* by short or full name */
