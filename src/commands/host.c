#include "access/host.h"

#include "access/expectations.h"
#include "access/netlink.h"
#include "check/accept.h"
#include "context/command.h"
#include "diagnose/host/rules.h"
#include "host/processes.h"
#include "render/brief.h"
#include "render/findings.h"
#include "render/host_json.h"
#include "render/host_processes.h"
#include "render/host_text.h"

struct host_options {
	bool check, brief, gids, counters;
	struct option_list exclude, expect, skip, accept;
	const char *state, *expect_like;
	struct option_number quiet_seconds;
};

#define OPTION(member) INTO(struct host_options, member)

static const struct option_row option_rows[] = {
	{ "gids", OPTION(gids), .help = "List every GID in use" },
	{ "counters", OPTION(counters), .help = "List the ports' counters, with data in bytes" },
	{ "exclude", 0, "PATTERN", OPTION(exclude), .help = "Do not read these devices: 'mlx5_[45],irdma*'" },
	{ "check", OPTION(check), .help = "Say what is wrong; exit 0 healthy, 1 warnings, 2 errors, 3 could not look" },
	{ "expect", 0, "PORTS", OPTION(expect),
	  .help = "Check for these too: 8x400, or terms such as ports=8,link-layer=roce,mtu=9000" },
	{ "expect-like", 0, "FILE", OPTION(expect_like), .help = "Expect what a good node's 'host --json' has" },
	{ "brief", OPTION(brief), .help = "Print the check as one line, for a drain reason" },
	{ "skip", 0, "RULE[,RULE]", OPTION(skip), .help = "Leave out these rules" },
	{ "ignore", 0, "RULE[,RULE]", OPTION(skip), .help = "The same as --skip" },
	{ "accept", 0, "FILE", OPTION(accept), .help = "Leave out the findings that this file lists" },
	{ "state", 0, "FILE", OPTION(state), .help = "Remember here what the check saw, to find what changes" },
	{ "quiet-window", 0, "SECONDS", OPTION(quiet_seconds), .minimum = 1, .maximum = UINT32_MAX,
	  .help = "Report flaps, errors and kernel messages for this long (default 3600)" },
	{ 0 },
};

static void describe_rules(struct out *out)
{
	out_str(out, "Terms of --expect: ports, link-layer, device");
	for (const struct host_setting *setting = host_settings; setting->label; setting++)
		if (setting->term)
			out_printf(out, ", %s", setting->term);
	out_str(out, ".\n\nRules of --check:\n");
	rules_print_text(out, OF_HOST);
}

static int find_faults(struct context *context, const struct host *host, const struct host_options *options,
		       struct findings *findings, struct error *error)
{
	AUTO(acceptance) struct acceptance acceptance = { OF_HOST };
	AUTO(expectations) struct expectations expectations = { 0 };
	AUTO(host_state) struct host_state state = { 0 };

	if (check_read_acceptance(&acceptance, &options->skip, &options->accept, error) ||
	    expectations_read(&expectations, &options->expect, options->expect_like, error))
		return -1;
	if (!host->devices.count && !expectations.list.count)
		return fail(error, "%s", host_why_no_devices(host));
	if (options->state && host_state_load(&state, options->state, options->quiet_seconds.value, error))
		return -1;

	const struct host_diagnosis diagnosis = {
		host, findings, &expectations, &acceptance, options->state ? &state : NULL, options->quiet_seconds.value
	};

	diagnose_host(&diagnosis);
	if (check_accept_on_host(context, &acceptance, host, findings, error))
		return -1;
	host_join_by_cause(&diagnosis);
	return options->state ? host_state_save(&state, options->state, error) : 0;
}

static int check_host(struct context *context, const struct host_options *options, const struct host *host,
		      struct error *error)
{
	AUTO(findings) struct findings findings = { 0 };

	if (find_faults(context, host, options, &findings, error))
		return -1;
	if (context->global.json) {
		struct json json = json_begin_document(context->out);

		findings_put_json(&json, &findings);
		render_host_gaps_json(&json, host);
		json_end_document(&json);
	} else if (options->brief) {
		findings_print_brief(context->out, &findings);
	} else {
		findings_print_text(context->out, &findings, true);
	}
	return findings_verdict(&findings);
}

/* NULL if they cannot be known, which costs nothing else. */
static struct host_resources *read_processes(struct context *context, const struct host *host)
{
	struct error error;

	if (context->global.sysroot || !host->devices.count)
		return NULL;

	AUTO(netlink) struct netlink *nldev = context_open_nldev(context, &error);
	struct host_resources *resources =
		nldev ? host_resources_read(nldev, host, READ_HOLDERS | READ_QP_COUNTERS, &error) : NULL;

	if (!resources) {
		context_warn(context, "cannot list the processes: %s", error.message);
		return NULL;
	}

	AUTO(sysfs) struct sysfs *sysfs = context_open_sysfs(context, &error);

	if (sysfs)
		host_processes_identify(resources, sysfs);
	FOR_EACH(device, &resources->devices)
		if (device->holders_state != VALUE_READ)
			context_warn(context, "%s: some processes may be missing (%s)", device->name,
				     state_name(device->holders_state));
	return resources;
}

static void put_host(struct context *context, const struct host *host, unsigned parts)
{
	AUTO(host_resources) struct host_resources *resources = read_processes(context, host);
	struct json json = json_begin_document(context->out);

	render_host_fields_json(&json, host_platform_fields, parts, &host->platform);
	json_begin_array(&json, "devices");
	FOR_EACH(device, &host->devices) {
		json_begin_object(&json, NULL);
		render_host_device_json(&json, device, parts);
		render_device_processes_json(&json, host_resources_of(resources, device->name));
		json_end_object(&json);
	}
	json_end_array(&json);
	render_host_gaps_json(&json, host);
	json_end_document(&json);
}

static void print_host(struct context *context, const struct host_options *options, const struct host *host)
{
	struct out *out = context->out;

	if (options->gids)
		render_host_gids(out, host);
	if (options->gids && options->counters)
		out_char(out, '\n');
	if (options->counters)
		render_host_counters(out, host);
	if (options->gids || options->counters)
		return;

	AUTO(host_resources) struct host_resources *resources = read_processes(context, host);

	render_host_ports(out, host);
	render_host_processes(out, host, resources);
}

static bool is_check(const struct host_options *options)
{
	return options->check || options->brief || options->expect_like || options->expect.count ||
	       options->skip.count || options->accept.count || options->state || options->quiet_seconds.given;
}

static unsigned parts_for(const struct context *context, const struct host_options *options)
{
	if (is_check(options))
		return host_parts_to_check(options->state);
	return HOST_IDENTITY | HOST_LINK | HOST_ADDRESSES | HOST_PCI | HOST_ACCESS | HOST_NETDEV | HOST_GID_TO_USE |
	       HOST_ROLES | (context->global.json ? HOST_PLATFORM | HOST_PCI_TREE : 0) | HOST_ROCE |
	       (options->gids || context->global.json ? HOST_ALL_GIDS : 0) | (options->counters ? HOST_COUNTERS : 0);
}

static int run_host(struct context *context, const void *given, struct error *error)
{
	const struct host_options *options = given;

	if (options->brief && context->global.json)
		return fail_usage(error, "--brief is text, and does not go with --json");
	if (is_check(options) && (options->gids || options->counters))
		return fail_usage(error, "--gids and --counters are listings, and do not go with a check");

	AUTO(host_collector)
	struct host_collector collector = { .sysfs = context_open_sysfs(context, error),
					    .parts = parts_for(context, options),
					    .exclude = &options->exclude };
	AUTO(host) struct host *host = collector.sysfs ? host_collect(&collector, error) : NULL;

	if (!host)
		return -1;
	if (is_check(options))
		return check_host(context, options, host, error);
	context_warn_of_host_gaps(context, host);
	if (!host->devices.count)
		context_warn(context, "%s", host_why_no_devices(host));
	if (context->global.json)
		put_host(context, host, collector.parts);
	else if (host->devices.count)
		print_host(context, options, host);
	return 0;
}

const struct command host_command = {
	.name = "host",
	.family = NATIVE_HOST,
	.summary = "show this machine's devices, or what is wrong with them",
	.example = "--check --expect 2",
	.describe = describe_rules,
	OPTIONS(option_rows, struct host_options),
	.defaults = &(const struct host_options){ .quiet_seconds.value = DEFAULT_QUIET_SECONDS },
	.run = run_host,
};
