#include "source/live_grh.h"

#include <dlfcn.h>
#include <infiniband/verbs.h>
#include <string.h>

#define VERB(name) ((typeof(&name))dlsym(verbs, #name))

static bool ask_device(void *verbs, struct ibv_device *device, unsigned number)
{
	struct ibv_context *opened = VERB(ibv_open_device)(device);
	struct ibv_port_attr port = { 0 };

	if (!opened)
		return false;

	bool failed = VERB(ibv_query_port)(opened, number, (struct _compat_ibv_port_attr *)&port);

	VERB(ibv_close_device)(opened);
	return !failed && port.flags & IBV_QPF_GRH_REQUIRED;
}

bool port_needs_grh(const char *device, unsigned number)
{
	void *verbs = dlopen("libibverbs.so.1", RTLD_NOW); /* never closed: its providers cannot be unloaded */
	struct ibv_device **devices = verbs ? VERB(ibv_get_device_list)(NULL) : NULL;
	bool needs_grh = false;

	if (!devices)
		return false;
	for (struct ibv_device **at = devices; *at; at++)
		if (strcmp((*at)->name, device) == 0)
			needs_grh = ask_device(verbs, *at, number);
	VERB(ibv_free_device_list)(devices);
	return needs_grh;
}
