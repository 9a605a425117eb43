#include "routes/path_ends.h"

#include "base/parse.h"
#include "fabric/explore.h"
#include "fabric/find.h"
#include "fabric/forwarding.h"
#include "fabric/sketch.h"
#include "routes/scope.h"
#include "routes/way.h"

static int compare_ports(const void *left, const void *right)
{
	const struct port *a = *(struct port *const *)left, *b = *(struct port *const *)right;

	return strverscmp(a->node->name, b->node->name) ?: COMPARE(a->node->guid, b->node->guid) ?: COMPARE(a->number, b->number);
}

static bool is_number(const char *text)
{
	uint64_t number;

	return is_uint(text, 0, &number);
}

static int find_ports(port_list *ports, const struct fabric *fabric, const struct hosts *hosts, const char *text,
		      struct error *error)
{
	const struct fabric_host *host = host_named(hosts, text);
	bool is_several = host && host->adapters.count > 1 && !is_number(text);
	struct port *port = is_several ? NULL : fabric_find(fabric, text, error);

	if (port)
		PUSH(ports, port);
	else if (host)
		FOR_EACH_CABLED_PORT(cabled, host)
			if (!ports->count || !are_planes_of_one_port(ports->items[ports->count - 1], cabled))
				PUSH(ports, cabled);
	SORT(ports, compare_ports);
	if (is_several && !ports->count)
		return fail(error, "no adapter of %s has a link", text);
	return ports->count ? 0 : -1;
}

static struct port *on_rail_of(const struct hosts *hosts, const struct port *port, const port_list *others)
{
	FOR_EACH(other, others)
		if (rail_of(hosts, port->node) != NO_RAIL &&
		    rail_of(hosts, port->node) == rail_of(hosts, (*other)->node) && port->number == (*other)->number)
			return *other;
	return NULL;
}

static void pair_by_rail(struct path_ends *ends, const struct hosts *hosts, const port_list *from, const port_list *to)
{
	FOR_EACH(port, from)
		if (on_rail_of(hosts, *port, to))
			PUSH(&ends->pairs, (struct port_pair){ *port, on_rail_of(hosts, *port, to) });
	if (!ends->pairs.count)
		return;
	FOR_EACH(port, from)
		if (!on_rail_of(hosts, *port, to))
			PUSH(&ends->unpaired, *port);
	FOR_EACH(port, to)
		if (!on_rail_of(hosts, *port, from))
			PUSH(&ends->unpaired, *port);
}

/* Without a rail in common, or with a single port at one end, the ports of the end that has fewer take turns. */
int path_ends_find(struct path_ends *ends, const struct fabric *fabric, const char *from, const char *to,
		   struct error *error)
{
	AUTO(hosts) struct hosts hosts = hosts_of(fabric);
	AUTO(vector) port_list here = { 0 }, there = { 0 };

	if (find_ports(&here, fabric, &hosts, from, error) || find_ports(&there, fabric, &hosts, to, error))
		return -1;
	ends->are_hosts = here.count > 1 || there.count > 1;
	if (here.count > 1 && there.count > 1)
		pair_by_rail(ends, &hosts, &here, &there);
	for (size_t at = 0, count = ends->pairs.count ? 0 : MAX(here.count, there.count); at < count; at++)
		PUSH(&ends->pairs, (struct port_pair){ here.items[at % here.count], there.items[at % there.count] });
	FOR_EACH(pair, &ends->pairs)
		if (pair->from == pair->to)
			return fail_usage(error, "both ends are the same port, of %s", pair->from->node->name);
	return 0;
}

void path_ends_cleanup(struct path_ends *ends)
{
	free(ends->pairs.items);
	free(ends->unpaired.items);
}

static void take_in(struct port *port)
{
	for (struct port *end = port; end; end = end == port ? port->peer : NULL)
		end->is_left_out = end->node->ports[0].is_left_out = false;
}

/* Takes in the route as far as it is known, and asks for the next step. */
static enum way_end advance(struct fabric *sketch, struct engine *engine, struct port *from, const struct port *to,
			    bool *has_asked)
{
	struct node *start = from->peer ? from->peer->node : from->node;
	unsigned lid = port_lid(to).number;
	struct way way;

	take_in(from);
	if (!node_is_switch(start) || !lid_is_unicast(lid))
		return WAY_IS_NOT_KNOWN;

	enum way_end end = way_follow(&way, start, to, lid);

	for (unsigned hop = 0; hop < way.hops; hop++)
		take_in(way.exits[hop]);
	*has_asked |= end == WAY_IS_NOT_KNOWN && switch_ask_forwarding(sketch, engine, way.last, lid);
	return end;
}

static int read_routes(struct fabric *sketch, struct engine *engine, const struct path_ends *ends, bool *all_arrive,
		       struct error *error)
{
	FOR_EACH_NODE(node, sketch)
		for (unsigned number = 0; number <= node->port_count; number++)
			node->ports[number].is_left_out = true;
	FOR_EACH(pair, &ends->pairs) {
		explore_attribute(&(struct explorer){ sketch, engine }, pair->from, &port_info.record, 0);
		explore_attribute(&(struct explorer){ sketch, engine }, pair->to, &port_info.record, 0);
	}
	for (bool has_asked = true; has_asked;) {
		if (engine_run(engine, error))
			return -1;
		has_asked = false;
		*all_arrive = true;
		FOR_EACH(pair, &ends->pairs) {
			*all_arrive &= advance(sketch, engine, pair->from, pair->to, &has_asked) == WAY_ARRIVES;
			*all_arrive &= advance(sketch, engine, pair->to, pair->from, &has_asked) == WAY_ARRIVES;
		}
	}
	return 0;
}

/* A text that is a LID was looked up by the SA's word, and must come to the same port by what was read. */
static bool still_names(const struct fabric *sketch, const char *text, const struct port *port)
{
	struct error ignored;

	return !is_number(text) || fabric_find(sketch, text, &ignored) == port;
}

/* A rail that one host seems to lack may be new to the SA. */
static int confirm(struct fabric *sketch, struct engine *engine, const struct sweep_options *options, const char *from,
		   const char *to, bool *agrees, struct error *error)
{
	AUTO(path_ends) struct path_ends listed = { 0 };
	struct error ignored;

	if (path_ends_find(&listed, sketch, from, to, &ignored) || listed.unpaired.count)
		return 0;
	if (read_routes(sketch, engine, &listed, agrees, error) ||
	    (*agrees && sketch_read(sketch, engine, options, agrees, error)))
		return -1;
	*agrees &=
		still_names(sketch, from, listed.pairs.items->from) && still_names(sketch, to, listed.pairs.items->to);
	return 0;
}

int path_sketch(struct fabric **sketch, struct engine *engine, const struct sweep_options *options, const char *from,
		const char *to, struct error *error)
{
	bool agrees = false;
	int result = fabric_sketch(sketch, engine, options, error);

	if (*sketch)
		result = confirm(*sketch, engine, options, from, to, &agrees, error);
	if (result || !agrees) {
		fabric_cleanup(sketch);
		*sketch = NULL;
	}
	return result;
}
