#include "base/escape.h"
#include "base/parse.h"
#include "compat/devices/devices.h"

/* A device and one of its ports, in the order in which they were asked for. */
struct chosen {
	const struct host_device *device;
	const struct host_port *port;
};

typedef VECTOR(struct chosen) chosen_list;

static const struct {
	const char *label, *file;
} lines[] = {
	{ "default gid:\t", "gids/0" },	   { "base lid:\t", "lid" },	      { "sm lid:\t\t", "sm_lid" },
	{ "state:\t\t", "state" },	   { "phys state:\t", "phys_state" }, { "rate:\t\t", "rate" },
	{ "link_layer:\t", "link_layer" },
};

static void choose_all(chosen_list *list, const struct host_device *device)
{
	FOR_EACH(port, &device->ports)
		PUSH(list, (struct chosen){ device, port });
}

static int choose(chosen_list *list, const struct host *host, const char *operand, struct error *error)
{
	AUTO(memory) char *name = copy_text(operand);
	char *port_text = name;
	const struct host_device *device = host_device_named(host, strsep(&port_text, ":"));
	uint64_t number;

	if (!device)
		return fail(error, "no device is named '%s'", name);
	if (!port_text) {
		choose_all(list, device);
		return 0;
	}
	if (!is_uint(port_text, 10, &number) || number > UINT32_MAX || !host_port_numbered(device, number))
		return fail(error, "%s has no port '%s'", name, port_text);
	PUSH(list, (struct chosen){ device, host_port_numbered(device, number) });
	return 0;
}

static void print_port(struct out *out, const struct device_listing *listing, const struct chosen *chosen)
{
	struct folder device = device_folder(listing, chosen->device);
	struct folder port = folder_enter(&device, "ports/%u", chosen->port->number);

	out_str(out, "Infiniband device '");
	out_text(out, chosen->device->name);
	out_printf(out, "' port %u status:\n", chosen->port->number);
	for (size_t at = 0; at < COUNT_OF(lines); at++) {
		out_printf(out, "\t%s ", lines[at].label);
		out_text(out, folder_text(&port, lines[at].file).text ?: "unknown");
		out_char(out, '\n');
	}
	out_char(out, '\n');
}

static void put_ports(struct out *out, const struct device_listing *listing, const chosen_list *list)
{
	struct json json = json_begin_document(out);

	json_begin_array(&json, "ports");
	FOR_EACH(chosen, list) {
		json_begin_object(&json, NULL);
		json_put_string(&json, "device", chosen->device->name);
		json_put_uint(&json, "port", chosen->port->number);
		render_host_fields_json(&json, host_port_fields, listing->collector.parts, chosen->port);
		json_end_object(&json);
	}
	json_end_array(&json);
	render_host_gaps_json(&json, listing->host);
	json_end_document(&json);
}

static int run_ibstatus(struct context *context, const void *options UNUSED, struct error *error)
{
	AUTO(device_listing) struct device_listing listing = { 0 };
	AUTO(vector) chosen_list list = { 0 };

	if (device_listing_read(&listing, context, context->global.json ? HOST_LINK | HOST_ADDRESSES : 0, NULL, error))
		return -1;
	if (!listing.host->devices.count)
		return fail(error, "%s", host_why_no_devices(listing.host));
	for (int at = 0; at < context->operand_count; at++)
		if (choose(&list, listing.host, context->operands[at], error))
			return -1;
	if (!context->operand_count)
		FOR_EACH(device, &listing.host->devices)
			choose_all(&list, device);
	if (context->global.json)
		put_ports(context->out, &listing, &list);
	else
		FOR_EACH(chosen, &list)
			print_port(context->out, &listing, chosen);
	context_warn_of_host_gaps(context, listing.host);
	return 0;
}

const struct command ibstatus_command = {
	.name = "ibstatus",
	.family = REPLACED_HOST,
	.operands = "[DEVICE[:PORT]...]",
	.max_operands = ANY_NUMBER,
	.summary = "show each port's GID, LID, state and rate",
	.example = "mlx5_0:1",
	.usage_status = 255,
	.run = run_ibstatus,
};
