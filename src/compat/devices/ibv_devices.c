#include <inttypes.h>

#include "compat/devices/devices.h"
#include "compat/ibv_devinfo/unlisted.h"

enum { NAME_WIDTH = 16 };

typedef VECTOR(const struct host_device *) device_list;

/* The library decides which devices there are, and in which order. A saved tree has no library. */
static int choose_devices(struct context *context, const struct host *host, device_list *chosen, struct error *error)
{
	if (context->global.demo || context->global.sysroot) {
		FOR_EACH(device, &host->devices)
			PUSH(chosen, device);
		return 0;
	}

	AUTO(verbs) struct verbs *verbs = verbs_open_live(false, error);

	if (!verbs)
		return -1;
	warn_of_unlisted(context, verbs, NULL);
	FOR_EACH(name, &verbs->names)
		if (host_device_named(host, *name))
			PUSH(chosen, host_device_named(host, *name));
	return 0;
}

static void print_devices(struct out *out, const device_list *devices)
{
	out_printf(out, "    %-*s\t   node GUID\n", NAME_WIDTH, "device");
	out_printf(out, "    %-*s\t----------------\n", NAME_WIDTH, "------");
	FOR_EACH(device, devices) {
		out_str(out, "    ");
		print_padded(out, (*device)->name, NAME_WIDTH);
		if (value_known((*device)->node_guid))
			out_printf(out, "\t%016" PRIx64 "\n", (*device)->node_guid.number);
		else
			out_str(out, "\t???\n");
	}
}

static void put_devices(struct out *out, const device_list *devices)
{
	struct json json = json_begin_document(out);

	json_begin_array(&json, "devices");
	FOR_EACH(device, devices) {
		json_begin_object(&json, NULL);
		json_put_string(&json, "name", (*device)->name);
		render_host_fields_json(&json, host_device_fields, HOST_IDENTITY, *device);
		json_end_object(&json);
	}
	json_end_array(&json);
	json_end_document(&json);
}

static int run_ibv_devices(struct context *context, const void *options UNUSED, struct error *error)
{
	AUTO(device_listing) struct device_listing listing = { 0 };
	AUTO(vector) device_list devices = { 0 };

	if (device_listing_read(&listing, context, HOST_IDENTITY, NULL, error) ||
	    choose_devices(context, listing.host, &devices, error))
		return -1;
	context_warn_of_host_gaps(context, listing.host);
	if (context->global.json)
		put_devices(context->out, &devices);
	else
		print_devices(context->out, &devices);
	return 0;
}

const struct command ibv_devices_command = {
	.name = "ibv_devices",
	.family = REPLACED_HOST,
	.summary = "list the devices that programs can use, with their GUIDs",
	.example = "--json",
	.failure_status = 1,
	.usage_status = 1,
	.run = run_ibv_devices,
};
