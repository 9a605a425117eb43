/* What has hung has no name, so only other hosts can show whether it may be, or hide, an adapter of the scope's. */
#include "routes/scope.h"

/* The hosts that are named alike. */
struct namesakes {
	UT_hash_handle hh;
	const struct fabric_host *first;
	size_t hosts, adapters;
	size_t most, second_most; /* adapters of one host */
	bool span_leaves;	  /* one of them is on several */
	bool are_apart;		  /* one of them shares no leaf with the first */
};

static bool share_leaf(const struct fabric_host *a, const struct fabric_host *b)
{
	FOR_EACH_CABLED_PORT(one, a)
		FOR_EACH_CABLED_PORT(other, b)
			if (one->peer->node == other->peer->node)
				return true;
	return false;
}

static bool is_on_several_leaves(const struct fabric_host *host)
{
	const struct node *last = NULL;

	FOR_EACH_CABLED_PORT(port, host) {
		if (last && port->peer->node != last)
			return true;
		last = port->peer->node;
	}
	return false;
}

static struct namesakes *namesakes_of(const struct scope *scope, const struct fabric_host *host)
{
	struct namesakes *group;

	HASH_FIND_STR(scope->namesakes, host->stem, group);
	return group;
}

void scope_group_namesakes(struct scope *scope)
{
	FOR_EACH(host, &scope->all_hosts.list) {
		struct namesakes *group = namesakes_of(scope, *host);

		if (!group) {
			group = arena_allocate(&scope->arena, sizeof(*group));
			group->first = *host;
			HASH_ADD_KEYPTR(hh, scope->namesakes, (*host)->stem, strlen((*host)->stem), group);
		}
		group->hosts++;
		group->adapters += (*host)->adapters.count;
		group->second_most = MAX(group->second_most, MIN(group->most, (*host)->adapters.count));
		group->most = MAX(group->most, (*host)->adapters.count);
		group->span_leaves |= is_on_several_leaves(*host);
		group->are_apart = group->are_apart || !share_leaf(group->first, *host);
	}
}

void scope_free_namesakes(struct scope *scope)
{
	HASH_CLEAR(hh, scope->namesakes);
}

/* The fullest host on its leaves, if that has more adapters than it has; else NULL. */
static const struct fabric_host *fuller_neighbour(const struct scope *scope, const struct fabric_host *host)
{
	const struct fabric_host *fullest = host;

	FOR_EACH_CABLED_PORT(own, host) {
		FOR_EACH_PORT(port, own->peer->node) {
			const struct fabric_host *other =
				port->peer ? host_of(&scope->all_hosts, port->peer->node) : NULL;

			if (other && other->adapters.count > fullest->adapters.count)
				fullest = other;
		}
	}
	return fullest == host ? NULL : fullest;
}

static void add_leaves(node_list *switches, const struct fabric_host *host)
{
	FOR_EACH_CABLED_PORT(port, host)
		PUSH(switches, port->peer->node);
}

static void add_spines(node_list *switches, const struct fabric_host *host)
{
	FOR_EACH_CABLED_PORT(own, host)
		FOR_EACH_PORT(port, own->peer->node)
			if (leads_to_switch(port))
				PUSH(switches, port->peer->node);
}

/*
 * A leaf that hangs takes a rail from all its hosts, so none of them has a fuller neighbour. Namesakes on other leaves
 * then show the loss, and where there are none it cannot be ruled out: hosts that are all on one leaf may have had two.
 * A host is short if it is a quarter of an adapter below their mean, which one large host does not bring about.
 */
node_list scope_hiding_places(const struct scope *scope, const struct fabric_host *host)
{
	const struct fabric_host *neighbour = fuller_neighbour(scope, host);
	const struct namesakes *group = namesakes_of(scope, host);
	bool is_short = (4 * host->adapters.count + 1) * group->hosts <= 4 * group->adapters;
	bool shows_loss = group->span_leaves && (is_short || host->adapters.count + 1 == group->second_most);
	bool cannot_tell = !group->are_apart && (group->span_leaves || group->hosts > 1);
	node_list switches = { 0 };

	if (neighbour || is_short)
		add_leaves(&switches, neighbour ?: host);
	if (!neighbour && (shows_loss || cannot_tell))
		add_spines(&switches, host);
	return switches;
}
