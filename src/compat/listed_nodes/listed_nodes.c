#include "compat/listed_nodes/listed_nodes.h"

#include <inttypes.h>

#include "access/address.h"
#include "access/files.h"
#include "base/parse.h"
#include "fabric/find.h"
#include "fabric/trace.h"

int listed_nodes_prepare(struct context *context, const struct listed_nodes_options *options, struct error *error)
{
	context->fabric.smp_window = options->smp_window;
	context->fabric.address_kind = options->route ? ADDRESS_ROUTE : ADDRESS_GUID;
	if (options->guid && options->route)
		return fail_usage(error, "-G and -D each name a node: give one of them");
	if (options->guid)
		return guid_parse(options->guid, &(uint64_t){ 0 }, error);
	return options->route ? route_parse(options->route, &(struct route){ 0 }, error) : 0;
}

void listed_nodes_cleanup(struct listed_nodes *list)
{
	fabric_cleanup(&list->fabric);
	list->fabric = NULL;
}

static int sweep_again(struct listed_nodes *list, struct sweep_options sweep, struct error *error)
{
	listed_nodes_cleanup(list);
	list->fabric = context_sweep(list->context, sweep, error);
	return list->fabric ? 0 : -1;
}

static const struct port *find_port(const struct fabric *fabric, const char *guid_text, struct error *error)
{
	uint64_t guid = 0;
	const struct port *port = is_uint(guid_text, 0, &guid) ? fabric_port_of_guid(fabric, guid) : NULL;

	if (!port)
		fail(error, "no port has the GUID %s: 'ibnetdiscover -p' lists the ports", guid_text);
	return port;
}

/* The SA and the forwarding tables show the way with a few MADs. Without them it takes a whole sweep. */
static int route_to_guid(struct listed_nodes *list, const char *guid, struct route *route, struct error *error)
{
	struct context *context = list->context;
	struct engine *engine = context_engine(context, error);
	struct mad_target target;

	if (!engine)
		return -1;
	engine_ping_sa(engine);
	if (engine_run(engine, error))
		return -1;
	if (context_target(context, guid, &target, error) == 0 && route_to_lid(engine, target.lid, route, error) == 0)
		return 0;
	if (sweep_again(list, (struct sweep_options){ 0 }, error))
		return -1;

	const struct port *port = find_port(list->fabric, guid, error);

	if (!port) {
		context_warn_gaps(context, list->fabric);
		return -1;
	}
	*route = port_route(list->fabric, port);
	return 0;
}

static int sweep_around(struct listed_nodes *list, const struct listed_nodes_options *options,
			struct sweep_options sweep, struct error *error)
{
	const struct route route = sweep.start;
	unsigned hops = options->hops.value ?: 1;

	sweep.has_hop_limit = true;
	sweep.hop_limit = hops;
	if (sweep_again(list, sweep, error))
		return -1;
	/* No route leads through an adapter, so its surroundings are swept from the switch before it. */
	if (route.hops && !node_is_switch(list->fabric->origin->node)) {
		sweep.start.hops--;
		hops--;
		sweep.hop_limit = MAX(hops, 1);
		if (sweep_again(list, sweep, error))
			return -1;
	}
	list->reach = options->with_neighbours ? hops + 1 : 0;
	return 0;
}

static int aim(struct listed_nodes *list, const struct route *route, struct error *error)
{
	const struct port *port = fabric_follow(list->fabric, route);

	if (!port)
		return fail(error, "no node is at the end of route %s", route_text(route).text);
	list->target = port->node;
	return 0;
}

static int open_cache(struct listed_nodes *list, const struct listed_nodes_options *options, struct route route,
		      struct error *error)
{
	if (context_open_cabling(list->context, options->load_cache, &list->fabric, error))
		return -1;
	list->reach = options->with_neighbours ? MAX_HOPS + 1 : 0;
	if (options->guid) {
		const struct port *port = find_port(list->fabric, options->guid, error);

		list->target = port ? port->node : NULL;
		return port ? 0 : -1;
	}
	return options->route ? aim(list, &route, error) : 0;
}

int listed_nodes_open(struct listed_nodes *list, const struct listed_nodes_options *options, struct sweep_options sweep,
		      struct error *error)
{
	if (listed_nodes_prepare(list->context, options, error) ||
	    (options->route && route_parse(options->route, &sweep.start, error)))
		return -1;
	if (options->load_cache)
		return open_cache(list, options, sweep.start, error);
	if (options->guid && route_to_guid(list, options->guid, &sweep.start, error))
		return -1;
	if (options->guid || options->route)
		return sweep_around(list, options, sweep, error) ?: aim(list, &sweep.start, error);
	sweep.has_hop_limit = options->hops.value;
	sweep.hop_limit = options->hops.value;
	return sweep_again(list, sweep, error);
}

void listed_nodes_warn(const struct listed_nodes *list)
{
	context_warn_gaps(list->context, list->fabric);
	FOR_EACH_NODE(node, list->fabric)
		if (node->twin)
			context_warn(list->context, "%s and %s both have the GUID 0x%016" PRIx64, node->name,
				     node->twin->name, node->guid);
}

bool port_leads_on(const struct fabric *fabric, const struct port *port)
{
	return port->peer && (port == fabric->origin || (node_is_switch(port->node) && port != port->node->entrance));
}

unsigned fabric_most_hops(const struct fabric *fabric)
{
	unsigned most = 0;

	FOR_EACH_NODE(node, fabric)
		FOR_EACH_PORT(port, node)
			if (port_leads_on(fabric, port))
				most = MAX(most, node->hops + 1u);
	return MIN(most, MAX_HOPS);
}
