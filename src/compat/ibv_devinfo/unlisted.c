#include "compat/ibv_devinfo/unlisted.h"

#include "host/collect.h"

bool verbs_has_device(const struct verbs *verbs, const char *wanted)
{
	return names_have(&verbs->names, wanted);
}

void warn_of_unlisted(struct context *context, const struct verbs *verbs, const char *only)
{
	struct error ignored;
	AUTO(host_collector) struct host_collector collector = { sysfs_open_live(NULL, &ignored), .only = only };
	AUTO(host) struct host *names = host_collect(&collector, &ignored);

	if (!names || (!only && names->devices.count == verbs->names.count))
		return;
	collector.parts = HOST_ACCESS;

	AUTO(host) struct host *host = host_collect(&collector, &ignored);

	if (!host)
		return;
	FOR_EACH(device, &host->devices)
		if (!verbs_has_device(verbs, device->name))
			context_warn(context, "%s is left out: %s", device->name,
				     device->unusable_because.text ?: "libibverbs has no provider for it");
}
