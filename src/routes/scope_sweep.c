#include "routes/scope_sweep.h"

#include "fabric/explore.h"
#include "fabric/naming.h"
#include "fabric/sketch.h"
#include "fabric/utilisation.h"

static int read_lids(const struct scope *scope, struct engine *engine, struct error *error)
{
	FOR_EACH(host, &scope->hosts)
		if (host->found)
			FOR_EACH_CABLED_PORT(port, host->found)
				explore_attribute(&(struct explorer){ scope->fabric, engine }, port, &port_info.record,
						  0);
	return engine_run(engine, error);
}

static bool is_between_switches(const struct port *port)
{
	return port->peer && node_is_switch(port->node) && node_is_switch(port->peer->node);
}

/* A link that is slower than another may be the odd one among those of its switch. */
static void flag_ends_of_slower_links(const struct scope *scope, bool *is_flagged)
{
	unsigned most_lanes = 0;
	enum speed best_speed = 0;

	FOR_EACH_LINK(port, scope->fabric) {
		most_lanes = MAX(most_lanes, port_lanes(port));
		best_speed = MAX(best_speed, port_speed(port));
	}
	FOR_EACH_NODE(node, scope->fabric)
		FOR_EACH_PORT(port, node)
			if (scope_has_port(scope, port) && is_between_switches(port))
				is_flagged[node->index] |=
					port_lanes(port) < most_lanes || port_speed(port) < best_speed;
}

/* A host that seems to lack an adapter may have one there that the SA has not seen, or knows by an older name. */
static void flag_hiding_places(const struct scope *scope, const struct fabric_host *host, struct engine *engine,
			       bool *is_flagged, bool *agrees)
{
	AUTO(vector) node_list switches = scope_hiding_places(scope, host);

	FOR_EACH(node, &switches) {
		if (is_flagged[(*node)->index])
			continue;
		is_flagged[(*node)->index] = true;
		FOR_EACH_PORT(port, *node)
			if (port->peer && node_is_unnamed(port->peer->node))
				sketch_confirm_name(scope->fabric, engine, port->peer->node, agrees);
	}
}

static int read_surroundings(const struct scope *scope, struct engine *engine, const struct sweep_options *options,
			     bool *agrees, struct error *error)
{
	AUTO(memory) bool *is_flagged = allocate(scope->fabric->nodes.count, sizeof(*is_flagged));
	AUTO(vector) node_list switches = { 0 };

	FOR_EACH(host, &scope->hosts)
		if (host->found)
			flag_hiding_places(scope, host->found, engine, is_flagged, agrees);
	flag_ends_of_slower_links(scope, is_flagged);
	FOR_EACH_NODE(node, scope->fabric)
		if (node_is_switch(node) && (is_flagged[node->index] || scope_leaf_of(scope, node)))
			PUSH(&switches, node);
	return sketch_read_links(scope->fabric, engine, options, &switches, agrees, error);
}

static int read_scope(struct scope *scope, struct engine *engine, const struct sweep_options *options, bool *agrees,
		      struct error *error)
{
	*agrees = true;
	if (scope->hosts_found < scope->hosts.count && sketch_confirm_census(scope->fabric, engine, agrees, error))
		return -1;
	if (*agrees && (read_lids(scope, engine, error) || scope_read_routes(scope, engine, error)))
		return -1;
	*agrees &= !scope->has_broken_route && !scope->has_guessed_routes;
	if (!*agrees)
		return 0;
	scope_leave_out_rest(scope);
	if (sketch_read(scope->fabric, engine, options, agrees, error))
		return -1;
	return *agrees ? read_surroundings(scope, engine, options, agrees, error) : 0;
}

int scope_sketch(struct fabric **sketch, struct engine *engine, const struct sweep_options *options,
		 const struct hostlist *names, struct error *error)
{
	if (fabric_sketch(sketch, engine, options, error))
		return -1;
	if (!*sketch)
		return 0;

	struct scope *scope = scope_new(*sketch, names);
	bool agrees;
	int result = read_scope(scope, engine, options, &agrees, error);

	scope_free(scope);
	if (result || !agrees) {
		fabric_free(*sketch);
		*sketch = NULL;
	}
	return result;
}

bool scope_may_be_congested(const struct scope *scope, double least_wait_share)
{
	FOR_EACH_NODE(node, scope->fabric)
		FOR_EACH_PORT(port, node)
			if (scope_has_port(scope, port) &&
			    (port_likely_wait_share(port) >= least_wait_share ||
			     (node_is_switch(node) && port_busy_share(port) >= NEARLY_FULL)))
				return true;
	return false;
}
