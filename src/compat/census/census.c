#include "compat/census/census.h"

#include <inttypes.h>

#include "base/parse.h"
#include "context/address.h"
#include "context/files.h"
#include "fabric/find.h"
#include "fabric/trace.h"
#include "mad/sa.h"

int census_prepare(struct context *context, const struct census_options *options, struct error *error)
{
	context->fabric.smp_window = options->smp_window;
	context->fabric.address_kind = options->route ? ADDRESS_ROUTE : ADDRESS_GUID;
	if (options->guid && options->route)
		return fail_usage(error, "-G and -D each name a node: give one of them");
	if (options->guid)
		return guid_parse(options->guid, &(uint64_t){ 0 }, error);
	return options->route ? route_parse(options->route, &(struct route){ 0 }, error) : 0;
}

void census_cleanup(struct census *census)
{
	fabric_cleanup(&census->fabric);
	census->fabric = NULL;
}

static int sweep_again(struct census *census, struct sweep_options sweep, struct error *error)
{
	census_cleanup(census);
	census->fabric = context_sweep(census->context, sweep, error);
	return census->fabric ? 0 : -1;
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
static int route_to_guid(struct census *census, const char *guid, struct route *route, struct error *error)
{
	struct context *context = census->context;
	struct engine *engine = context_engine(context, error);
	struct mad_target target;

	if (!engine)
		return -1;
	engine_ping_sa(engine);
	if (engine_run(engine, error))
		return -1;
	if (context_target(context, guid, &target, error) == 0 && route_to_lid(engine, target.lid, route, error) == 0)
		return 0;
	if (sweep_again(census, (struct sweep_options){ 0 }, error))
		return -1;

	const struct port *port = find_port(census->fabric, guid, error);

	if (!port) {
		context_warn_gaps(context, census->fabric);
		return -1;
	}
	*route = port_route(census->fabric, port);
	return 0;
}

static int sweep_around(struct census *census, const struct census_options *options, struct sweep_options sweep,
			struct error *error)
{
	const struct route route = sweep.start;
	unsigned hops = options->hops.value ?: 1;

	sweep.has_hop_limit = true;
	sweep.hop_limit = hops;
	if (sweep_again(census, sweep, error))
		return -1;
	/* No route leads through an adapter, so its surroundings are swept from the switch before it. */
	if (route.hops && !node_is_switch(census->fabric->origin->node)) {
		sweep.start.hops--;
		hops--;
		sweep.hop_limit = MAX(hops, 1);
		if (sweep_again(census, sweep, error))
			return -1;
	}
	census->reach = options->with_neighbours ? hops + 1 : 0;
	return 0;
}

static int aim(struct census *census, const struct route *route, struct error *error)
{
	const struct port *port = fabric_follow(census->fabric, route);

	if (!port)
		return fail(error, "no node is at the end of route %s", route_text(route).text);
	census->target = port->node;
	return 0;
}

static int open_cache(struct census *census, const struct census_options *options, struct route route,
		      struct error *error)
{
	if (context_open_cabling(census->context, options->load_cache, &census->fabric, error))
		return -1;
	census->reach = options->with_neighbours ? MAX_HOPS + 1 : 0;
	if (options->guid) {
		const struct port *port = find_port(census->fabric, options->guid, error);

		census->target = port ? port->node : NULL;
		return port ? 0 : -1;
	}
	return options->route ? aim(census, &route, error) : 0;
}

int census_open(struct census *census, const struct census_options *options, struct sweep_options sweep,
		struct error *error)
{
	if (census_prepare(census->context, options, error) ||
	    (options->route && route_parse(options->route, &sweep.start, error)))
		return -1;
	if (options->load_cache)
		return open_cache(census, options, sweep.start, error);
	if (options->guid && route_to_guid(census, options->guid, &sweep.start, error))
		return -1;
	if (options->guid || options->route)
		return sweep_around(census, options, sweep, error) ?: aim(census, &sweep.start, error);
	sweep.has_hop_limit = options->hops.value;
	sweep.hop_limit = options->hops.value;
	return sweep_again(census, sweep, error);
}

void census_warn(const struct census *census)
{
	context_warn_gaps(census->context, census->fabric);
	FOR_EACH_NODE(node, census->fabric)
		if (node->twin)
			context_warn(census->context, "%s and %s both have the GUID 0x%016" PRIx64, node->name,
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
