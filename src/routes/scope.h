/*
 * The part of a fabric that some hosts depend on: their adapters, those adapters' links, their leaves' uplinks, and
 * each link on a route from one of the hosts to another.
 */
#pragma once

#include "base/hostlist.h"
#include "fabric/hosts.h"
#include "mad/engine.h"

struct scope_host {
	const char *name;		 /* as it was asked for */
	const struct fabric_host *found; /* or NULL */
};

struct scope_leaf {
	struct node *node;
	VECTOR(uint32_t) hosts; /* for each of their adapters here, its place among the scope's hosts */
};

/* It points into the fabric and the names. */
struct scope {
	struct fabric *fabric;
	struct hosts all_hosts;
	VECTOR(struct scope_host) hosts; /* each once, and those that were found first */
	size_t hosts_found;
	VECTOR(struct scope_leaf) leaves;
	bool has_broken_route;
	bool has_guessed_routes; /* tables were not known, so every shortest way was taken in */
	bool *is_on_route;	 /* for each port: one of the routes leaves by it */

	/* For each port in the scope, who depends on it: a bit for each host, then one for all those of each leaf. */
	uint8_t **users;
	uint32_t *leaf_of_node; /* places in the leaves, from 1 */
	struct scope_name *by_name;
	struct namesakes *namesakes;
	struct arena arena;
};

/* Without the routes. */
struct scope *scope_new(struct fabric *fabric, const struct hostlist *names);
void scope_free(struct scope *scope);
DEFINE_AUTO(scope)

/* Reads just the blocks of the forwarding tables that the routes need. Fails only if the source breaks. */
int scope_read_routes(struct scope *scope, struct engine *engine, struct error *error);

/* By the tables that the fabric has. */
void scope_add_routes(struct scope *scope);

/* Sets is_left_out on every port outside, and on port 0 of each node that has none inside. */
void scope_leave_out_rest(const struct scope *scope);

static inline bool scope_has_port(const struct scope *scope, const struct port *port)
{
	return scope->users[port->index];
}

bool scope_has_node(const struct scope *scope, const struct node *node);

static inline const struct scope_leaf *scope_leaf_of(const struct scope *scope, const struct node *node)
{
	return scope->leaf_of_node[node->index] ? &scope->leaves.items[scope->leaf_of_node[node->index] - 1] : NULL;
}

/* The host of an adapter that has, or had, this name; NULL if it is none of the scope's. */
const struct scope_host *scope_host_named(const struct scope *scope, const char *adapter_name);

/* The switches, with repeats, at whose silent ports an adapter of the host may be hidden. The caller frees them. */
node_list scope_hiding_places(const struct scope *scope, const struct fabric_host *host);

/* Sets the flag, one for each of the scope's hosts, of those that depend on the port. */
void scope_flag_users(const struct scope *scope, const struct port *port, bool *flags);
bool scope_leaf_uses(const struct scope *scope, const struct scope_leaf *leaf, const struct port *port);

/* For routes/scope.c. */
void scope_group_namesakes(struct scope *scope);
void scope_free_namesakes(struct scope *scope);

/* For routes/scope_routes.c. The set of a port and its far end, which this takes into the scope. */
uint8_t *scope_take_link(struct scope *scope, const struct port *port);

static inline size_t scope_set_size(const struct scope *scope)
{
	return howmany(scope->hosts_found + scope->leaves.count, NBBY);
}

static inline size_t scope_leaf_bit(const struct scope *scope, const struct scope_leaf *leaf)
{
	return scope->hosts_found + (leaf - scope->leaves.items);
}

/* The ports by which a host is cabled. */
#define FOR_EACH_CABLED_PORT(port_, host) \
	FOR_EACH(port_##_adapter, &(host)->adapters) \
		FOR_EACH_PORT(port_, *port_##_adapter) \
			if (port_->peer)
