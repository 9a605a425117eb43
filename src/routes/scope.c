#include "routes/scope.h"

#include <ctype.h>

#include "fabric/gaps.h"

struct scope_name {
	UT_hash_handle hh;
	uint32_t place;
};

static const struct scope_name *find_name(const struct scope *scope, const char *name, size_t length)
{
	char lower[HOST_NAME_LIMIT];
	const struct scope_name *entry;

	if (length > sizeof(lower))
		return NULL;
	for (size_t at = 0; at < length; at++)
		lower[at] = (char)tolower((unsigned char)name[at]);
	HASH_FIND(hh, scope->by_name, lower, length, entry);
	return entry;
}

static void add_name(struct scope *scope, const char *name, size_t length, uint32_t place)
{
	if (find_name(scope, name, length))
		return;

	struct scope_name *entry = arena_allocate(&scope->arena, sizeof(*entry));
	char *lower = arena_text(&scope->arena, name, length);

	for (char *at = lower; *at; at++)
		*at = (char)tolower((unsigned char)*at);
	entry->place = place;
	HASH_ADD_KEYPTR(hh, scope->by_name, lower, length, entry);
}

const struct scope_host *scope_host_named(const struct scope *scope, const char *adapter_name)
{
	const char *name = adapter_name + strspn(adapter_name, " ");
	const struct scope_name *whole = find_name(scope, name, strcspn(name, " "));
	const struct scope_name *entry = whole ?: find_name(scope, name, strcspn(name, ". "));

	return entry && (whole || entry->place >= scope->hosts_found) ? &scope->hosts.items[entry->place] : NULL;
}

/* A host that is found goes by its name on the fabric; one that is not may have had its short name or its full one. */
static void add_host(struct scope *scope, const char *name, const struct fabric_host *found)
{
	const char *key = found ? found->name : name;

	if (find_name(scope, key, strlen(key)))
		return;
	PUSH(&scope->hosts, (struct scope_host){ name, found });
	add_name(scope, key, strlen(key), scope->hosts.count - 1);
	if (!found && !host_named(&scope->all_hosts, arena_text(&scope->arena, key, strcspn(key, "."))))
		add_name(scope, key, strcspn(key, "."), scope->hosts.count - 1);
}

static void add_leaves(struct scope *scope, const struct scope_host *host)
{
	FOR_EACH_CABLED_PORT(port, host->found) {
		uint32_t *place = &scope->leaf_of_node[port->peer->node->index];

		if (!leads_to_switch(port))
			continue;
		if (!*place) {
			PUSH(&scope->leaves, (struct scope_leaf){ port->peer->node });
			*place = scope->leaves.count;
		}
		PUSH(&scope->leaves.items[*place - 1].hosts, host - scope->hosts.items);
	}
}

uint8_t *scope_take_link(struct scope *scope, const struct port *port)
{
	uint8_t **users = &scope->users[port->index];

	*users = *users ?: arena_allocate(&scope->arena, scope_set_size(scope));
	if (port->peer)
		scope->users[port->peer->index] = *users;
	return *users;
}

static void take_host(struct scope *scope, const struct scope_host *host)
{
	AUTO(vector) node_list hiding_places = scope_hiding_places(scope, host->found);
	size_t place = host - scope->hosts.items;

	FOR_EACH(adapter, &host->found->adapters)
		FOR_EACH_PORT(port, *adapter)
			if (port->peer || port == (*adapter)->entrance)
				setbit(scope_take_link(scope, port), place);
	FOR_EACH(node, &hiding_places)
		FOR_EACH_PORT(port, *node)
			if (port_has_silent_peer(port))
				setbit(scope_take_link(scope, port), place);
}

/* For each port number: on how many more leaves it leads to a switch than to a host. */
static void learn_uplink_numbers(const struct fabric *fabric, int *votes)
{
	FOR_EACH_NODE(node, fabric) {
		bool has_host = false;

		FOR_EACH_PORT(port, node)
			has_host |= node_is_switch(node) && port->peer && port->peer->node->kind == NODE_ADAPTER;
		FOR_EACH_PORT(port, node)
			if (has_host && port->peer)
				votes[port->number] += leads_to_switch(port) ? 1 : -1;
	}
}

/* A port without a known far end is an uplink unless such ports are for hosts. */
static void take_uplinks(struct scope *scope)
{
	int votes[ALL_PORTS + 1] = { 0 };

	learn_uplink_numbers(scope->fabric, votes);
	FOR_EACH(leaf, &scope->leaves)
		FOR_EACH_PORT(port, leaf->node)
			if (leads_to_switch(port) || (!port->peer && votes[port->number] >= 0))
				setbit(scope_take_link(scope, port), scope_leaf_bit(scope, leaf));
}

struct scope *scope_new(struct fabric *fabric, const struct hostlist *names)
{
	struct scope *scope = NEW(struct scope);

	*scope = (struct scope){
		.fabric = fabric,
		.all_hosts = hosts_of(fabric),
		.is_on_route = allocate(fabric->port_count, sizeof(*scope->is_on_route)),
		.users = allocate(fabric->port_count, sizeof(*scope->users)),
		.leaf_of_node = allocate(fabric->nodes.count, sizeof(*scope->leaf_of_node)),
	};
	scope_group_namesakes(scope);
	FOR_EACH(name, &names->names)
		if (host_named(&scope->all_hosts, *name))
			add_host(scope, *name, host_named(&scope->all_hosts, *name));
	scope->hosts_found = scope->hosts.count;
	FOR_EACH(name, &names->names)
		if (!host_named(&scope->all_hosts, *name))
			add_host(scope, *name, NULL);
	FOR_EACH(host, &scope->hosts)
		if (host->found)
			add_leaves(scope, host);
	FOR_EACH(host, &scope->hosts)
		if (host->found)
			take_host(scope, host);
	take_uplinks(scope);
	return scope;
}

bool scope_has_node(const struct scope *scope, const struct node *node)
{
	return ANY_PORT(port, node, scope_has_port(scope, port));
}

void scope_leave_out_rest(const struct scope *scope)
{
	FOR_EACH_NODE(node, scope->fabric) {
		node->ports[0].is_left_out = !scope_has_node(scope, node);
		FOR_EACH_PORT(port, node)
			port->is_left_out = !scope_has_port(scope, port);
	}
}

bool scope_leaf_uses(const struct scope *scope, const struct scope_leaf *leaf, const struct port *port)
{
	return scope_has_port(scope, port) && isset(scope->users[port->index], scope_leaf_bit(scope, leaf));
}

void scope_flag_users(const struct scope *scope, const struct port *port, bool *flags)
{
	if (!scope_has_port(scope, port))
		return;
	for (size_t place = 0; place < scope->hosts_found; place++)
		flags[place] |= isset(scope->users[port->index], place) != 0;
	FOR_EACH(leaf, &scope->leaves)
		if (scope_leaf_uses(scope, leaf, port))
			FOR_EACH(place, &leaf->hosts)
				flags[*place] = true;
}

void scope_free(struct scope *scope)
{
	HASH_CLEAR(hh, scope->by_name);
	scope_free_namesakes(scope);
	FOR_EACH(leaf, &scope->leaves)
		free(leaf->hosts.items);
	free(scope->leaves.items);
	free(scope->hosts.items);
	free(scope->is_on_route);
	free(scope->users);
	free(scope->leaf_of_node);
	hosts_cleanup(&scope->all_hosts);
	arena_cleanup(&scope->arena);
	free(scope);
}
