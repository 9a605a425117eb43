/* Whether this process could use each device. A container's sysfs lists devices that its /dev lacks. */
#include <errno.h>
#include <string.h>

#include "host/parts.h"

static void set_unusable(const struct folder *folder, struct host_device *device, const char *reason)
{
	device->is_usable = value_of(false);
	device->unusable_because = folder_keep(folder, reason);
}

static void try_device_file(const struct folder *folder, const char *verbs_name, struct host_device *device)
{
	struct folder file = folder_enter(folder, "/dev/infiniband/%s", verbs_name);
	int cause = folder->sysfs->may_use(folder->sysfs, file.path);

	device->verbs_path = folder_keep(folder, file.path);
	device->is_usable = value_of(!cause);
	if (!cause)
		return;

	const char *why = cause == ENOENT   ? "is missing, as in a container that was not given the device"
			  : cause == EPERM  ? "is forbidden by the device cgroup of this container or job"
			  : cause == EACCES ? "may not be opened by this user"
					    : strerror(cause);
	AUTO(memory) char *reason = format_text("%s %s", file.path, why);

	set_unusable(folder, device, reason);
}

static int compare_with_device(const void *name, const void *device)
{
	return strverscmp(name, ((const struct host_device *)device)->name);
}

/* A saved tree has no modules, and what it lacks says nothing. */
static bool is_running_kernel(const struct folder *folder)
{
	struct folder module = folder_enter(folder, "/sys/module/ib_core");
	AUTO(vector) name_list names = { 0 };

	return folder_list(&module, &names) == VALUE_READ;
}

void collect_access(const struct folder *folder)
{
	struct host *host = folder->host;
	struct folder class = folder_enter(folder, "/sys/class/infiniband_verbs");
	AUTO(vector) name_list names = { 0 };

	if (!host->devices.count)
		return;

	enum value_state state = folder_list(&class, &names);
	bool lacks_module = state == VALUE_UNSUPPORTED && is_running_kernel(folder);

	FOR_EACH(name, &names) {
		struct folder verbs = folder_enter(&class, "%s", *name);
		struct host_text owner = folder_text(&verbs, "ibdev");
		struct host_device *device = owner.text ? bsearch(owner.text, host->devices.items, host->devices.count,
								  sizeof(*device), compare_with_device)
							: NULL;

		if (device)
			try_device_file(folder, *name, device);
		if (state_is_gap(owner.state))
			state = owner.state;
	}
	FOR_EACH(device, &host->devices) {
		if (value_known(device->is_usable))
			continue;
		if (lacks_module)
			set_unusable(folder, device, "the module ib_uverbs is not loaded");
		else if (state == VALUE_READ)
			set_unusable(folder, device, "the kernel offers programs no verbs device for it");
		else
			device->is_usable.state = state;
	}
}
