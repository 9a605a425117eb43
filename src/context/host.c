#include "context/host.h"

struct sysfs *context_open_sysfs(const struct context *context, struct error *error)
{
	if (context->global.demo && context->global.sysroot)
		error_set(error, ERROR_USAGE, "--demo and --sysroot each name a host: give one of them");
	else if (context->global.from && !context->global.sysroot)
		error_set(error, ERROR_USAGE, "--from names a fabric and holds no host: a saved host takes --sysroot");
	else
		return context->global.demo ? sysfs_open_demo() : sysfs_open_live(context->global.sysroot, error);
	return NULL;
}

void context_warn_of_host_gaps(struct context *context, const struct host *host)
{
	FOR_EACH(gap, &host->gaps)
		context_warn(context, "cannot read %s: %s", gap->path, gap->cause);
}
