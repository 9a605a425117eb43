#include <inttypes.h>

#include "base/escape.h"
#include "base/parse.h"
#include "compat/devices/devices.h"
#include "fields/smp.h"
#include "source/verbs/verbs.h"

#define UNKNOWN "???"

struct ibstat_options {
	bool list, is_short, port_guids;
};

#define OPTION(member) INTO(struct ibstat_options, member)

static const struct option_row option_rows[] = {
	{ "list_of_cas", 'l', OPTION(list), .help = "List the devices' names" },
	{ "short", 's', OPTION(is_short), .help = "Leave out the ports" },
	{ "port_list", 'p', OPTION(port_guids), .help = "List the port GUIDs" },
	{ 0 },
};

static const struct value_name node_kinds[] = {
	{ NODE_TYPE_ADAPTER, "CA" }, { NODE_TYPE_SWITCH, "Switch" }, { NODE_TYPE_ROUTER, "Router" }, { 0, NULL }
};
static const struct value_name port_states[] = { { PORT_DOWN, "Down" },
						 { PORT_INIT, "Initializing" },
						 { PORT_ARMED, "Armed" },
						 { PORT_ACTIVE, "Active" },
						 { 0, NULL } };

/* Where lines go, and what they are about. */
struct page {
	struct context *context;
	const struct host_device *device;
	const struct verbs_device *verbs;
	const char *indent;
};

/* Starts a line, and ends it too if the value is unknown. */
static bool begin_line(const struct page *page, const char *label, enum value_state state)
{
	out_printf(page->context->out, "%s%s: %s", page->indent, label, state == VALUE_READ ? "" : UNKNOWN "\n");
	if (state == VALUE_UNSUPPORTED)
		context_warn(page->context, "%s: sysfs has no '%s'", page->device->name, label);
	return state == VALUE_READ;
}

static void print_number(const struct page *page, const char *label, struct value value, int hex_digits)
{
	if (!begin_line(page, label, value.state))
		return;
	if (hex_digits)
		out_printf(page->context->out, "0x%0*" PRIx64 "\n", hex_digits, value.number);
	else
		out_printf(page->context->out, "%" PRIu64 "\n", value.number);
}

static void print_text(const struct page *page, const char *label, struct host_text text, const char *if_absent)
{
	if (!begin_line(page, label, text.state == VALUE_UNSUPPORTED ? VALUE_READ : text.state))
		return;
	out_text(page->context->out, text.text ?: if_absent);
	out_char(page->context->out, '\n');
}

static void print_name(const struct page *page, const char *label, struct value value, const char *name)
{
	if (begin_line(page, label, value.state))
		out_printf(page->context->out, "%s\n", name ?: UNKNOWN);
}

static void print_rate(const struct page *page, const struct host_port *port)
{
	struct out *out = page->context->out;
	bool is_fdr10 = port->speed.text && strcmp(port->speed.text, "FDR10") == 0;

	if (begin_line(page, "Rate", port->rate_mbps.state))
		out_printf(out, "%g%s\n", (double)port->rate_mbps.number / 1000, is_fdr10 ? " (FDR10)" : "");
	FOR_EACH(asked, &page->verbs->ports)
		if (asked->number == port->number && asked->has_effective_speed)
			out_printf(out, "%sEffective speed: %g\n", page->indent, (double)asked->effective_speed / 10);
}

static void print_port(struct page page, const struct host_port *port, bool is_alone)
{
	uint64_t physical_state = port->physical_state.number;

	out_printf(page.context->out, "%sPort %u:\n", is_alone ? "" : "\t", port->number);
	page.indent = is_alone ? "" : "\t\t";
	print_name(&page, "State", port->state, value_name(port_states, port->state.number));
	print_name(&page, "Physical state", port->physical_state,
		   physical_state ? value_name(host_physical_state_names, physical_state) : "No state change");
	print_rate(&page, port);
	print_number(&page, "Base lid", port->lid, 0);
	print_number(&page, "LMC", port->lmc, 0);
	print_number(&page, "SM lid", port->sm_lid, 0);
	print_number(&page, "Capability mask", port->capability_mask, 8);
	print_number(&page, "Port GUID", port->guid, 16);
	print_text(&page, "Link layer", port->link_layer, "IB");
}

static const char *kind_of(const struct host_device *device)
{
	return value_name(node_kinds, device->node_type.number) ?: UNKNOWN;
}

static void print_title(const struct page *page, const char *after_kind)
{
	out_printf(page->context->out, "%s%s '", kind_of(page->device), after_kind);
	out_text(page->context->out, page->device->name);
	out_str(page->context->out, "'\n");
}

static void print_header(const struct page *page)
{
	const struct host_device *device = page->device;
	AUTO(memory) char *model_label = format_text("%s type", kind_of(device));
	struct value highest_port = { device->ports_state };

	FOR_EACH(port, &device->ports)
		highest_port.number = port->number;
	print_title(page, "");
	print_text(page, model_label, device->model, "");
	print_number(page, "Number of ports", highest_port, 0);
	print_text(page, "Firmware version", device->firmware, "");
	print_text(page, "Hardware version", device->hardware_revision, "");
	print_number(page, "Node GUID", device->node_guid, 16);
	print_number(page, "System image GUID", device->system_image_guid, 16);
}

static void print_port_guids(struct context *context, const struct host_device *device)
{
	FOR_EACH(port, &device->ports) {
		if (port->guid.number)
			out_printf(context->out, "0x%016" PRIx64 "\n", port->guid.number);
		else if (port->guid.state == VALUE_UNSUPPORTED)
			context_warn(context, "%s port %u: sysfs has no GID, and so no GUID", device->name,
				     port->number);
	}
}

/* Only verbs know the effective speed. Where they cannot be asked, its line is left out. */
static void query_speeds(struct verbs *verbs, const char *name, struct verbs_device *device)
{
	struct error ignored;

	for (size_t at = 0; verbs && at < verbs->names.count; at++)
		if (strcmp(verbs->names.items[at], name) == 0)
			verbs->query(verbs, at, VERBS_SPEEDS, device, &ignored);
}

static void print_device(struct context *context, const struct ibstat_options *options, struct verbs *verbs,
			 const struct host_device *device)
{
	AUTO(verbs_device) struct verbs_device asked = { 0 };
	struct page page = { context, device, &asked, "\t" };
	bool is_one_port = context->operand_count == 2 && !options->is_short;

	query_speeds(verbs, device->name, &asked);
	if (is_one_port)
		print_title(&page, ":");
	else
		print_header(&page);
	if (!options->is_short)
		FOR_EACH(port, &device->ports)
			print_port(page, port, is_one_port);
}

static void print_devices(struct context *context, const struct ibstat_options *options, const struct host *host)
{
	struct error ignored;
	bool needs_verbs = !options->list && !options->is_short && !options->port_guids && !context->global.demo &&
			   !context->global.sysroot && host->devices.count;
	AUTO(verbs) struct verbs *verbs = needs_verbs ? verbs_open_live(true, &ignored) : NULL;

	FOR_EACH(device, &host->devices) {
		if (options->port_guids) {
			print_port_guids(context, device);
		} else if (options->list) {
			out_text(context->out, device->name);
			out_char(context->out, '\n');
		} else {
			print_device(context, options, verbs, device);
		}
	}
}

/* As the old tool: iWARP and other kinds are not shown. */
static void choose_devices(struct host *host)
{
	size_t kept = 0;

	FOR_EACH(device, &host->devices) {
		if (device->node_type.number <= NODE_TYPE_ROUTER)
			host->devices.items[kept++] = *device;
		else
			free(device->ports.items);
	}
	host->devices.count = kept;
}

static int choose_port(struct host_device *device, const char *text, struct error *error)
{
	uint64_t number;

	if (parse_uint("the port", text, 0, UINT32_MAX, &number, error))
		return -1;

	const struct host_port *port = host_port_numbered(device, number);

	if (!port)
		return fail(error, "%s has no port %" PRIu64, device->name, number);
	device->ports.items[0] = *port;
	device->ports.count = 1;
	return 0;
}

static unsigned parts_for(const struct ibstat_options *options)
{
	if (options->port_guids)
		return HOST_IDENTITY | HOST_ADDRESSES;
	return options->list || options->is_short ? HOST_IDENTITY : HOST_IDENTITY | HOST_LINK | HOST_ADDRESSES;
}

static int run_ibstat(struct context *context, const void *given, struct error *error)
{
	const struct ibstat_options *options = given;
	const char *name = context->operand_count ? context->operands[0] : NULL;
	AUTO(device_listing) struct device_listing listing = { 0 };

	if (device_listing_read(&listing, context, parts_for(options), name, error))
		return -1;

	struct host *host = listing.host;

	choose_devices(host);
	if (name && !host->devices.count)
		return fail(error, "no InfiniBand or RoCE device is named '%s': -l lists them", name);
	if (context->operand_count == 2 && listing.collector.parts & HOST_LINK &&
	    choose_port(host->devices.items, context->operands[1], error))
		return -1;
	if (!host->devices.count)
		context_warn(context, "this machine has no InfiniBand or RoCE device");
	context_warn_of_host_gaps(context, host);
	if (context->global.json)
		device_listing_put_json(context->out, &listing);
	else
		print_devices(context, options, host);
	return 0;
}

const struct command ibstat_command = {
	.name = "ibstat",
	.family = REPLACED_DIAG,
	.operands = "[DEVICE [PORT]]",
	.max_operands = 2,
	.summary = "show the state of this machine's devices and ports",
	.example = "mlx5_0 1",
	OPTIONS(option_rows, struct ibstat_options),
	.without = "CDeGKLPsty",
	.run = run_ibstat,
};
