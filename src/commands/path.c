#include "render/path.h"
#include "access/fabric.h"
#include "access/sweep.h"
#include "base/clock.h"
#include "context/command.h"
#include "diagnose/error_rates.h"
#include "fabric/find.h"

struct path_options {
	double window;
};

static const struct option_row path_options[] = {
	{ "window", 0, "SECONDS", INTO(struct path_options, window), .maximum = 86400,
	  .help = "Watch the counters for this long (default 1; 0 reads once)" },
	{ 0 },
};

static struct port *find_end(const struct fabric *fabric, const char *text, struct error *error)
{
	struct port *port = fabric_find(fabric, text, error);

	if (!port || lid_is_unicast(port_lid(port).number))
		return port;
	if (value_known(port_lid(port)))
		error_set(error, ERROR_FAILURE, "%s has no LID, and so no routes: is a subnet manager running?",
			  port->node->name);
	else
		error_set(error, ERROR_FAILURE, "the LID of %s is not known (%s)", port->node->name,
			  state_name(port_lid(port).state));
	return NULL;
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

static int run_path(struct context *context, const void *given, struct error *error)
{
	const struct path_options *options = given;
	AUTO(fabric) struct fabric *fabric = context_sweep(context, (struct sweep_options){ 0 }, error);
	struct port *from = fabric ? find_end(fabric, context->operands[0], error) : NULL;
	struct port *to = from ? find_end(fabric, context->operands[1], error) : NULL;
	struct path path;

	if (!to) {
		if (fabric)
			context_warn_gaps(context, fabric); /* the node may be in one of them */
		return -1;
	}
	if (from == to)
		return fail_usage(error, "both ends are the same port, of %s", from->node->name);
	if (path_measure(&path, &(struct explorer){ fabric, context_engine(context, error) }, from, to,
			 (int64_t)(options->window * SECOND),
			 &(struct path_limits){ default_thresholds().congestion, new_errors }, error))
		return -1;
	if (fabric->is_file && path.ways[0].trace.end == TRACE_TABLE_UNREAD &&
	    path.ways[1].trace.end == TRACE_TABLE_UNREAD)
		return fail(error, "%s does not hold these routes: 'rdmascope snapshot --routes' saves them",
			    context->global.from);
	(context->global.json ? path_print_json : path_print_text)(context->out, &path);

	int there = status_of(&path.ways[0]), back = status_of(&path.ways[1]);

	return there == EXIT_ERRORS || back == EXIT_ERRORS ? EXIT_ERRORS : MAX(there, back);
}

static void describe_path(struct out *out)
{
	out_str(out,
		"FROM and TO are each a name, a GUID, a LID or a directed route.\n"
		"Exit status: 0 both ways arrive, 1 errors rise or counters were not read, 2 a way is broken, 3 could "
		"not look.\n");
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
