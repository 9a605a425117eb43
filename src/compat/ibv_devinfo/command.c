#include <arpa/inet.h>

#include "access/host.h"
#include "base/escape.h"
#include "compat/ibv_devinfo/rows.h"
#include "compat/ibv_devinfo/unlisted.h"
#include "context/command.h"
#include "render/host_json.h"
#include "source/verbs/verbs.h"

enum { NO_SUCH_PORT = 4 };

struct devinfo_options {
	const char *device;
	struct option_number port;
	bool list, verbose;
};

#define OPTION(member) INTO(struct devinfo_options, member)

static const struct option_row option_rows[] = {
	{ "ib-dev", 'd', "DEVICE", OPTION(device), .help = "Show only this device" },
	{ "ib-port", 'i', "PORT", OPTION(port), .minimum = 1, .maximum = UINT8_MAX, .help = "Show only this port" },
	{ "list", 'l', OPTION(list), .help = "List the devices' names" },
	{ "verbose", 'v', OPTION(verbose), .help = "Show every limit, capability and GID, as --json does" },
	{ 0 },
};

struct listing {
	struct context *context;
	const struct devinfo_options *options;
	struct json *json; /* NULL for text */
};

static struct host_gid gid_of(const struct ibv_gid_entry *entry, const struct verbs_port *port)
{
	struct host_gid gid = { .index = entry->gid_index, .type = GID_TYPE_INFINIBAND };

	memcpy(gid.bytes, entry->gid.raw, GID_SIZE);
	if (port->attr.link_layer == IBV_LINK_LAYER_ETHERNET)
		gid.type = entry->gid_type == IBV_GID_TYPE_ROCE_V2 ? GID_TYPE_ROCE_V2 : GID_TYPE_ROCE_V1;
	return gid;
}

static void print_gid(struct out *out, const struct host_gid *gid)
{
	char text[GID_TEXT_SIZE];

	out_printf(out, "\t\t\tGID[%3u]:\t\t%s", gid->index,
		   gid->type == GID_TYPE_ROCE_V2 ? inet_ntop(AF_INET6, gid->bytes, text, sizeof(text))
						 : gid_in_full(gid->bytes, text));
	if (gid->type != GID_TYPE_INFINIBAND)
		out_printf(out, ", %s", gid_type_name(gid->type));
	out_char(out, '\n');
}

static void show_gids(const struct listing *listing, const struct verbs_device *device, const struct verbs_port *port)
{
	FOR_EACH(entry, &device->gids) {
		struct host_gid gid = gid_of(entry, port);

		if (entry->port_num != port->number || gid_is_empty(&gid))
			continue;
		if (listing->json)
			render_gid_json(listing->json, &gid);
		else
			print_gid(listing->context->out, &gid);
	}
}

static void print_port(const struct listing *listing, const struct verbs_device *device, const struct verbs_port *port)
{
	struct out *out = listing->context->out;

	devinfo_print_rows(out, port_rows, port);
	if (listing->options->verbose) {
		devinfo_print_rows(out, verbose_port_rows, port);
		show_gids(listing, device, port);
	}
	out_char(out, '\n');
}

static void put_port(const struct listing *listing, const struct verbs_device *device, const struct verbs_port *port)
{
	struct json *json = listing->json;

	json_begin_object(json, NULL);
	devinfo_put_rows(json, port_rows, port);
	devinfo_put_rows(json, verbose_port_rows, port);
	if (device->gids_cause) {
		json_put_null(json, "gids");
	} else {
		json_begin_array(json, "gids");
		show_gids(listing, device, port);
		json_end_array(json);
	}
	json_end_object(json);
}

static int show_ports(const struct listing *listing, const char *name, const struct verbs_device *device)
{
	int status = device->gids_cause ? VERBS_NOT_QUERIED : 0;

	if (device->gids_cause)
		context_warn(listing->context, "%s: cannot query the GIDs: %s", name, strerror(device->gids_cause));
	FOR_EACH(port, &device->ports) {
		if (listing->options->port.given && listing->options->port.value != port->number)
			continue;
		if (port->cause) {
			context_warn(listing->context, "%s: cannot query port %u: %s", name, port->number,
				     strerror(port->cause));
			status = VERBS_NOT_QUERIED;
		} else if (listing->json) {
			put_port(listing, device, port);
		} else {
			print_port(listing, device, port);
		}
	}
	return status;
}

static int print_device(const struct listing *listing, const char *name, const struct verbs_device *device)
{
	struct out *out = listing->context->out;

	out_str(out, "hca_id:\t");
	out_text(out, name);
	out_char(out, '\n');
	devinfo_print_rows(out, device_rows, device);
	if (listing->options->verbose)
		devinfo_print_rows(out, verbose_device_rows, device);
	return show_ports(listing, name, device);
}

static int put_device(const struct listing *listing, const char *name, const struct verbs_device *device)
{
	struct json *json = listing->json;

	json_begin_object(json, NULL);
	json_put_string(json, "name", name);
	devinfo_put_rows(json, device_rows, device);
	devinfo_put_rows(json, verbose_device_rows, device);
	json_begin_array(json, "ports");

	int status = show_ports(listing, name, device);

	json_end_array(json);
	json_end_object(json);
	return status;
}

static void put_name(struct json *json, const char *name, const struct error *error)
{
	json_begin_object(json, NULL);
	json_put_string(json, "name", name);
	if (error)
		json_put_string(json, "error", error->message);
	json_end_object(json);
}

static int show_device(const struct listing *listing, struct verbs *verbs, size_t index)
{
	AUTO(verbs_device) struct verbs_device device = { 0 };
	const char *name = verbs->names.items[index];
	unsigned port = listing->options->port.value;
	struct error error;
	int status = verbs->query(verbs, index, listing->options->verbose || listing->json ? VERBS_EVERYTHING : 0,
				  &device, &error);
	bool was_read = status == VERBS_OK || status == VERBS_NOT_CLOSED;

	if (was_read && port > device.ports.count) {
		error_set(&error, ERROR_FAILURE, "%s has no port %u: it has %zu", name, port, device.ports.count);
		status = NO_SUCH_PORT;
		was_read = false;
	}
	if (status)
		context_warn(listing->context, "%s", error.message);
	if (was_read)
		return status | (listing->json ? put_device : print_device)(listing, name, &device);
	if (listing->json)
		put_name(listing->json, name, &error);
	return status;
}

static void list_names(const struct listing *listing, const struct verbs *verbs)
{
	struct out *out = listing->context->out;

	if (listing->json) {
		FOR_EACH(name, &verbs->names)
			put_name(listing->json, *name, NULL);
		return;
	}
	out_printf(out, "%zu HCA%s found:\n", verbs->names.count, plural(verbs->names.count));
	FOR_EACH(name, &verbs->names) {
		out_char(out, '\t');
		out_text(out, *name);
		out_char(out, '\n');
	}
	out_char(out, '\n');
}

static int show_devices(const struct listing *listing, struct verbs *verbs)
{
	int status = 0;

	if (listing->options->list) {
		list_names(listing, verbs);
		return 0;
	}
	for (size_t at = 0; at < verbs->names.count; at++)
		if (!listing->options->device || strcmp(listing->options->device, verbs->names.items[at]) == 0)
			status |= show_device(listing, verbs, at);
	return status;
}

static int run_ibv_devinfo(struct context *context, const void *given, struct error *error)
{
	const struct devinfo_options *options = given;
	const char *only = options->list ? NULL : options->device;

	if (context->global.from || context->global.sysroot)
		return fail(error, "it asks running devices, not saved ones: try 'rdmascope host'");

	AUTO(verbs) struct verbs *verbs = context->global.demo ? verbs_open_demo() : verbs_open_live(false, error);

	if (!verbs)
		return -1;
	if (!context->global.demo && !(only && verbs_has_device(verbs, only)))
		warn_of_unlisted(context, verbs, only);
	if (only && !verbs_has_device(verbs, only))
		return fail(error, "no usable device is named '%s': -l lists them", only);
	if (!verbs->names.count && !options->list)
		return fail(error, "no usable RDMA device was found");
	if (!context->global.json)
		return show_devices(&(struct listing){ context, options, NULL }, verbs);

	struct json json = json_begin_document(context->out);

	json_begin_array(&json, "devices");

	int status = show_devices(&(struct listing){ context, options, &json }, verbs);

	json_end_array(&json);
	json_end_document(&json);
	return status;
}

const struct command ibv_devinfo_command = {
	.name = "ibv_devinfo",
	.family = REPLACED_HOST,
	.summary = "show the limits and capabilities of this machine's devices",
	.example = "-v -d mlx5_0",
	OPTIONS(option_rows, struct devinfo_options),
	.usage_status = 255,
	.run = run_ibv_devinfo,
};
