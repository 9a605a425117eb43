/* ibnetdiscover: the fabric's nodes and cables. */
#include "access/fabric.h"
#include "access/files.h"
#include "compat/ibnetdiscover/ibnetdiscover.h"
#include "compat/listed_nodes/json.h"
#include "context/output.h"

struct options {
	struct listed_nodes_options list;
	const char *cache, *diff, *diff_checks;
	bool full, show_steps, grouped, port_report, with_totals;
	int listed_types;
};

#define OPTION(member) INTO(struct options, member)

static const struct option_row rows[] = {
	{ "full", 'f', OPTION(full), .help = "Add each link's raw speed, width and VL capacity" },
	{ "show", 's', OPTION(show_steps), .help = "First show the directed route of each step" },
	{ "list", 'l', OPTION(listed_types), .choice = ALL_TYPES, .help = "List the nodes" },
	{ "grouping", 'g', OPTION(grouped), .help = "Group nodes that share a system image GUID" },
	{ "Hca_list", 'H', OPTION(listed_types), .choice = ADAPTERS, .help = "List the adapters" },
	{ "Switch_list", 'S', OPTION(listed_types), .choice = SWITCHES, .help = "List the switches" },
	{ "Router_list", 'R', OPTION(listed_types), .choice = ROUTERS, .help = "List the routers" },
	{ "cache", 0, "FILE", OPTION(cache), .help = "Also save the fabric, for --load-cache and --diff" },
	LOAD_CACHE_OPTION,
	{ "diff", 0, "FILE", OPTION(diff), .help = "Only what changed since this cache was written" },
	{ "diffcheck", 0, "KEYS", OPTION(diff_checks),
	  .help = "What --diff compares: sw, ca, router, port, lid, nodedesc (default the first four)" },
	{ "ports", 'p', OPTION(port_report), .help = "List the ports" },
	{ "max_hops", 'm', OPTION(with_totals), .help = "Add the longest route and the count of MADs to the heading" },
	SMP_WINDOW_OPTION,
	{ 0 },
};

static const struct value_name diff_keys[] = {
	{ SWITCHES, "sw" },
	{ ADAPTERS, "ca" },
	{ ROUTERS, "router" },
	{ CHECK_CABLES, "port" },
	{ CHECK_LIDS, "lid" },
	{ CHECK_DESCRIPTIONS, "nodedesc" },
	{ 0 },
};

/* A topology or its changes, a list of nodes, a list of ports, or JSON. */
static const struct file_kind output_file = {
	"the output of ibnetdiscover",
	"^[#<>[:space:]]*(Topology file|vendid=0x|(Ca|Switch|Router)\t|(CA|SW|RT) +[0-9?]+ +[0-9]+ 0x|DR path )|"
	"^\\{\"schema\":[0-9]+,.*\"origin\":"
};

static void print(struct out *out, const struct options *options, const struct listed_nodes *list, struct diff diff)
{
	const struct topology_printer printer = { out, options->full };
	const struct fabric *fabric = list->fabric;
	bool is_json = list->context->global.json;

	diff.printer = &printer;
	if (options->show_steps && !is_json && !options->list.load_cache)
		print_discovery_steps(list->context->out, fabric);
	if (diff.before && !options->port_report && !options->listed_types) {
		diff_print(out, &diff);
	} else if (is_json) {
		listed_nodes_print_json(out, list, NULL, NULL);
	} else if (options->port_report) {
		print_port_report(out, fabric);
	} else if (options->listed_types) {
		print_listed_nodes(out, list);
	} else {
		uint64_t mads =
			fabric->is_file ? 0 : engine_mads_sent(context_engine(list->context, &(struct error){ 0 }));

		print_topology_heading(out, fabric, options->with_totals ? &mads : NULL);
		if (options->grouped)
			print_grouped_topology(printer, fabric);
		else
			print_topology(&printer, fabric);
	}
}

static int run(struct context *context, const void *given, struct error *error)
{
	const struct options *options = given;
	const char *path = context->operand_count ? context->operands[0] : NULL;
	AUTO(fabric) struct fabric *before = NULL;
	AUTO(listed_nodes) struct listed_nodes list = { context, .types = options->listed_types ?: ALL_TYPES };
	AUTO(out) struct out file = { 0 };
	unsigned checks;

	if (diff_checks_parse(options->diff_checks, diff_keys, &checks, error) ||
	    context_may_write(context, path, &output_file, error) ||
	    context_may_write(context, options->cache, &cache_file, error) ||
	    context_open_cabling(context, options->diff, &before, error) ||
	    listed_nodes_open(&list, &options->list, (struct sweep_options){ 0 }, error))
		return -1;
	/* "--diffcheck lid" names no type of node, and surely does not mean to compare nothing. */
	checks |= checks & ALL_TYPES ? 0 : ALL_TYPES;
	print(path ? &file : context->out, options, &list,
	      (struct diff){ before, &list, checks, &topology_diff_layout });
	listed_nodes_warn(&list);
	out_flush(context->out);
	if (path && file_replace(path, &output_file, file.data, file.used, error))
		return -1;
	return options->cache ? cache_save(context, list.fabric, options->cache, error) : 0;
}

const struct command ibnetdiscover_command = {
	.name = "ibnetdiscover",
	.family = REPLACED_DIAG,
	.operands = "[OUTPUT_FILE]",
	.max_operands = 1,
	.summary = "print the fabric's nodes and cables",
	.example = "--Switch_list",
	OPTIONS(rows, struct options),
	.defaults = &(const struct options){ .diff_checks = "sw,ca,router,port" },
	.without = "DGKLs",
	.run = run,
};
