#include "fabric/host_set.h"

#include <strings.h>

#include "fabric/naming.h"

/* Without their domains, and whatever follows a space. */
static int compare_hosts(const void *left, const void *right)
{
	const char *a = *(const char *const *)left, *b = *(const char *const *)right;
	size_t a_length = strcspn(a, ". :"), b_length = strcspn(b, ". :");

	return COMPARE(a_length, b_length) ?: strncasecmp(a, b, a_length);
}

struct host_set host_set_of(const struct hostlist *hosts)
{
	struct host_set set = { 0 };

	FOR_EACH(name, &hosts->names)
		PUSH(&set, *name);
	SORT(&set, compare_hosts);
	return set;
}

bool host_set_has(const struct host_set *set, const char *node_name)
{
	const char *name = node_short_name(&(struct node){ .name = node_name }).text;

	return set->count && bsearch(&name, set->items, set->count, sizeof(name), compare_hosts);
}
