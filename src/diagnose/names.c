/* What the nodes' names give away: adapters on the wrong rail, and names that identify nothing. */
#include "base/out.h"
#include "diagnose/rules.h"
#include "fabric/naming.h"

enum { RAIL_MISMATCH, DEFAULT_NAMES };

static const struct rule rules[] = {
	[RAIL_MISMATCH] = { "rail-mismatch", SEVERITY_WARNING, "An adapter is on another rail's leaf" },
	[DEFAULT_NAMES] = { "default-names", SEVERITY_INFO, "Nodes have factory or duplicate names" },
};

/* A rail is a device name that many hosts have. A set of them is a mask. */
enum { MOST_RAILS = 64, NO_RAIL = MOST_RAILS, FEWEST_ON_LEAF = 4 };

struct host {
	UT_hash_handle hh;
	uint64_t rails;
};

struct adapter {
	struct host *host; /* NULL if its name is not "HOST DEVICE" */
	unsigned rail;
};

struct rails {
	struct arena arena;
	const char *names[MOST_RAILS];
	unsigned count;
	struct host *hosts;
	struct adapter *adapters; /* for each node */
	uint64_t with_leaf;
};

static unsigned rail_named(struct rails *rails, const char *name, size_t length)
{
	for (unsigned rail = 0; rail < rails->count; rail++)
		if (strncmp(rails->names[rail], name, length) == 0 && !rails->names[rail][length])
			return rail;
	if (rails->count == MOST_RAILS)
		return NO_RAIL;
	rails->names[rails->count] = arena_text(&rails->arena, name, length);
	return rails->count++;
}

static void learn_adapter(struct rails *rails, const struct node *node)
{
	size_t host_length = strcspn(node->name, " ");
	const char *device = node->name + host_length + strspn(node->name + host_length, " ");
	struct host *host;

	if (!host_length || !*device || has_default_name(node))
		return;

	unsigned rail = rail_named(rails, device, strcspn(device, " "));

	if (rail == NO_RAIL)
		return;
	HASH_FIND(hh, rails->hosts, node->name, host_length, host);
	if (!host) {
		host = arena_allocate(&rails->arena, sizeof(*host));
		HASH_ADD_KEYPTR(hh, rails->hosts, node->name, host_length, host);
	}
	host->rails |= BIT(rail);
	rails->adapters[node->index] = (struct adapter){ host, rail };
}

static const struct adapter *adapter_behind(const struct rails *rails, const struct port *port)
{
	const struct adapter *adapter = leads_to_host(port) ? &rails->adapters[port->peer->node->index] : NULL;

	return adapter && adapter->host ? adapter : NULL;
}

struct leaf {
	unsigned rail, on_rail, named;
	uint64_t rails_of_its_hosts;
};

/* Its rail is NO_RAIL unless three quarters of its named adapters agree. */
static struct leaf survey_leaf(const struct rails *rails, const struct node *node)
{
	unsigned votes[MOST_RAILS] = { 0 };
	struct leaf leaf = { 0 };

	FOR_EACH_PORT(port, node) {
		const struct adapter *adapter = adapter_behind(rails, port);

		leaf.named += adapter != NULL;
		if (adapter && ++votes[adapter->rail] > votes[leaf.rail])
			leaf.rail = adapter->rail;
	}
	leaf.on_rail = votes[leaf.rail];
	if (leaf.named < FEWEST_ON_LEAF || 4 * leaf.on_rail < 3 * leaf.named)
		leaf.rail = NO_RAIL;
	FOR_EACH_PORT(port, node) {
		const struct adapter *adapter = adapter_behind(rails, port);

		if (adapter && adapter->rail == leaf.rail)
			leaf.rails_of_its_hosts |= adapter->host->rails;
	}
	return leaf;
}

/* A service host, or one of another model, names its devices in its own way and belongs to no rail. */
static bool is_stray(const struct rails *rails, const struct leaf *leaf, const struct adapter *adapter)
{
	uint64_t own = adapter->host->rails;

	return adapter->rail != leaf->rail && rails->with_leaf & BIT(adapter->rail) &&
	       !(own & ~leaf->rails_of_its_hosts) &&
	       2 * __builtin_popcountll(own) > __builtin_popcountll(leaf->rails_of_its_hosts & rails->with_leaf);
}

static void check_leaf(const struct diagnosis *diagnosis, const struct rails *rails, const struct node *node)
{
	struct leaf leaf = survey_leaf(rails, node);

	FOR_EACH_PORT(port, node) {
		const struct adapter *adapter = adapter_behind(rails, port);

		if (leaf.rail != NO_RAIL && adapter && is_stray(rails, &leaf, adapter))
			at_link(diagnosis, port,
				findings_add(
					diagnosis->findings, &rules[RAIL_MISMATCH],
					"Its traffic has to cross the spines. Move the cable to its own rail's leaf.",
					"The other adapters here are mostly %s.", rails->names[leaf.rail]));
	}
}

static void check_rails(const struct diagnosis *diagnosis)
{
	struct rails rails = { .adapters = allocate(diagnosis->fabric->nodes.count, sizeof(*rails.adapters)) };

	FOR_EACH_NODE(node, diagnosis->fabric)
		if (node->kind == NODE_ADAPTER)
			learn_adapter(&rails, node);
	FOR_EACH_NODE(node, diagnosis->fabric) {
		unsigned rail = node_is_switch(node) ? survey_leaf(&rails, node).rail : NO_RAIL;

		rails.with_leaf |= rail == NO_RAIL ? 0 : BIT(rail);
	}
	FOR_EACH_NODE(node, diagnosis->fabric)
		if (node_is_switch(node))
			check_leaf(diagnosis, &rails, node);
	HASH_CLEAR(hh, rails.hosts);
	arena_cleanup(&rails.arena);
	free(rails.adapters);
}

static int compare_names(const void *left, const void *right)
{
	return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void check_names(const struct diagnosis *diagnosis)
{
	AUTO(vector) VECTOR(const char *) names = { 0 };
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

static void run(const struct diagnosis *diagnosis)
{
	check_rails(diagnosis);
	check_names(diagnosis);
}

RULE_FAMILY(names, rules, run);
