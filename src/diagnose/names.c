/* Names that identify nothing. */
#include "base/out.h"
#include "diagnose/rules.h"
#include "fabric/naming.h"

enum { DEFAULT_NAMES };

static const struct rule rules[] = {
	[DEFAULT_NAMES] = { "default-names", SEVERITY_INFO, "Nodes have factory or duplicate names" },
};

static int compare_names(const void *left, const void *right)
{
	return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void run(const struct diagnosis *whole)
{
	const struct diagnosis *diagnosis = whole->by_box;
	AUTO(vector) name_list names = { 0 };
	AUTO(out) struct out text = { 0 };
	const char *a_default = NULL, *a_shared = NULL;
	size_t defaults = 0, shared = 0;

	FOR_EACH_NODE(node, diagnosis->fabric) {
		if (node->kind == NODE_AGGREGATION)
			continue;
		if (!has_default_name(node))
			PUSH(&names, node->name);
		else if (!defaults++)
			a_default = node->description;
	}
	SORT(&names, compare_names);
	FOR_EACH(name, &names)
		if (((name > names.items && !compare_names(name, name - 1)) ||
		     (name + 1 < names.items + names.count && !compare_names(name, name + 1))) &&
		    !shared++)
			a_shared = *name;

	if (a_default)
		out_printf(&text, "%zu %s a default name, such as '%s'.", defaults,
			   defaults == 1 ? "node has" : "nodes have", a_default);
	if (a_shared)
		out_printf(&text, "%s%zu nodes share their name with another, such as '%s'.", a_default ? " " : "",
			   shared, a_shared);
	if (text.used)
		findings_add(diagnosis->findings, &rules[DEFAULT_NAMES],
			     "Run rdma-ndd on hosts, or give a --node-name-map.", "%s", out_string(&text));
}

RULE_FAMILY(names, rules, run);
