#include "compat/devices/devices.h"

#include "base/escape.h"

static int compare_devices(const void *a, const void *b)
{
	return strcmp(((const struct host_device *)a)->name, ((const struct host_device *)b)->name);
}

int device_listing_read(struct device_listing *listing, struct context *context, unsigned parts, const char *only,
			struct error *error)
{
	listing->collector = (struct host_collector){ context_open_sysfs(context, error), parts, only };
	listing->host = listing->collector.sysfs ? host_collect(&listing->collector, error) : NULL;
	if (!listing->host)
		return -1;
	SORT(&listing->host->devices, compare_devices);
	return 0;
}

void device_listing_cleanup(struct device_listing *listing)
{
	host_cleanup(&listing->host);
	host_collector_cleanup(&listing->collector);
}

struct folder device_folder(const struct device_listing *listing, const struct host_device *device)
{
	const struct folder root = { listing->collector.sysfs, listing->host, device->name };

	return folder_enter(&root, "/sys/class/infiniband/%s", device->name);
}

void device_listing_put_json(struct out *out, const struct device_listing *listing)
{
	struct json json = json_begin_document(out);

	json_begin_array(&json, "devices");
	FOR_EACH(device, &listing->host->devices) {
		json_begin_object(&json, NULL);
		render_host_device_json(&json, device, listing->collector.parts);
		json_end_object(&json);
	}
	json_end_array(&json);
	render_host_gaps_json(&json, listing->host);
	json_end_document(&json);
}

void print_padded(struct out *out, const char *text, size_t width)
{
	out_text(out, text);
	out_repeat(out, ' ', (ptrdiff_t)width - (ptrdiff_t)text_width(text));
}
