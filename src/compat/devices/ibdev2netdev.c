#include <inttypes.h>
#include <stdio.h>

#include "base/escape.h"
#include "compat/devices/devices.h"
#include "host/vpd.h"

struct ibdev2netdev_options {
	bool verbose;
};

static const struct option_row option_rows[] = {
	{ "verbose", 'v', INTO(struct ibdev2netdev_options, verbose),
	  .help = "Add the PCI address, the model, the firmware and the port's state" },
	{ 0 },
};

struct pairing {
	const struct host_device *device;
	const struct host_port *port;
	const char *netdev;
	struct value has_carrier;
	const struct vpd *vpd; /* with -v */
};

/* An IPoIB address ends in its port's GUID. So does that of each child, which is younger than its parent. */
static const char *ipoib_interface(const struct folder *folder, uint64_t guid)
{
	struct folder class = folder_enter(folder, "/sys/class/net");
	AUTO(vector) name_list names = { 0 };
	const char *oldest = NULL;
	uint64_t lowest_index = UINT64_MAX;
	char ending[3 * sizeof(guid) + 1];

	for (size_t at = 0; at < sizeof(guid); at++)
		sprintf(ending + 3 * at, ":%02x", (uint8_t)(guid >> (56 - 8 * at)));
	folder_list(&class, &names);
	FOR_EACH(name, &names) {
		struct folder interface = folder_enter(&class, "%s", *name);
		const char *address = folder_text(&interface, "address").text ?: "";

		if (strlen(address) < strlen(ending) || strcmp(address + strlen(address) - strlen(ending), ending) != 0)
			continue;

		uint64_t index = folder_number(&interface, "ifindex", HOST_UINT).number;

		if (index < lowest_index) {
			lowest_index = index;
			oldest = *name;
		}
	}
	return oldest;
}

/* The kernel refuses to tell the carrier of an interface that is switched off. */
static struct value read_carrier(const struct folder *folder, const char *netdev)
{
	struct folder interface = folder_enter(folder, "/sys/class/net/%s", netdev);
	size_t gap_count = folder->host->gaps.count;
	struct value carrier = folder_number(&interface, "carrier", HOST_UINT);

	folder->host->gaps.count = gap_count;
	return carrier.state == VALUE_FAILED ? value_of(false) : carrier;
}

static void print_details(struct out *out, const struct pairing *pairing)
{
	const struct host_device *device = pairing->device;
	const struct host_port *port = pairing->port;
	bool has_vpd = pairing->vpd->state != VALUE_UNSUPPORTED;

	out_text(out, device->pci_address.text ?: "");
	out_char(out, ' ');
	out_text(out, device->name);
	if (value_known(device->pci_device))
		out_printf(out, " (MT%" PRIu64 " - ", device->pci_device.number);
	else
		out_str(out, " (NA - ");
	print_padded(out, has_vpd ? pairing->vpd->part_number : "NA", has_vpd ? 11 : 0);
	out_str(out, ") ");
	print_padded(out, pairing->vpd->name, has_vpd ? 15 : 0);
	out_str(out, " fw ");
	out_text(out, device->firmware.text ?: device->firmware.state == VALUE_UNSUPPORTED ? "" : "NA");
	out_printf(out, " port %u (%-6s)", port->number,
		   (value_known(port->state) ? value_name(host_state_names, port->state.number) : NULL) ?: "NA");
}

static void print_pairing(struct out *out, const struct pairing *pairing)
{
	if (pairing->vpd) {
		print_details(out, pairing);
	} else {
		out_text(out, pairing->device->name);
		out_printf(out, " port %u", pairing->port->number);
	}
	out_str(out, " ==> ");
	out_text(out, pairing->netdev);
	out_printf(out, " (%s)\n",
		   !value_known(pairing->has_carrier) ? "NA"
		   : pairing->has_carrier.number      ? "Up"
						      : "Down");
}

static void put_pairing(struct json *json, const struct pairing *pairing)
{
	json_begin_object(json, NULL);
	json_put_string(json, "device", pairing->device->name);
	json_put_uint(json, "port", pairing->port->number);
	json_put_string(json, "netdev", pairing->netdev);
	json_put_flag(json, "carrier", pairing->has_carrier);
	if (pairing->vpd) {
		json_put_string(json, "pci_address", pairing->device->pci_address.text);
		json_put_string(json, "firmware", pairing->device->firmware.text);
		json_put_string(json, "part_number", *pairing->vpd->part_number ? pairing->vpd->part_number : NULL);
		json_put_string(json, "product", *pairing->vpd->name ? pairing->vpd->name : NULL);
	}
	json_end_object(json);
}

static void show_device(struct out *out, struct json *json, const struct device_listing *listing,
			const struct host_device *device, bool verbose)
{
	struct folder folder = device_folder(listing, device);
	struct vpd vpd;

	if (verbose)
		vpd_read(&folder, &vpd);
	FOR_EACH(port, &device->ports) {
		bool has_guid = !host_port_is_ethernet(port) && port->guid.number;
		const char *netdev =
			(has_guid ? ipoib_interface(&folder, port->guid.number) : NULL) ?: port->netdev.text;

		if (!netdev)
			continue;

		const struct pairing pairing = { device, port, netdev, read_carrier(&folder, netdev),
						 verbose ? &vpd : NULL };

		if (json)
			put_pairing(json, &pairing);
		else
			print_pairing(out, &pairing);
	}
}

static int run_ibdev2netdev(struct context *context, const void *given, struct error *error)
{
	const struct ibdev2netdev_options *options = given;
	unsigned parts = HOST_LINK | HOST_ADDRESSES | HOST_NETDEV | (options->verbose ? HOST_IDENTITY | HOST_PCI : 0);
	AUTO(device_listing) struct device_listing listing = { 0 };
	struct json document, *json = context->global.json ? &document : NULL;

	if (device_listing_read(&listing, context, parts, NULL, error))
		return -1;
	if (!listing.host->devices.count)
		return fail(error, "%s", host_why_no_devices(listing.host));
	if (json) {
		document = json_begin_document(context->out);
		json_begin_array(json, "ports");
	}
	FOR_EACH(device, &listing.host->devices)
		show_device(context->out, json, &listing, device, options->verbose);
	if (json) {
		json_end_array(json);
		render_host_gaps_json(json, listing.host);
		json_end_document(json);
	}
	context_warn_of_host_gaps(context, listing.host);
	return 0;
}

const struct command ibdev2netdev_command = {
	.name = "ibdev2netdev",
	.family = REPLACED_HOST,
	.summary = "show each port's network interface",
	.example = "-v",
	OPTIONS(option_rows, struct ibdev2netdev_options),
	.usage_status = 255,
	.run = run_ibdev2netdev,
};
