#include "render/path.h"
#include "access/fabric.h"
#include "access/sweep.h"
#include "base/clock.h"
#include "context/command.h"
#include "diagnose/error_rates.h"

struct path_options {
	double window;
};

static const struct option_row path_options[] = {
	{ "window", 0, "SECONDS", INTO(struct path_options, window), .maximum = 86400,
	  .help = "Watch the counters for this long (default 1; 0 reads once)" },
	{ 0 },
};

static int require_lid(const struct port *port, struct error *error)
{
	if (lid_is_unicast(port_lid(port).number))
		return 0;
	if (value_known(port_lid(port)))
		return fail(error, "%s has no LID, and so no routes: is a subnet manager running?", port->node->name);
	return fail(error, "the LID of %s is not known (%s)", port->node->name, state_name(port_lid(port).state));
}

/* A rail that has no LID at one end must not cost the answer for the others. */
static int find_ends(struct path_ends *ends, struct context *context, const struct fabric *fabric, struct error *error)
{
	size_t kept = 0;

	if (path_ends_find(ends, fabric, context->operands[0], context->operands[1], error))
		return -1;
	FOR_EACH(pair, &ends->pairs) {
		if (!require_lid(pair->from, error) && !require_lid(pair->to, error))
			ends->pairs.items[kept++] = *pair;
		else
			PUSH(&ends->unpaired, lid_is_unicast(port_lid(pair->from).number) ? pair->from : pair->to);
	}
	ends->pairs.count = kept;
	return kept ? 0 : -1;
}

static struct fabric *look(struct context *context, struct error *error)
{
	struct engine *engine = context_engine(context, error);
	struct sweep_options options = { 0 };
	struct fabric *sketch;

	if (!engine || context_configure_sweep(context, &options, error) ||
	    path_sketch(&sketch, engine, &options, context->operands[0], context->operands[1], error))
		return NULL;
	return sketch ?: context_sweep(context, options, error);
}

static int status_of(const struct path_way *way)
{
	if (way->trace.end != TRACE_ARRIVED)
		return trace_is_undecided(&way->trace) ? EXIT_UNKNOWN : EXIT_ERRORS;
	for (const struct path_hop *hop = way->hops; hop < way->hops + way->trace.hops; hop++)
		if (hop->new_errors.number || state_is_gap(hop->errors.state) || state_is_gap(hop->new_errors.state))
			return EXIT_WARNINGS;
	return EXIT_HEALTHY;
}

static struct value new_errors(const struct port *receiver, enum counter counter)
{
	struct thresholds thresholds = default_thresholds();

	return port_new_errors(&thresholds, receiver, counter);
}

/* A way that is known to be broken outweighs one that could not be followed. */
static int worse_status(int a, int b)
{
	return a == EXIT_ERRORS || b == EXIT_ERRORS ? EXIT_ERRORS : MAX(a, b);
}

static int run_path(struct context *context, const void *given, struct error *error)
{
	const struct path_options *options = given;
	AUTO(fabric) struct fabric *fabric = look(context, error);
	AUTO(path_ends) struct path_ends ends = { 0 };

	if (!fabric)
		return -1;
	if (find_ends(&ends, context, fabric, error)) {
		context_warn_gaps(context, fabric); /* the node may be in one of them */
		return -1;
	}

	AUTO(memory) struct path *paths = allocate(ends.pairs.count, sizeof(*paths));
	int status = ends.unpaired.count ? EXIT_WARNINGS : EXIT_HEALTHY;

	if (path_measure(paths, &(struct explorer){ fabric, context_engine(context, error) }, &ends,
			 (int64_t)(options->window * SECOND),
			 &(struct path_limits){ default_thresholds().congestion, new_errors }, error))
		return -1;
	if (fabric->is_file && paths->ways[0].trace.end == TRACE_TABLE_UNREAD &&
	    paths->ways[1].trace.end == TRACE_TABLE_UNREAD)
		return fail(error, "%s does not hold these routes: 'rdmascope snapshot --routes' saves them",
			    context->global.from);
	(context->global.json ? path_print_json : path_print_text)(context->out, paths, &ends);
	for (const struct path *path = paths; path < paths + ends.pairs.count; path++)
		status = worse_status(status, worse_status(status_of(&path->ways[0]), status_of(&path->ways[1])));
	return status;
}

static void describe_path(struct out *out)
{
	out_str(out,
		"FROM and TO are each a name, a GUID, a LID or a directed route. Between hosts it goes rail by rail.\n"
		"Exit status: 0 all ways arrive, 1 errors rise, counters were not read or a host lacks a rail,\n"
		"2 a way is broken, 3 could not look.\n");
}

const struct command path_command = {
	.name = "path",
	.family = NATIVE_FABRIC,
	.operands = "FROM TO",
	.min_operands = 2,
	.max_operands = 2,
	.summary = "show the route between two nodes, with the state of each link",
	.example = "'gpu21 mlx5_4' store03",
	.describe = describe_path,
	OPTIONS(path_options, struct path_options),
	.defaults = &(struct path_options){ .window = 1 },
	.run = run_path,
};
