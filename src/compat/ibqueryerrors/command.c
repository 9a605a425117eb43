#include "compat/ibqueryerrors/ibqueryerrors.h"

enum { EXIT_ERRORS_FOUND = 1 };

struct options {
	struct listed_nodes_options list;
	struct option_list suppressed;
	const char *threshold_file;
	bool switches, adapters, routers, skip_sl, ignored;
	bool traffic_only, with_traffic, with_details, with_links, clear_errors, clear_traffic;
};

static int suppress_common(void *options, UNUSED const struct option_row *row, UNUSED const char *text,
			   UNUSED struct error *error)
{
	PUSH(&((struct options *)options)->suppressed, port_counters.rcv_switch_relay_errors.label);
	return 0;
}

#define OPTION(member) INTO(struct options, member)

static const struct option_row rows[] = {
	{ "suppress", 's', "NAMES", OPTION(suppressed), .help = "Do not check these counters, separated by commas" },
	{ "suppress-common", 'c', PARSED_BY(suppress_common), .help = "Do not check PortRcvSwitchRelayErrors" },
	{ "port-guid", 'G', "GUID", LIST_OPTION(guid), .help = "Only the node that has this port GUID" },
	{ "guid", 'S', "GUID", LIST_OPTION(guid), .help = "The same as -G" },
	{ "Direct", 'D', "ROUTE", LIST_OPTION(route), .help = "Only the node at the end of this directed route" },
	{ "skip-sl", OPTION(skip_sl), .help = "Use service level 0 instead of asking the SA for each path's" },
	{ "report-port", 'r', OPTION(with_links), .help = "Add each port's link and far end" },
	{ "threshold-file", 0, "FILE", OPTION(threshold_file),
	  .help = "Read NAME=NUMBER lines from this instead of /etc/infiniband-diags/error_thresholds" },
	{ "GNDN", 'R', OPTION(ignored), .help = "Accepted for old scripts: does nothing" },
	{ "data", OPTION(with_traffic), .help = "Add the traffic counters of ports with errors" },
	{ "switch", OPTION(switches), .help = "Only switches" },
	{ "ca", OPTION(adapters), .help = "Only adapters" },
	{ "router", OPTION(routers), .help = "Only routers" },
	{ "details", OPTION(with_details), .help = "Add the causes of discards and of receive errors" },
	{ "counters", OPTION(traffic_only), .help = "Print every port's traffic counters instead" },
	{ "clear-errors", 'k', OPTION(clear_errors),
	  .help = "Then clear the error counters of the ports that were read" },
	{ "clear-counts", 'K', OPTION(clear_traffic), .help = "Then clear their traffic counters" },
	LOAD_CACHE_OPTION,
	SMP_WINDOW_OPTION,
	{ 0 },
};

static void describe(struct out *out)
{
	out_str(out, "Counters:\n");
	FOR_EACH_COUNTER_IN(counter, ERROR_COUNTERS)
		out_printf(out, "  %-30s%s\n", counter_field(counter)->label, counter_field(counter)->help);
}

static bool may_hide_nodes(const struct fabric *fabric)
{
	FOR_EACH_NODE(node, fabric)
		if (ANY_PORT(port, node, !port->peer && state_is_gap(port->far_end)))
			return true;
	return fabric->damage_count;
}

/* "No errors" is a verdict only if all that was asked about was read. */
static int verdict(const struct query *query, const struct summary *summary, struct error *error)
{
	const struct listed_nodes *list = &query->list;

	if (summary->bad_ports)
		return EXIT_ERRORS_FOUND;
	if (summary->unread_ports && (!query->traffic_only || !summary->ports))
		return fail(error, "the counters of %zu port%s could not be read", summary->unread_ports,
			    plural(summary->unread_ports));
	FOR_EACH_LISTED(node, list)
		if (!summary->ports)
			return fail(error, "%s",
				    list->fabric->is_file ? "the file holds no counters" : "no port has counters");
	if (!query->traffic_only && !list->target && may_hide_nodes(list->fabric))
		return fail(error, "part of the fabric is missing, and was not checked");
	return 0;
}

static int report(struct query *query, const struct options *options, struct error *error)
{
	struct context *context = query->list.context;
	bool clears = options->clear_errors || options->clear_traffic;

	if (clears && context->global.from)
		return fail(error, "the counters in a file cannot be cleared");
	FOR_EACH(names, &options->suppressed)
		if (limits_suppress(&query->limits, *names, error))
			return -1;
	if (limits_read_thresholds(&query->limits, context, options->threshold_file, error) ||
	    query_collect(query, &options->list, error))
		return -1;

	struct summary summary = context->global.json ? query_print_json(query) : query_print(query);

	listed_nodes_warn(&query->list);
	/* Counters that did not reach the reader must not be lost. */
	if (clears && (out_finish(context->out, error) || query_clear(query, error)))
		return -1;
	return verdict(query, &summary, error);
}

static int run(struct context *context, const void *given, struct error *error)
{
	const struct options *options = given;
	unsigned types = options->switches * SWITCHES | options->adapters * ADAPTERS | options->routers * ROUTERS;
	struct query query = {
		.list = { context, .types = types ?: ALL_TYPES },
		.service_levels = options->skip_sl ? NULL : allocate(UINT16_MAX + 1, 1),
		.traffic_only = options->traffic_only,
		.with_traffic = options->with_traffic,
		.with_details = options->with_details,
		.with_links = options->with_links,
		.clear_errors = options->clear_errors,
		.clear_traffic = options->clear_traffic,
	};
	int status = report(&query, options, error);

	listed_nodes_cleanup(&query.list);
	limits_cleanup(&query.limits);
	free(query.service_levels);
	return status;
}

const struct command ibqueryerrors_command = {
	.name = "ibqueryerrors",
	.family = REPLACED_DIAG,
	.operands = "",
	.summary = "list the ports whose error counters are beyond their thresholds",
	.example = "--counters -D 0",
	.describe = describe,
	OPTIONS(rows, struct options),
	.without = "DGKLs",
	.run = run,
};
